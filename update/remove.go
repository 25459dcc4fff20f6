package update

import (
	"runtime"
	"strings"

	"ccdial/internal/safefile"
	"ccdial/internal/shell"
)

// RemoveCommand returns what deletes a binary, the link that it goes by and the release that an
// update kept. It is "" for a binary that belongs to a package manager.
func RemoveCommand(program, link string) string {
	if packageManager(program) != "" {
		return ""
	}
	files := []string{program}
	if link != program {
		files = append(files, link)
	}
	u := Updater{Options: Options{Program: program}}
	if safefile.Exists(u.previousPath()) {
		files = append(files, u.previousPath())
	}
	if runtime.GOOS == "windows" {
		return `cmd /c del "` + strings.Join(files, `" "`) + `"`
	}
	command := "rm"
	for _, file := range files {
		command += " " + shell.Quote(file)
	}
	return command
}
