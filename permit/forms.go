package permit

import (
	"path"
	"slices"
	"strings"

	"ccdial/internal/ascii"
	"ccdial/internal/shell"
)

// harmless reports whether allow rules look past an assignment.
func harmless(a shell.Assignment) bool {
	value := a.Value.Raw
	if !ascii.IsName(value, "_./:-") {
		return false
	}
	switch a.Name {
	case "LANG", "LC_ALL", "LC_CTYPE", "LC_TIME":
		language, _, _ := strings.Cut(value, ".")
		isRegional := len(language) == len("en_US") && language[2] == '_'
		return isRegional || language == "C" || language == "POSIX"
	case "CI", "NODE_ENV", "RUST_LOG", "RUST_BACKTRACE",
		"GOOS", "GOARCH", "CGO_ENABLED", "GO111MODULE", "GOEXPERIMENT",
		"PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE", "PYTEST_DISABLE_PLUGIN_AUTOLOAD", "PYTEST_DEBUG",
		"ANTHROPIC_API_KEY", "DEBIAN_FRONTEND", "GIT_TERMINAL_PROMPT", "LANGUAGE", "CHARSET", "TZ",
		"TERM", "COLORTERM", "COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE",
		"LS_COLORS", "LSCOLORS", "GREP_COLOR", "GREP_COLORS", "GCC_COLORS",
		"TIME_STYLE", "BLOCK_SIZE", "BLOCKSIZE":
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

// spell writes a command out, with $HOME replaced by home.
func spell(assignments []shell.Assignment, words []shell.Word, how spelling, home string) string {
	texts := make([]string, 0, len(assignments)+len(words))
	for _, a := range assignments {
		texts = append(texts, a.Name+"="+a.Value.Raw)
	}
	for i, word := range words {
		value := word.Expand(home)
		if word.Document && strings.Contains(value, "\n") {
			value = "" // rules do not see into a message of several lines
		}
		isBareGlob := word.Glob && word.Raw == value
		switch {
		case how == asWritten && i > 0:
			value = word.Raw
		case how != unquoted && !isBareGlob:
			value = shell.Quote(value)
		}
		texts = append(texts, value)
	}
	return strings.Join(texts, " ")
}

// spellingOf says how Claude Code spells a command before it compares rules with
// it. It writes one with a variable or a line break anew from its words.
func spellingOf(c shell.Command) spelling {
	if strings.Contains(c.Text, "\n") || slices.ContainsFunc(c.Words, hasVariable) {
		return requoted
	}
	return asWritten
}

// hasVariable reports whether the first $ of a word comes before a name.
func hasVariable(word shell.Word) bool {
	_, after, _ := strings.Cut(word.Raw, "$")
	return after != "" && (ascii.IsLetter(after[0]) || after[0] == '_')
}

func appendNew(forms []string, form string) []string {
	if slices.Contains(forms, form) {
		return forms
	}
	return append(forms, form)
}

// AllowForms returns the texts that allow rules are compared with: the command
// as it is, and last without harmless assignments and wrappers such as timeout.
func AllowForms(c shell.Command, home string) []string {
	how := spellingOf(c)
	forms := []string{c.Text}
	if how == requoted {
		forms[0] = spell(c.Assignments, c.Words, how, home)
	}
	assignments := harmful(c)
	words := c.Words
	if len(assignments) == 0 {
		words = unwrap(words, forAllowRules)
	}
	shortened := len(assignments) < len(c.Assignments) || len(words) < len(c.Words)
	programIsQuoted := len(words) > 0 && words[0].Raw != words[0].Value
	if shortened || programIsQuoted {
		forms = appendNew(forms, spell(assignments, words, how, home))
	}
	return forms
}

// maxWrappers bounds the forms of a command: of a deeper stack of wrappers,
// only the outer ones and the command at the bottom are compared.
const maxWrappers = 8

// DenyForms returns the texts that deny and ask rules are compared with: those
// for allow rules, and the command without assignments, quotes, the program's
// folder, and wrappers such as sudo.
func DenyForms(c shell.Command, home string) []string {
	forms := AllowForms(c, home)
	program := c.Program()
	isBareProgram := !strings.Contains(program, "/") && !shell.IsWrapper(program)
	if isBareProgram && len(c.Assignments) == 0 && isPlain(c.Text) {
		return forms // most commands have no other form
	}
	words := c.Words
	for depth := 0; len(words) > 0; depth++ {
		if depth == maxWrappers {
			words = unwrap(words, forDenyRules)
		}
		folder, _ := path.Split(words[0].Expand(home))
		for _, how := range [...]spelling{spellingOf(c), unquoted} {
			form := spell(nil, words, how, home)
			forms = appendNew(forms, form)
			forms = appendNew(forms, strings.TrimPrefix(form, folder))
		}
		words, _ = peel(words, forDenyRules)
	}
	return forms
}

// isPlain reports whether a command reads the same however it is spelled.
func isPlain(text string) bool {
	return !strings.ContainsAny(text, "\"'\\$\t\n") && !strings.Contains(text, "  ")
}
