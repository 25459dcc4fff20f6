package claude

import (
	"os/exec"
	"path/filepath"
	"slices"
)

// Find returns the claude program named by a PATH value. Relative entries are
// passed over, since they would let the current folder supply the program.
func Find(pathVariable string) (string, error) {
	for _, dir := range absoluteEntries(pathVariable) {
		for _, name := range programNames {
			if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
				return program, nil
			}
		}
	}
	return "", &Fault{ErrMissing, "there is no such program on PATH", "install Claude Code, or add its folder to PATH"}
}

func absoluteEntries(pathVariable string) []string {
	return slices.DeleteFunc(filepath.SplitList(pathVariable), func(dir string) bool { return !filepath.IsAbs(dir) })
}
