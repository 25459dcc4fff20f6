package addons

import (
	"context"
	"slices"

	"ccdial/claude/session"
	"ccdial/config/setup"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/notify"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

const (
	alertLabelWidth = 12
	maxAlertEntries = 50
)

// A Alerts explains where alerts go from this terminal.
type Alerts struct {
	ws      *workspace.Workspace
	host    widget.Host
	program string
	hooks   setup.Status
	last    *report
	viewer  widget.Viewer
	busy    bool
}

// NewAlerts takes the path that the hooks are to run.
func NewAlerts(ws *workspace.Workspace, program string) *Alerts {
	return &Alerts{ws: ws, program: program}
}

func notifier(ws *workspace.Workspace) *notify.Notifier {
	return notify.New(ws.Config.Places, ws.Config.Preferences(), ws.Now)
}

func (p *Alerts) Title() string { return "Test notification" }

func (p *Alerts) Start(host widget.Host) {
	p.host = host
	p.ws.OnChange(host, p.show)
	p.show()
	p.send()
}

func (p *Alerts) Keys() []widget.Binding {
	install := func() { Install(p.host, p.ws, p.program, &setup.Alerts) }
	return append([]widget.Binding{
		widget.Key("s", "set up", install).When(p.hooks.State != setup.Installed),
		widget.Key("space t", "send again", p.send),
	}, p.viewer.Keys()...)
}

func (p *Alerts) Draw(r screen.Region) { p.viewer.Draw(r) }

type report struct {
	delivery notify.Delivery
	site     notify.Site
	log      []notify.Entry
}

func (p *Alerts) send() {
	if p.busy {
		return
	}
	p.busy = true
	n, settings := notifier(p.ws), p.ws.Config
	widget.Go(p.host, func(context.Context) (r report, err error) {
		r.site = n.Survey()
		r.delivery = n.Test(settings.Dir, r.site)
		r.log, err = notify.Log(settings.StateDir, maxAlertEntries)
		return r, err
	}, func(r report, err error) {
		if p.busy = false; err != nil {
			p.host.Fail(p.ws.Explain(err))
		}
		p.host.Alert(r.delivery.Sequence)
		p.last = &r
		p.show()
	})
}

func (p *Alerts) show() {
	p.hooks = Installer(p.ws, p.program).Status(&setup.Alerts)
	if p.last == nil {
		p.viewer.SetLines([]rich.Line{{rich.Muted("Sending…")}})
		return
	}
	p.viewer.SetLines(p.lines(*p.last))
}

func (p *Alerts) lines(r report) []rich.Line {
	lines := []rich.Line{rich.Success("Sent a test alert by " + r.delivery.Route.String() + ".")}
	if problem := r.delivery.Problem(); problem != nil {
		lines[0] = rich.Warning(rich.Capitalize(problem.Error()) + ".")
	}
	if r.delivery.Failure != nil {
		lines = append(lines, rich.Warning("The desktop did not show it: "+r.delivery.Failure.Error()))
	}
	facts := notifier(p.ws).Explain(r.site, p.ws.Config, p.hooks.Obstacles())
	lines = slices.Concat(lines, []rich.Line{nil}, FactLines(facts), []rich.Line{nil, {rich.Strong("Recent alerts")}})
	for _, entry := range slices.Backward(r.log) {
		lines = append(lines, EntryLines(entry, human.Ago(entry.Time, p.ws.Now()), alertLabelWidth)...)
	}
	if len(r.log) == 0 {
		lines = append(lines, rich.Line{rich.Muted("None has been considered yet.")})
	}
	return lines
}

// FactLines lays out the explanation of a route, for the screen and the command line.
func FactLines(facts []notify.Fact) (lines []rich.Line) {
	for _, fact := range facts {
		lines = append(lines, rich.Line{rich.Label(fact.Label, alertLabelWidth), rich.Plain(fact.Text)})
	}
	return lines
}

// EntryLines lays out an entry of the log beside its time.
func EntryLines(entry notify.Entry, when string, indent int) []rich.Line {
	outcome := rich.Muted("Not sent: ")
	switch entry.Outcome {
	case notify.Sent:
		outcome = rich.Good("Sent ")
	case notify.Held:
		outcome = rich.Warn("Held: ")
	}
	return []rich.Line{
		{rich.Label(when, indent), rich.Plain(entry.About())},
		{rich.Label("", indent), outcome, rich.Muted(entry.Reason)},
	}
}

// WatchStuck alerts for stuck sessions for as long as the host lasts, and also
// says so in the status line.
func WatchStuck(ws *workspace.Workspace, host widget.Host) {
	busy := false
	widget.Every(host, notify.StuckInterval, func() {
		n := notifier(ws)
		if busy || !n.Settings.Channels[notify.Stuck].On {
			return
		}
		busy = true
		watcher := notify.Watcher{Name: "ccdial's screen", Focus: notify.FocusUnknown, ClaudeDir: ws.Config.ClaudeDir,
			Watches: func(session.Process) bool { return true }}
		if focused, known := host.Focused(); known && focused {
			watcher.Focus = notify.Focused
		} else if known {
			watcher.Focus = notify.Unfocused
		}
		widget.Go(host, func(context.Context) ([]notify.Stall, error) { return n.CheckStuck(watcher), nil },
			func(stalls []notify.Stall, _ error) {
				busy = false
				for _, stall := range stalls {
					host.Alert(stall.Sequence)
					host.Warn(stall.Title + ": " + stall.Body)
				}
			})
	})
}
