package audit

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"

	"ccdial/config"
	"ccdial/internal/proc"
)

// TrySandbox starts bubblewrap on a command that does nothing, and returns its complaint if it
// cannot make a sandbox here, as in most containers. Claude Code then fails every command.
// Where the sandbox is not bubblewrap's, or that is missing, there is nothing to try.
func TrySandbox(c *config.Config) error {
	program := findBubblewrap(c)
	if program == "" || c.Platform.GOOS() != "linux" || !c.Platform.IsNative() {
		return nil
	}
	arguments := []string{"--ro-bind", "/", "/", "--dev", "/dev", "--unshare-net", "--unshare-pid"}
	if !c.InForce("sandbox", "enableWeakerNestedSandbox").True() {
		arguments = append(arguments, "--proc", "/proc")
	}
	cmd := exec.Command(program, append(arguments, "/bin/sh", "-c", ":")...)
	cmd.Env = []string{}
	result, err := proc.Run(context.Background(), cmd, proc.Options{})
	if err == nil {
		return nil
	}
	complaint, _, _ := strings.Cut(result.Stderr, "\n")
	return errors.New(cmp.Or(complaint, err.Error()))
}

// findBubblewrap goes by ccdial's own PATH, since a project's settings must not choose what runs.
func findBubblewrap(c *config.Config) string {
	for _, folder := range filepath.SplitList(c.Env.Get("PATH")) {
		if path, err := exec.LookPath(filepath.Join(folder, "bwrap")); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}
