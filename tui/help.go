package tui

import (
	"context"

	"ccdial/tui/help"
	"ccdial/tui/widget"
)

// A Command is one of ccdial's commands, as the Help tab lists it.
type Command = help.Entry

func (a *app) helpTab(commands []Command) widget.View {
	return help.New(commands, a.askForHelp)
}

func (a *app) askForHelp(ctx context.Context) (help.Session, error) {
	info, err := a.client.Info(ctx)
	var session help.Session
	for _, command := range info.Commands {
		session.Commands = append(session.Commands, help.Entry{
			Name:        "/" + command.Name,
			Note:        command.ArgumentHint,
			Description: command.Description,
		})
	}
	for _, agent := range info.Agents {
		session.Subagents = append(session.Subagents, help.Entry{
			Name:        agent.Name,
			Note:        agent.Model,
			Description: agent.Description,
		})
	}
	return session, err
}
