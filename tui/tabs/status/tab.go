// Package status is the Status tab: what applies in this folder, and the
// user's sessions, running and past.
package status

import (
	"context"
	"errors"
	"slices"
	"time"

	"ccdial/claude"
	"ccdial/claude/session"
	"ccdial/claude/summary"
	"ccdial/config"
	"ccdial/tui/pages/transcript"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// Live is what only Claude Code itself can tell the tab.
type Live interface {
	Info(context.Context) (claude.Info, error)
	ContextUse(ctx context.Context, sessionID, dir string) (claude.ContextUse, error)
	Title(ctx context.Context, text string) (string, error)
}

// Summaries has a model describe sessions.
type Summaries interface {
	Enabled() bool
	Cached(sessionID string) (summary.Summary, bool)
	Summarize(ctx context.Context, sessionID string, conversation func() (string, error)) (summary.Summary, error)
}

// An Env is what the tab needs from outside.
type Env struct {
	transcript.Env
	Problems  func(*config.Config) int // the doctor's count; it runs off the loop
	Live      Live                     // may be nil
	Summaries Summaries                // may be nil
}

const (
	overviewSection = iota
	sessionsSection
)

// A Tab is the Status tab.
type Tab struct {
	env      Env
	host     widget.Host
	sections widget.Tabs
	visible  bool
	sessions sessions

	surveyed *config.Config
	overview []widget.Line
	forecast []widget.Line // nil until Claude Code is about to be asked
	asking   bool
	viewer   widget.Viewer
}

// New returns the tab, which reads nothing until it is shown.
func New(env Env) *Tab { return &Tab{env: env} }

func (t *Tab) Title() string { return "Status" }

func (t *Tab) Start(host widget.Host) {
	t.host = host
	t.sections = widget.Tabs{Names: []string{"Overview", "Sessions"}, OnChange: t.update}
	t.sessions.start(host, t.env)
	widget.Every(host, time.Second, t.update)
}

func (t *Tab) SetVisible(visible bool) {
	t.visible = visible
	t.update()
}

func (t *Tab) update() {
	if !t.visible {
		return
	}
	t.sessions.wantAll = t.sessions.wantAll || t.sections.Index == sessionsSection
	t.sessions.update()
	if t.forecast == nil && t.env.Live != nil && t.onOverview() {
		t.askUnlessPassing()
	}
	if c := t.env.Config(); c != t.surveyed {
		t.surveyed = c
		widget.Go(t.host, func(context.Context) ([]widget.Line, error) {
			return Survey(c, t.env.Problems(c)).Lines(), nil
		}, func(lines []widget.Line, _ error) {
			if c == t.surveyed {
				t.overview = lines
			}
		})
	}
}

func (t *Tab) onOverview() bool { return t.visible && t.sections.Index == overviewSection }

// askUnlessPassing starts no claude for a user who is on the way to the sessions or another tab.
func (t *Tab) askUnlessPassing() {
	const glance = 400 * time.Millisecond

	t.forecast = forecastLines()
	t.host.After(glance, func() {
		if t.forecast = nil; t.onOverview() {
			t.ask()
		}
	})
}

func (t *Tab) ask() {
	t.asking, t.forecast = true, forecastLines(widget.Line{widget.Muted("Asking Claude Code…")})
	widget.Go(t.host, t.env.Live.Info, func(info claude.Info, err error) {
		switch t.asking = false; {
		case err == nil:
			t.forecast = NewForecast(info, t.env.Config()).Lines()
		case errors.Is(err, claude.ErrMissing):
			t.forecast = forecastLines(widget.Line{widget.Muted(widget.Capitalize(err.Error()))})
		default:
			t.forecast = forecastLines(widget.Warning(widget.Capitalize(err.Error())))
		}
	})
}

func (t *Tab) Keys() []widget.Binding {
	s := &t.sessions
	switch {
	case t.sections.Index == sessionsSection && s.search.Active:
		return s.search.Keys()
	case t.sections.Index == sessionsSection:
		return append(t.sections.Keys("section"), s.keys()...)
	}
	// Here the keys of a session act on the one that the list has selected, and bring it into view.
	l := s.selected()
	inList := func(do func(*session.Listing)) func() {
		return func() {
			t.sections.Move(1)
			do(l)
		}
	}
	return slices.Concat(t.sections.Keys("section"), t.viewer.Keys(), []widget.Binding{
		widget.Key("r", "rename session", inList(s.rename)).When(l.Path != ""),
		widget.Key("g", "generate title", inList(s.generateTitle)).When(s.mayAsk(l)).Quiet(),
		widget.Key("a", "ask again", t.ask).When(t.env.Live != nil && !t.asking),
	})
}

func (t *Tab) Draw(r screen.Region) {
	end := t.sections.Draw(r)
	if states := t.sessions.states(); end+states.Width()+2 <= r.Width {
		states.DrawRight(r)
	}
	_, r = r.SplitTop(1)
	if t.sections.Index == sessionsSection {
		t.sessions.draw(r)
		return
	}
	if t.overview != nil {
		t.viewer.SetLines(slices.Concat(t.overview, t.forecast))
	}
	t.viewer.Draw(widget.Rule(r))
}
