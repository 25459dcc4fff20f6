package permit

import (
	"slices"
	"strings"

	"ccdial/internal/ascii"
	"ccdial/internal/shell"
)

// isReadOnly reports whether Claude Code runs a command without any rule, in a
// line that is all literal.
func (c *Checker) isReadOnly(command shell.Command) bool {
	words := unwrap(command.Words, forReadOnly)
	if len(words) == 0 {
		return false
	}
	program := words[0].Value
	arguments := words[1:]
	switch program {
	case "cat", "head", "tail", "wc", "stat", "ls", "du", "df", "diff", "cmp", "comm",
		"cut", "paste", "tr", "column", "nl", "tac", "rev", "fold", "fmt", "pr", "tsort",
		"expand", "unexpand", "numfmt", "od", "hexdump", "strings",
		"realpath", "readlink", "basename", "dirname", "which", "type",
		"id", "uname", "uptime", "cal", "free", "nproc", "locale", "groups",
		"true", "false", "sleep", "seq", "expr", "echo":
		return true
	case "grep", "egrep", "fgrep":
		_, ok := grepFlags.parse(arguments)
		return ok && !hasWord(arguments, hasLineBreak)
	case "md5sum", "sha1sum", "sha256sum":
		flags, _ := flagsOf(program)
		_, ok := flags.parse(arguments)
		return ok
	}
	return !slices.ContainsFunc(arguments, isGlob) && c.hasReadOnlyArguments(program, arguments)
}

func hasLineBreak(text string) bool { return strings.Contains(text, "\n") }

func (c *Checker) hasReadOnlyArguments(program string, arguments []shell.Word) bool {
	only := func(allowed string) bool { return len(arguments) == 1 && listed(allowed, arguments[0].Value) }
	switch program {
	case "test", "find":
		return true
	case "pwd", "whoami", "arch":
		return len(arguments) == 0
	case "cd":
		return !hasWord(arguments, func(word string) bool { return isFlag(word) && word != "-" })
	case "history":
		return len(arguments) == 0 || (len(arguments) == 1 && ascii.IsNumber(arguments[0].Value))
	case "ifconfig":
		return len(arguments) == 0 || (len(arguments) == 1 && !isFlag(arguments[0].Value))
	case "ip":
		return only("addr")
	case "node":
		return only("-v --version")
	case "python", "python3":
		return only("--version")
	case "claude":
		return only("-h --help")
	case "printf":
		return !slices.ContainsFunc(arguments, couldExpand) && (len(arguments) == 0 || !isFlag(arguments[0].Value))
	case "jq":
		return !hasWord(arguments, readsEnvironment)
	case "sed":
		return parseSed(arguments).isReadOnly() && !slices.ContainsFunc(arguments, couldExpand)
	case "xargs":
		return c.isReadOnlyXargs(arguments)
	case "git":
		return isReadOnlyGit(arguments)
	case "docker":
		return isReadOnlyDocker(arguments)
	}
	return hasReadOnlyFlags(program, arguments)
}

// hasReadOnlyFlags judges a program of which Claude Code knows the harmless flags.
func hasReadOnlyFlags(program string, arguments []shell.Word) bool {
	flags, known := flagsOf(program)
	if !known {
		return false
	}
	operands, ok := flags.parse(arguments)
	switch program {
	case "uniq", "hostname":
		return ok && len(operands) == 0
	case "date":
		setsClock := func(operand string) bool { return !strings.HasPrefix(operand, "+") }
		return ok && !slices.ContainsFunc(operands, setsClock)
	case "ps": // BSD's e shows each process's environment
		return ok && !strings.Contains(strings.Join(operands, " "), "e")
	case "tput":
		return ok && (len(operands) == 0 || !listed("init reset clear smcup rmcup flash", operands[0]))
	case "rg":
		return ok && !hasWord(arguments, hasLineBreak)
	}
	return ok
}

// readsEnvironment reports whether a jq filter has the word env, or $ENV.
func readsEnvironment(filter string) bool {
	words := strings.FieldsFunc(filter, func(r rune) bool { return !ascii.IsAlphanumeric(r) && r != '_' })
	return slices.Contains(words, "env") || strings.Contains(filter, "$ENV")
}

func (c *Checker) isReadOnlyXargs(arguments []shell.Word) bool {
	programs := "echo printf"
	if !c.deniesReads() {
		programs += " grep egrep fgrep head tail wc"
	}
	end := slices.IndexFunc(arguments, func(word shell.Word) bool { return listed(programs, word.Value) })
	if end < 0 {
		end = len(arguments)
	}
	operands, ok := xargsFlags.parse(arguments[:end])
	return ok && len(operands) == 0 && !slices.ContainsFunc(arguments, couldExpand)
}

func isReadOnlyDocker(arguments []shell.Word) bool {
	if len(arguments) == 0 {
		return false
	}
	switch arguments[0].Value {
	case "ps", "images":
		return true
	case "logs", "inspect":
		_, ok := dockerFlags.parse(arguments[1:])
		return ok
	}
	return false
}

func isReadOnlyGit(arguments []shell.Word) bool {
	if len(arguments) == 0 {
		return false
	}
	command, arguments := gitSubcommand(arguments)
	flags, known := gitFlagsOf(command)
	if !known {
		return false
	}
	flags.isGit = true
	operands, ok := flags.parse(arguments)
	switch command {
	case "branch", "tag":
		return ok && (len(operands) == 0 || hasAnyOf(arguments, "-l --list --merged --no-merged"))
	case "remote", "ls-remote":
		return ok && len(operands) == 0
	case "remote show":
		return ok && len(operands) == 1 && hasAnyOf(arguments, "-n")
	case "reflog":
		return ok && (len(operands) == 0 || !listed("expire delete exists drop write", operands[0]))
	}
	return ok
}

// gitSubcommand splits off "log", or a subcommand of two words such as "stash list".
func gitSubcommand(arguments []shell.Word) (name string, rest []shell.Word) {
	name = arguments[0].Value
	if len(arguments) > 1 {
		second := arguments[1].Value
		if listed("stash worktree config", name) || (name == "remote" && second == "show") {
			return name + " " + second, arguments[2:]
		}
	}
	return name, arguments[1:]
}
