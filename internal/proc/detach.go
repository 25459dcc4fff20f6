package proc

import (
	"os/exec"
	"path/filepath"
)

// Detach starts a program that outlives this process and its terminal, and which therefore has to
// limit itself. It gets no open file of ours: any that it inherited would keep an SSH connection
// open, or whoever reads our output waiting. Its folder is the root, so that it holds none in use.
func Detach(cmd *exec.Cmd) error {
	cmd.Dir = filepath.VolumeName(cmd.Path) + string(filepath.Separator)
	cmd.SysProcAttr = detached()
	withholdInheritedFiles()
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() // or it would stay a zombie for as long as this process lasts
	return nil
}
