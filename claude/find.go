package claude

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// Find returns the claude program named by a PATH value. Relative entries are
// passed over, since they would let the current folder supply the program.
func Find(pathVariable string) (string, error) {
	for _, dir := range absoluteEntries(pathVariable) {
		for _, name := range programNames() {
			if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
				return program, nil
			}
		}
	}
	return "", &Fault{
		ErrMissing,
		"there is no such program on PATH",
		"install Claude Code, or add its folder to PATH",
	}
}

// programNames leaves out npm's claude.cmd in favor of the program behind it:
// cmd.exe would read the arguments as shell text.
func programNames() []string {
	if runtime.GOOS == "windows" {
		return []string{"claude.exe", `node_modules\@anthropic-ai\claude-code\bin\claude.exe`}
	}
	return []string{"claude"}
}

func absoluteEntries(pathVariable string) []string {
	return slices.DeleteFunc(filepath.SplitList(pathVariable), func(dir string) bool {
		return !filepath.IsAbs(dir)
	})
}
