package sessions

import (
	"context"
	"errors"
	"slices"
	"time"

	"ccdial/claude"
	"ccdial/claude/session"
	"ccdial/claude/summary"
	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// StatusLive is what only Claude Code itself can tell the tab.
type StatusLive interface {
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

// A StatusEnv is what the tab needs from outside.
type StatusEnv struct {
	TranscriptEnv
	Live      StatusLive // may be nil
	Summaries Summaries  // may be nil
}

const (
	overviewSection = iota
	sessionsSection
)

// A StatusTab is the Status tab.
type StatusTab struct {
	env      StatusEnv
	host     widget.Host
	sections widget.Tabs
	visible  bool
	sessions sessions

	surveyed *config.Config
	overview []rich.Line
	forecast []rich.Line // nil until Claude Code is about to be asked
	asking   bool
	viewer   widget.Viewer
}

// NewStatusTab returns the tab, which reads nothing until it is shown.
func NewStatusTab(env StatusEnv) *StatusTab { return &StatusTab{env: env} }

func (t *StatusTab) Title() string { return "Status" }

func (t *StatusTab) Start(host widget.Host) {
	t.host = host
	t.sections = widget.Tabs{Names: []string{"Overview", "Sessions"}, OnChange: t.update}
	t.sessions.start(host, t.env)
	widget.Every(host, time.Second, t.update)
}

func (t *StatusTab) SetVisible(visible bool) {
	t.visible = visible
	t.update()
}

func (t *StatusTab) update() {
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
		widget.Go(t.host, func(context.Context) ([]rich.Line, error) {
			return report.NewOverview(c).Lines(), nil
		}, func(lines []rich.Line, _ error) {
			if c == t.surveyed {
				t.overview = lines
			}
		})
	}
}

func (t *StatusTab) onOverview() bool { return t.visible && t.sections.Index == overviewSection }

// askUnlessPassing starts no claude for a user who is on the way to the sessions or another tab.
func (t *StatusTab) askUnlessPassing() {
	const delay = 400 * time.Millisecond

	t.forecast = report.ForecastSection()
	t.host.After(delay, func() {
		t.forecast = nil
		if t.onOverview() {
			t.ask()
		}
	})
}

func (t *StatusTab) ask() {
	t.asking = true
	t.forecast = report.ForecastSection(rich.Line{rich.Muted("Asking Claude Code…")})
	widget.Go(t.host, t.env.Live.Info, func(info claude.Info, err error) {
		t.asking = false
		switch {
		case err == nil:
			t.forecast = report.NewForecast(info, t.env.Config()).Lines()
		case errors.Is(err, claude.ErrMissing):
			t.forecast = report.ForecastSection(rich.Line{rich.Muted(rich.Capitalize(err.Error()))})
		default:
			t.forecast = report.ForecastSection(rich.Warning(rich.Capitalize(err.Error())))
		}
	})
}

func (t *StatusTab) Keys() []widget.Binding {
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

func (t *StatusTab) Draw(r screen.Region) {
	end := t.sections.Draw(r)
	if states := t.sessions.states(); end+states.Width()+2 <= r.Width {
		widget.DrawRight(r, states)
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
