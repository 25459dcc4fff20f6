package cli

import (
	"errors"
	"syscall"

	"ccdial/tui"
)

func screenCommand() command {
	tab := flag{name: "tab", value: "NAME", help: "open on this tab or pane", choices: tui.TabNames()}
	return command{run: openScreen, flags: []flag{tab, scopeFlag, jsonFlag, revealFlag}}
}

func openScreen(c *call) error {
	if c.has("json") || !c.onTerminal() || !isTerminal(c.Stdin) {
		return list(c)
	}
	loaded, err := c.config()
	if err != nil {
		return err
	}
	scope, err := c.scope()
	if err != nil {
		return err
	}
	err = tui.Run(tui.Options{
		Stdin:    c.Stdin,
		Stdout:   c.Stdout,
		Now:      c.Now,
		Config:   loaded,
		Scope:    scope,
		Tab:      c.value("tab"),
		Program:  c.program(),
		Commands: listedCommands(),
		Updater:  c.backgroundUpdater(),
	})
	if killed, ok := errors.AsType[tui.Killed](err); ok {
		// Shells report a death by signal this way.
		signal, _ := killed.Signal.(syscall.Signal)
		return exitStatus(128 + signal)
	}
	if err != nil {
		return err
	}
	c.updateAfterExit()
	return nil
}

// listedCommands returns the commands that the Help tab shows.
func listedCommands() []tui.Command {
	var listed []tui.Command
	for _, command := range allCommands() {
		if !command.hidden {
			listed = append(listed, tui.Command{
				Name:        command.name,
				Note:        command.operands,
				Description: command.summary,
			})
		}
	}
	return listed
}
