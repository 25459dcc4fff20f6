package tui

import (
	"ccdial/config/profile"
	"ccdial/config/schema"
	"ccdial/config/setup"
	"ccdial/internal/human"
	"ccdial/tui/addons"
	"ccdial/tui/settings"
	"ccdial/tui/widget"
)

func (a *app) addAddonPages() {
	a.addRow(settings.Row{
		Key:   "presentation.footer",
		Value: func() string { return addons.FooterSummary(a.ws.Config) },
		Open:  func() widget.View { return addons.NewFooterEditor(a.ws, a.program) },
	})
	a.addRow(settings.Row{
		Pane:    schema.General,
		Heading: schema.AddonsHeading,
		Label:   "Setup",
		Help: "Whether ccdial's footer, alerts and gate are installed " +
			"in your Claude Code settings.",
		Value: a.oncePerConfig(func() string { return addons.SetupSummary(a.ws, a.program) }),
		Open:  func() widget.View { return addons.NewSetup(a.ws, a.program) },
	})
	a.addGate()
	a.addAlerts()
	a.addProfiles()
}

func (a *app) addGate() {
	a.addRow(settings.Row{
		Key: "gate.rules",
		Value: func() string {
			return human.Count(a.ws.Config.Preferences().Saved("gate", "rules").Len(), "rule")
		},
		Open: func() widget.View { return addons.NewRules(a.ws, a.program) },
	})
	a.addRow(settings.Row{
		Pane:  schema.Permissions,
		Label: "Gate log",
		Gist:  "What it decided",
		Help: "Every tool call that the gate was asked about, and what it decided. " +
			"Any of them can become a rule.",
		Open: func() widget.View { return addons.NewLog(a.ws) },
	})
}

func (a *app) addAlerts() {
	a.addRow(settings.Row{
		Pane:  schema.General,
		Label: "Test alert",
		Help: "Sends a sample alert and explains its route: the terminal, the protocol, the focus, " +
			"and anything in the way.",
		Open: func() widget.View { return addons.NewAlerts(a.ws, a.program) },
	})
	a.onStart(func(host widget.Host) { addons.WatchStuck(a.ws, host) })
}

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

func (a *app) installer() setup.Setup { return addons.Installer(a.ws, a.program) }
