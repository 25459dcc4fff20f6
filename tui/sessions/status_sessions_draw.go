package sessions

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/claude/session"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// states counts the running sessions.
func (s *sessions) states() rich.Line {
	running := 0
	waiting := 0
	for _, l := range s.running() {
		running++
		if l.Process.State == session.Waiting {
			waiting++
		}
	}
	var line rich.Line
	if running > 0 {
		line = append(line, rich.Muted(fmt.Sprintf("%d running", running)))
	}
	if waiting > 0 {
		line = append(line, rich.Muted(" · "), rich.Warn(fmt.Sprintf("%d waiting for you", waiting)))
	}
	return line
}

func (s *sessions) draw(r screen.Region) {
	counter := s.list.Counter()
	if s.found.Loading() {
		counter = "Searching… " + counter
	}
	if s.folder != "" {
		counter = text.CutLeft(s.env.Config().Tilde(s.folder), r.Width/3) + " · " + counter
	}
	s.search.Draw(r, counter)
	_, r = r.SplitTop(1)
	r = widget.Rule(r)
	if failures := slices.Concat(s.lister.Failures, s.found.Value.failures); len(failures) > 0 {
		var foot screen.Region
		r, foot = r.SplitBottom(1)
		widget.Draw(foot, rich.Warning(report.NotRead(s.env.Config().Places, failures[0])))
	}

	switch {
	case !s.loaded:
		widget.Notice(r, rich.Line{rich.Muted("Reading sessions…")})
	case len(s.lister.Listings) == 0:
		widget.Notice(r, rich.Line{rich.Muted("No sessions yet. They appear here once you have run claude.")})
	case len(s.shown) == 0 && s.found.Loading():
		widget.Notice(r, rich.Line{rich.Muted("Searching the transcripts…")})
	case len(s.shown) == 0:
		widget.Notice(r, rich.Line{rich.Muted("No session matches.")})
	default:
		lines := s.details(s.selected(), s.found.Value.hits[s.selected().ID], widget.Wide(r))
		list, details := widget.Split(r, max(5, widget.Height(r.Width, lines...)))
		s.list.Draw(list, s.drawRow)
		widget.Paragraphs(details, lines...)
	}
}

func (s *sessions) drawRow(i int, r screen.Region) {
	l := s.shown[i]
	widget.Draw(r, rich.Line{report.SessionState(l, s.env.Now())})
	end := r.Width
	if r.Width >= 50 && l.Dir != "" {
		end = r.PrintRight(0, text.Cut(filepath.Base(l.Dir), r.Width/5), rich.MutedStyle) - 2
	}
	title := rich.Line{rich.Plain(text.Cut(l.Label(), end-stateWidth))}
	widget.Draw(r.Sub(stateWidth, 0, end-stateWidth, 1), report.Highlight(title, s.query))
}

// details describes a session: as a table beside the list, or in brief below it.
func (s *sessions) details(l *session.Listing, hit session.Hit, wide bool) []rich.Line {
	clock := s.env.Clock()
	now := s.env.Now()
	var lines []rich.Line
	add := func(label string, parts ...string) {
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
		if len(parts) > 0 {
			lines = append(lines, rich.Line{rich.Label(label, 9), rich.Plain(strings.Join(parts, " · "))})
		}
	}
	if wide {
		lines = []rich.Line{{rich.Strong(l.Label())}, nil}
	}
	if doing := s.asking[l.ID]; doing != "" {
		lines = append(lines, rich.Line{rich.Accent(doing)})
	}

	if hit.File.Path != "" {
		const maxNarrowWidth = 130
		said := hit.Entry.Text
		if !wide {
			said = text.Cut(said, maxNarrowWidth)
		}
		match := rich.Line{rich.Label("Found", 9), rich.Muted(report.Speaker(hit) + ": "), rich.Plain(said)}
		lines = append(lines, report.Highlight(match, s.query))
	}
	if p := l.Process; p != nil {
		state := rich.Capitalize(string(p.State))
		if !p.Since.IsZero() {
			state += " since " + clock.Stamp(p.Since, now)
		}
		place := fmt.Sprint("pid ", p.PID)
		if p.Tmux != "" {
			place += " in tmux " + p.Tmux
		}
		add("State", state, p.WaitingFor, place)
	} else {
		add("Active", clock.Stamp(l.Active, now))
	}
	add("Folder", s.env.Config().Tilde(l.Dir), l.Branch, l.Model)
	if l.Path != "" && l.Process == nil {
		add("Resume", l.ResumeCommand())
	}
	if use, ok := s.contexts[l.ID]; ok {
		percent := 100 * use.Tokens / max(use.Max, 1)
		parts := []string{
			fmt.Sprintf("%s of %s tokens (%d%%)", human.Compact(use.Tokens), human.Compact(use.Max), percent),
		}
		for _, part := range use.Parts {
			parts = append(parts, part.Name+" "+human.Compact(part.Tokens))
		}
		if use.WithoutProject {
			parts = append(parts, "without the project's instructions and skills")
		}
		add("Context", parts...)
	}
	if made := s.summaries[l.ID]; made.Text != "" {
		add("Summary", made.Text, human.Ago(made.At, now))
	}
	if wide && l.Name != "" {
		add("Prompt", l.Prompt)
	}
	return lines
}
