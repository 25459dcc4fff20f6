package permit

import (
	"path"
	"slices"
	"strings"

	"ccdial/internal/shell"
)

// A reach says which checks see through a wrapper. Each takes in those before it.
type reach uint8

const (
	forReadOnly reach = iota
	forAllowRules
	forPaths
	forDenyRules
	forNothing
)

// reachOf says which checks see through a wrapper. Claude Code does not know them all.
func reachOf(wrapper string) reach {
	switch wrapper {
	case "timeout", "command", "builtin", "noglob":
		return forReadOnly
	case "time", "nice", "nohup", "stdbuf":
		return forAllowRules
	case "env":
		return forPaths
	case "busybox", "caffeinate":
		return forNothing
	}
	return forDenyRules
}

// peel returns the command that a wrapper within reach runs.
func peel(words []shell.Word, within reach) (inner []shell.Word, ok bool) {
	inner, ok = shell.Peel(words)
	if !ok {
		return nil, false
	}
	program := words[0].Value
	name := shell.Name(program)
	if reachOf(name) > within || (name != program && within != forDenyRules) {
		return nil, false
	}
	for i, word := range words[1 : len(words)-len(inner)] {
		if isFlag(word.Value) && hidesCommand(program, word.Value, within) {
			return nil, false
		}
		if shell.IsAssignment(word.Value) && name != "env" && within != forDenyRules {
			return words[1+i:], true // it takes A=1 for the program
		}
	}
	return inner, true
}

// hidesCommand reports whether a wrapper's flag keeps Claude Code from seeing what the wrapper runs.
func hidesCommand(program, flag string, within reach) bool {
	switch shell.Name(program) {
	case "time": // time -p make, /usr/bin/time -v make
		return within != forDenyRules || program != "time" || flag != "-p"
	case "nice": // nice --adjustment=5 make
		return strings.HasPrefix(flag, "--adjustment")
	case "nohup":
		return within != forDenyRules
	case "stdbuf": // stdbuf -o L make, stdbuf --output L make
		if strings.HasPrefix(flag, "--") {
			return !strings.Contains(flag, "=")
		}
		return within != forDenyRules && len(flag) == len("-o")
	}
	return false
}

// consistsOf reports whether text has only ASCII letters, digits and the given others.
func consistsOf(text, others string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return !(r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || strings.ContainsRune(others, r))
	})
}

// unwrap peels every wrapper within reach.
func unwrap(words []shell.Word, within reach) []shell.Word {
	for inner, ok := words, true; ok; inner, ok = peel(words, within) {
		words = inner
	}
	return words
}

// harmless reports whether allow rules look past an assignment.
func harmless(a shell.Assignment) bool {
	value := a.Value.Raw
	if value == "" || !consistsOf(value, "_./:-") {
		return false
	}
	switch a.Name {
	case "LANG", "LC_ALL", "LC_CTYPE", "LC_TIME":
		language, _, _ := strings.Cut(value, ".")
		return language == "C" || language == "POSIX" || len(language) == len("en_US") && language[2] == '_'
	case "CI", "NODE_ENV", "RUST_LOG", "RUST_BACKTRACE", "GOOS", "GOARCH", "CGO_ENABLED", "GO111MODULE", "GOEXPERIMENT",
		"PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE", "PYTEST_DISABLE_PLUGIN_AUTOLOAD", "PYTEST_DEBUG",
		"ANTHROPIC_API_KEY", "DEBIAN_FRONTEND", "GIT_TERMINAL_PROMPT", "LANGUAGE", "CHARSET", "TZ",
		"TERM", "COLORTERM", "COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE",
		"LS_COLORS", "LSCOLORS", "GREP_COLOR", "GREP_COLORS", "GCC_COLORS", "TIME_STYLE", "BLOCK_SIZE", "BLOCKSIZE":
		return true
	}
	return false
}

// harmful returns a command's assignments from the first that is not harmless.
func harmful(c shell.Command) []shell.Assignment {
	rest := c.Assignments
	for len(rest) > 0 && harmless(rest[0]) {
		rest = rest[1:]
	}
	return rest
}

// A spelling is a way to write a word.
type spelling uint8

const (
	asWritten spelling = iota // but the program without its quotes
	requoted                  // in single quotes where it needs any
	unquoted
)

func spell(assignments []shell.Assignment, words []shell.Word, how spelling, home string) string {
	var room [128]byte
	text := room[:0]
	for _, a := range assignments {
		text = append(append(append(append(text, a.Name...), '='), a.Value.Raw...), ' ')
	}
	for i, word := range words {
		value := word.Expand(home)
		if word.Document && strings.Contains(value, "\n") {
			value = "" // rules do not see into a message of several lines
		}
		switch {
		case how == asWritten && i > 0:
			value = word.Raw
		case how != unquoted && !(word.Glob && word.Raw == value):
			value = shell.Quote(value)
		}
		text = append(append(text, value...), ' ')
	}
	return string(text[:max(len(text)-1, 0)])
}

// isRewritten reports whether Claude Code writes a command anew from its
// words before it compares rules with it.
func isRewritten(c shell.Command) bool {
	hasVariable := func(w shell.Word) bool {
		_, after, _ := strings.Cut(w.Raw, "$")
		return after != "" && consistsOf(after[:1], "_") && (after[0] < '0' || after[0] > '9')
	}
	return strings.Contains(c.Text, "\n") || strings.Contains(c.Text, "$") && slices.ContainsFunc(c.Words, hasVariable)
}

func appendNew(forms []string, form string) []string {
	if slices.Contains(forms, form) {
		return forms
	}
	return append(forms, form)
}

// allowForms returns the texts that allow rules are compared with: the command
// as it is, and last without harmless assignments and wrappers such as timeout.
func allowForms(c shell.Command, home string) []string {
	how, forms := asWritten, append(make([]string, 0, 2), c.Text)
	if isRewritten(c) {
		how = requoted
		forms[0] = spell(c.Assignments, c.Words, how, home)
	}
	assignments, words := harmful(c), c.Words
	if len(assignments) == 0 {
		words = unwrap(words, forAllowRules)
	}
	if len(assignments) < len(c.Assignments) || len(words) < len(c.Words) || len(words) > 0 && words[0].Raw != words[0].Value {
		forms = appendNew(forms, spell(assignments, words, how, home))
	}
	return forms
}

// mostWrappers bounds the forms of a command: of a deeper stack of wrappers,
// only the outer ones and the command at the bottom are compared.
const mostWrappers = 8

// DenyForms returns the texts that deny and ask rules are compared with: those
// for allow rules, and the command without assignments, quotes, the program's
// folder, and wrappers such as sudo.
func DenyForms(c shell.Command, home string) []string {
	forms := allowForms(c, home)
	if len(c.Assignments) == 0 && isPlain(c.Text) && !strings.Contains(c.Program(), "/") {
		if _, wraps := peel(c.Words, forDenyRules); !wraps {
			return forms
		}
	}
	quoting := asWritten
	if isRewritten(c) {
		quoting = requoted
	}
	for depth, words, ok := 0, c.Words, len(c.Words) > 0; ok; words, ok = peel(words, forDenyRules) {
		if depth++; depth > mostWrappers {
			words = unwrap(words, forDenyRules)
		}
		folder, _ := path.Split(words[0].Expand(home))
		for _, how := range [...]spelling{quoting, unquoted} {
			form := spell(nil, words, how, home)
			forms = appendNew(appendNew(forms, form), strings.TrimPrefix(form, folder))
		}
	}
	return forms
}

// isPlain reports whether a command reads the same however it is spelled.
func isPlain(text string) bool {
	return !strings.ContainsAny(text, "\"'\\$\t\n") && !strings.Contains(text, "  ")
}
