package permit

import (
	"slices"
	"strings"

	"ccdial/internal/shell"
)

// An access is what a command does with a path.
type access uint8

const (
	reads access = 1 << iota
	writes
	redirected
	copied // a source of a plain cp, which counts as written for all but deny rules
)

// A target is a word that Claude Code takes for a path.
type target struct {
	shell.Word
	access access
}

// targetsOf returns the paths of a command. Claude Code knows the operands of
// a fixed set of programs, and the targets of redirections.
func targetsOf(command shell.Command) []target {
	var targets []target
	add := func(how access, words ...shell.Word) {
		for _, word := range words {
			targets = append(targets, target{word, how})
		}
	}
	if words := unwrap(command.Words, forPaths); len(words) > 0 {
		switch program, arguments := words[0].Value, words[1:]; program {
		case "mkdir", "touch", "rm", "rmdir":
			add(writes, operands(arguments, "")...)
		case "tee":
			add(writes, slices.DeleteFunc(operands(arguments, ""), func(w shell.Word) bool { return isStream(w.Value) })...)
		case "cp", "mv":
			files := operands(arguments, "")
			last := max(len(files)-1, 0)
			if program == "cp" && !hasWord(arguments, isFlag) {
				add(reads|writes|copied, files[:last]...)
			} else {
				add(reads|writes, files[:last]...)
			}
			add(writes, files[last:]...)
		case "sed":
			if sed := parseSed(arguments); sed.isReadOnly() {
				add(reads, sed.files...)
			} else {
				add(reads|writes, sed.files...)
			}
		default:
			add(reads, filesRead(program, arguments)...)
		}
	}
	for _, redirection := range command.Redirections {
		if redirection.Reads() {
			add(reads|redirected, redirection.Target)
		}
		if redirection.Writes() {
			add(writes|redirected, redirection.Target)
		}
	}
	return targets
}

func isStream(name string) bool {
	return name == "/dev/null" || name == "/dev/stdout" || name == "/dev/stderr" || name == "/dev/tty"
}

func filesRead(program string, arguments []shell.Word) []shell.Word {
	switch program {
	case "cd":
		if len(arguments) == 1 && arguments[0].Value == "-" {
			return orElse(nil, ".")
		}
		return orElse(operands(arguments, ""), "~")
	case "ls":
		return orElse(operands(arguments, ""), ".")
	case "cat", "head", "tail", "wc", "stat", "file", "diff", "cmp", "comm", "sort", "uniq", "nl", "tac", "rev", "fold", "fmt", "pr",
		"expand", "unexpand", "numfmt", "od", "hexdump", "strings", "tsort", "base64", "md5sum", "sha1sum", "sha256sum":
		return append(operands(arguments, ""), attachedValues(arguments, "--files0-from --from-file --to-file")...)
	case "cut", "paste", "column":
		return operands(arguments, "-d --delimiter --delimiters -s -f -c -b -o")
	case "grep", "egrep", "fgrep":
		files := afterPattern(arguments, "-A -B -C -m --include --max-count --context --after-context --before-context")
		if hasWord(arguments, isRecursiveFlag) {
			return orElse(files, ".")
		}
		return files
	case "rg":
		const valued = "-A -B -C -m -g -t -T -r -d --glob --type --type-not --max-count --max-depth --context"
		return orElse(afterPattern(arguments, valued), ".")
	case "awk", "gawk", "mawk", "nawk":
		return afterPattern(arguments, "-F -v")
	case "jq":
		return afterPattern(arguments, "--arg --argjson --indent")
	case "find":
		return findRoots(arguments)
	case "git":
		if len(arguments) > 0 && arguments[0].Value == "diff" {
			return operands(arguments[1:], "-S -G")
		}
		if len(arguments) > 0 && arguments[0].Value == "grep" {
			return afterPattern(arguments[1:], "-A -B -C")
		}
	}
	return nil
}

// attachedValues returns the values that some flags are given in the form --flag=value.
func attachedValues(arguments []shell.Word, flags string) []shell.Word {
	var values []shell.Word
	for _, word := range arguments {
		if name, value, ok := strings.Cut(word.Value, "="); ok && listed(flags, name) {
			values = append(values, shell.Word{Raw: value, Value: value})
		}
	}
	return values
}

func orElse(words []shell.Word, path string) []shell.Word {
	if len(words) == 0 {
		return []shell.Word{{Raw: path, Value: path}}
	}
	return words
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

func isRecursiveFlag(word string) bool {
	return word == "--recursive" || isFlag(word) && !strings.HasPrefix(word, "--") && strings.ContainsAny(word, "rR")
}

// listed reports whether a space-separated list has a word.
func listed(list, word string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return word != ""
		}
	}
	return false
}

// operands returns the words that are neither flags nor values of the valued flags.
func operands(arguments []shell.Word, valued string) []shell.Word {
	found := make([]shell.Word, 0, len(arguments))
	for i := 0; i < len(arguments); i++ {
		switch word := arguments[i].Value; {
		case word == "--":
			return append(found, arguments[i+1:]...)
		case !isFlag(word):
			found = append(found, arguments[i])
		case listed(valued, word):
			i++
		}
	}
	return found
}

// afterPattern returns the files of a program whose first operand is a pattern,
// unless -e or -f gives that.
func afterPattern(arguments []shell.Word, valued string) []shell.Word {
	givesPattern := func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return listed("-e -f --regexp --file", name)
	}
	isJq := listed(valued, "--arg") // whose -e means something else
	if !isJq && hasWord(arguments, givesPattern) {
		return append(attachedValues(arguments, "--file"), operands(arguments, valued+" -e --regexp")...)
	}
	files := operands(arguments, valued)
	return files[min(1, len(files)):]
}

func findRoots(arguments []shell.Word) []shell.Word {
	const takePath = "-newer -anewer -cnewer -samefile -path -ipath -wholename -iwholename -lname -ilname"
	var roots []shell.Word
	leading := true
	for i, word := range arguments {
		switch {
		case listed("-H -L -P", word.Value):
		case isFlag(word.Value) || word.Value == "(" || word.Value == "!":
			leading = false
		case leading, listed(takePath, arguments[i-1].Value):
			roots = append(roots, word)
		}
	}
	return orElse(roots, ".")
}

// WrittenPaths returns the words that name what a command changes, as far as
// Claude Code knows its program.
func WrittenPaths(command shell.Command) []shell.Word {
	var words []shell.Word
	for _, target := range targetsOf(command) {
		if target.access&writes != 0 {
			words = append(words, target.Word)
		}
	}
	return words
}
