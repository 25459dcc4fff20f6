package sessions

import (
	"context"
	"errors"
	"slices"
	"time"

	"ccdial/claude"
	"ccdial/claude/session"
	"ccdial/claude/summary"
	"ccdial/config/setup"
	"ccdial/doctor"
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
	Summarize(
		ctx context.Context, sessionID string, conversation func() (string, error),
	) (summary.Summary, error)
}

// A StatusEnv is what the tab needs from outside.
type StatusEnv struct {
	TranscriptEnv
	Live      StatusLive
	Summaries Summaries // may be nil
	Program   string    // ccdial itself, to open in another project

	Installer   func() setup.Setup                // for the settings as they are now
	Examination func() func() doctor.Report       // of those, to be waited for off the loop
	Page        func(report.StepKind) widget.View // on which a step is taken
	History     func(id int) widget.View          // opened on an entry
	OnChange    func(widget.Host, func())         // optional: tells of changes by other programs
}

const (
	overviewSection = iota
	sessionsSection
	folderSection
)

// A StatusTab is the Status tab.
type StatusTab struct {
	env      StatusEnv
	host     widget.Host
	sections widget.Tabs
	visible  bool
	sessions sessions

	overview overview

	forecast []rich.Line // nil until Claude Code is about to be asked
	asking   bool
	viewer   widget.Viewer
}

// NewStatusTab returns the tab, which reads nothing until it is shown.
func NewStatusTab(env StatusEnv) *StatusTab { return &StatusTab{env: env} }

func (t *StatusTab) Title() string { return "Status" }

func (t *StatusTab) Start(host widget.Host) {
	t.host = host
	t.sections = widget.Tabs{Names: []string{"Overview", "Sessions", "This folder"}, OnChange: t.update}
	t.overview = overview{env: t.env, host: host, sessions: &t.sessions}
	t.overview.showProject = func(folder string) {
		t.sessions.showFolder(folder)
		t.show(sessionsSection)
	}
	t.overview.start()
	t.sessions.onChange = t.overview.layOut
	t.sessions.start(host, t.env)
	if t.env.OnChange != nil {
		t.env.OnChange(host, func() { t.overview.surveyed = nil })
	}
	widget.Every(host, time.Second, t.update)
}

func (t *StatusTab) SetVisible(visible bool) {
	t.visible = visible
	t.update()
}

// ShowSessions goes to that section, once the tab has been started.
func (t *StatusTab) ShowSessions() { t.show(sessionsSection) }

func (t *StatusTab) show(section int) { t.sections.Move(section - t.sections.Index) }

func (t *StatusTab) isOn(section int) bool { return t.visible && t.sections.Index == section }

func (t *StatusTab) update() {
	t.overview.isOnScreen = t.isOn(overviewSection)
	if !t.visible {
		t.overview.stopReading()
		return
	}
	t.sessions.wantAll = t.sessions.wantAll || t.isOn(sessionsSection)
	t.sessions.update()
	t.overview.update()
	if t.forecast == nil && t.isOn(folderSection) {
		t.askUnlessPassing()
	}
}

// askUnlessPassing starts no claude for a user who is on the way to another section.
func (t *StatusTab) askUnlessPassing() {
	const delay = 400 * time.Millisecond

	t.forecast = report.ForecastSection()
	t.host.After(delay, func() {
		t.forecast = nil
		if t.isOn(folderSection) {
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
	own := append(t.viewer.Keys(), widget.Key("a", "ask again", t.ask).When(!t.asking))
	if t.sections.Index == overviewSection {
		own = t.overview.keys()
	}
	return slices.Concat(own, t.sections.Keys("section"), t.sessionKeys())
}

// sessionKeys lead from another section to the list. They act on the overview's session if one is
// selected, and else on the list's.
func (t *StatusTab) sessionKeys() []widget.Binding {
	s := &t.sessions
	l := s.selected()
	if row := t.overview.selected(); row.session != nil && t.sections.Index == overviewSection {
		l = row.session
	}
	inList := func(do func(*session.Listing)) func() {
		return func() {
			t.show(sessionsSection)
			do(l)
		}
	}
	search := func(*session.Listing) { s.search.Active = true }
	return []widget.Binding{
		widget.Key("/", "search sessions", inList(search)),
		widget.Key("r", "rename session", inList(s.rename)).When(l.Path != "").Quiet(),
		widget.Key("g", "generate title", inList(s.generateTitle)).When(s.mayAsk(l)).Quiet(),
	}
}

func (t *StatusTab) Draw(r screen.Region) {
	end := t.sections.Draw(r)
	if states := t.sessions.states(); end+states.Width()+2 <= r.Width {
		widget.DrawRight(r, states)
	}
	_, r = r.SplitTop(1)
	switch t.sections.Index {
	case overviewSection:
		t.overview.draw(widget.Rule(r))
	case sessionsSection:
		t.sessions.draw(r)
	case folderSection:
		if survey := &t.overview.survey; survey.Loaded {
			t.viewer.SetLines(slices.Concat(survey.Value.folder.Lines(), t.forecast))
		}
		t.viewer.Draw(widget.Rule(r))
	}
}
