package permit

import (
	"slices"
	"strings"

	"ccdial/internal/ascii"
	"ccdial/internal/shell"
	"ccdial/internal/text"
)

// unanalysable names what lets a well-formed command run more than it shows,
// such as eval or find -exec, or returns "". Claude Code treats a line with
// such a command as opaque: no wildcard rule allows it.
func unanalysable(command shell.Command) string {
	words := unwrap(command.Words, forPaths)
	if len(words) == 0 {
		return ""
	}
	program := words[0].Value
	arguments := words[1:]
	if hasWord(arguments, namesEnvironment) {
		return "a look at a process's environment"
	}
	switch program {
	case "eval", "source", ".", "exec", "trap", "alias", "coproc", "nocorrect", "let", "fc",
		"enable", "hash", "bind", "mapfile", "readarray", "complete", "compgen",
		"watch", "setsid", "flock", "ionice", "strace", "ltrace", "taskset", "chrt",
		"unshare", "nsenter", "script":
		return "what " + program + " runs"
	case "find":
		if hasWord(arguments, isFindAction) {
			return "a find that runs commands or changes files"
		}
		if slices.ContainsFunc(arguments, isGlob) {
			return "a find with a glob outside quotes"
		}
	case "awk", "gawk", "mawk", "nawk":
		if hasWord(arguments, runsFromAwk) {
			return "an awk program that can run commands"
		}
		if slices.ContainsFunc(arguments, isGlob) {
			return "an awk with a glob outside quotes"
		}
	case "jq":
		if hasWord(arguments, loadsIntoJq) {
			return "a jq program that can load other files"
		}
	case "printf", "export", "declare", "typeset", "local", "readonly":
		if slices.ContainsFunc(arguments, isDynamic) || hasWord(arguments, isArithmetic) {
			return "a run-time value given to " + program
		}
		if program != "printf" && hasWord(arguments, hasTilde) {
			return "a ~ in an assignment"
		}
	case "test", "[", "[[":
		return oddTest(program, arguments)
	}
	return ""
}

func namesEnvironment(word string) bool {
	return strings.Contains(word, "/proc/") && strings.Contains(word, "/environ")
}

func hasTilde(word string) bool { return strings.Contains(word, "~") }

func isArithmetic(word string) bool { return strings.HasPrefix(word, "$((") }

func isFindAction(word string) bool {
	switch word {
	case "-exec", "-execdir", "-ok", "-okdir", "-delete",
		"-fprint", "-fprint0", "-fprintf", "-fls", "-files0-from":
		return true
	}
	return false
}

// runsFromAwk finds a flag such as -f, a call of system, or a pipe.
func runsFromAwk(word string) bool {
	if strings.HasPrefix(word, "-") {
		return len(word) > 1 && word[1] != 'F' && word[1] != 'v'
	}
	word = strings.ReplaceAll(strings.ReplaceAll(word, " ", ""), "||", "")
	return text.ContainsAny(word, "system(", "|getline", `|"`)
}

func loadsIntoJq(word string) bool {
	switch name, _, _ := strings.Cut(word, "="); name {
	case "-f", "-L", "--from-file", "--rawfile", "--slurpfile", "--library-path":
		return true
	}
	return text.ContainsAny(word, "system(", `include "`, `import "`)
}

// oddTest names what could make a test evaluate its operands, or returns "".
func oddTest(program string, arguments []shell.Word) string {
	for i := 1; i < len(arguments)-1; i++ {
		switch arguments[i].Value {
		case "-eq", "-ne", "-lt", "-le", "-gt", "-ge":
			if !ascii.IsNumber(arguments[i-1].Value) || !ascii.IsNumber(arguments[i+1].Value) {
				return "a numeric test of something that is not a number"
			}
		case "-a", "-o":
			if program == "[" {
				return "a [ ] test joined with " + arguments[i].Value
			}
		}
	}
	return ""
}
