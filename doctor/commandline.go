package doctor

// This file works out which scripts a command needs, as far as that shows without running it.

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/shell"
	"ccdial/permit/hooks"
)

// A script is a file that a command cannot do without.
type script struct {
	raw       string // its word in a shell line, with quotes; "" if it cannot be replaced there
	written   string // as the command has it, without quotes
	path      string // with ~ and variables expanded as they will be
	hint      string // why the path is not the one that was meant
	endings   string // see interpreter
	runner    string // the interpreter that the command names, if any
	runnerRaw string // its word, with quotes

	direct            bool // it is run itself, and not by an interpreter
	tested            bool // the line only tests for it, and goes on without it
	afterCd           bool // the line has first changed to the project's folder
	decidesStatus     bool // if it fails, the whole command ends with its status
	exitsTwoIfMissing bool // its interpreter then ends with status 2
}

// isOnPath reports whether the script is a bare name, which the shell looks for on the PATH.
func (s script) isOnPath() bool {
	return s.direct && !strings.Contains(s.path, "/") && s.hint == ""
}

// isShellLine reports whether sh reads a handler's command. It holds for nil, as for a helper.
func isShellLine(handler *jsonedit.Value) bool {
	return handler.Get("shell").Str() != "powershell" && !handler.Get("args").Is(jsonedit.Array)
}

// scriptsOf returns the scripts of a handler's command, or of a helper's if handler is nil.
func (e *exam) scriptsOf(command, handler *jsonedit.Value) []script {
	switch {
	case isShellLine(handler) && e.RunsLinesInPowerShell():
		return nil
	case isShellLine(handler):
		return e.scriptsOfLine(command.Text)
	case handler.Get("shell").Str() == "powershell":
		return nil
	}
	words := []shell.Word{{Value: command.Text}}
	for _, argument := range handler.Get("args").Strings() {
		words = append(words, shell.Word{Value: argument})
	}
	return e.scriptsOfArguments(words)
}

// scriptsOfArguments is for a handler with "args", which no shell sees.
func (e *exam) scriptsOfArguments(words []shell.Word) []script {
	_, s := findScript(words)
	s.decidesStatus = true
	s.path = strings.ReplaceAll(s.written, "${"+projectVariable+"}", e.Dir)
	switch {
	case strings.Contains(s.path, "${"):
		return nil
	case strings.HasPrefix(s.path, "~/"), strings.HasPrefix(s.path, "$"):
		s.hint = `with "args" there is no shell, so only ${` + projectVariable + "} is expanded"
	case s.direct && strings.Contains(s.written, " "):
		s.hint = `with "args", "command" is the program alone`
	}
	if s.runner == "" || strings.ContainsAny(s.runner, "$~") {
		return []script{s}
	}
	return []script{s, {written: s.runner, path: s.runner, direct: true}}
}

// inputReaders may come before a hook's script, and change nothing that it needs.
var inputReaders = []string{"cat", "echo", "printf", "jq", "read", "set"} // jq -r .cwd | ./log.sh

// scriptsOfLine follows a shell line for as long as nothing in it can have made, or tested for, a file.
func (e *exam) scriptsOfLine(text string) []script {
	recipe := hooks.ReadLine(text)
	text = recipe.Command
	line := shell.Parse(text)
	scripts := e.failingTests(line, text)
	if branches(text) {
		return scripts
	}
	afterCd := recipe.InProject
	for i, command := range line.Commands {
		switch program := command.Program(); {
		case command.Nested || program == "":
			continue
		case slices.Contains(inputReaders, program):
			if slices.ContainsFunc(command.Redirections, shell.Redirection.Writes) {
				return scripts
			}
			continue
		case program == "cd":
			folder, ok := e.expand(command.Words[len(command.Words)-1].Raw, text)
			if !ok || folder.path != e.Dir {
				return scripts
			}
			afterCd = true
			continue
		}
		if inner, ok := shell.Script(command.Words); ok && len(line.Commands) == 1 {
			return withoutWords(e.scriptsOfLine(inner))
		}

		word, s := findScript(command.Words)
		expanded, ok := e.expand(word.Raw, text)
		if !ok || word.Glob {
			return scripts
		}
		s.path = expanded.path
		s.hint = expanded.hint
		s.afterCd = afterCd
		neverStarts := e.pluginRoot == "" && strings.Contains(text, "${CLAUDE_PLUGIN_ROOT}")
		s.decidesStatus = decidesStatus(line, i, text) && !neverStarts
		if s.isOnPath() && strings.Contains(text, "PATH=") {
			return scripts
		}
		scripts = append(scripts, s)
		if runner, ok := e.runnerOfLine(s, text); ok {
			scripts = append(scripts, runner)
		}
		if !line.Pipeline || strings.ContainsAny(text, ";&\n") {
			return scripts
		}
	}
	return scripts
}

// runnerOfLine returns the interpreter of a script in a shell line, which has to be there too.
func (e *exam) runnerOfLine(s script, text string) (script, bool) {
	if s.runner == "" || strings.Contains(text, "PATH=") {
		return script{}, false
	}
	expanded, ok := e.expand(s.runnerRaw, text)
	return script{
		raw: s.runnerRaw, written: s.runner, path: expanded.path, hint: expanded.hint,
		direct: true, afterCd: s.afterCd,
	}, ok
}

// branches reports whether a line has alternatives or functions, so that a script may be optional.
func branches(text string) bool {
	return slices.ContainsFunc([]string{"||", "()", " if ", " case "}, func(sign string) bool {
		return strings.Contains(" "+text, sign)
	})
}

// decidesStatus reports whether the line ends with the status of its command i, if that fails.
func decidesStatus(line shell.Line, i int, text string) bool {
	isLast := i == len(line.Commands)-1
	onlyAnds := !line.Pipeline && !strings.ContainsAny(shell.OutsideQuotes(text), ";\n")
	return !line.Background && (isLast || onlyAnds)
}

// withoutWords is for the scripts of a line inside quotes, where a new word would need other quoting.
func withoutWords(scripts []script) []script {
	for i := range scripts {
		scripts[i].raw = ""
	}
	return scripts
}

// failingTests returns the files whose test, as in [ -x '$HOME/guard.sh' ], its quotes always fail.
func (e *exam) failingTests(line shell.Line, text string) []script {
	var scripts []script
	for _, command := range line.Commands {
		isTest := slices.Contains([]string{"test", "[", "[["}, command.Program())
		if !isTest || len(command.Words) < 3 {
			continue
		}
		operator := command.Words[1].Value
		word := command.Words[2]
		if !slices.Contains([]string{"-e", "-f", "-r", "-s", "-x"}, operator) {
			continue
		}
		if expanded, ok := e.expand(word.Raw, text); ok && expanded.misquoted {
			scripts = append(scripts, script{
				written: word.Value, path: expanded.path, hint: expanded.hint, tested: true,
			})
		}
	}
	return scripts
}

// An interpreter is a program that runs the script named after it.
type interpreter struct {
	name     string
	before   string // the words that may stand before the script, with spaces between
	exitsTwo bool   // when the script is missing
	endings  string // those that it tries on a path, with spaces between
}

var interpreters = []interpreter{
	{name: "python", before: "-B -u", exitsTwo: true},  // python -u guard.py
	{name: "python3", before: "-B -u", exitsTwo: true}, // python3 guard.py
	{name: "perl", exitsTwo: true},                     // perl guard.pl
	// uv run --script guard.py
	{name: "uv", before: "run python -q --quiet --script --no-project", exitsTwo: true},
	{name: "node", endings: ".js .json .node"},  // node guard.mjs
	{name: "npx", before: "-y tsx"},             // npx -y tsx guard.ts
	{name: "tsx"},                               // tsx guard.ts
	{name: "bun", before: "run"},                // bun run guard.ts
	{name: "deno", before: "run -A -q --quiet"}, // deno run -A guard.ts
	{name: "ruby"},                              // ruby guard.rb
	{name: "php"},                               // php guard.php
	{name: "pwsh", before: "-NoProfile -File"},  // pwsh -File guard.ps1
	{name: "source"},                            // source guard.sh
}

// shIsDash holds on Debian and Ubuntu. Of the shells, only dash exits with 2 for a missing script.
var shIsDash = sync.OnceValue(func() bool { return filepath.Base(paths.Real("/bin/sh")) == "dash" })

func interpreterNamed(name string) (interpreter, bool) {
	switch {
	case name == ".", name == "sh":
		return interpreter{name: name, before: "-e -u -x", exitsTwo: shIsDash()}, true
	case shell.IsShell(name):
		return interpreter{name: name, before: "-e -u -x", exitsTwo: name == "dash"}, true
	case strings.HasPrefix(name, "python3."):
		name = "python3"
	}
	for _, known := range interpreters {
		if known.name == name {
			return known, true
		}
	}
	return interpreter{}, false
}

// findScript returns the word that names the file that a command runs, and what the command says of it.
func findScript(words []shell.Word) (shell.Word, script) {
	// A wrapper's options may change the folder or the PATH.
	if inner := shell.Unwrap(words); !slices.ContainsFunc(words[:len(words)-len(inner)], isOption) {
		words = inner
	}
	if runner, ok := interpreterNamed(shell.Name(words[0].Value)); ok {
		if word, ok := runner.script(words); ok {
			return word, script{
				raw:               word.Raw,
				written:           word.Value,
				endings:           runner.endings,
				runner:            words[0].Value,
				runnerRaw:         words[0].Raw,
				exitsTwoIfMissing: runner.exitsTwo,
			}
		}
	}
	return words[0], script{raw: words[0].Raw, written: words[0].Value, direct: true}
}

func isOption(word shell.Word) bool {
	return strings.HasPrefix(word.Value, "-") || shell.IsAssignment(word.Value)
}

// script returns the word of the interpreter's command that is its script, if that is plain.
func (runner interpreter) script(words []shell.Word) (shell.Word, bool) {
	for i := 1; i < len(words); i++ {
		switch word := words[i].Value; {
		case slices.Contains(strings.Fields(runner.before), word):
			continue
		case strings.HasPrefix(word, "-"):
		case runner.name == "npx" && words[i-1].Value != "tsx": // npx chart.js is a package
		case strings.Index(word, ":") > len("C") && !strings.HasPrefix(word, "${"):
			// It is an address or a package, and no drive or ${NAME:-default}.
		case shell.HasScriptEnding(word):
			return words[i], true
		case strings.Contains(word, "/") && (shell.IsShell(runner.name) || runner.endings != ""):
			return words[i], true
		}
		break
	}
	return shell.Word{}, false
}
