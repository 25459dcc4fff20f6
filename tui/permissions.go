package tui

import (
	"context"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/doctor/review"
	"ccdial/internal/rich"
	"ccdial/permit/preset"
	"ccdial/permit/replay"
	"ccdial/report"
	"ccdial/tui/permissions"
	"ccdial/tui/settings"
	"ccdial/tui/widget"
)

func (a *app) addPermissionPages() {
	a.addReview()
	a.addRow(settings.Row{
		Pane:  schema.Permissions,
		Label: "Check a call",
		Gist:  "Would it be allowed?",
		Help: "Type a command or another tool call, and see whether Claude Code would allow it, " +
			"ask or refuse, and which rule decides.",
		Open: func() widget.View { return a.checkPage(nil) },
	})
	a.addRow(settings.Row{
		Pane:  schema.Permissions,
		Label: "Audit this set-up",
		Gist:  "What is left open",
		Help: "Finds what Claude can do here unasked: run any command, send data out, " +
			"or read a secret file. One change closes what can be closed.",
		Open: func() widget.View { return permissions.NewAudit(a.ws) },
	})
	a.addRow(settings.Row{
		Pane:  schema.Permissions,
		Label: "Stop repeated prompts",
		Gist:  "Rules that would help",
		Help:  "Why Claude Code has been asking, and the safe rules that would stop it.",
		Open:  func() widget.View { return permissions.NewPrompts(a.ws) },
	})
	a.addRow(settings.Row{
		Pane:  schema.Permissions,
		Label: "Rules in force",
		Gist:  "Used and unused",
		Help:  "Every rule of every scope, with its uses and last use. Dead ones go in one change.",
		Open:  func() widget.View { return permissions.NewRules(a.ws) },
	})
	a.addRow(settings.Row{
		Pane:  schema.Permissions,
		Label: "Replay past calls",
		Gist:  "Under today's rules",
		Help: "Puts the tool calls of past sessions to today's rules, " +
			"and ranks the rules that would have saved the most prompts.",
		Open: func() widget.View { return permissions.NewPastCalls(a.ws.Config, replay.Options{}) },
	})
	a.addRow(settings.Row{
		Pane:  schema.Permissions,
		Label: "Presets",
		Gist:  "Ready-made rules",
		Help: "Curated sets of rules: protect secrets, guard git, or stop the prompts of a toolchain. " +
			"None is on by default.",
		Value: a.oncePerConfig(func() string {
			return report.PresetNames(preset.EnabledIn(a.ws.Config, a.ws.Config.Distinct()...))
		}),
		Open: func() widget.View { return permissions.NewPresets(a.ws) },
	})
	a.addRow(settings.Row{
		Pane:  schema.Permissions,
		Label: "Tidy rules",
		Gist:  "Drop the needless",
		Help: "Drop the permission rules that are repeated, covered by another, " +
			"or left over from a shell script.",
		Open: func() widget.View { return permissions.NewTidy(a.ws) },
	})
}

// checkPage tries tool calls against a draft of the settings, or with nil against the saved ones.
func (a *app) checkPage(draft *config.Config) widget.View {
	return permissions.NewCheck(a.ws, draft)
}

// addReview adds the page, and points to it from the header of an untrusted folder.
func (a *app) addReview() {
	a.addRow(settings.Row{
		Pane:  schema.Permissions,
		Label: "Review this repository",
		Gist:  "Before you trust it",
		Help: "What its hooks, helpers, servers, skills and plugins would run, send and grant " +
			"if it were trusted. Nothing is run.",
		Open: func() widget.View { return permissions.NewReview(a.ws) },
	})

	var isDue widget.Loader[bool]
	a.onStart(func(host widget.Host) {
		look := func() {
			loaded := a.ws.Config
			isDue.Load(host, func(ctx context.Context) (bool, error) { return review.IsDue(ctx, loaded), nil }, nil)
		}
		a.ws.Follow(host, look)
	})
	a.lastNotice = func() rich.Line {
		if !isDue.Value {
			return nil
		}
		return rich.Line{rich.Warn("Ctrl+P review")}
	}
}
