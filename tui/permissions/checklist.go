package permissions

import (
	"context"
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A checklist is a page of items, of which the ticked ones are saved as one change. It is read
// afresh whenever the settings change.
type checklist[T any] struct {
	widget.Browser[choice[T]]
	ws *workspace.Workspace

	title string
	verb  string // what saving does to the ticked: "drop"
	noun  string // with its article: "a rule"

	read  func(context.Context, *config.Config) ([]choice[T], error) // runs off the loop
	cells func(T) []rich.Span                                        // runs off the loop too
	save  func([]T)
}

// A choice is an item of a checklist.
type choice[T any] struct {
	item   T
	ticked bool
	fixed  bool // it is only shown, and cannot be ticked

	cells  []rich.Span
	widths []int // of the columns but the last; all the choices share them
}

func (p *checklist[T]) Title() string { return p.title }

func (p *checklist[T]) Badge() string {
	if !p.hasChoices() {
		return p.Browser.Badge()
	}
	return fmt.Sprintf("%d to %s · %s", len(p.ticked()), p.verb, p.Browser.Badge())
}

func (p *checklist[T]) Start(host widget.Host) {
	p.Host = host
	p.Row = p.drawRow
	p.ws.Follow(host, p.load)
}

func (p *checklist[T]) load() {
	settings := p.ws.Config
	p.Cautions = p.ws.NotLoaded()
	p.Load(func(ctx context.Context) ([]choice[T], error) {
		choices, err := p.read(ctx, settings)
		p.layOut(choices)
		return choices, err
	})
}

// layOut makes the cells, and gives each column the width of its widest.
func (p *checklist[T]) layOut(choices []choice[T]) {
	if len(choices) == 0 {
		return
	}
	widths := make([]int, len(p.cells(choices[0].item)))
	widths[0] = len("[x]")
	for i := range choices {
		c := &choices[i]
		c.cells = p.cells(c.item)
		c.widths = widths
		for column, cell := range c.cells[:len(c.cells)-1] {
			widths[column+1] = max(widths[column+1], text.Width(cell.Text))
		}
	}
}

func (p *checklist[T]) drawRow(c *choice[T], row screen.Region) {
	mark := "[ ]"
	if c.ticked {
		mark = "[x]"
	} else if c.fixed {
		mark = ""
	}
	cells := append([]rich.Span{rich.Plain(mark)}, c.cells...)
	widget.Columns(row, c.widths, cells...)
}

// hasChoices reports whether there is anything on screen to tick.
func (p *checklist[T]) hasChoices() bool {
	return p.Selected() != nil && slices.ContainsFunc(p.Items, func(c choice[T]) bool { return !c.fixed })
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
		widget.Key("enter", p.verb+" the chosen", p.confirm).When(p.hasChoices()),
		p.ws.UndoKey(p.Host))
}

func (p *checklist[T]) confirm() {
	if items := p.ticked(); len(items) > 0 {
		p.save(items)
	} else {
		p.Host.Warn("Choose " + p.noun + " with Space first.")
	}
}
