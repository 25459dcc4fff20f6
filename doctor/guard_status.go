package doctor

// This file finds a guard whose script says no with status 2, on a line that ends with another status.

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"ccdial/internal/shell"
)

// checkGuardStatus makes only a note, as the script may print its answer too.
func (e *exam) checkGuardStatus(handler hookPart) {
	command := handler.command()
	if !handler.event.Guard || handler.inBackground() || !isShellLine(handler.Value) || e.Platform.IsWindows() {
		return
	}
	line := shell.Parse(command)
	thief := statusThief(line, command)
	if thief == "" {
		return
	}
	last := line.Commands[len(line.Commands)-1]
	isPassedOn := line.Pipeline && e.exitsWithTwo(last, command)
	if e.exitsWithTwo(line.Commands[0], command) && !isPassedOn {
		f := handler.finding("command")
		f.Message = "the script blocks a call by exiting with 2, and " + thief + " hides that status"
		f.Fix = "take that out, or the guard stops nothing"
		e.note(f)
	}
}

var exitTwo = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`exit[ (]2\b`) })

// exitsWithTwo reports whether a command of a line runs a script that may end with status 2.
func (e *exam) exitsWithTwo(command shell.Command, line string) bool {
	const maxScript = 1 << 20

	if len(command.Words) == 0 {
		return false
	}
	word, _ := findScript(command.Words)
	script, ok := e.expand(word.Raw, line)
	if !ok || !strings.Contains(script.path, "/") {
		return false
	}
	code, _ := e.Planned.ReadText(e.Abs(script.path), maxScript) // a missing one has a finding of its own
	return exitTwo().MatchString(code)
}

// statusThief names what keeps a line from ending with the status of its first command, or is "".
func statusThief(line shell.Line, command string) string {
	if len(line.Commands) == 0 || len(line.Commands[0].Words) == 0 {
		return ""
	}
	isForBash := func(r shell.Redirection) bool { return strings.HasPrefix(r.Operator, "&>") }
	bare := strings.TrimSpace(shell.OutsideQuotes(command))
	switch {
	case slices.ContainsFunc(line.Commands[0].Redirections, isForBash) && shIsDash():
		return "&>, as dash reads it,"
	case len(line.Commands) != 2:
		return ""
	case strings.HasSuffix(bare, "|| true"):
		return "|| true"
	case line.Pipeline:
		return "the pipe"
	}
	return ""
}
