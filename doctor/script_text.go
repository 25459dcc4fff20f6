package doctor

// This file reads the text of a script or a shell line, for what keeps it from working here.

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ccdial/internal/human"
	"ccdial/internal/scriptfile"
	"ccdial/internal/shell"
	"ccdial/internal/text"
)

// judgeContents returns why a script that is there cannot run, or nil.
func (e *exam) judgeContents(s script, path string) *failure {
	const maxSize = 64 << 10
	if e.Platform.IsWindows() {
		return nil
	}
	contents, _ := e.Planned.ReadText(path, maxSize) // a larger file is not followed
	if failed := e.judgeSourced(path, contents); failed != nil {
		return failed
	}
	runner := s.runner
	if s.direct {
		runner = scriptfile.Runner(contents)
	}
	if !shell.IsShell(runner) {
		return nil
	}
	if flaw := scriptfile.ShellFlaw(runner, contents); flaw != "" {
		failed := e.flawedScript(path, flaw)
		failed.partial = true
		// The shell does not know a keyword that has a CR after it, so a block is never closed.
		failed.exitsTwo = text.ContainsAny(contents, "then\r", " do\r", " in\r", "{\r")
		return failed
	}
	if failed := e.judgeForDash(runner, contents); failed != nil {
		failed.Message = e.Short(path) + " " + failed.Message
		failed.Fix = "run it with bash"
		if s.direct {
			failed.Fix = "make its first line #!/usr/bin/env bash"
		}
		return failed
	}
	return e.judgeUseOfJQ(contents)
}

// judgeSourced returns the failure of a shell script that begins by sourcing a missing file, or nil.
func (e *exam) judgeSourced(path, contents string) *failure {
	for sourcing := range scriptfile.Sourcings(filepath.Dir(path), contents) {
		if !sourcing.IsCertain {
			break
		}
		if failed := e.judgeSourcedWord(sourcing.Word, sourcing.Line); failed != nil {
			failed.Message += ", and " + e.Short(path) + " sources it"
			return failed
		}
	}
	return nil
}

func (e *exam) judgeSourcedWord(word, line string) *failure {
	s, ok := e.expand(word, line)
	if !ok || s.hint != "" || !filepath.IsAbs(s.path) || text.ContainsAny(word, "*", "?", ";", "&", "|") {
		return nil
	}
	path := e.brought(filepath.Clean(s.path))
	if _, err := e.Planned.Stat(path); err == nil {
		return nil
	}
	return e.judgeUnopened(script{written: word, path: s.path}, path, fs.ErrNotExist)
}

// judgeUseOfJQ looks for the program with which most hooks read their event, wherever it stands.
func (e *exam) judgeUseOfJQ(code string) *failure {
	if !strings.Contains(code, "jq") || text.ContainsAny(code, "jq()", "PATH=") {
		return nil
	}
	commands := shell.Parse(code).Commands
	runsJQ := func(command shell.Command) bool { return command.Program() == "jq" }
	if !slices.ContainsFunc(commands, runsJQ) || slices.ContainsFunc(commands, mayProvideForJQ) {
		return nil
	}
	if otherReader().MatchString(code) {
		return nil
	}
	failed := e.judgeProgram("jq")
	if failed != nil {
		failed.partial = true
	}
	return failed
}

// otherReader finds a fallback, as in: jq -r .cwd || python3 -c ….
var otherReader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bjq .*\|\| *(python|node|perl|ruby)`)
})

// mayProvideForJQ reports whether a command may test for jq, or put it on the PATH.
func mayProvideForJQ(command shell.Command) bool {
	words := shell.Values(command.Words)
	switch command.Program() {
	case "command", "which", "type", "hash": // command -v "$tool"
		mayBeJQ := func(word string) bool { return word == "jq" || strings.HasPrefix(word, "$") }
		return slices.ContainsFunc(words, mayBeJQ)
	case "jq":
		return slices.Contains(words, "--version")
	case ".", "source", "eval": // eval "$(brew shellenv)"
		return true
	}
	return false
}

// judgeForDash returns the failure of code for bash that dash is to run, or nil.
// The message lacks its subject, and there is no fix.
func (e *exam) judgeForDash(runner, code string) *failure {
	isDash := shell.Name(runner) == "dash" || (shell.Name(runner) == "sh" && shIsDash())
	providesFor := text.ContainsAny(code, `"$BASH"`, "BASH_VERSION", "ZSH_VERSION", "source()", "(set -o pipefail")
	if !isDash || !e.Platform.IsNative() || providesFor {
		return nil
	}
	for _, command := range shell.Parse(code).Commands {
		if form, stops := bashForm(command); form != "" {
			failed := fails("uses "+form+", which is for bash, and sh is dash here", "")
			failed.partial = true
			failed.exitsTwo = stops
			failed.note = e.Alone // the file may be for another machine
			return failed
		}
		if command.Program() == "exec" && len(command.Words) > 1 {
			break // the rest may be for another program, as after exec python3 "$0"
		}
	}
	return nil
}

// shHasPipefail asks the system's shell, as only some builds of dash have that option.
var shHasPipefail = sync.OnceValue(func() bool {
	probe := &exec.Cmd{Path: "/bin/sh", Args: []string{"sh", "-c", "set -o pipefail"}, Env: []string{}}
	return probe.Run() == nil
})

// bashExpansion finds ${a/x/y}, ${a,,}, ${a^^}, ${a[0]} and ${a:0:3}.
var bashExpansion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^\\])(\$\{\w+(?:[/,^[]|:\d)[^}]*\})`)
})

// bashForm returns something in a command that dash lacks, or "". If it stops, dash ends with
// status 2. Otherwise the command merely fails, and the line goes on.
func bashForm(command shell.Command) (form string, stops bool) {
	words := slices.Clone(command.Words)
	for _, assignment := range command.Assignments {
		words = append(words, assignment.Value)
	}
	for _, redirection := range command.Redirections {
		if redirection.Operator == "<<<" {
			return "<<<", true
		}
		words = append(words, redirection.Target)
	}
	for _, word := range words {
		if strings.HasPrefix(word.Raw, "<(") {
			return "<( )", true
		}
		if strings.Contains(word.Raw, "${") && !strings.Contains(word.Raw, "'") {
			if match := bashExpansion().FindStringSubmatch(word.Raw); match != nil {
				return human.Brief(match[1]), !command.Nested
			}
		}
	}
	isDoubleEquals := func(word shell.Word) bool { return word.Raw == "==" }
	switch program := command.Program(); {
	case program == "[[":
		return "[[ ]]", false
	case program == "set" && slices.Contains(shell.Values(command.Words), "pipefail") && !shHasPipefail():
		return "set -o pipefail", true
	case program == "source":
		return program, false
	case (program == "[" || program == "test") && slices.IndexFunc(command.Words, isDoubleEquals) > 1:
		return "== in a test", false
	}
	return "", false
}
