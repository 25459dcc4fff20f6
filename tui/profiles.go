package tui

import (
	"ccdial/config/profile"
	"ccdial/config/schema"
	"ccdial/tui/addons"
	"ccdial/tui/settings"
	"ccdial/tui/widget"
)

func (a *app) addProfiles() {
	a.addRow(settings.Row{
		Pane:  schema.General,
		Label: "Profiles",
		Gist:  "Work, personal…",
		Help:  "Whole User set-ups under names, such as work and personal. Save one, or switch to another.",
		Value: a.oncePerConfig(func() string { return profile.InUse(a.ws.Config.Places) }),
		Open:  func() widget.View { return addons.NewProfiles(a.ws, a.program) },
	})
}
