package permit

import (
	"path"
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

func (a access) has(kind access) bool { return a&kind != 0 }

// A target is a word that Claude Code takes for a path.
type target struct {
	shell.Word
	access
}

// targetsOf returns the paths of a command. Claude Code knows the operands of
// a fixed set of programs, and the targets of redirections.
func targetsOf(command shell.Command) []target {
	var targets []target
	if words := unwrap(command.Words, forPaths); len(words) > 0 {
		targets = targetsOfProgram(words[0].Value, words[1:])
	}
	for _, redirection := range command.Redirections {
		if redirection.Reads() {
			targets = append(targets, target{redirection.Target, reads | redirected})
		}
		if redirection.Writes() {
			targets = append(targets, target{redirection.Target, writes | redirected})
		}
	}
	return targets
}

func targetsOfProgram(program string, arguments []shell.Word) []target {
	switch program {
	case "mkdir", "touch", "rm", "rmdir":
		return accessed(writes, operands(arguments, ""))
	case "tee":
		return accessed(writes, slices.DeleteFunc(operands(arguments, ""), isStream))
	case "cp", "mv":
		files := operands(arguments, "")
		last := max(len(files)-1, 0)
		how := reads | writes
		if program == "cp" && !hasWord(arguments, isFlag) {
			how |= copied
		}
		return append(accessed(how, files[:last]), accessed(writes, files[last:])...)
	case "sed":
		sed := parseSed(arguments)
		if sed.isReadOnly() {
			return accessed(reads, sed.files)
		}
		return accessed(reads|writes, sed.files)
	}
	return accessed(reads, filesRead(program, arguments))
}

func accessed(how access, words []shell.Word) []target {
	targets := make([]target, len(words))
	for i, word := range words {
		targets[i] = target{word, how}
	}
	return targets
}

func isStream(word shell.Word) bool {
	return listed("/dev/null /dev/stdout /dev/stderr /dev/tty", word.Value)
}

// pathFlags give a file to read, in the form --flag=file.
const pathFlags = "--files0-from --from-file --to-file"

func filesRead(program string, arguments []shell.Word) []shell.Word {
	switch program {
	case "cd":
		if len(arguments) == 1 && arguments[0].Value == "-" {
			return orElse(nil, ".")
		}
		return orElse(operands(arguments, ""), "~")
	case "ls":
		return orElse(operands(arguments, ""), ".")
	case "cat", "head", "tail", "wc", "stat", "file", "diff", "cmp", "comm", "sort", "uniq",
		"nl", "tac", "rev", "fold", "fmt", "pr", "expand", "unexpand", "numfmt", "tsort",
		"od", "hexdump", "strings", "base64", "md5sum", "sha1sum", "sha256sum":
		byFlag := attachedValues(arguments, pathFlags)
		return append(operands(arguments, ""), byFlag...)
	case "cut", "paste", "column":
		return operands(arguments, "-d --delimiter --delimiters -s -f -c -b -o")
	case "grep", "egrep", "fgrep":
		const valued = "-A -B -C -m --include --max-count --context --after-context --before-context"
		files := afterPattern(arguments, valued)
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
		return afterFirst(operands(arguments, "--arg --argjson --indent"))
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

// orElse returns the words, or the path that a program assumes without any.
func orElse(words []shell.Word, assumed string) []shell.Word {
	if len(words) == 0 {
		return []shell.Word{{Raw: assumed, Value: assumed}}
	}
	return words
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
	if hasWord(arguments, givesPattern) {
		return append(attachedValues(arguments, "--file"), operands(arguments, valued+" -e --regexp")...)
	}
	return afterFirst(operands(arguments, valued))
}

func afterFirst(words []shell.Word) []shell.Word { return words[min(1, len(words)):] }

// findRoots returns the folders that find starts from, and the files that its tests name.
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

// ReadPaths returns the words that name what a command reads, as far as Claude
// Code knows its program.
func ReadPaths(command shell.Command) []shell.Word {
	var words []shell.Word
	for _, target := range targetsOf(command) {
		if target.has(reads) {
			words = append(words, target.Word)
		}
	}
	return words
}

// ChangedPaths returns the paths of a command that Edit deny rules are compared
// with: those that it writes, and where the sources of cp or mv would arrive.
func ChangedPaths(command shell.Command, home string) []string {
	var written, sources []string
	for _, target := range targetsOf(command) {
		name := target.Expand(home)
		if target.has(writes) && !target.has(copied) {
			written = append(written, name)
		}
		if target.has(writes) && target.has(reads) {
			sources = append(sources, name)
		}
	}
	changed := written
	for _, folder := range written {
		for _, source := range sources[:min(len(sources), maxArrivals/len(written))] {
			if source != folder {
				changed = append(changed, path.Join(folder, path.Base(source)))
			}
		}
	}
	return changed
}

// maxArrivals bounds the pairs of a source and a folder that ChangedPaths tries.
const maxArrivals = 10_000
