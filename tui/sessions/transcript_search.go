package sessions

import (
	"context"
	"fmt"
	"slices"

	"ccdial/claude/session"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/widget"
)

// A transcriptSearch looks through the whole transcript, and not only through the window.
type transcriptSearch struct {
	field   widget.Search
	query   session.Query
	matches widget.Loader[[]int64] // the offsets of their lines

	offset  int64 // of the current match
	holding bool  // the screen stays on that match while the window grows around it
}

// NewTranscriptAt returns the page for a session, opened on what a search for typed has found.
func NewTranscriptAt(s session.Summary, env TranscriptEnv, typed string, offset int64) *Transcript {
	p := NewTranscript(s, env)
	p.search.field.SetText(typed)
	p.search.query = session.NewQuery(typed)
	p.search.offset = offset
	p.search.holding = true
	return p
}

func (p *Transcript) startSearch() {
	s := &p.search
	s.field.OnChange = func() {
		s.query = session.NewQuery(s.field.Text())
		s.matches.Cancel()
		s.matches.Value = nil
		s.holding = false
		p.restyle()
		if len(s.query.Words) > 0 {
			s.matches.LoadSoon(p.host, p.finder(), p.goToLastMatch)
		}
	}
	if s.holding {
		s.matches.Load(p.host, p.finder(), nil)
		p.goTo(s.offset)
	}
}

// finder returns the work of finding the query as it is now.
func (p *Transcript) finder() func(context.Context) ([]int64, error) {
	path := p.session.Path
	query := p.search.query
	return func(ctx context.Context) ([]int64, error) { return session.Occurrences(ctx, path, query) }
}

func (p *Transcript) goToLastMatch() {
	if matches := p.search.matches.Value; len(matches) > 0 {
		p.goTo(matches[len(matches)-1])
	}
}

// goToNeighbour goes to the next match, or with -1 to the one before, around the ends.
func (p *Transcript) goToNeighbour(step int) {
	matches := p.search.matches.Value
	i, isMatch := slices.BinarySearch(matches, p.search.offset)
	if isMatch || step < 0 {
		i += step
	}
	p.goTo(matches[(i+len(matches))%len(matches)])
}

// goTo shows the line at an offset, in a new window unless this one has it.
func (p *Transcript) goTo(offset int64) {
	p.search.offset = offset
	p.search.holding = true
	p.paused = true
	p.chosen = nil
	if p.opened && !p.reader.Loading() && p.start.Offset <= offset && offset < p.end.Offset {
		p.holdMatch()
		p.extend()
		return
	}
	p.read(session.ReadAfter, offset, func(e session.Excerpt) {
		p.replace(e)
		p.earlier = offset > 0
		p.later = e.More
	})
}

// holdMatch puts the first marked line of the current match near the top.
func (p *Transcript) holdMatch() {
	const linesAbove = 2

	isCurrent := func(it *item) bool {
		if it.result != nil && it.result.Offset == p.search.offset {
			return true // it is drawn under its call
		}
		return it.Offset == p.search.offset && len(it.lines) > 0
	}
	i := slices.IndexFunc(p.items, isCurrent)
	if !p.search.holding || i < 0 {
		return
	}
	isMarked := func(line rich.Line) bool {
		return slices.ContainsFunc(line, func(span rich.Span) bool { return span.Style == report.MatchStyle })
	}
	it := p.items[i]
	p.viewer.ShowLine(max(it.first+max(slices.IndexFunc(it.lines, isMarked), 0)-linesAbove, 0))
}

func (p *Transcript) searchKeys() []widget.Binding {
	hasMatches := len(p.search.matches.Value) > 0
	return append([]widget.Binding{
		widget.Key("n", "match", func() { p.goToNeighbour(1) }).When(hasMatches),
		widget.Key("N", "match", func() { p.goToNeighbour(-1) }).When(hasMatches),
	}, p.search.field.Keys()...)
}

func (s *transcriptSearch) isShown() bool { return s.field.Active || s.field.Text() != "" }

func (s *transcriptSearch) counter() string {
	matches := s.matches.Value
	switch {
	case len(s.query.Words) == 0:
		return ""
	case s.matches.Loading():
		return "Searching…"
	case s.matches.Err != nil:
		return "Not read"
	case len(matches) == 0:
		return "No match"
	}
	i, _ := slices.BinarySearch(matches, s.offset)
	return fmt.Sprintf("%d/%d", min(i+1, len(matches)), len(matches))
}
