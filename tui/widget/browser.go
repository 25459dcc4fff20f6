package widget

import (
	"context"

	"ccdial/internal/rich"
	"ccdial/tui/screen"
)

// A Loader runs a view's slow reads one at a time: a new one cancels the one before, so a late
// answer never replaces a newer one. The zero Loader has read nothing.
type Loader[T any] struct {
	Value  T     // of the last read that worked
	Err    error // of the last read
	Loaded bool  // a read has worked

	cancel func()
}

// Load runs read off the loop, where it must not touch the view. Once the Loader holds the
// outcome, done runs on the loop, unless it is nil.
func (l *Loader[T]) Load(host Host, read func(context.Context) (T, error), done func()) {
	l.Cancel()
	l.cancel = Go(host, read, func(value T, err error) {
		l.cancel = nil
		l.Err = err
		if err == nil {
			l.Value = value
			l.Loaded = true
		}
		if done != nil {
			done()
		}
	})
}

// Loading reports whether a read is under way.
func (l *Loader[T]) Loading() bool { return l.cancel != nil }

// Cancel drops the read that is under way, if there is one.
func (l *Loader[T]) Cancel() {
	if l.cancel != nil {
		l.cancel()
		l.cancel = nil
	}
}

// A Browser is the body of a page that reads some items, lists them, and shows the details of
// the selected one. It draws the page while that is loading, empty or failed, too. A page that
// embeds a Browser gets its Keys, Badge and Draw.
type Browser[T any] struct {
	Waiting    string    // shown until the first read is done
	Empty      rich.Line // shown when there are no items
	DetailRows int       // as for [Split]

	// Row draws an item on one row.
	Row func(item *T, row screen.Region)
	// Details describes an item, for a width.
	Details func(item *T, width int) []rich.Line

	Items []T
	List  List

	loader Loader[[]T]
	loaded bool
	retry  func()
}

// Load reads the items off the loop, as [Loader.Load] does. The old ones stay until it is done.
func (b *Browser[T]) Load(host Host, read func(context.Context) ([]T, error)) {
	b.retry = func() { b.Load(host, read) }
	b.loader.Load(host, read, func() {
		if b.loader.Err == nil {
			b.SetItems(b.loader.Value)
		}
	})
}

// SetItems shows items that need no reading, and keeps the selection's place.
func (b *Browser[T]) SetItems(items []T) {
	b.loader.Cancel()
	b.loader.Err = nil
	b.loaded = true
	b.Items = items
	b.List.SetLen(len(items))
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

// Keys binds moving in the list, or after a failed read, r to another try.
func (b *Browser[T]) Keys() []Binding {
	if b.loader.Err != nil {
		return []Binding{Key("r", "try again", b.retry)}
	}
	return b.List.Keys()
}

// Draw draws the list and the details, or else says why there are none.
func (b *Browser[T]) Draw(r screen.Region) {
	switch {
	case !b.loaded || b.loader.Err != nil:
		Pending(r, b.Waiting, b.loader.Err)
	case len(b.Items) == 0:
		Notice(r, b.Empty)
	default:
		drawRow := func(i int, row screen.Region) { b.Row(&b.Items[i], row) }
		details := b.List.DrawWithDetails(r, b.DetailRows, drawRow)
		// Each line takes a row or more, so one line past the region is enough to show that it goes on.
		lines := b.Details(b.Selected(), details.Width)
		Paragraphs(details, lines[:min(len(lines), details.Height+1)]...)
	}
}
