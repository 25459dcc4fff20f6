// Package status is the Status tab: what applies in this folder, and the
// user's sessions, running and past.
package status

import (
	"context"
	"slices"
	"time"

	"ccdial/claude"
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
	info     []widget.Line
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
	t.ask()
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

func (t *Tab) ask() {
	if t.env.Live == nil {
		return
	}
	t.asking, t.info = true, underInfoHeading(widget.Line{widget.Muted("Asking Claude Code…")})
	widget.Go(t.host, t.env.Live.Info, func(info claude.Info, err error) {
		if t.asking, t.info = false, InfoLines(info); err != nil {
			t.info = underInfoHeading(widget.Warning(widget.Capitalize(err.Error())))
		}
	})
}

func (t *Tab) Keys() []widget.Binding {
	if t.sections.Index == sessionsSection {
		if t.sessions.search.Active {
			return t.sessions.search.Keys()
		}
		return append(t.sections.Keys("section"), t.sessions.keys()...)
	}
	return slices.Concat(t.sections.Keys("section"), t.viewer.Keys(), []widget.Binding{
		widget.Key("r", "refresh", func() {
			t.surveyed = nil
			t.update()
			t.ask()
		}).When(!t.asking),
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
		t.viewer.SetLines(slices.Concat(t.overview, t.info))
	}
	t.viewer.Draw(widget.Rule(r))
}
