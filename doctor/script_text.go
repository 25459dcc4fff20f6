package doctor

// This file reads the text of a script or a shell line, for what keeps it from working here.

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ccdial/internal/human"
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
		runner = runnerOf(contents)
	}
	if !shell.IsShell(runner) {
		return nil
	}
	if strings.Contains(contents, "\r\n") {
		failed := fails(e.Short(path)+" has Windows line ends, which the shell takes as part of each command",
			"save it with LF line ends")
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

// runnerOf returns the program that a script's first line asks for: "uv" for
// "#!/usr/bin/env -S uv run". It is "" where that does not show, or env gets a variable.
func runnerOf(contents string) string {
	line, _, _ := strings.Cut(contents, "\n")
	line, hasMark := strings.CutPrefix(line, "#!")
	words := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return word == "-S" })
	if hasMark && len(words) > 0 && filepath.Base(words[0]) == "env" {
		words = words[1:]
	}
	if !hasMark || len(words) == 0 || isOption(shell.Word{Value: words[0]}) {
		return ""
	}
	return words[0]
}

// judgeUseOfJQ looks for the program with which most hooks read their event, wherever it stands.
func (e *exam) judgeUseOfJQ(code string) *failure {
	const jq = "jq"
	providesFor := text.ContainsAny(code, "-v jq", "which jq", "type jq", "hash jq", "jq()", "PATH=")
	if providesFor || !strings.Contains(code, jq) {
		return nil
	}
	runsJQ := func(command shell.Command) bool { return command.Program() == jq }
	if !slices.ContainsFunc(shell.Parse(code).Commands, runsJQ) {
		return nil
	}
	failed := e.judgeProgram(jq)
	if failed != nil {
		failed.partial = true
	}
	return failed
}

// judgeForDash returns the failure of code for bash that dash is to run, or nil.
// The message lacks its subject, and there is no fix.
func (e *exam) judgeForDash(runner, code string) *failure {
	isDash := shell.Name(runner) == "dash" || (shell.Name(runner) == "sh" && shIsDash())
	if !isDash || !e.Platform.IsNative() || text.ContainsAny(code, "BASH_VERSION", "exec bash") {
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
	}
	return nil
}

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
	arguments := shell.Values(command.Words)
	switch program := command.Program(); {
	case program == "[[":
		return "[[ ]]", false
	case program == "source":
		return program, false
	case (program == "[" || program == "test") && slices.Index(arguments, "==") > 1:
		return "== in a test", false
	}
	return "", false
}
