package permissions

import (
	"context"
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A checklist is a page of items, of which the ticked ones are saved as one change. It is read
// afresh whenever the settings change.
type checklist[T any] struct {
	widget.Browser[choice[T]]
	ws   *workspace.Workspace
	host widget.Host

	title  string
	verb   string // what saving does to the ticked: "drop"
	noun   string // with its article: "a rule"
	widths []int  // of the cells but the last

	read  func(context.Context, *config.Config) ([]choice[T], error) // runs off the loop
	cells func(T) []rich.Span
	save  func([]T)
}

// A choice is an item of a checklist.
type choice[T any] struct {
	item   T
	ticked bool
	fixed  bool // it is only shown, and cannot be ticked
}

func (p *checklist[T]) Title() string { return p.title }

func (p *checklist[T]) Badge() string {
	if p.Selected() == nil {
		return ""
	}
	return fmt.Sprintf("%d to %s · %s", len(p.ticked()), p.verb, p.Browser.Badge())
}

func (p *checklist[T]) Start(host widget.Host) {
	p.host = host
	p.Row = p.drawRow
	p.ws.OnChange(host, p.load)
	p.load()
}

func (p *checklist[T]) load() {
	settings := p.ws.Config
	p.Load(p.host, func(ctx context.Context) ([]choice[T], error) { return p.read(ctx, settings) })
}

func (p *checklist[T]) drawRow(c *choice[T], row screen.Region) {
	mark := "[ ]"
	if c.ticked {
		mark = "[x]"
	} else if c.fixed {
		mark = ""
	}
	cells := append([]rich.Span{rich.Plain(mark)}, p.cells(c.item)...)
	widget.Columns(row, slices.Concat([]int{len("[x]")}, p.widths), cells...)
}

func (p *checklist[T]) ticked() []T {
	var items []T
	for _, c := range p.Items {
		if c.ticked {
			items = append(items, c.item)
		}
	}
	return items
}

func (p *checklist[T]) Keys() []widget.Binding {
	c := p.Selected()
	return append(p.Browser.Keys(),
		widget.Key("space", "choose", func() { c.ticked = !c.ticked }).When(c != nil && !c.fixed),
		widget.Key("enter", p.verb+" the chosen", p.confirm).When(c != nil),
		widget.Key("u", "undo", func() { p.ws.Undo(p.host, 0) }))
}

func (p *checklist[T]) confirm() {
	if items := p.ticked(); len(items) > 0 {
		p.save(items)
	} else {
		p.host.Warn("Choose " + p.noun + " with Space first")
	}
}
