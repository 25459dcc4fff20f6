package gate

import (
	"path"
	"slices"
	"strings"

	"ccdial/internal/shell"
)

// barrierIn names what in a command keeps every allow from covering its line.
func barrierIn(command shell.Command) string {
	if len(command.Assignments) > 0 || assignsByArgument(command) {
		return "an assignment"
	}
	for _, redirection := range command.Redirections {
		if redirection.Writes() || redirection.Reads() {
			return "a redirection to or from a file"
		}
	}
	for _, word := range command.Words {
		if word.Dynamic || word.Document || word.Home || strings.Contains(word.Raw, "$((") {
			return "a substitution"
		}
	}
	return ""
}

// assignsByArgument finds the assignment in "export A=1" and "env A=1 make".
func assignsByArgument(command shell.Command) bool {
	switch path.Base(command.Program()) {
	case "export", "declare", "typeset", "local", "readonly", "env", "sudo":
		for _, word := range command.Words[1:] {
			if !strings.HasPrefix(word.Value, "-") {
				return strings.Contains(word.Value, "=")
			}
		}
	}
	return false
}

// runsScript reports whether a command hands a shell a line of its own, as bash -c does.
func runsScript(form string) bool {
	words := strings.Fields(form)
	if len(words) == 0 || !slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh", "fish"}, words[0]) {
		return false
	}
	return slices.ContainsFunc(words[1:], func(word string) bool {
		return word[0] == '-' && !strings.HasPrefix(word, "--") && strings.Contains(word, "c")
	})
}

// afterXargs returns the command that xargs runs, or "" for any other command.
func afterXargs(form string) string {
	rest, ok := strings.CutPrefix(form, "xargs ")
	if !ok {
		return ""
	}
	for strings.HasPrefix(rest, "-") {
		var option string
		if option, rest, _ = strings.Cut(rest, " "); len(option) == len("-n") && strings.Contains("adEILnPs", option[1:]) {
			_, rest, _ = strings.Cut(rest, " ") // its value
		}
	}
	return rest
}

// changesFolder returns where a cd leads, or "" if only the shell knows.
func changesFolder(command shell.Command, home string) (target string, moves bool) {
	words := command.Words
	for len(words) > 1 && (words[0].Value == "builtin" || words[0].Value == "command" || words[0].Value == "time") {
		words = words[1:]
	}
	if len(words) == 0 || !slices.Contains([]string{"cd", "pushd", "popd"}, words[0].Value) {
		return "", false
	}
	switch {
	case len(words) == 1 && words[0].Value == "cd":
		return home, true
	case len(words) == 2 && !words[1].Glob && strings.IndexAny(words[1].Value, "-+") != 0:
		return words[1].Expand(home), true
	}
	return "", true
}

// changesCcdial reports whether a command runs ccdial in a way that may write.
func changesCcdial(form string) bool {
	words := append(strings.Fields(form), "", "")
	reports := []string{"list", "get", "why", "effective", "check", "usage", "status", "history", "version", "help"}
	return strings.TrimSuffix(words[0], ".exe") == "ccdial" && !slices.Contains(reports, words[1])
}
