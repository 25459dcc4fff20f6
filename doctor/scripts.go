package doctor

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
	"ccdial/internal/scriptfile"
	"ccdial/internal/shell"
	"ccdial/permit/hooks"
)

const projectVariable = "CLAUDE_PROJECT_DIR"

// A failure is why a command cannot run.
type failure struct {
	Finding          // its message, its fix, and whether it may be so only here and now
	script    script // the one at fault, if any
	missing   bool   // that script does not exist
	partial   bool   // the command starts, and a part of it fails
	notOnPath bool   // a program is not on ccdial's PATH
	inBash    bool   // the line would work in bash
	exitsTwo  bool   // the command ends with status 2, which for a hook means "block"
}

// alertPrograms make a sound or show a notice. They guard nothing, whatever the event.
var alertPrograms = []string{"afplay", "aplay", "paplay", "say", "notify-send", "terminal-notifier"}

// checkScripts reports the commands that cannot run. It runs nothing,
// and keeps quiet about a line that it cannot follow.
func (e *exam) checkScripts() {
	for _, handler := range e.hookHandlers() {
		if handler.command() == "" {
			continue
		}
		if failed := e.findFailure(handler.Get("command"), handler.Value); failed != nil {
			f := handler.finding("command")
			if slices.Contains(alertPrograms, failed.script.path) {
				f.Loses = "the hook does not run"
				f.Protection = false
			}
			if failed.notOnPath && f.Protection && !handler.inBackground() {
				failed.note = false // a guard fails in silence, so it does not get the benefit of the doubt
			}
			if failed.partial {
				f.Loses = handler.loses("the hook does not work as written")
			}
			handler.weighFailure(&f, failed)
			e.addFailure(f, failed, handler.Get("command"))
		}
	}
	for _, path := range helperCommands(e.Catalogue.Root(e.file.Scope), e.root, nil) {
		command := e.root.Get(path...)
		if command.Str() == "" {
			continue
		}
		if failed := e.findFailure(command, nil); failed != nil {
			f := Finding{Effect: NeverMatches, Path: path, offset: command.Start}
			f.Loses = path[0] + " fails each time, and gives nothing"
			e.addFailure(f, failed, command)
		}
	}
}

// helperCommands returns the paths below an object of the settings that hold a shell line.
func helperCommands(field *schema.Field, object *jsonedit.Value, outer []string) [][]string {
	var found [][]string
	for _, m := range object.Fields() {
		switch child := field.Child(m.Name); {
		case child == nil:
		case child.Holds == schema.ShellCommand:
			found = append(found, childPath(outer, m.Name))
		case child.Fields != nil && child.Holds != schema.HookDefinitions:
			found = append(found, helperCommands(child, m.Value, childPath(outer, m.Name))...)
		}
	}
	return found
}

// weighFailure says so if the failing hook does not merely fail, but blocks its event.
func (h hookPart) weighFailure(f *Finding, failed *failure) {
	forgiven := failed.missing && h.event.ForgivesMissingScript
	blocksOnFailure := h.Get("onFailure").Str() == "block" && h.event.HonoursOnFailure(h.Value)
	blocked := h.event.Blocks
	if h.event.Guard {
		blocked = "the call"
	}
	switch {
	case blocked == "", h.inBackground(), failed.script.tested:
		return
	case hooks.ReadLine(h.command()).Verifies:
		f.Loses = "the check fails, which blocks " + blocked + " once in every turn"
	case failed.exitsTwo && h.event.Blocks != "" && !forgiven:
		f.Loses = "the hook exits with status 2, which blocks " + blocked + " every time"
	case blocksOnFailure:
		f.Loses = `the hook fails, so its "onFailure" blocks ` + blocked + " every time"
	default:
		return
	}
	f.Protection = false
	f.Blocks = true
}

func (e *exam) addFailure(f Finding, failed *failure, command *jsonedit.Value) {
	f.Message = failed.Message
	f.Fix = failed.Fix
	f.Command = failed.Command
	f.note = failed.note
	f.cause = failed.cause
	if here, ok := e.underThisHome(failed.script); ok {
		f.repair = e.replacingScript(f.Path, command, failed.script, here)
		if f.repair != nil {
			f.Fix = "write " + here + ", which is here"
		}
	}
	if failed.inBash {
		wrapped := jsonedit.NewString("bash -c " + shell.Quote(command.Text))
		f.repair = e.reviving(f.Path, command, wrapped)
	}
	e.add(f)
}

// replacingScript returns the repair that puts a word in the place
// of a script's, or nil unless that stands once in a shell line.
func (e *exam) replacingScript(path []string, command *jsonedit.Value, s script, word string) *repair {
	if s.raw == "" || strings.Count(command.Text, s.raw) != 1 {
		return nil
	}
	return e.reviving(path, command, jsonedit.NewString(strings.Replace(command.Text, s.raw, word, 1)))
}

// findFailure returns why a command cannot run, or nil. The handler is nil for a helper.
func (e *exam) findFailure(command, handler *jsonedit.Value) *failure {
	if failed := e.failureOnWindows(command.Text, handler); failed != nil {
		return failed
	}
	if isShellLine(handler) && hasOpenQuote(command.Text) && !e.Platform.IsWindows() {
		failed := fails("a quotation mark in the command is never closed, so the shell refuses it",
			"close it")
		failed.exitsTwo = true
		return failed
	}
	isForSh := isShellLine(handler) && !e.Platform.IsWindows()
	if failed := e.judgeForDash("sh", command.Text); failed != nil && isForSh {
		failed.Message = "the command " + failed.Message
		failed.Fix = "put the line inside bash -c '…'"
		failed.inBash = true
		return failed
	}
	if failed := e.judgeModule(hooks.ReadLine(command.Text).Command); failed != nil {
		return failed
	}
	for _, s := range e.scriptsOf(command, handler) {
		if failed := e.judgeScript(s); failed != nil {
			failed.script = s
			failed.exitsTwo = s.decidesStatus && (failed.exitsTwo || (failed.missing && s.exitsTwoIfMissing))
			return failed
		}
	}
	if !isForSh || !e.Platform.IsNative() {
		return nil
	}
	return e.judgeUseOfJQ(command.Text)
}

// judgeModule is for python -m a.b, where a is a folder of the project. Unless that has an
// __init__.py, an installed package of the same name would come first, so a miss is a note.
func (e *exam) judgeModule(line string) *failure {
	words := strings.Fields(line)
	if len(words) < 3 || !strings.HasPrefix(shell.Name(words[0]), "python") || words[1] != "-m" {
		return nil
	}
	if branches(line) || strings.ContainsAny(words[2], "$`\"';&|<>") {
		return nil
	}
	top, _, isDotted := strings.Cut(words[2], ".")
	path := e.Abs(strings.ReplaceAll(words[2], ".", "/"))
	if !isDotted || !exists(e.Abs(top)) || exists(path) || exists(path+".py") {
		return nil
	}
	failed := fails(e.Short(path)+".py does not exist", "put the module there, or correct its name")
	failed.note = !exists(e.Abs(filepath.Join(top, "__init__.py")))
	return failed
}

func fails(message, fix string) *failure {
	return &failure{Finding: Finding{Message: message, Fix: fix}}
}

// hasOpenQuote trusts the lexer only with lines that have none of the shell's rarer forms.
func hasOpenQuote(text string) bool {
	unpaired := strings.Count(text, `"`)%2 == 1 || strings.Count(text, "'")%2 == 1
	return unpaired && !strings.ContainsAny(text, "(`<{") && shell.Parse(text).Malformed
}

// judgeScript returns why a script cannot run, or nil.
func (e *exam) judgeScript(s script) *failure {
	if !e.Platform.IsNative() {
		return nil // another system has other files
	}
	if s.isOnPath() {
		return e.judgeProgram(s.path)
	}
	if e.Platform.IsWindows() && strings.HasPrefix(s.path, "/") {
		return nil // Git Bash maps these
	}
	path := e.TrialCopy(e.brought(e.Abs(s.path)))
	if s.direct && e.Platform.IsWindows() && exists(path+".exe") {
		return nil
	}
	needsExecuteBit := s.direct && !e.Platform.IsWindows()
	for ending := range strings.FieldsSeq(s.endings) {
		if e.Planned.Exists(path + ending) {
			return nil
		}
	}
	file, info, err := e.Planned.Open(path)
	if err != nil {
		return e.judgeUnopened(s, path, err)
	}
	defer file.Close()
	if !needsExecuteBit {
		return e.judgeContents(s, path)
	}
	if failed := e.judgeStart(path, info.Mode(), file); failed != nil {
		return failed
	}
	return e.judgeContents(s, path)
}

func (e *exam) judgeUnopened(s script, path string, err error) *failure {
	var failed *failure
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case missing && s.hint != "":
		failed = fails(s.written+" is not found: "+s.hint,
			"write the path so that it reaches the script")
		failed.cause = s.hint
	case missing:
		failed = fails(e.Short(path)+" does not exist", "put the script there, or correct the path")
		failed.cause = outermostMissing(path)
	case errors.Is(err, safefile.ErrFolder) && s.direct:
		failed = fails(e.Short(path)+" is a folder", "name the script in it")
	default:
		return nil
	}
	inProject := !filepath.IsAbs(s.path) || strings.Contains(s.written, projectVariable)
	inFolder := e.Folder != "" && path != e.Abs(s.path) // see [Subject.brought]
	comesWithFile := inFolder || (inProject && e.file.Scope&schema.Repository != 0)
	failed.note = e.Alone && s.hint == "" && !comesWithFile
	failed.missing = missing
	return failed
}

// judgeStart looks at the mode of a script, and at its #! line if it has one.
func (e *exam) judgeStart(path string, mode fs.FileMode, file io.Reader) *failure {
	const maxLength = 256 // as much as Linux reads
	data, _ := io.ReadAll(io.LimitReader(file, maxLength))
	start := string(data)
	if flaw := scriptfile.StartFlaw(mode, start); flaw != "" {
		return e.flawedScript(path, flaw)
	}
	if program := scriptfile.Interpreter(start); filepath.IsAbs(program) && !exists(program) {
		failed := fails(e.Short(path)+" needs "+human.Brief(program)+", which does not exist",
			"correct its #! line")
		failed.note = e.Alone
		return failed
	}
	runner := scriptfile.Runner(start)
	if runner == "" {
		return nil
	}
	failed := e.judgeProgram(runner)
	if failed != nil {
		failed.Message += ", and " + e.Short(path) + " needs it"
		failed.Fix = "install it, or correct the #! line"
	}
	return failed
}

func (e *exam) flawedScript(path string, flaw scriptfile.Flaw) *failure {
	failed := fails(e.Short(path)+" "+string(flaw), "save it with LF line ends")
	if flaw == scriptfile.NotExecutable {
		failed.suggest("run", "chmod +x "+e.shellWord(path))
	}
	return failed
}

// judgeProgram is for a bare name. A session's PATH may be longer than ours, so a miss is a note,
// unless the caller knows better.
func (e *exam) judgeProgram(name string) *failure {
	if e.Alone || e.Platform.IsWindows() || shell.IsBuiltIn(name) || items.FindsProgram(e.Config, name) {
		return nil
	}
	if word := e.findNearby(name); word != "" {
		return fails("a bare name is looked for on the PATH only, and "+name+" is not there",
			"write "+word)
	}
	failed := fails(human.Brief(name)+" is not on the PATH", "install it, or write its full path")
	failed.note = true
	failed.notOnPath = true
	return failed
}

// findNearby looks for a script where people keep them, and returns the word that reaches it, or "".
func (e *exam) findNearby(name string) string {
	if !shell.HasScriptEnding(name) {
		return ""
	}
	for _, folder := range []string{".", ".claude/hooks", ".claude"} {
		if path := filepath.Join(folder, name); exists(e.Abs(path)) {
			return inProjectWord(path)
		}
	}
	for _, folder := range []string{filepath.Join(e.ClaudeDir, "hooks"), e.ClaudeDir} {
		if path := filepath.Join(folder, name); exists(path) {
			return e.shellWord(path)
		}
	}
	return ""
}

// underThisHome returns the ~/ word for a missing script
// that is written under another machine's home, if it is here.
func (e *exam) underThisHome(s script) (word string, ok bool) {
	if paths.IsInside(e.Home, s.written) || exists(s.written) {
		return "", false
	}
	for _, homes := range []string{"/Users/", "/home/"} {
		userAndRest, inHomes := strings.CutPrefix(s.written, homes)
		if _, rest, hasRest := strings.Cut(userAndRest, "/"); inHomes && hasRest {
			here := filepath.Join(e.Home, rest)
			return e.shellWord(here), exists(here)
		}
	}
	return "", false
}

// shellWord writes an absolute path so that a shell reads it back, in any folder.
func (s *survey) shellWord(path string) string {
	if rest, ok := paths.Inside(s.Home, path); ok && rest != "." && !s.Platform.IsWindows() {
		return "~/" + shell.Quote(rest)
	}
	return shell.Quote(path)
}

// inProjectWord writes a path of the project so that a hook finds it in any folder.
func inProjectWord(relative string) string {
	return `"$` + projectVariable + `"/` + shell.Quote(filepath.ToSlash(filepath.Clean(relative)))
}

// outermostMissing returns the first part of a path that does not exist, such as another machine's home.
func outermostMissing(path string) string {
	for folder := filepath.Dir(path); folder != path && !exists(folder); folder = filepath.Dir(path) {
		path = folder
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
