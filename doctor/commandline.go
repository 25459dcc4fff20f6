package doctor

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ccdial/internal/shell"
)

// Which scripts a command needs, as far as that shows without running it.

// scriptsOfArguments is for a handler with "args", which no shell sees.
func (e *exam) scriptsOfArguments(words []string) []script {
	i, direct := scriptIndex(words)
	s := script{written: words[i], path: strings.ReplaceAll(words[i], "${"+projectVariable+"}", e.Dir), direct: direct}
	switch {
	case strings.Contains(s.path, "${"):
		return nil
	case strings.HasPrefix(s.path, "~/"), strings.HasPrefix(s.path, "$"):
		s.hint = `with "args" there is no shell, so only ${` + projectVariable + "} is expanded"
	case s.direct && strings.Contains(s.written, " "):
		s.hint = `with "args", "command" is the program alone`
	}
	return []script{s}
}

// scriptsOfLine follows a shell line for as long as nothing in it can have made, or tested for, a file.
func (e *exam) scriptsOfLine(text string) (scripts []script) {
	line := shell.Parse(text)
	branches := func(sign string) bool { return strings.Contains(" "+text, sign) }
	if slices.ContainsFunc([]string{"||", "()", " if ", " case "}, branches) {
		return nil
	}
	for _, command := range line.Commands {
		if command.Nested || len(command.Words) == 0 {
			continue
		}
		words := make([]string, len(command.Words))
		for i, word := range command.Words {
			words[i] = word.Value
		}
		switch words[0] {
		case "cat", "echo", "printf", "jq", "read", "set":
			if slices.ContainsFunc(command.Redirections, shell.Redirection.Writes) {
				return scripts
			}
			continue
		case "cd":
			if dir, ok := e.expand(command.Words[len(words)-1].Raw, text); ok && dir.path == e.Dir {
				continue
			}
			return scripts
		}
		if len(line.Commands) == 1 && len(words) == 3 && isShell(words[0]) && words[1] == "-c" {
			return e.scriptsOfLine(words[2])
		}
		i, direct := scriptIndex(words)
		s, ok := e.expand(command.Words[i].Raw, text)
		if s.written, s.direct = words[i], direct; !ok || command.Words[i].Glob {
			return scripts
		}
		if scripts = append(scripts, s); !line.Pipeline || strings.ContainsAny(text, ";&\n") {
			return scripts
		}
	}
	return scripts
}

// scriptIndex returns which word of a command names the file that it runs, and whether it runs without an interpreter.
func scriptIndex(words []string) (i int, direct bool) {
	start := programIndex(words)
	program := filepath.Base(words[start])
	if !slices.Contains(interpreters, program) {
		return start, true
	}
	for i = start + 1; i < len(words); i++ {
		switch word := words[i]; {
		case slices.Contains(beforeScript, word), isShell(program) && (word == "-e" || word == "-x"):
		case strings.HasPrefix(word, "-"), program == "npx" && words[i-1] != "tsx":
			return start, true
		case strings.Index(word, ":") > len("C"): // an address or a package, and no drive
			return start, true
		case hasScriptEnding(word), isShell(program) && strings.Contains(word, "/"):
			return i, false
		default:
			return start, true
		}
	}
	return start, true
}

// programIndex passes over a wrapper such as exec, unless it has options.
func programIndex(words []string) int {
	i := 0
	switch filepath.Base(words[0]) {
	case "env", "exec", "nohup":
		i = 1
	case "timeout":
		i = 2
	}
	isOption := func(word string) bool { return strings.HasPrefix(word, "-") || strings.Contains(word, "=") }
	if i >= len(words) || slices.ContainsFunc(words[1:i+1], isOption) {
		return 0
	}
	return i
}

var (
	interpreters = []string{
		"sh", "bash", "zsh", "dash", "fish", "pwsh", "source", ".", "python", "python3", "uv",
		"node", "npx", "tsx", "bun", "deno", "ruby", "perl", "php",
	}
	// beforeScript are the words that may stand between an interpreter and its script.
	beforeScript = []string{
		"run", "tsx", "python", "-A", "-B", "-q", "-u", "-y", "-File", "-NoProfile", "--script", "--quiet", "--no-project",
	}
)

func isShell(program string) bool { return program == "sh" || program == "bash" || program == "zsh" }

func hasScriptEnding(name string) bool {
	return slices.Contains([]string{
		".sh", ".bash", ".zsh", ".fish", ".ps1", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php",
	}, filepath.Ext(name))
}

// expand does to a word of the line what the shell will, and reports false where only a session can tell.
func (e *exam) expand(word, line string) (s script, ok bool) {
	if bare := strings.Trim(word, `"'`); runtime.GOOS != "windows" && isWindowsPath(bare) {
		return script{path: bare, hint: "it is written for Windows"}, !e.Alone
	}
	var path strings.Builder
	if strings.HasPrefix(word, "~/") {
		path.WriteString(e.Home)
		word = word[1:]
	} else if strings.HasPrefix(word[min(1, len(word)):], "~/") {
		s.hint = "the shell does not expand ~ inside quotes"
	}
	quote := byte(0)
	for word != "" {
		c := word[0]
		word = word[1:]
		switch {
		case (c == '"' || c == '\'') && (quote == 0 || quote == c):
			quote ^= c
		case c == '$' && quote == '\'':
			s.hint = "the shell does not expand a variable inside single quotes"
			path.WriteByte(c)
		case c == '$':
			var name, value string
			name, word = leadingVariable(word)
			switch {
			case strings.Contains(line, name+"="):
				return s, false
			case name == "HOME":
				value = e.Home
			case name == projectVariable, name == "PWD":
				value = e.Dir
			case name == "CLAUDE_PLUGIN_ROOT":
				s.hint = "CLAUDE_PLUGIN_ROOT is set only for the hooks of a plugin"
			case e.isSlipForProject(name):
				s.hint = "Claude Code sets " + projectVariable + ", and nothing sets " + name
			default:
				return s, false
			}
			if before, _, split := strings.Cut(value, " "); split && quote == 0 {
				return script{path: path.String() + before, hint: "$" + name + " has a blank in it, and is not in quotes"}, true
			}
			path.WriteString(value)
		case c == '\\' && quote == 0 && strings.HasPrefix(word, " "):
		case c == '\\', c == '`', c == '%', c == '{' && quote == 0, c == '~' && path.Len() == 0 && quote == 0:
			return s, false
		default:
			path.WriteByte(c)
		}
	}
	s.path = path.String()
	return s, s.path != ""
}

// isSlipForProject reports whether an unset variable was meant to be the project's folder.
func (e *exam) isSlipForProject(name string) bool {
	switch name {
	case "CLAUDE_PROJECT_ROOT", "CLAUDE_PROJECT_PATH", "CLAUDE_PROJECT", "CLAUDE_CODE_PROJECT_DIR", "CLAUDE_WORKING_DIR",
		"CLAUDE_WORKSPACE", "CLAUDE_WORKSPACE_DIR", "PROJECT_DIR", "PROJECT_ROOT", "workspaceFolder":
		_, isSet := e.Variable(name)
		return !isSet && !e.Alone
	}
	return false
}

func isWindowsPath(text string) bool {
	return strings.HasPrefix(text, "%") || len(text) > 2 && text[1] == ':' && (text[2] == '\\' || text[2] == '/')
}

// leadingVariable splits the text after a $. The name is "" for anything but NAME and {NAME}.
func leadingVariable(text string) (name, rest string) {
	inner, braced := strings.CutPrefix(text, "{")
	rest = strings.TrimLeft(inner, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")
	name = inner[:len(inner)-len(rest)]
	if braced {
		if rest, braced = strings.CutPrefix(rest, "}"); !braced {
			return "", text
		}
	}
	return name, rest
}
