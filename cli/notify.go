package cli

import (
	"errors"
	"os"
	"strconv"
	"time"

	"ccdial/claude"
	"ccdial/claude/session"
	"ccdial/config"
	"ccdial/config/setup"
	"ccdial/internal/rich"
	"ccdial/notify"
	"ccdial/notify/relay"
	"ccdial/tui/addons"
)

func notifyCommands() []command {
	return []command{
		{name: "notify test", summary: "Send a sample alert, and explain its route", run: notifyTest, flags: []flag{jsonFlag},
			details: `The sample goes out whatever the focus and the hour. Run it where you run Claude Code:
in the same terminal, tmux and SSH session.`},
		{name: "notify log", summary: "Say why each recent alert was or was not sent", run: notifyLog, flags: []flag{limitFlag, jsonFlag}},
		{name: "run", operands: "[ARG...]", summary: "Run claude, and follow the terminal's focus for the alerts", run: runClaude, raw: true,
			details: `Every argument, byte, signal and exit status passes through unchanged. Alerts then come
at once when you are away and never while you watch, in any terminal that reports its
focus, over SSH too. For every session: alias claude='ccdial run'`},
		{name: monitorCommand, operands: "PROGRAM [ARG...]", run: monitor, raw: true, hidden: true},
		hookCommand(),
	}
}

var limitFlag = flag{name: "limit", value: "N", help: "show the newest N (20 by default; 0 for all)"}

func (c *call) limit() (int, error) {
	if !c.has("limit") {
		return 20, nil
	}
	limit, err := strconv.Atoi(c.value("limit"))
	if err != nil || limit < 0 {
		return 0, usagef("--limit takes a whole number, not %q", c.value("limit"))
	}
	return limit, nil
}

func (c *call) notifier(places config.Places) *notify.Notifier {
	return notify.New(places, config.LoadPreferences(places), c.Now)
}

func notifyTest(c *call) error {
	settings, err := c.config()
	if err != nil {
		return err
	}
	notifier := c.notifier(settings.Places)
	site := notifier.Survey()
	delivery := notifier.Test(settings.Dir, site)
	problem := delivery.Problem()
	switch {
	case delivery.Sequence == "":
	case c.onTerminal():
		c.Stdout.WriteString(delivery.Sequence)
	case isTerminal(c.Stderr):
		c.Stderr.WriteString(delivery.Sequence)
	case !delivery.Route.Desktop:
		problem = errors.New("no alert was sent: there is no terminal to send it to")
	}

	facts := notifier.Explain(site, settings, c.obstacles(&setup.Alerts))
	if c.has("json") {
		err = c.printJSON(struct {
			Sent     bool          `json:"sent"`
			Method   notify.Method `json:"method"`
			Terminal string        `json:"terminal"`
			Route    string        `json:"route"`
			Focus    notify.Focus  `json:"focus"`
			Sequence string        `json:"sequence"`
			Facts    []notify.Fact `json:"facts"`
		}{problem == nil, notifier.Settings.Method, site.Terminal.Name, delivery.Route.String(), site.Focus, delivery.Sequence, facts})
	} else {
		c.printLines(addons.FactLines(facts)...)
		if problem == nil {
			c.print(rich.Good("Sent"), rich.Plain(" a test alert by "+delivery.Route.String()+"."))
		}
	}
	if delivery.Failure != nil {
		c.warn("the desktop did not show it: %v", delivery.Failure)
	}
	return errors.Join(problem, err)
}

func notifyLog(c *call) error {
	limit, err := c.limit()
	if err != nil {
		return err
	}
	places, err := c.places()
	if err != nil {
		return err
	}
	entries, err := notify.Log(places.StateDir, limit)
	switch {
	case err != nil:
		return err
	case c.has("json"):
		return c.printJSON(map[string][]notify.Entry{"entries": entries})
	case len(entries) == 0:
		c.printf("No alert has been considered yet.")
	}
	for _, entry := range entries {
		c.printLines(addons.EntryLines(entry, entry.Time.Local().Format(time.DateTime), len(time.DateTime)+2)...)
	}
	return nil
}

const monitorCommand = "run-monitor"

func monitor(c *call) error {
	relay.Monitor(c.args, c.Env)
	return nil
}

func runClaude(c *call) error {
	path, err := claude.Find(c.Env.Get("PATH"))
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	places, err := c.places()
	if err != nil {
		return err
	}
	if c.has("C") {
		if err := os.Chdir(places.Dir); err != nil {
			return err
		}
	}

	c.checkForUpdateMeanwhile()
	exit, err := relay.Run(relay.Job{
		Path: path, Args: c.args, Env: c.Env,
		Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr,
		MonitorCommand: []string{self, monitorCommand},
		StateDir:       places.StateDir,
		Tick: func(focus notify.Focus, ours func(pid int) bool) (sequence string) {
			watcher := notify.Watcher{
				Name: "ccdial run", Focus: focus, ClaudeDir: places.ClaudeDir,
				Watches: func(process session.Process) bool { return ours(process.PID) },
			}
			for _, stall := range c.notifier(places).CheckStuck(watcher) {
				sequence += stall.Sequence
			}
			return sequence
		},
	})
	if err != nil {
		return err
	}
	if exit.Raise(); exit.Code != 0 {
		return exitStatus(exit.Code)
	}
	c.updateAfterExit()
	return nil
}
