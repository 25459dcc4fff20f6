package setup

import (
	"strconv"
	"strings"

	"ccdial/internal/jsonedit"
	"ccdial/internal/powershell"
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

// powerShellRefreshSeconds is longer, since PowerShell takes some 45 times the work of sh to start.
const powerShellRefreshSeconds = 60

// IsFooter reports whether a statusLine setting runs ccdial's footer and nothing else.
func (s Setup) IsFooter(statusLine *jsonedit.Value) bool {
	return s.programOf(statusLine, "footer") != ""
}

func statusLine(s Setup, old *jsonedit.Value) *jsonedit.Value {
	command := s.programWord() + " footer"
	seconds := jsonedit.NewNumber(refreshSeconds)
	if s.Store.Config.RunsLinesInPowerShell() {
		seconds = jsonedit.NewNumber(powerShellRefreshSeconds)
	}
	if s.IsFooter(old) {
		if s.startsPowerShellOften(old) {
			old = old.With(seconds, "refreshInterval")
		}
		return old.With(jsonedit.NewString(command), "command")
	}
	line := jsonedit.NewObject().
		With(jsonedit.NewString("command"), "type").
		With(jsonedit.NewString(command), "command")
	if padding := old.Get("padding"); padding.Is(jsonedit.Number) {
		line = line.With(padding, "padding")
	}
	return line.With(seconds, "refreshInterval")
}

// programWord writes the binary's path for the status line's shell, which on Windows is Git Bash
// or else PowerShell.
func (s Setup) programWord() string {
	platform := s.Store.Config.Platform
	if platform.IsWindows() {
		return powershell.ProgramWord(platform.ToSlash(s.Program))
	}
	return shell.Quote(s.Program)
}

// startsPowerShellOften reports whether a status line has the interval that is meant for sh.
func (s Setup) startsPowerShellOften(statusLine *jsonedit.Value) bool {
	interval := statusLine.Get("refreshInterval")
	isShort := interval.Is(jsonedit.Number) && interval.String() == strconv.Itoa(refreshSeconds)
	return isShort && s.Store.Config.RunsLinesInPowerShell()
}

// footerWarnings says what is wrong with a status line that was written for Bash alone.
func (s Setup) footerWarnings(statusLine *jsonedit.Value) []string {
	const again = " Run ccdial setup footer again."
	startsQuoted := strings.IndexAny(statusLine.Get("command").Str(), `'"`) == 0
	switch {
	case startsQuoted && s.Store.Config.RunsLinesInPowerShell():
		return []string{"PowerShell cannot run a status line that starts with a quote." + again}
	case s.startsPowerShellOften(statusLine):
		return []string{"The status line starts PowerShell every two seconds." + again}
	}
	return nil
}
