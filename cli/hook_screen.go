package cli

import (
	"ccdial/config/schema"
	"ccdial/config/setup"
	"ccdial/internal/human"
	"ccdial/tui/addons"
	"ccdial/tui/settings"
	"ccdial/tui/widget"
)

func (d *desk) addHooks() {
	d.addRow(settings.Row{Key: "gate.rules",
		Value: func() string {
			return human.Count(d.ws.Config.Preferences().Saved("gate", "rules").Len(), "rule")
		},
		Open: func() widget.View {
			return addons.NewRules(d.ws, d.program())
		}})
	d.addRow(settings.Row{Pane: schema.Permissions, Label: "Auto-approve log", Open: func() widget.View { return addons.NewLog(d.ws) },
		Help: "Every tool call that the gate was asked about, and what it decided. Any of them can become a rule."})
	d.addRow(settings.Row{Pane: schema.General, Label: "Notification test",
		Help: "Sends a sample alert and explains its route: the terminal, the protocol, the focus, and anything in the way.",
		Open: func() widget.View {
			return addons.NewAlerts(d.ws, d.program())
		}})
	d.starts = append(d.starts, func(host widget.Host) { addons.WatchStuck(d.ws, host) })
}

// obstacles says what keeps Claude Code from running a part's hooks.
func (c *call) obstacles(part *setup.Part) []string {
	writer, err := c.store()
	if err != nil {
		return nil
	}
	return setup.Setup{Store: writer, Program: c.program()}.Status(part).Obstacles()
}
