package permit

import (
	"slices"
	"strings"

	"ccdial/config/shell"
)

// isReadOnly reports whether Claude Code runs a command without any rule.
// innerReadOnly says whether it would run those in the command's substitutions.
func (c *Checker) isReadOnly(command shell.Command, innerReadOnly bool) bool {
	words := unwrap(command.Words, forReadOnly)
	if len(words) == 0 || len(harmful(command)) > 0 {
		return false
	}
	program, arguments := words[0].Value, words[1:]
	for _, word := range arguments {
		if word.Dynamic && (hasSpecialVariable(word.Value) || !innerReadOnly && hasSubstitution(word.Value)) {
			return false
		}
	}

	switch program {
	case "cat", "head", "tail", "wc", "stat", "ls", "du", "df", "diff", "cmp", "comm", "cut", "paste", "tr", "column", "nl", "tac",
		"rev", "fold", "fmt", "pr", "expand", "unexpand", "numfmt", "od", "hexdump", "strings", "tsort", "realpath", "readlink",
		"basename", "dirname", "id", "uname", "uptime", "cal", "free", "nproc", "locale", "groups", "which", "type", "true", "false",
		"sleep", "seq", "expr", "echo":
		return true
	case "grep", "egrep", "fgrep":
		_, ok := grepFlags.parse(arguments)
		return ok && !hasWord(arguments, hasLineBreak)
	case "md5sum", "sha1sum", "sha256sum":
		flags, _ := flagsOf(program)
		_, ok := flags.parse(arguments)
		return ok
	case "[", "[[":
		return !slices.ContainsFunc(arguments, isGlob)
	}
	return !slices.ContainsFunc(arguments, isGlob) && c.hasReadOnlyArguments(program, arguments)
}

func hasSpecialVariable(text string) bool {
	return strings.Contains(text, "$?") || strings.Contains(text, "$$") || strings.Contains(text, "$!") || strings.Contains(text, "$#")
}

func hasSubstitution(text string) bool {
	return strings.Contains(text, "$(") || strings.Contains(text, "`")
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
		return len(arguments) == 0 || len(arguments) == 1 && isNumber(arguments[0].Value)
	case "ifconfig":
		return len(arguments) == 0 || len(arguments) == 1 && !isFlag(arguments[0].Value)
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

	flags, known := flagsOf(program)
	if !known {
		return false
	}
	operands, ok := flags.parse(arguments)
	switch program {
	case "uniq", "hostname":
		return ok && len(operands) == 0
	case "date": // any other operand sets the clock
		return ok && !slices.ContainsFunc(operands, func(operand string) bool { return !strings.HasPrefix(operand, "+") })
	case "ps": // BSD's e shows each process's environment
		return ok && !slices.ContainsFunc(operands, func(operand string) bool { return strings.Contains(operand, "e") })
	case "tput":
		return ok && (len(operands) == 0 || !listed("init reset clear smcup rmcup flash", operands[0]))
	case "rg":
		return ok && !hasWord(arguments, hasLineBreak)
	}
	return ok
}

// readsEnvironment reports whether a jq filter has the word env, or $ENV.
func readsEnvironment(filter string) bool {
	words := strings.FieldsFunc(filter, func(r rune) bool { return !consistsOf(string(r), "_") })
	return slices.Contains(words, "env") || strings.Contains(filter, "$ENV")
}

func (c *Checker) isReadOnlyXargs(arguments []shell.Word) bool {
	end := slices.IndexFunc(arguments, func(word shell.Word) bool {
		return listed("echo printf wc", word.Value) || listed("grep egrep fgrep head tail", word.Value) && !c.deniesReads()
	})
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
	command, arguments := arguments[0].Value, arguments[1:]
	if len(arguments) > 0 && (listed("stash worktree config", command) || command == "remote" && arguments[0].Value == "show") {
		command, arguments = command+" "+arguments[0].Value, arguments[1:]
	}
	flags, known := gitFlagsOf(command)
	if !known {
		return false
	}
	flags.counts = true
	operands, ok := flags.parse(arguments)
	has := func(flags string) bool {
		return hasWord(arguments, func(word string) bool { return listed(flags, word) })
	}
	switch command {
	case "branch", "tag":
		return ok && (len(operands) == 0 || has("-l --list --merged --no-merged"))
	case "remote", "ls-remote":
		return ok && len(operands) == 0
	case "remote show":
		return ok && len(operands) == 1 && has("-n")
	case "reflog":
		return ok && (len(operands) == 0 || !listed("expire delete exists drop write", operands[0]))
	}
	return ok
}

// A flagSet holds the flags that Claude Code knows for a read-only program, as
// space-separated lists. Any other flag makes it ask.
type flagSet struct {
	plain   string
	numeric string // take a number
	valued  string // take any word
	glued   bool   // a number may touch its flag, as in -A3
	counts  bool   // a number may be a flag, as in -5
}

// parse returns the operands, if all the flags are known.
func (f flagSet) parse(arguments []shell.Word) (operands []string, ok bool) {
	if slices.ContainsFunc(arguments, couldExpand) {
		return nil, false
	}
	for i := 0; i < len(arguments); i++ {
		word := arguments[i].Value
		if word == "--" {
			for _, operand := range arguments[i+1:] {
				operands = append(operands, operand.Value)
			}
			break
		}
		if !isFlag(word) || word == "-" {
			operands = append(operands, word)
			continue
		}
		name, value, attached := strings.Cut(word, "=")
		numeric := listed(f.numeric, name)
		if !numeric && !listed(f.valued, name) {
			if !f.standsAlone(word) {
				return nil, false
			}
			continue
		}
		if !attached {
			if i++; i == len(arguments) {
				return nil, false
			}
			value = arguments[i].Value
		}
		if numeric && !isNumber(value) || isFlag(value) && !(attached && f.counts && name == "--sort") || f.counts && isRiskyFormat(name, value) {
			return nil, false
		}
	}
	return operands, true
}

// standsAlone reports whether a word is one or more known flags that need no further word.
func (f flagSet) standsAlone(word string) bool {
	if listed(f.plain, word) || f.counts && isNumber(word[1:]) || f.glued && isNumber(word[2:]) && listed(f.numeric, word[:2]) {
		return true
	}
	for _, letter := range word[1:] {
		if !listed(f.plain, "-"+string(letter)) {
			return false
		}
	}
	return true
}

// couldExpand reports whether a word looks as if the shell could change it,
// even though quotes may rule that out.
func couldExpand(word shell.Word) bool {
	text := word.Expand("~")
	return strings.ContainsAny(text, "$`") || strings.Contains(text, "{") && (strings.Contains(text, ",") || strings.Contains(text, ".."))
}

// isRiskyFormat reports whether a git format could run gpg, itself or as an alias.
func isRiskyFormat(flag, format string) bool {
	if flag != "--format" && flag != "--pretty" {
		return false
	}
	return strings.Contains(format, "%G") || strings.Contains(format, "%(signature") ||
		!strings.Contains(format, "%") && !strings.Contains(format, "format:") && format != "" &&
			!listed("oneline short medium full fuller email raw reference", format)
}
