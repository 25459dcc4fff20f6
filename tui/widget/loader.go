package widget

import (
	"context"
	"time"
)

// A Loader runs a view's slow reads one at a time. A new read cancels the one before and starts once
// that has returned, so a late answer never replaces a newer one, and a key that is held down does
// not pile work up. The zero Loader has read nothing.
type Loader[T any] struct {
	Value  T     // of the last read that worked
	Err    error // of the last read
	Loaded bool  // a read has worked

	cancel   func()
	returned chan struct{} // closed once the newest read has returned, or been skipped
}

// Load runs read off the loop, where it must not touch the view. Once the Loader holds the
// outcome, done runs on the loop, unless it is nil.
func (l *Loader[T]) Load(host Host, read func(context.Context) (T, error), done func()) {
	l.Cancel()
	previous := l.returned
	returned := make(chan struct{})
	l.returned = returned
	readInTurn := func(ctx context.Context) (value T, err error) {
		defer close(returned)
		if previous != nil {
			<-previous
		}
		if ctx.Err() != nil {
			return value, ctx.Err()
		}
		return read(ctx)
	}
	l.cancel = Go(host, readInTurn, func(value T, err error) {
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

// LoadSoon is [Loader.Load] after a pause that lets a word be typed.
func (l *Loader[T]) LoadSoon(host Host, read func(context.Context) (T, error), done func()) {
	const pause = 150 * time.Millisecond
	l.Cancel()
	l.cancel = host.After(pause, func() { l.Load(host, read, done) })
}

// Loading reports whether a read is under way, or waits to begin.
func (l *Loader[T]) Loading() bool { return l.cancel != nil }

// Cancel drops that read, if there is one.
func (l *Loader[T]) Cancel() {
	if l.cancel != nil {
		l.cancel()
		l.cancel = nil
	}
}
