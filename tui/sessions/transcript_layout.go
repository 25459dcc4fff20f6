package sessions

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/claude/session"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/report"
)

// An item is an entry with its place on the page.
type item struct {
	session.Entry
	observed bool  // its time or duration was taken here, as it arrived
	result   *item // of a call
	opens    bool  // a call that is the first answer to a prompt
	answered bool  // a result that is drawn under its call

	lines []rich.Line // nil until they are made
	first int         // the index of its first line in the window
}

func newItems(e session.Excerpt) []*item {
	items := make([]*item, len(e.Entries))
	for i, entry := range e.Entries {
		items[i] = &item{Entry: entry}
	}
	return items
}

// restyle makes every item's lines anew.
func (p *Transcript) restyle() {
	p.keepingPlace(func() {
		for _, it := range p.items {
			it.lines = nil
		}
	})
}

// keepingPlace makes a change to the items, and keeps on screen what was there.
func (p *Transcript) keepingPlace(change func()) {
	top, _ := p.viewer.Shown()
	var anchor *item
	for _, it := range p.items {
		if it.first <= top && len(it.lines) > 0 {
			anchor = it
		}
	}
	change()
	p.layOut(anchor, top)
}

// layOut joins the items' lines. The line at top belonged to anchor, if any.
func (p *Transcript) layOut(anchor *item, top int) {
	within := 0
	if anchor != nil {
		within = top - anchor.first
	}
	// Calls made together are answered later, and in any order.
	calls := map[string]*item{}
	for _, it := range p.items {
		call := calls[it.CallID]
		switch {
		case it.Kind == session.Call:
			calls[it.CallID] = it
		case it.Kind == session.Result && call != nil && call.result == nil:
			call.result = it
			call.lines = nil
			it.answered = true
			it.lines = nil
		}
	}
	p.lines = p.lines[:0]
	prompted := false
	for _, it := range p.items {
		if it.Kind == session.Call && prompted && !it.opens {
			it.opens = true
			it.lines = nil
		}
		switch it.Kind {
		case session.Prompt:
			prompted = true
		case session.Reply, session.Call:
			prompted = false
		}
		if it.lines == nil {
			it.lines = p.markMatches(it, p.render(it))
		}
		it.first = len(p.lines)
		p.lines = append(p.lines, it.lines...)
	}
	p.viewer.SetLines(p.lines)
	if anchor != nil {
		p.viewer.Shift(anchor.first + min(within, max(len(anchor.lines)-1, 0)) - top)
	}
}

// highlight moves the mark that shows which reply would be copied.
func (p *Transcript) highlight(target *item) {
	old := p.marked
	p.marked = target
	for _, it := range [...]*item{old, target} {
		if it != nil {
			it.lines[1] = p.heading(it)
			p.lines[it.first+1] = it.lines[1]
		}
	}
	p.viewer.SetLines(p.lines)
}

// markMatches highlights the search's words, if the item or its result has them all.
func (p *Transcript) markMatches(it *item, lines []rich.Line) []rich.Line {
	query := p.search.query
	if query.Matches(it.Entry) || (it.result != nil && query.Matches(it.result.Entry)) {
		for i, line := range lines {
			lines[i] = report.Highlight(line, query)
		}
	}
	return lines
}

// isWhole reports whether an item is shown with nothing left out.
func (p *Transcript) isWhole(it *item) bool { return p.expanded || p.search.query.Matches(it.Entry) }

func (p *Transcript) render(it *item) []rich.Line {
	switch it.Kind {
	case session.Prompt, session.Reply:
		return append([]rich.Line{nil, p.heading(it)}, indent("  ", it.Text, rich.PlainStyle)...)
	case session.Thinking:
		if p.isWhole(it) {
			return append(
				[]rich.Line{nil, {rich.Muted("  Thinking")}},
				indent("  │ ", it.Text, rich.MutedStyle)...,
			)
		}
	case session.Call:
		if it.opens {
			return append([]rich.Line{nil, p.heading(it)}, p.renderCall(it)...)
		}
		return p.renderCall(it)
	case session.Result:
		if !it.answered {
			return p.renderOutput(it)
		}
	case session.Notice:
		return indent("  · ", p.abridge(it, 3)+taskTime(it, p.settings), rich.MutedStyle)
	case session.Stopped:
		return indent("  ✗ ", it.Text, rich.WarnStyle)
	case session.Took:
		if p.settings.durations {
			return indent("  ", p.duration(it), rich.MutedStyle)
		}
	}
	return nil
}

func (p *Transcript) heading(it *item) rich.Line {
	line := rich.Line{rich.Strong("● Claude")}
	if it.Kind == session.Prompt {
		line[0] = rich.Span{Text: "> You", Style: rich.SelectedStyle}
	}
	if p.settings.timestamps && !it.Time.IsZero() {
		line = append(line, rich.Muted("  "+p.settings.clock.Stamp(it.Time, p.env.Now())))
		if it.observed {
			line = append(line, rich.Muted(" (observed)"))
		}
	}
	if it == p.marked {
		line = append(line, rich.Muted("  ‹ c copies"))
	}
	return line
}

func (p *Transcript) duration(it *item) string {
	label := "Took "
	if it.observed {
		label = "Observed "
	}
	label += human.Duration(it.Duration)
	switch {
	case it.Interim:
		return label + " so far, with agents still running"
	case p.settings.timestamps && !it.Time.IsZero():
		return label + " · Done " + p.settings.clock.Time(it.Time)
	}
	return label
}

func taskTime(it *item, s settings) string {
	if !s.durations || it.Duration == 0 {
		return ""
	}
	return " · task time " + human.Duration(it.Duration)
}

func (p *Transcript) renderCall(it *item) []rich.Line {
	lines := indent("    ", p.abridge(it, 2), rich.PlainStyle)
	lines[0] = rich.Line{lines[0][0], rich.Accent(it.Tool + " "), lines[0][1]}
	lines[0][0].Text = "  ▸ "
	if it.result == nil {
		return lines
	}
	lines[0] = append(lines[0], rich.Muted(taskTime(it.result, p.settings)))
	return slices.Concat(lines, p.renderOutput(it.result))
}

func (p *Transcript) renderOutput(it *item) []rich.Line {
	output := cmp.Or(p.abridge(it, 2), "(no output)")
	if it.Failed {
		return indent("    ✗ ", output, rich.BadStyle)
	}
	return indent("    │ ", output, rich.MutedStyle)
}

// abridge keeps the start of an item's first few lines, unless it is shown whole.
func (p *Transcript) abridge(it *item, keep int) string {
	const maxWidth = 140
	if p.isWhole(it) {
		return it.Text
	}
	lines := strings.SplitN(it.Text, "\n", keep+1)
	for i, line := range lines[:min(keep, len(lines))] {
		lines[i] = text.Cut(text.Lines(line)[0], maxWidth)
	}
	if len(lines) > keep {
		lines[keep] = "… " + human.Count(strings.Count(lines[keep], "\n")+1, "more line")
	}
	return strings.Join(lines, "\n")
}

// indent returns the lines of s behind a margin. A margin that is not a bar
// marks only the first of them.
func indent(margin, s string, style rich.Style) []rich.Line {
	var lines []rich.Line
	for _, line := range text.Lines(s) {
		lines = append(lines, rich.Line{{Text: margin, Style: style, Hang: true}, {Text: line, Style: style}})
		if !strings.Contains(margin, "│") {
			margin = strings.Repeat(" ", text.Width(margin))
		}
	}
	return lines
}
