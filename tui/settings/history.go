package settings

import (
	"context"
	"strconv"

	"ccdial/config/store"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// Older changes are left to the history command.
const mostEntries = 100

type entry struct {
	store.Entry
	diff []rich.Line
}

// A History is the history.
type History struct {
	ws      *workspace.Workspace
	host    widget.Host
	entries []entry
	list    widget.List
	cancel  func()
}

// NewHistory returns the page.
func NewHistory(ws *workspace.Workspace) *History {
	return &History{ws: ws, list: widget.List{Empty: "Reading the history…"}, cancel: func() {}}
}

func (p *History) Title() string { return "History" }
func (p *History) Badge() string { return p.list.Counter() }

func (p *History) Start(host widget.Host) {
	p.host = host
	p.ws.OnChange(host, p.load)
	p.load()
}

func (p *History) load() {
	p.cancel()
	writer := p.ws.Store()
	p.cancel = widget.Go(p.host, func(ctx context.Context) (entries []entry, err error) {
		for e := range writer.History() {
			if len(entries) == mostEntries || ctx.Err() != nil {
				break
			}
			entries = append(entries, entry{Entry: e})
		}
		return entries, nil
	}, func(entries []entry, _ error) {
		p.entries, p.list.Empty = entries, "ccdial has changed nothing yet."
		p.list.SetLen(len(entries))
	})
}

func (p *History) Keys() []widget.Binding {
	if len(p.entries) == 0 {
		return nil
	}
	e := &p.entries[p.list.Index()]
	return append(p.list.Keys(),
		widget.Key("enter space", "whole diff", func() { p.host.Push(&widget.Message{Heading: e.Title, Body: p.diff(e)}) }),
		widget.Key("u", "undo this change", func() { p.ws.Undo(p.host, e.ID) }).When(!e.Undone && e.Err == nil))
}

func (p *History) diff(e *entry) []rich.Line {
	if e.Err != nil {
		return []rich.Line{rich.Failure(e.Err.Error())}
	}
	if e.diff == nil {
		for _, change := range e.Changes {
			e.diff = append(e.diff, rich.Diff(change.Diff(p.ws.Config.Places, false))...)
		}
	}
	return e.diff
}

func (p *History) Draw(r screen.Region) {
	list, details := widget.Split(r, 10)
	p.list.Draw(list, func(i int, row screen.Region) {
		e := p.entries[i]
		when, title := human.Ago(e.Time, p.ws.Now()), rich.Plain(e.Title)
		if e.Err != nil {
			when, title = "", rich.Bad("unreadable")
		} else if e.Undone {
			title = rich.Muted(e.Title + " (undone)")
		}
		widget.Columns(row, []int{4, 12}, rich.Accent(strconv.Itoa(e.ID)), rich.Muted(when), title)
	})
	if len(p.entries) > 0 {
		diff := p.diff(&p.entries[p.list.Index()])
		widget.Paragraphs(details, diff[:min(len(diff), details.Height+1)]...)
	}
}
