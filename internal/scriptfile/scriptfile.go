// Package scriptfile reads the text of a script, for what runs it, what keeps it from running on
// Unix, and which other files it may load. It opens no file and runs nothing.
package scriptfile

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/internal/shell"
)

// A Flaw keeps a script from running. It reads as the rest of a sentence about the file.
type Flaw string

// The first two matter only where the system starts the script, and the last where a shell reads it.
const (
	NotExecutable   Flaw = "is not executable"
	BrokenFirstLine Flaw = "has Windows line ends, which break its #! line"
	BrokenCommands  Flaw = "has Windows line ends, which the shell takes as part of each command"
)

// Flaws returns those of a script of which it is not known how it is started.
func Flaws(path string, mode fs.FileMode, contents string) []Flaw {
	runner := Runner(contents)
	if runner == "" {
		runner = strings.TrimPrefix(filepath.Ext(path), ".") // sh for lib.sh
	}
	flaws := []Flaw{StartFlaw(mode, contents), ShellFlaw(runner, contents)}
	return slices.DeleteFunc(flaws, func(flaw Flaw) bool { return flaw == "" })
}

// StartFlaw returns why the system would not start a script, or "". It reads the first line only.
func StartFlaw(mode fs.FileMode, contents string) Flaw {
	line, words := firstLine(contents)
	switch {
	case mode&0o111 == 0:
		return NotExecutable
	case len(words) > 0 && strings.HasSuffix(line, "\r") && !slices.Contains(words, "-S"):
		return BrokenFirstLine // env -S takes CR for a blank
	}
	return ""
}

// ShellFlaw returns why a program, if it is a shell, would misread a script, or "".
func ShellFlaw(runner, contents string) Flaw {
	if !shell.IsShell(runner) {
		return ""
	}
	for line := range strings.Lines(contents) {
		isComment := strings.HasPrefix(strings.TrimSpace(line), "#") // a CR does no harm there
		if strings.HasSuffix(line, "\r\n") && !isComment {
			return BrokenCommands
		}
	}
	return ""
}

// Interpreter returns the program that the system starts for a script, or "" if it names none.
func Interpreter(contents string) string {
	if _, words := firstLine(contents); len(words) > 0 {
		return words[0]
	}
	return ""
}

// Runner returns the program that a script's first line asks for: "uv" for
// "#!/usr/bin/env -S uv run". It is "" where that does not show, or env gets a variable.
func Runner(contents string) string {
	_, words := firstLine(contents)
	words = slices.DeleteFunc(words, func(word string) bool { return word == "-S" })
	if len(words) > 0 && filepath.Base(words[0]) == "env" {
		words = words[1:]
	}
	if len(words) == 0 || strings.HasPrefix(words[0], "-") || shell.IsAssignment(words[0]) {
		return ""
	}
	return words[0]
}

// firstLine returns what follows a script's #!, if it has one.
func firstLine(contents string) (line string, words []string) {
	line, _, _ = strings.Cut(contents, "\n")
	line, hasMark := strings.CutPrefix(line, "#!")
	if !hasMark {
		return "", nil
	}
	return line, strings.Fields(line)
}
