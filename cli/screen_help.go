package cli

import (
	"context"

	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	helptab "ccdial/tui/help"
	"ccdial/tui/loop"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

func (d *desk) addHelp() {
	var own []helptab.Entry
	for _, command := range allCommands() {
		if !command.hidden {
			own = append(own, helptab.Entry{Name: command.name, Note: command.operands, Description: command.summary})
		}
	}
	d.tabs = append(d.tabs, helptab.New(own, func(ctx context.Context) (session helptab.Session, err error) {
		info, err := d.client.Info(ctx)
		for _, command := range info.Commands {
			entry := helptab.Entry{Name: "/" + command.Name, Note: command.ArgumentHint, Description: command.Description}
			session.Commands = append(session.Commands, entry)
		}
		for _, agent := range info.Agents {
			entry := helptab.Entry{Name: agent.Name, Note: agent.Model, Description: agent.Description}
			session.Subagents = append(session.Subagents, entry)
		}
		return session, err
	}))
}

var themePath = []string{"presentation", "theme"}

func (d *desk) theme() string { return d.ws.Config.Preferences().Preference(themePath...).Str() }

func (d *desk) addThemes() {
	for _, t := range screen.Themes {
		choose := func(host widget.Host) {
			edit := store.Set(d.ws.Config.PreferencesFile(), themePath, jsonedit.NewString(t.Name))
			d.ws.Save(host, "set "+schema.PathKey(themePath), []store.Edit{edit}, nil)
		}
		d.commands = append(d.commands, loop.Command{Title: "Theme: " + t.Name, Detail: rich.Capitalize(t.Description), Run: choose})
	}
}
