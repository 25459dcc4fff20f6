package widget

import (
	"context"
	"slices"

	"ccdial/internal/rich"
	"ccdial/tui/screen"
)

// A Browser is the body of a page that reads some items, lists them, and shows the details of
// the selected one. It draws the page while that is loading, empty or failed, too. A page that
// embeds a Browser gets its Keys, Badge and Draw.
type Browser[T any] struct {
	Host Host // the page's, which its Start sets

	Waiting    string      // shown until the first read is done
	Empty      rich.Line   // shown when there are no items
	Cautions   []rich.Line // shown above the items, or above Empty
	DetailRows int         // as for [Split]

	// Row draws an item on one row.
	Row func(item *T, row screen.Region)
	// Details describes an item, for a width. At a width of 0 it leaves nothing out.
	Details func(item *T, width int) []rich.Line
	// ID is optional. With it, the selection stays on its item while others come and go.
	ID func(item T) string
	// Wanted is the ID of an item to select instead, when the items are next set.
	Wanted string

	Items []T
	List  List

	loader Loader[[]T]
	retry  func()
	isCut  bool // the details did not fit in the last frame
}

// Load reads the items off the loop, as [Loader.Load] does. The old ones stay until it is done.
func (b *Browser[T]) Load(read func(context.Context) ([]T, error)) {
	b.retry = func() { b.Load(read) }
	b.loader.Load(b.Host, read, func() {
		if b.loader.Err == nil {
			b.SetItems(b.loader.Value)
		}
	})
}

// SetItems shows items that need no reading, and keeps the selection's item, or else its place.
func (b *Browser[T]) SetItems(items []T) {
	b.loader.Cancel()
	b.loader.Err = nil
	b.loader.Loaded = true
	id := b.Wanted
	if old := b.Selected(); id == "" && old != nil && b.ID != nil {
		id = b.ID(*old)
	}
	b.Wanted = ""
	b.Items = items
	b.List.SetLen(len(items))
	hasID := func(item T) bool { return id != "" && b.ID(item) == id }
	if i := slices.IndexFunc(items, hasID); i >= 0 && !hasID(*b.Selected()) {
		b.List.Select(i)
	}
}

// Selected returns the selected item, or nil if the list is not on screen.
func (b *Browser[T]) Selected() *T {
	if len(b.Items) == 0 || b.loader.Err != nil {
		return nil
	}
	return &b.Items[b.List.Index()]
}

// Badge returns the selection's place in the list.
func (b *Browser[T]) Badge() string {
	if b.Selected() == nil {
		return ""
	}
	return b.List.Counter()
}

// Keys binds moving in the list and viewing the details, or after a failed read, r to another try.
func (b *Browser[T]) Keys() []Binding {
	if b.loader.Err != nil {
		return []Binding{Key("r", "try again", b.retry)}
	}
	view := ViewKey(b.ViewDetails)
	view.quiet = !b.isCut
	return append(b.List.Keys(), view.When(b.Selected() != nil))
}

// ViewDetails opens all the details of the selected item.
func (b *Browser[T]) ViewDetails() {
	b.Host.Push(&Message{Heading: "Details", Body: b.Details(b.Selected(), 0)})
}

// Draw draws the list and the details, or else says why there are none.
func (b *Browser[T]) Draw(r screen.Region) {
	if !b.loader.Loaded || b.loader.Err != nil {
		Pending(r, b.Waiting, b.loader.Err)
		return
	}
	top, _ := r.SplitTop(r.Height / 3)
	_, r = r.SplitTop(top.Height - Paragraphs(top, b.Cautions...).Height)
	if len(b.Items) == 0 {
		Notice(r, b.Empty)
		return
	}
	drawRow := func(i int, row screen.Region) { b.Row(&b.Items[i], row) }
	details := b.List.DrawWithDetails(r, b.DetailRows, drawRow)
	// Each line takes a row or more, so one line past the region is enough to show that it goes on.
	lines := b.Details(b.Selected(), details.Width)
	_, b.isCut = drawParagraphs(details, lines[:min(len(lines), details.Height+1)])
}
