package cli

import (
	"cmp"
	"errors"

	"ccdial/config"
	"ccdial/permit/dispatch"
)

func hookCommands() []command {
	folders := &dispatch.Folders{}
	return []command{{
		name:    "hook",
		summary: "Answer a hook event; Claude Code runs this",
		details: `ccdial setup installs it for the alerts and the gate. It reads the event as JSON on standard
input, and always exits with 0. It ignores CCDIAL_CONFIG_DIR and
CCDIAL_STATE_DIR, since a project's settings can set them.`,
		flags: []flag{
			stringFlag(&folders.Config, "config-dir", "DIR", "the folder of ccdial's preferences"),
			stringFlag(&folders.State, "state-dir", "DIR", "the folder of ccdial's logs"),
			stringFlag(&folders.Home, "home", "DIR", "what ~ stands for"),
		},
		run:        func(a *app) error { return runHook(a, *folders, nil) },
		misused:    func(a *app, misuse error) error { return runHook(a, *folders, misuse) },
		standalone: true,
		neverFails: true,
	}}
}

func runHook(a *app, folders dispatch.Folders, misuse error) error {
	if isTerminal(a.Stdin) {
		const advice = "hook reads an event from Claude Code; try ccdial gate test or ccdial notify test"
		return cmp.Or(misuse, errors.New(advice))
	}
	h := dispatch.Hook{
		Folders: folders,
		Env:     a.Env,
		Now:     a.Now,
		Warn:    func(message string) { a.warn("%s", message) },
		UserLeft: func(env config.Env) {
			a.Env = env
			a.locate() // a starting folder that is gone does not matter here
			if a.places.StateDir != "" {
				startUpdate(a)
			}
		},
	}
	answer, err := h.Answer(a.Stdin, misuse)
	a.out.writeUnmasked(answer)
	return err
}
