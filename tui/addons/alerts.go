package addons

import (
	"context"
	"slices"
	"time"

	"ccdial/claude/session"
	"ccdial/config/setup"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/notify"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

const maxAlertEntries = 50

// An alertsPage sends a test alert, explains its route and shows the alert log.
type alertsPage struct {
	ws      *workspace.Workspace
	host    widget.Host
	program string
	hooks   setup.Status
	test    widget.Loader[alertTest]
	viewer  widget.Viewer
}

// An alertTest is a sample that has been sent, with the log as it was then, newest first.
type alertTest struct {
	sample report.SampleAlert
	log    report.AlertLog
	logErr error
}

// NewAlerts returns the page. Program is the path that the hooks are to run.
func NewAlerts(ws *workspace.Workspace, program string) widget.View {
	return &alertsPage{ws: ws, program: program}
}

func notifier(ws *workspace.Workspace) *notify.Notifier {
	return notify.New(ws.Config.Places, ws.Config.Preferences(), ws.Now)
}

func (p *alertsPage) Title() string { return "Test alert" }

func (p *alertsPage) Start(host widget.Host) {
	p.host = host
	p.ws.Follow(host, p.show)
	p.send()
}

func (p *alertsPage) Keys() []widget.Binding {
	install := func() { Install(p.host, p.ws, p.program, &setup.Alerts) }
	return append([]widget.Binding{
		widget.Key("i", "install", install).When(p.hooks.State != setup.Installed),
		widget.Key("space t", "send again", p.send),
	}, p.viewer.Keys()...)
}

func (p *alertsPage) Draw(r screen.Region) { p.viewer.Draw(r) }

func (p *alertsPage) send() {
	if p.test.Loading() {
		return
	}
	n := notifier(p.ws)
	settings := p.ws.Config
	run := func(context.Context) (alertTest, error) {
		site := n.Survey()
		sample := report.SampleAlert{Notifier: n, Site: site, Delivery: n.Test(settings.Dir, site)}
		entries, err := notify.Log(settings.StateDir, maxAlertEntries)
		slices.Reverse(entries)
		return alertTest{sample, report.AlertLog{Entries: entries}, err}, nil
	}
	p.test.Load(p.host, run, func() {
		if err := p.test.Value.logErr; err != nil {
			p.host.Fail(p.ws.Explain(err))
		}
		p.host.Alert(p.test.Value.sample.Delivery.Sequence)
		p.show()
	})
}

func (p *alertsPage) show() {
	p.hooks = Installer(p.ws, p.program).Status(&setup.Alerts)
	if !p.test.Loaded {
		p.viewer.SetLines([]rich.Line{{rich.Muted("Sending…")}})
		return
	}
	sample := p.test.Value.sample
	sample.Notifier = notifier(p.ws) // the preferences may have changed since
	result := report.NewAlertTest(p.ws.Config, sample, p.hooks.Obstacles())

	lines := []rich.Line{rich.Success(result.Outcome())}
	if result.Problem != nil {
		lines[0] = rich.Warning(rich.Capitalize(result.Problem.Error()) + ".")
	}
	for _, caution := range result.Cautions() {
		lines = append(lines, rich.Warning(rich.Capitalize(caution)))
	}
	lines = append(lines, nil)
	lines = append(lines, result.FactLines()...)
	lines = append(lines, nil, rich.Line{rich.Strong("Recent alerts")})
	ago := func(t time.Time) string { return human.Ago(t, p.ws.Now()) }
	p.viewer.SetLines(append(lines, p.test.Value.log.LinesAt(ago)...))
}

// WatchStuck alerts for stuck sessions for as long as the host lasts, and also says so in the
// status line.
func WatchStuck(ws *workspace.Workspace, host widget.Host) {
	var stalls widget.Loader[[]notify.Stall]
	announce := func() {
		for _, stall := range stalls.Value {
			host.Alert(stall.Sequence)
			host.Warn(stall.Title + ": " + stall.Body)
		}
	}
	widget.Every(host, notify.StuckInterval, func() {
		n := notifier(ws)
		if stalls.Loading() || !n.Settings.Channels[notify.Stuck].On {
			return
		}
		watcher := notify.Watcher{
			Name:      "ccdial's screen",
			Focus:     focusOf(host),
			ClaudeDir: ws.Config.ClaudeDir,
			Watches:   func(session.Process) bool { return true },
		}
		check := func(context.Context) ([]notify.Stall, error) { return n.CheckStuck(watcher), nil }
		stalls.Load(host, check, announce)
	})
}

func focusOf(host widget.Host) notify.Focus {
	focused, known := host.Focused()
	switch {
	case !known:
		return notify.FocusUnknown
	case focused:
		return notify.Focused
	}
	return notify.Unfocused
}
