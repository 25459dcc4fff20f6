package footer

import (
	"os"
	"strconv"
	"strings"
	"time"

	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
)

// A Field is one thing that a footer can show.
type Field struct {
	ID      string // as the saved layout names it
	Label   string
	Help    string
	Colored bool // the user may choose its color
	Rare    bool // most sessions do not show it

	// Its place in the built-in layout.
	side   Side
	hidden bool

	needs source

	// show returns the text, or "" when the field does not apply, and the
	// color that it has unless the user chose one.
	show func(*Session) (string, rich.Color)

	// shorten, if set, cuts the text to a width when the row is crowded.
	shorten func(text string, width int) string
}

// A source is something besides the payload that a field needs read.
type source uint8

const (
	gitHead source = 1 << iota
	transcript
	subagentFiles
	profileName
	providerVariables
	hostName
)

// fields holds every field, in the order of the built-in layout.
var fields = [...]Field{
	{
		ID: "permissionMode", Label: "Permission mode", hidden: true, needs: transcript, show: showMode,
		Help: "The mode of the last prompt. Unlike Claude Code's, it lags after Shift+Tab.",
	},
	{
		ID: "model", Label: "Model", Colored: true, show: showModel,
		Help: "The model that the session is using.",
	},
	{
		ID: "effort", Label: "Effort", Colored: true, show: showEffort,
		Help: "The effort level in force, for a model that has levels.",
	},
	{
		ID: "ultracode", Label: "Ultracode", Rare: true, needs: transcript, show: showUltracode,
		Help: "Shown while the session has Ultracode on.",
	},
	{
		ID: "fastMode", Label: "Fast mode", Rare: true, show: showFast,
		Help: "Shown while the session has fast mode on.",
	},
	{
		ID: "runningSubagents", Label: "Running subagents", Rare: true, needs: subagentFiles, show: showSubagents,
		Help: "How many of the session's subagents are at work, when any are.",
	},
	{
		ID: "sessionName", Label: "Session name", Colored: true, hidden: true, show: showName, shorten: text.Cut,
		Help: "The session's title, once it has one.",
	},
	{
		ID: "directory", Label: "Working directory", Colored: true, side: Right,
		show: showDirectory, shorten: shortenPath,
		Help: "The folder that the session is working in.",
	},
	{
		ID: "gitBranch", Label: "Git branch", Colored: true, side: Right, needs: gitHead,
		show: showBranch, shorten: text.Cut,
		Help: "The branch checked out there, or the commit when HEAD is detached.",
	},
	{
		ID: "contextRemaining", Label: "Context remaining", Colored: true, side: Right, show: showContext,
		Help: "Claude Code's own figure for the free context, from the first reply on.",
	},
	{
		ID: "fiveHourLimit", Label: "Five-hour limit", Colored: true, side: Right, hidden: true, show: showFiveHour,
		Help: "How much of a subscription's five-hour limit is used, and when it resets.",
	},
	{
		ID: "weeklyLimit", Label: "Weekly limit", Colored: true, side: Right, hidden: true, show: showWeekly,
		Help: "How much of a subscription's weekly limit is used, and when it resets.",
	},
	{
		ID: "cost", Label: "Cost", Colored: true, side: Right, hidden: true, show: showCost,
		Help: "What the session has cost at API prices.",
	},
	{
		ID: "linesChanged", Label: "Lines changed", Colored: true, side: Right, hidden: true, show: showLines,
		Help: "Lines that Claude has added and removed in the session.",
	},
	{
		ID: "promptCache", Label: "Prompt cache", Colored: true, side: Right, hidden: true, show: showCache,
		Help: "Time until the prompt cache expires, after which the next request costs more.",
	},
	{
		ID: "profile", Label: "Profile", Colored: true, hidden: true, needs: profileName, show: showProfile,
		Help: "The profile of this terminal, or else of the machine.",
	},
	{
		ID: "provider", Label: "Provider", Colored: true, hidden: true, needs: providerVariables,
		show: showProvider, shorten: text.Cut,
		Help: "Bedrock, Vertex or a gateway, when requests do not go to Anthropic.",
	},
	{
		ID: "host", Label: "Host", Colored: true, side: Right, hidden: true, needs: hostName, show: showHost,
		Help: "The machine that the session runs on.",
	},
}

func showMode(s *Session) (string, rich.Color) {
	switch s.Mode {
	case "default":
		return "manual", rich.Default
	case "plan":
		return "plan", rich.Cyan
	case "acceptEdits":
		return "accept edits", rich.Magenta
	case "dontAsk":
		return "don't ask", rich.Red
	case "bypassPermissions":
		return "bypass permissions", rich.Red
	}
	return s.Mode, rich.Yellow
}

func showModel(s *Session) (string, rich.Color)  { return s.Model, rich.Cyan }
func showEffort(s *Session) (string, rich.Color) { return s.Effort, rich.Default }
func showName(s *Session) (string, rich.Color)   { return s.Name, rich.Default }
func showBranch(s *Session) (string, rich.Color) { return s.Branch, rich.Green }

func showProfile(s *Session) (string, rich.Color)  { return s.Profile, rich.Magenta }
func showProvider(s *Session) (string, rich.Color) { return s.Provider, rich.Yellow }
func showHost(s *Session) (string, rich.Color)     { return s.Host, rich.Default }

func showUltracode(s *Session) (string, rich.Color) {
	return when(s.Ultracode, "Ultracode"), rich.Magenta
}

func showFast(s *Session) (string, rich.Color) { return when(s.Fast, "fast"), rich.Yellow }

func showSubagents(s *Session) (string, rich.Color) {
	return when(s.Subagents > 0, human.Count(s.Subagents, "subagent")), rich.Default
}

func showDirectory(s *Session) (string, rich.Color) {
	rest, below := strings.CutPrefix(s.Dir, s.Home)
	if below && len(s.Home) > 1 && (rest == "" || os.IsPathSeparator(rest[0])) {
		return "~" + rest, rich.Default
	}
	return s.Dir, rich.Default
}

// shortenPath drops leading folders, whole ones where it can.
func shortenPath(path string, width int) string {
	short := text.CutLeft(path, width)
	if i := strings.IndexAny(short, `/\`); short != path && i >= 0 {
		return text.Ellipsis + short[i:]
	}
	return short
}

func showContext(s *Session) (string, rich.Color) {
	left := s.Context.Value
	return when(s.Context.Known, strconv.Itoa(left)+"% context left"), colorForRemainder(left)
}

func showFiveHour(s *Session) (string, rich.Color) { return s.FiveHour.show("5h", s.Now) }
func showWeekly(s *Session) (string, rich.Color)   { return s.Weekly.show("7d", s.Now) }

func (l Limit) show(window string, now time.Time) (string, rich.Color) {
	shown := window + " " + strconv.Itoa(l.Used.Value) + "%"
	switch {
	case l.Resets.After(now):
		shown += " resets " + human.Countdown(l.Resets.Sub(now))
	case !l.Resets.IsZero():
		shown = "" // the figure belongs to a window that is over
	}
	return when(l.Used.Known, shown), colorForRemainder(100 - l.Used.Value)
}

func showCost(s *Session) (string, rich.Color) {
	return when(s.Cost > 0, "$"+strconv.FormatFloat(s.Cost, 'f', 2, 64)), rich.Default
}

func showLines(s *Session) (string, rich.Color) {
	counts := "+" + strconv.FormatInt(s.Added, 10) + " -" + strconv.FormatInt(s.Removed, 10)
	return when(s.Added+s.Removed > 0, counts), rich.Default
}

func showCache(s *Session) (string, rich.Color) {
	if s.Cache.Expires.After(s.Now) {
		return "cache " + human.Countdown(s.Cache.Expires.Sub(s.Now)), rich.Default
	}
	return when(s.Cache.InUse, "cache cold"), rich.Yellow
}

func when(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}

// colorForRemainder colors a figure by the percentage that is left.
func colorForRemainder(left int) rich.Color {
	switch {
	case left <= 10:
		return rich.Red
	case left <= 25:
		return rich.Yellow
	}
	return rich.Default
}
