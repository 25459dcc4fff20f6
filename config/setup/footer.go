package setup

import (
	"path/filepath"

	"ccdial/internal/jsonedit"
	"ccdial/internal/shell"
)

// Footer makes `ccdial footer` the status line.
var Footer = Part{
	Name: "footer", Label: "Footer",
	Summary: "Draws Claude Code's status line. " +
		"The one that it replaces is remembered, and comes back on removal.",
	preferences: []string{"presentation", "footer"},
	takeover:    &takeover{path: []string{"statusLine", "command"}, holds: Setup.IsFooter, fill: statusLine},
}

// refreshSeconds lets a running session show what no message announces: a new layout, another
// branch, a subagent's end.
const refreshSeconds = 2

// IsFooter reports whether a statusLine setting runs ccdial's footer and nothing else.
func (s Setup) IsFooter(statusLine *jsonedit.Value) bool {
	return s.programOf(statusLine, "footer") != ""
}

func statusLine(s Setup, old *jsonedit.Value) *jsonedit.Value {
	// The command goes through a shell, which on Windows may be Bash.
	command := shell.Quote(filepath.ToSlash(s.Program)) + " footer"
	if s.IsFooter(old) {
		return old.With(jsonedit.NewString(command), "command")
	}
	line := jsonedit.NewObject().
		With(jsonedit.NewString("command"), "type").
		With(jsonedit.NewString(command), "command")
	if padding := old.Get("padding"); padding.Is(jsonedit.Number) {
		line = line.With(padding, "padding")
	}
	return line.With(jsonedit.NewNumber(refreshSeconds), "refreshInterval")
}
