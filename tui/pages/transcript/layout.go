package transcript

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/claude/session"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/theme"
	"ccdial/tui/widget"
)

// An item is an entry with its place on the page.
type item struct {
	session.Entry
	observed bool  // its time or duration was taken here, as it arrived
	result   *item // of a call
	opens    bool  // a call that is the first answer to a prompt
	answered bool  // a result that is drawn under its call

	lines []widget.Line // nil until they are made
	first int           // the index of its first line in the window
}

func newItems(e session.Excerpt) []*item {
	items := make([]*item, len(e.Entries))
	for i, entry := range e.Entries {
		items[i] = &item{Entry: entry}
	}
	return items
}

// restyle makes every item's lines anew.
func (p *Page) restyle() {
	p.keepingPlace(func() {
		for _, it := range p.items {
			it.lines = nil
		}
	})
}

// keepingPlace makes a change to the items, and keeps on screen what was there.
func (p *Page) keepingPlace(change func()) {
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
func (p *Page) layOut(anchor *item, top int) {
	within := 0
	if anchor != nil {
		within = top - anchor.first
	}
	// Calls made together are answered later, and in any order.
	calls := map[string]*item{}
	for _, it := range p.items {
		if call := calls[it.CallID]; it.Kind == session.Call {
			calls[it.CallID] = it
		} else if it.Kind == session.Result && call != nil && call.result == nil {
			call.result, call.lines, it.answered, it.lines = it, nil, true, nil
		}
	}
	p.lines = p.lines[:0]
	prompted := false
	for _, it := range p.items {
		if it.Kind == session.Call && prompted && !it.opens {
			it.opens, it.lines = true, nil
		}
		prompted = it.Kind == session.Prompt || prompted && it.Kind != session.Reply && it.Kind != session.Call
		if it.lines == nil {
			it.lines = p.render(it)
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
func (p *Page) highlight(target *item) {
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

func (p *Page) render(it *item) []widget.Line {
	switch it.Kind {
	case session.Prompt, session.Reply:
		return append([]widget.Line{nil, p.heading(it)}, indent("  ", it.Text, theme.Plain)...)
	case session.Thinking:
		if p.expanded {
			return append([]widget.Line{nil, {widget.Muted("  Thinking")}}, indent("  │ ", it.Text, theme.Muted)...)
		}
	case session.Call:
		if it.opens {
			return append([]widget.Line{nil, p.heading(it)}, p.renderCall(it)...)
		}
		return p.renderCall(it)
	case session.Result:
		if !it.answered {
			return p.renderOutput(it)
		}
	case session.Notice:
		return indent("  · ", p.abridge(it.Text, 3)+taskTime(it, p.settings), theme.Muted)
	case session.Stopped:
		return indent("  ✗ ", it.Text, theme.Warn)
	case session.Took:
		if p.settings.durations {
			return indent("  ", p.duration(it), theme.Muted)
		}
	}
	return nil
}

func (p *Page) heading(it *item) widget.Line {
	line := widget.Line{widget.Strong("● Claude")}
	if it.Kind == session.Prompt {
		line[0] = widget.Span{Text: "> You", Style: theme.Selected}
	}
	if p.settings.timestamps && !it.Time.IsZero() {
		line = append(line, widget.Muted("  "+p.settings.clock.Stamp(it.Time, p.env.Now())))
		if it.observed {
			line = append(line, widget.Muted(" (observed)"))
		}
	}
	if it == p.marked {
		line = append(line, widget.Muted("  ‹ c copies"))
	}
	return line
}

func (p *Page) duration(it *item) string {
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

func (p *Page) renderCall(it *item) []widget.Line {
	lines := indent("    ", p.abridge(it.Text, 2), theme.Plain)
	lines[0] = widget.Line{lines[0][0], widget.Accent(it.Tool + " "), lines[0][1]}
	lines[0][0].Text = "  ▸ "
	if it.result == nil {
		return lines
	}
	lines[0] = append(lines[0], widget.Muted(taskTime(it.result, p.settings)))
	return slices.Concat(lines, p.renderOutput(it.result))
}

func (p *Page) renderOutput(it *item) []widget.Line {
	output := cmp.Or(p.abridge(it.Text, 2), "(no output)")
	if it.Failed {
		return indent("    ✗ ", output, theme.Bad)
	}
	return indent("    │ ", output, theme.Muted)
}

// abridge keeps the start of the first few lines, unless the page is expanded.
func (p *Page) abridge(s string, keep int) string {
	const longest = 140
	if p.expanded {
		return s
	}
	lines := strings.SplitN(s, "\n", keep+1)
	for i, line := range lines[:min(keep, len(lines))] {
		lines[i] = text.Cut(text.Lines(line)[0], longest)
	}
	if len(lines) > keep {
		lines[keep] = "… " + human.Count(strings.Count(lines[keep], "\n")+1, "more line")
	}
	return strings.Join(lines, "\n")
}

// indent returns the lines of s behind a margin. A margin that is not a bar
// marks only the first of them.
func indent(margin, s string, look rich.Style) []widget.Line {
	var lines []widget.Line
	for _, line := range text.Lines(s) {
		lines = append(lines, widget.Line{{Text: margin, Style: look, Hang: true}, {Text: line, Style: look}})
		if !strings.Contains(margin, "│") {
			margin = strings.Repeat(" ", text.Width(margin))
		}
	}
	return lines
}
