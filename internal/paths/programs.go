package paths

import (
	"os/exec"
	"path/filepath"
)

// Programs lists the executable files that a name can stand for: itself if it has a folder, and
// otherwise those in the absolute folders of a PATH. On Windows the name may lack its ending.
func Programs(pathVariable, name string) (found []string) {
	var candidates []string
	for _, folder := range filepath.SplitList(pathVariable) {
		if filepath.IsAbs(folder) {
			candidates = append(candidates, filepath.Join(folder, name))
		}
	}
	if filepath.Base(name) != name {
		candidates = []string{name}
	}
	for _, candidate := range candidates {
		if program, err := exec.LookPath(candidate); err == nil {
			found = append(found, program)
		}
	}
	return found
}
