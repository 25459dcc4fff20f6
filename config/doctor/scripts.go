package doctor

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/jsonedit"
	"ccdial/config/safefile"
	"ccdial/config/schema"
	"ccdial/config/shell"
)

const projectVariable = "CLAUDE_PROJECT_DIR"

// A script is a file that a command cannot do without.
type script struct {
	written string // as the command has it, without quotes
	path    string // with ~ and variables expanded as they will be
	direct  bool   // it is run itself, and not by an interpreter
	hint    string // why the path is not the one that was meant
}

// checkCommand completes and adds f if the command needs a script that cannot
// run. It runs nothing, and keeps quiet about a line that it cannot follow.
func (e *exam) checkCommand(f Finding, command, handler *jsonedit.Value) {
	var scripts []script
	switch {
	case handler.Get("shell").Str() == "powershell":
	case handler.Get("args").Is(jsonedit.Array):
		scripts = e.scriptsOfArguments(append([]string{command.Text}, handler.Get("args").Strings()...))
	case hasOpenQuote(command.Text) && runtime.GOOS != "windows":
		f.Message, f.Fix = "a quotation mark in the command is never closed, so the shell refuses it", "close it"
		e.add(f)
	default:
		scripts = e.scriptsOfLine(command.Text)
	}
	for _, s := range scripts {
		if f.Message, f.Fix, f.note = e.judgeScript(s); f.Message == "" {
			continue
		}
		if mine, ok := e.underThisHome(s); ok && strings.Contains(" "+command.Text, " "+s.written) && handler.Get("args") == nil {
			f.Fix = "write " + mine + ", which is here"
			f.repair = e.reviving(f.Path, command, jsonedit.NewString(strings.Replace(command.Text, s.written, mine, 1)))
		}
		e.add(f)
		return
	}
}

// hasOpenQuote trusts the lexer only with lines that have none of the shell's rarer forms.
func hasOpenQuote(text string) bool {
	return strings.Count(text, `"`)%2+strings.Count(text, "'")%2 > 0 && !strings.ContainsAny(text, "(`<{") && shell.Parse(text).Malformed
}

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

// judgeScript says why a script cannot run, if it cannot, and whether that may be so only here and now.
func (e *exam) judgeScript(s script) (message, fix string, doubt bool) {
	if s.direct && !strings.Contains(s.path, "/") && s.hint == "" {
		return e.judgeProgram(s.path)
	}
	if runtime.GOOS == "windows" && strings.HasPrefix(s.path, "/") {
		return "", "", false // Git Bash maps these
	}
	path := e.Abs(s.path)
	inProject := !filepath.IsAbs(s.path) || strings.Contains(s.written, projectVariable)
	doubt = e.Alone && (!inProject || e.file.Scope&schema.Repository == 0)
	shown := e.Short(path)

	file, info, err := safefile.Open(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && s.hint != "":
		return s.written + " is not found: " + s.hint, "write the path so that it reaches the script", false
	case errors.Is(err, fs.ErrNotExist):
		return shown + " does not exist", "put the script there, or correct the path", doubt
	case errors.Is(err, safefile.ErrFolder) && s.direct:
		return shown + " is a folder", "name the script in it", doubt
	case err != nil:
		return "", "", false
	}
	defer file.Close()
	if !s.direct || runtime.GOOS == "windows" {
		return "", "", false
	}
	if info.Mode()&0o111 == 0 {
		return shown + " is not executable", "run chmod +x " + shell.Quote(shown), false
	}
	start := make([]byte, 256)
	n, _ := file.Read(start)
	first, _, _ := bytes.Cut(start[:n], []byte("\n"))
	words := strings.Fields(strings.TrimPrefix(string(first), "#!"))
	switch {
	case !bytes.HasPrefix(first, []byte("#!")) || len(words) == 0:
	case bytes.HasSuffix(first, []byte("\r")) && !slices.Contains(words, "-S"):
		return shown + " has Windows line ends, which break its #! line", "save it with LF line ends", false
	case filepath.IsAbs(words[0]) && !exists(words[0]):
		return shown + " needs " + brief(words[0]) + ", which does not exist", "correct its #! line", e.Alone
	}
	return "", "", false
}

// judgeProgram is for a bare name. A session's PATH may be longer than ours, so a miss is a doubt.
func (e *exam) judgeProgram(name string) (message, fix string, doubt bool) {
	path, _ := e.Variable("PATH")
	if e.Alone || runtime.GOOS == "windows" || isBuiltIn(name) ||
		slices.ContainsFunc(filepath.SplitList(path.Value), func(dir string) bool { return exists(e.Abs(filepath.Join(dir, name))) }) {
		return "", "", false
	}
	for _, folder := range []string{".", ".claude/hooks", ".claude", filepath.Join(e.ClaudeDir, "hooks"), e.ClaudeDir} {
		beside := filepath.Join(folder, name)
		if !hasScriptEnding(name) || !exists(e.Abs(beside)) {
			continue
		}
		if fix = `write "$` + projectVariable + `"/` + beside; filepath.IsAbs(beside) {
			fix = "write " + e.Tilde(beside)
		}
		return "a bare name is looked for on the PATH only, and " + name + " is not there", fix, false
	}
	return brief(name) + " is not on the PATH", "install it, or write its full path", true
}

func isBuiltIn(name string) bool {
	return slices.Contains(strings.Fields(`: . [ [[ { alias break builtin command continue declare eval exec exit export false
		kill let local pwd readonly return shift source test time trap true type ulimit umask unset wait`), name)
}

// underThisHome returns the ~/ path of a missing script that is written under another machine's home.
func (e *exam) underThisHome(s script) (string, bool) {
	parts := strings.SplitN(s.written, "/", 4)
	_, inHome := config.Inside(e.Home, s.written)
	if inHome || len(parts) < 4 || parts[0] != "" || parts[1] != "Users" && parts[1] != "home" || exists(s.written) {
		return "", false
	}
	return "~/" + parts[3], exists(filepath.Join(e.Home, parts[3]))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
