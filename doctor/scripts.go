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
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
	"ccdial/internal/shell"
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
	unpaired := strings.Count(text, `"`)%2+strings.Count(text, "'")%2 > 0
	return unpaired && !strings.ContainsAny(text, "(`<{") && shell.Parse(text).Malformed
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
	holdsIt := func(dir string) bool { return exists(e.Abs(filepath.Join(dir, name))) }
	if e.Alone || runtime.GOOS == "windows" || isBuiltIn(name) || slices.ContainsFunc(filepath.SplitList(path.Value), holdsIt) {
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
