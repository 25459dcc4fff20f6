package doctor

// This file finds a guard whose script says no with status 2, on a line that ends with another status.

import (
	"slices"
	"strings"

	"ccdial/internal/shell"
	"ccdial/internal/text"
)

// checkGuardStatus makes only a note, as the script may print its answer too.
func (e *exam) checkGuardStatus(handler hookPart) {
	const maxScript = 1 << 20

	command := handler.command()
	if !handler.event.Guard || handler.inBackground() || !isShellLine(handler.Value) || e.Platform.IsWindows() {
		return
	}
	line := shell.Parse(command)
	thief := statusThief(line, command)
	if thief == "" {
		return
	}
	word, _ := findScript(line.Commands[0].Words)
	script, ok := e.expand(word.Raw, command)
	if !ok || !strings.Contains(script.path, "/") {
		return
	}
	code, _ := e.Planned.ReadText(e.Abs(script.path), maxScript) // a missing one has a finding of its own
	if text.ContainsAny(code, "exit 2", "exit(2)") {
		f := handler.finding("command")
		f.Message = "the script blocks a call by exiting with 2, and " + thief + " hides that status"
		f.Fix = "take that out, or the guard stops nothing"
		e.note(f)
	}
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
		return "under dash &>"
	case len(line.Commands) != 2:
		return ""
	case strings.HasSuffix(bare, "|| true"):
		return "|| true"
	case line.Pipeline:
		return "the pipe"
	}
	return ""
}
