package lint

import (
	"slices"
	"strings"

	"ccdial/internal/shell"
)

// An argumentKind is what usually follows the name of a program. It tells
// a slip from a pattern that is meant, where the signs alone do not.
type argumentKind uint8

const (
	unknownProgram argumentKind = iota
	anyArguments
	subcommands // a word from a fixed set, and so no file
	files       // a * among them is usually the shell's own
	newFiles    // a { } list among them is the shell's own
	expressions // a regular expression among them is the program's own
	searches    // both expressions and files
)

var programs = []struct {
	takes argumentKind
	names string
}{
	// Bash(git {status,diff}) is a list of rules.
	{subcommands, "git gh npm pip uv go cargo docker kubectl helm terraform aws gcloud az " +
		"brew apt systemctl dotnet poetry"},
	// Bash(rm -rf .*) is about dot files.
	{files, "rm ls cat cp mv chmod chown head tail wc du tar shred less more vi vim nano"},
	// Bash(mkdir src/{a,b}) is one command.
	{newFiles, "mkdir touch echo"},
	// Bash(pkill node.*) holds its own expression.
	{expressions, "egrep fd pkill pgrep perl"},
	// Bash(grep -E \d+ *.log) holds both.
	{searches, "find grep rg sed awk"},
	// "make test", outside Bash( ), is a command.
	{anyArguments, "make just yarn pnpm bun npx node python python3 pytest curl wget sudo ssh " +
		"scp kill dd mvn gradle su eval"},
}

func argumentsOf(program string) argumentKind {
	for _, row := range programs {
		for name := range strings.FieldsSeq(row.names) {
			if name == program {
				return row.takes
			}
		}
	}
	return unknownProgram
}

func isProgram(name string) bool { return argumentsOf(name) != unknownProgram }

func hasSubcommands(program string) bool { return argumentsOf(program) == subcommands }

func takesFiles(program string) bool {
	kind := argumentsOf(program)
	return kind == files || kind == searches
}

func takesExpressions(program string) bool {
	kind := argumentsOf(program)
	return kind == expressions || kind == searches
}

// namesFiles reports whether the arguments of a command are files: rm x, sudo rm x, git add x.
func namesFiles(command string) bool {
	words := strings.Fields(command)
	if len(words) > 1 && shell.IsWrapper(words[0]) {
		words = words[1:]
	}
	isFileVerb := func(word string) bool { return word == "add" || word == "rm" }
	return len(words) > 0 && (takesFiles(words[0]) || slices.ContainsFunc(words, isFileVerb))
}

// NeedsArguments reports whether a program is known to be of little use without any.
func NeedsArguments(program string) bool {
	kind := argumentsOf(program)
	return kind != unknownProgram && kind != anyArguments
}

// runsAnyCommand holds for the start of a command that leaves the rest open: sudo, bash -c.
func runsAnyCommand(start string) bool {
	switch start {
	case "sudo", "doas", "env", "xargs", "eval", "exec":
		return true
	}
	return shell.IsShell(strings.TrimSuffix(start, " -c"))
}

// feedsShell reports whether a pattern pipes into something that runs its input: curl * | sh.
func feedsShell(pattern string) bool {
	bar := strings.LastIndexByte(pattern, '|')
	last := strings.Trim(pattern[bar+1:], " :*.")
	return bar >= 0 && (runsAnyCommand(last) || last == "python" || last == "python3")
}
