// Package alerts is the page that sends a test alert, explains its route and
// shows the alert log. It also looks for stuck sessions while the screen is open.
package alerts

import (
	"context"
	"slices"

	"ccdial/claude/session"
	"ccdial/config/setup"
	"ccdial/internal/human"
	"ccdial/notify"
	setuppage "ccdial/tui/pages/setup"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

const (
	labelWidth  = 12
	mostEntries = 50
)

// A Page explains where alerts go from this terminal.
type Page struct {
	ws      *workspace.Workspace
	host    widget.Host
	program string
	hooks   setup.Status
	last    *report
	viewer  widget.Viewer
	busy    bool
}

// New takes the path that the hooks are to run.
func New(ws *workspace.Workspace, program string) *Page {
	return &Page{ws: ws, program: program}
}

func notifier(ws *workspace.Workspace) *notify.Notifier {
	return notify.New(ws.Config.Places, ws.Config.Preferences(), ws.Now)
}

func (p *Page) Title() string { return "Test notification" }

func (p *Page) Start(host widget.Host) {
	p.host = host
	p.ws.OnChange(host, p.show)
	p.show()
	p.send()
}

func (p *Page) Keys() []widget.Binding {
	install := func() { setuppage.Install(p.host, p.ws, p.program, &setup.Alerts) }
	return append([]widget.Binding{
		widget.Key("s", "set up", install).When(p.hooks.State != setup.Installed),
		widget.Key("space t", "send again", p.send),
	}, p.viewer.Keys()...)
}

func (p *Page) Draw(r screen.Region) { p.viewer.Draw(r) }

type report struct {
	delivery notify.Delivery
	site     notify.Site
	log      []notify.Entry
}

func (p *Page) send() {
	if p.busy {
		return
	}
	p.busy = true
	n, settings := notifier(p.ws), p.ws.Config
	widget.Go(p.host, func(context.Context) (r report, err error) {
		r.site = n.Survey()
		r.delivery = n.Test(settings.Dir, r.site)
		r.log, err = notify.Log(settings.StateDir, mostEntries)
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

func (p *Page) show() {
	p.hooks = setuppage.Installer(p.ws, p.program).Status(&setup.Alerts)
	if p.last == nil {
		p.viewer.SetLines([]widget.Line{{widget.Muted("Sending…")}})
		return
	}
	p.viewer.SetLines(p.lines(*p.last))
}

func (p *Page) lines(r report) []widget.Line {
	lines := []widget.Line{widget.Success("Sent a test alert by " + r.delivery.Route.String() + ".")}
	if problem := r.delivery.Problem(); problem != nil {
		lines[0] = widget.Warning(widget.Capitalize(problem.Error()) + ".")
	}
	if r.delivery.Failure != nil {
		lines = append(lines, widget.Warning("The desktop did not show it: "+r.delivery.Failure.Error()))
	}
	facts := notifier(p.ws).Explain(r.site, p.ws.Config, p.hooks.Obstacles())
	lines = slices.Concat(lines, []widget.Line{nil}, FactLines(facts), []widget.Line{nil, {widget.Strong("Recent alerts")}})
	for _, entry := range slices.Backward(r.log) {
		lines = append(lines, EntryLines(entry, human.Ago(entry.Time, p.ws.Now()), labelWidth)...)
	}
	if len(r.log) == 0 {
		lines = append(lines, widget.Line{widget.Muted("None has been considered yet.")})
	}
	return lines
}

// FactLines lays out the explanation of a route, for the screen and the command line.
func FactLines(facts []notify.Fact) (lines []widget.Line) {
	for _, fact := range facts {
		lines = append(lines, widget.Line{widget.Label(fact.Label, labelWidth), widget.Plain(fact.Text)})
	}
	return lines
}

// EntryLines lays out an entry of the log beside its time.
func EntryLines(entry notify.Entry, when string, indent int) []widget.Line {
	outcome := widget.Muted("Not sent: ")
	switch entry.Outcome {
	case notify.Sent:
		outcome = widget.Good("Sent ")
	case notify.Held:
		outcome = widget.Warn("Held: ")
	}
	return []widget.Line{
		{widget.Label(when, indent), widget.Plain(entry.About())},
		{widget.Label("", indent), outcome, widget.Muted(entry.Reason)},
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
