package cli

import (
	"os"

	"ccdial/claude"
	"ccdial/claude/session"
	"ccdial/notify"
	"ccdial/notify/relay"
)

func runCommands() []command {
	return []command{{
		name:     "run",
		operands: "[ARG...]",
		summary:  "Run claude, with alerts only while you look away",
		run:      runClaude,
		raw:      true,
		flags: []flag{
			profileFlag.withHelp("use this profile in this terminal only; put it before claude's arguments"),
			withLoginFlag,
		},
		details: `It follows the terminal's focus, over SSH too, so an alert comes at once when you are away and
never while you watch. Arguments, input, output, signals and the exit status pass through unchanged.
To use it for every session:

  alias claude='ccdial run'`,
	}}
}

const monitorName = "run-monitor"

// monitorCommands has the process that "run" puts between itself and claude.
func monitorCommands() []command {
	run := func(a *app) error {
		relay.Monitor(a.args, a.Env)
		return nil
	}
	return []command{{name: monitorName, run: run, standalone: true, raw: true, hidden: true}}
}

func runClaude(a *app) error {
	path, err := claude.Find(a.places)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	leaveProfile, err := enterProfile(a, self)
	if err != nil {
		return err
	}
	defer leaveProfile()
	if a.shared.dir != "" {
		if err := os.Chdir(a.places.Dir); err != nil {
			return err
		}
	}

	checkForUpdateMeanwhile(a)
	exit, err := relay.Run(relay.Job{
		Path:           path,
		Args:           a.args,
		Env:            a.Env,
		Stdin:          a.Stdin,
		Stdout:         a.Stdout,
		Stderr:         a.Stderr,
		MonitorCommand: []string{self, monitorName},
		StateDir:       a.places.StateDir,
		Tick: func(focus notify.Focus, ours func(pid int) bool) string {
			return alertStuck(a, focus, ours)
		},
	})
	if err != nil {
		return err
	}
	leaveProfile() // as a signal that is raised runs no deferred call
	exit.Raise()
	if exit.Code != 0 {
		return exitStatus(exit.Code)
	}
	updateAfterExit(a)
	return nil
}

// alertStuck returns the alerts, for the terminal, about those of our sessions that have gone silent.
func alertStuck(a *app, focus notify.Focus, ours func(pid int) bool) string {
	watcher := notify.Watcher{
		Name:      "ccdial run",
		Focus:     focus,
		ClaudeDir: a.places.ClaudeDir,
		Watches:   func(process session.Process) bool { return ours(process.PID) },
	}
	sequence := ""
	for _, stall := range newNotifier(a).CheckStuck(watcher) {
		sequence += stall.Sequence
	}
	return sequence
}
