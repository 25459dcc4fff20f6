package extensions

import (
	"strings"

	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

func (t *PluginsTab) Draw(r screen.Region) {
	t.sections.Draw(r)
	if !t.ready() && t.sections.Index != session {
		return // the files are read within a frame
	}
	if !t.ready() {
		_, r = r.SplitTop(1)
		widget.Pending(widget.Rule(r), "Asking Claude Code…", t.reloading.err)
		return
	}
	counter := ""
	if len(t.rows) > 0 {
		counter = t.list().Counter()
	}
	t.search.Draw(r.Row(1), counter)
	_, r = r.SplitTop(2)
	r = widget.Paragraphs(widget.Rule(r), t.banner()...)
	if len(t.rows) == 0 {
		widget.Notice(r, rich.Line{rich.Muted(t.emptiness())})
		return
	}

	list, details := widget.Split(r, 6)
	t.drawList(list)
	selected, _ := t.selected()
	widget.Paragraphs(details, append([]rich.Line{{rich.Strong(selected.name)}}, selected.details()...)...)
}

func (t *PluginsTab) banner() []rich.Line {
	switch {
	case t.progress != "":
		return []rich.Line{{rich.Accent("Working: " + t.progress + "…")}}
	case t.sections.Index == session && t.loaded.Errors > 0:
		count := human.Count(t.loaded.Errors, "error")
		return []rich.Line{rich.Warning("The last reload had " + count + ". Press r to try again.")}
	case t.sections.Index == session:
		return []rich.Line{{rich.Muted("This is ccdial's own session. In yours, use /reload-plugins.")}}
	}
	const maxProblems = 3
	var lines []rich.Line
	for _, problem := range t.listing.Value.Problems[:min(len(t.listing.Value.Problems), maxProblems)] {
		lines = append(lines, rich.Warning(problem))
	}
	if more := len(t.listing.Value.Problems) - maxProblems; more > 0 {
		lines = append(lines, rich.Line{rich.Muted("`ccdial plugins` lists " + human.Number(more) + " more.")})
	}
	return lines
}

func (t *PluginsTab) emptiness() string {
	switch {
	case t.search.Text() != "":
		return "Nothing matches."
	case len(t.listing.Value.Marketplaces) == 0:
		return "Plugins come from marketplaces, and there is none yet.\nPress a to add one."
	case t.sections.Index == installed:
		return "No plugin is installed.\nPress → to see what is available."
	}
	return "Everything that the marketplaces offer is installed."
}

func (t *PluginsTab) drawList(r screen.Region) {
	widths := t.widths
	widths[0] = min(widths[0], r.Width/2)
	t.list().Draw(r, func(i int, r screen.Region) {
		row := t.rows[i]
		summary, _, _ := strings.Cut(row.summary, "\n")
		widget.Columns(
			r, widths[:], rich.Plain(row.name), row.state, rich.Muted(row.scope), rich.Muted(summary),
		)
	})
}
