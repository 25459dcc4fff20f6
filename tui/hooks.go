package tui

import (
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/report"
	"ccdial/tui/hookview"
	"ccdial/tui/settings"
	"ccdial/tui/widget"
)

func (a *app) addHookPages() {
	a.addRow(settings.Row{
		Pane:  schema.Hooks,
		Label: "All hooks",
		Help: "The hooks of every scope and plugin, and why any of them does not run. " +
			"One can be turned off, and on again.",
		Value: a.oncePerConfig(func() string { return report.CountHooks(a.ws.Config) }),
		Open:  func() widget.View { return hookview.NewList(a.ws, a.installer().IsHook) },
	})
	a.addRow(settings.Row{
		Pane:  schema.Hooks,
		Label: "Try hooks",
		Gist:  "See what they answer",
		Help:  "Runs the hooks that an event selects, and says what Claude Code makes of their answers.",
		Open:  func() widget.View { return a.hookTrialPage(nil) },
	})
}

// hookTrialPage tries the hooks of a draft of the settings, or with nil the saved ones.
func (a *app) hookTrialPage(draft *config.Config) widget.View {
	return hookview.NewTrial(a.ws, draft, "")
}
