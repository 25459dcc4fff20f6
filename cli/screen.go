package cli

import (
	"cmp"
	"errors"
	"syscall"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/report"
	"ccdial/tui"
)

type screenOptions struct{ tab string }

// screenCommand is ccdial with no command.
func screenCommand() command {
	opts := &screenOptions{}
	tab := stringFlag(&opts.tab, "tab", "NAME", "open on this tab or pane", tui.TabNames()...)
	return command{run: with(opts, runScreen), flags: []flag{tab, scopeFlag, jsonFlag, revealFlag}}
}

// paneCommands opens a pane by the name of Claude Code's slash command. Help leaves that to --tab.
func paneCommands(pane string) func() []command {
	return func() []command {
		return []command{{
			name:    pane,
			summary: "Open the screen on this pane",
			run:     with(&screenOptions{tab: pane}, runScreen),
			flags:   []flag{scopeFlag, jsonFlag, revealFlag},
			hidden:  true,
		}}
	}
}

func runScreen(a *app, opts *screenOptions) error {
	if a.shared.json || !a.out.isTerminal() || !isTerminal(a.Stdin) {
		return runList(a, &report.ListOptions{})
	}
	settings := a.configAsking(config.AskNothing)
	err := tui.Run(tui.Options{
		Stdin:    a.Stdin,
		Stdout:   a.Stdout,
		Now:      a.Now,
		Config:   settings,
		Scope:    cmp.Or(a.shared.scope, schema.User),
		Tab:      opts.tab,
		Program:  programPath(a),
		Commands: commandsForHelpTab(),
		Updater:  backgroundUpdater(a),
	})
	if killed, ok := errors.AsType[tui.Killed](err); ok {
		// Shells report a death by signal this way.
		signal, _ := killed.Signal.(syscall.Signal)
		return exitStatus(128 + signal)
	}
	if err != nil {
		return err
	}
	updateAfterExit(a)
	return nil
}

func commandsForHelpTab() []tui.Command {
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
