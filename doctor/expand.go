package doctor

import (
	"cmp"
	"slices"
	"strings"
)

// An expansion is what the shell makes of a word that should be a path.
type expansion struct {
	path      string
	hint      string // why the path is not the one that was meant
	misquoted bool   // the cause is its quotation marks
}

// expand does to a word of a line what the shell will.
// It fails where only a session can tell.
func (e *exam) expand(word, line string) (result expansion, ok bool) {
	if bare := strings.Trim(word, `"'`); !e.Platform.IsWindows() && isWindowsPath(bare) {
		return expansion{path: bare, hint: "it is written for Windows"}, !e.Alone
	}
	var path strings.Builder
	switch {
	case strings.HasPrefix(word, "~/"):
		path.WriteString(e.Home)
		word = word[1:]
	case strings.HasPrefix(word, "~"): // another user's home
		return result, false
	case strings.HasPrefix(word, `"~/`), strings.HasPrefix(word, `'~/`):
		result = expansion{hint: "the shell does not expand ~ inside quotes", misquoted: true}
	}

	var quote byte // the mark that is open, or 0
	for word != "" {
		c := word[0]
		word = word[1:]
		isQuote := c == '"' || c == '\''
		switch {
		case isQuote && quote == 0:
			quote = c
		case isQuote && quote == c:
			quote = 0
		case c == '$' && quote == '\'':
			result.hint = "the shell does not expand a variable inside single quotes"
			result.misquoted = true
			path.WriteByte(c)
		case c == '$':
			name, rest := leadingVariable(word)
			word = rest
			value, known := e.hookVariable(name)
			if !known || strings.Contains(line, name+"=") {
				return result, false
			}
			if before, _, splits := strings.Cut(value.path, " "); splits && quote == 0 {
				hint := "$" + name + " has a blank in it, and is not in quotes"
				return expansion{path: path.String() + before, hint: hint}, true
			}
			result.hint = cmp.Or(value.hint, result.hint)
			path.WriteString(value.path)
		case c == '\\' && quote == 0 && strings.HasPrefix(word, " "): // my\ hooks
		case c == '\\', c == '`', c == '%', c == '{' && quote == 0:
			return result, false
		default:
			path.WriteByte(c)
		}
	}
	result.path = path.String()
	return result, result.path != ""
}

// slipsForProject are names that people write for the variable with the project's folder.
var slipsForProject = []string{
	"CLAUDE_PROJECT", "CLAUDE_PROJECT_ROOT", "CLAUDE_PROJECT_PATH", "CLAUDE_CODE_PROJECT_DIR",
	"CLAUDE_WORKING_DIR", "CLAUDE_WORKSPACE", "CLAUDE_WORKSPACE_DIR",
	"PROJECT_DIR", "PROJECT_ROOT",
	"workspaceFolder", // from VS Code
}

// hookVariable returns what a variable holds when a hook runs, if that is known.
func (e *exam) hookVariable(name string) (value expansion, known bool) {
	switch {
	case name == "HOME":
		return expansion{path: e.Home}, true
	case name == projectVariable, name == "PWD":
		return expansion{path: e.Dir}, true
	case name == "CLAUDE_PLUGIN_ROOT" && e.pluginRoot != "":
		return expansion{path: e.pluginRoot}, true
	case name == "CLAUDE_SKILL_DIR" && e.pluginRoot != "":
		return expansion{hint: "a hook gets the folder of its skill or plugin as CLAUDE_PLUGIN_ROOT"}, true
	case name == "CLAUDE_PLUGIN_ROOT":
		return expansion{hint: "CLAUDE_PLUGIN_ROOT is set only for the hooks of a plugin"}, true
	case name == "CLAUDE_CONFIG_DIR":
		_, isSet := e.Variable(name)
		return expansion{hint: "Claude Code reads " + name + ", and nothing sets it here"}, !isSet && !e.Alone
	case slices.Contains(slipsForProject, name):
		_, isSet := e.Variable(name)
		hint := "Claude Code sets " + projectVariable + ", and nothing sets " + name
		return expansion{hint: hint}, !isSet && !e.Alone
	}
	return expansion{}, false
}

// isWindowsPath holds for %USERPROFILE%\x, C:\x and C:/x.
func isWindowsPath(text string) bool {
	afterDrive := text[min(1, len(text)):]
	return strings.HasPrefix(text, "%") ||
		strings.HasPrefix(afterDrive, `:\`) || strings.HasPrefix(afterDrive, ":/")
}

// leadingVariable splits the text after a $. The name is "" for anything but NAME and {NAME},
// or {NAME:-default} of a variable that is always set.
func leadingVariable(text string) (name, rest string) {
	const nameCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
	inner, braced := strings.CutPrefix(text, "{")
	rest = strings.TrimLeft(inner, nameCharacters)
	name = strings.TrimSuffix(inner, rest)
	if !braced {
		return name, rest
	}
	isAlwaysSet := name == projectVariable || name == "HOME" || name == "PWD"
	hasDefault := strings.HasPrefix(rest, ":-") || strings.HasPrefix(rest, "-") || strings.HasPrefix(rest, ":?")
	if unused, after, ends := strings.Cut(rest, "}"); isAlwaysSet && hasDefault && ends {
		if !strings.Contains(unused, "{") {
			return name, after
		}
	}
	rest, closed := strings.CutPrefix(rest, "}")
	if !closed {
		return "", text
	}
	return name, rest
}
