package widget

import (
	"context"
	"time"
)

// A Task is work for another goroutine. A panic in it ends the screen cleanly.
type Task struct {
	Kind TaskKind
	// Work runs off the loop. What it returns, unless nil, runs on the loop.
	Work func() (done func())
}

// TaskKind says who waits for a task.
type TaskKind uint8

// The kinds of task.
const (
	Brief     TaskKind = iota // tests wait for it
	Essential                 // exit waits for it too
	Endless                   // nothing waits for it
)

// Go runs work off the loop, and then done on it. Work must not touch the view.
// If the view closes or cancel is called first, the context is cancelled and
// done never runs; so cancel an old request before making a newer one.
func Go[T any](host Host, work func(context.Context) (T, error), done func(T, error)) (cancel func()) {
	ctx, cancel := context.WithCancel(host.Context())
	host.Spawn(Task{Kind: Brief, Work: func() func() {
		result, err := work(ctx)
		return func() {
			if ctx.Err() == nil {
				done(result, err)
			}
			cancel()
		}
	}})
	return cancel
}

// Save is like [Go] for work that must not be cut short. The screen does not
// exit before it ends, and done runs even if the view has closed. An error that
// the user would otherwise miss, because the view has closed or the screen is
// about to, is shown in the status line, and the screen stays.
func Save[T any](host Host, work func() (T, error), done func(T, error)) {
	host.Spawn(Task{Kind: Essential, Work: func() func() {
		result, err := work()
		return func() {
			done(result, err)
			if err != nil && host.Leaving() {
				host.Fail(err)
			}
		}
	}})
}

// Watch runs work off the loop for as long as it likes. It reports through
// [Host.Post], and should return when its context is cancelled.
func Watch(host Host, work func(context.Context)) {
	host.Spawn(Task{Kind: Endless, Work: func() func() {
		work(host.Context())
		return nil
	}})
}

// Every runs f on the loop at each interval, until it is stopped or the view closes.
func Every(host Host, interval time.Duration, f func()) (stop func()) {
	var stopNext, tick func()
	tick = func() {
		stopNext = host.After(interval, tick)
		f()
	}
	stopNext = host.After(interval, tick)
	return func() { stopNext() }
}
