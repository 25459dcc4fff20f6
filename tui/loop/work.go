package loop

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"ccdial/tui/widget"
)

// work is the traffic between the loop and other goroutines.
type work struct {
	mu     sync.Mutex
	posted []func()
	wake   chan struct{}
	saves  sync.WaitGroup

	// The tasks whose results have not run yet. Only the loop counts them.
	brief, essential int

	// While holding, tasks other than saves wait in held, so that none delays the first frame.
	holding bool
	held    []func()
}

// A crash is a panic, with the place where it was raised.
type crash struct {
	value any
	calls []string // the innermost first, each as "file.go:12"
}

func (c crash) Error() string {
	return fmt.Sprintf("internal error: %v (at %s)", c.value, strings.Join(c.calls, ", from "))
}

// asCrash is for the deferred function that has recovered value.
func asCrash(value any) crash {
	const maxCalls = 5
	if c, ok := value.(crash); ok {
		return c
	}
	c := crash{value: value}
	for skip := 2; len(c.calls) < maxCalls; skip++ {
		_, file, line, ok := runtime.Caller(skip)
		if !ok {
			break
		}
		if folder := filepath.Base(filepath.Dir(file)); folder != "runtime" {
			c.calls = append(c.calls, fmt.Sprintf("%s/%s:%d", folder, filepath.Base(file), line))
		}
	}
	return c
}

func (w *work) post(f func()) {
	w.mu.Lock()
	w.posted = append(w.posted, f)
	w.mu.Unlock()
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *work) count(kind widget.TaskKind, change int) {
	switch kind {
	case widget.Brief:
		w.brief += change
	case widget.Essential:
		w.essential += change
	}
}

func (w *work) spawn(task widget.Task) {
	w.count(task.Kind, 1)
	run := func() {
		defer func() {
			if value := recover(); value != nil {
				c := asCrash(value)
				w.post(func() { panic(c) })
			}
		}()
		done := task.Work()
		w.post(func() {
			w.count(task.Kind, -1)
			if done != nil {
				done()
			}
		})
	}
	switch {
	case task.Kind == widget.Essential:
		w.saves.Go(run)
	case w.holding:
		w.held = append(w.held, run)
	default:
		go run()
	}
}

// release starts the tasks that were held.
func (w *work) release() {
	for _, run := range w.held {
		go run()
	}
	w.holding = false
	w.held = nil
}

// Wake delivers a value when RunPosted has something to run.
func (a *App) Wake() <-chan struct{} { return a.work.wake }

// RunPosted runs what other goroutines have handed to the loop.
func (a *App) RunPosted() {
	a.work.mu.Lock()
	posted := a.work.posted
	a.work.posted = nil
	a.work.mu.Unlock()
	for _, f := range posted {
		f()
	}
}

// Idle reports whether no result is awaited, other than from endless tasks.
func (a *App) Idle() bool {
	a.work.mu.Lock()
	defer a.work.mu.Unlock()
	return a.work.brief+a.work.essential+len(a.work.posted) == 0
}

type timer struct {
	due  time.Duration // on the App's clock
	host *host
	f    func()
}

func (a *App) schedule(t *timer) (stop func()) {
	a.timers = append(a.timers, t)
	slices.SortStableFunc(a.timers, func(x, y *timer) int { return cmp.Compare(x.due, y.due) })
	return func() {
		a.timers = slices.DeleteFunc(a.timers, func(other *timer) bool { return other == t })
	}
}

// Advance moves the screen's clock on, and runs the timers that are then due.
func (a *App) Advance(elapsed time.Duration) {
	a.clock += elapsed
	for len(a.timers) > 0 && a.timers[0].due <= a.clock {
		t := a.timers[0]
		a.timers = a.timers[1:]
		if !t.host.closed() {
			t.f()
		}
	}
}
