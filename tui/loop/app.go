// Package loop runs the screen: the event loop, the tab bar, the stack of pages
// and dialogs over each tab, the status and hint lines, and the palette.
//
// It knows nothing of settings. What it shows comes in through [Options], as
// views written with package widget.
package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"ccdial/internal/rich"
	"ccdial/tui/screen"
	"ccdial/tui/term"
	"ccdial/tui/widget"
)

// Options says what the screen shows. Only Tabs is required. The functions run
// on the loop, Header and Theme for every frame.
type Options struct {
	Tabs []widget.View
	Tab  string // the title of the tab to open on; by default the first

	// Start runs before any tab starts, with a host that lasts as long as the
	// screen and pushes onto whichever tab is current.
	Start func(widget.Host)

	Header   func() rich.Line // the right end of the tab bar; its first spans go if space is short
	Theme    func() string    // the name of the theme
	Commands func() []Command // what the palette offers besides tabs and keys

	// Keys lists what works on every tab and page that leaves those keys alone. Its host is Start's.
	Keys func(widget.Host) []widget.Binding
}

// An App is the state of the screen, apart from any terminal. [Run] drives it
// with a real one and package tuitest without.
type App struct {
	options Options
	root    *host
	tabs    []*tab
	recent  []*tab // the started tabs, the current one first
	visible *host  // the tab or page on screen

	width, height int
	grid          screen.Grid
	status        status
	windowTitle   string
	clipboard     string       // waiting to be sent
	alerts        string       // likewise
	editRequest   *EditRequest // likewise
	focus         term.Kind

	work          work
	timers        []*timer
	clock         time.Duration
	quitting      bool
	discardDialog *host // the dialog that asks about unsaved changes
}

// A tab is a stack of views: the tab's own, then its pages and dialogs.
type tab struct {
	view  widget.View
	stack []*host // empty until the tab is started
}

func (t *tab) top() *host { return t.stack[len(t.stack)-1] }

// page returns the index of the topmost view that is not a dialog.
func (t *tab) page() int {
	i := len(t.stack) - 1
	for i > 0 && t.stack[i].isDialog() {
		i--
	}
	return i
}

// New starts a screen of the given size. The caller must call Close.
func New(options Options, width, height int) *App {
	a := newHolding(options, width, height)
	a.work.release()
	return a
}

// newHolding is [New], except that the slow work of the start waits for [work.release].
func newHolding(options Options, width, height int) *App {
	a := &App{options: options, width: width, height: height}
	a.work.holding = true
	a.work.wake = make(chan struct{}, 1)
	a.root = a.newHost(context.Background(), nil, nil)
	for _, view := range options.Tabs {
		a.tabs = append(a.tabs, &tab{view: view})
	}
	if options.Start != nil {
		options.Start(a.root)
	}
	if len(a.recent) == 0 {
		a.current()
	}
	return a
}

// current returns the tab on screen, opening the first one if none is yet.
func (a *App) current() *tab {
	if len(a.recent) == 0 && !a.root.ShowTab(a.options.Tab) {
		a.show(a.tabs[0])
	}
	return a.recent[0]
}

func (a *App) show(t *tab) {
	others := slices.DeleteFunc(a.recent, func(other *tab) bool { return other == t })
	a.recent = slices.Insert(others, 0, t)
	if len(t.stack) == 0 {
		a.push(t, t.view)
	}
	a.updateVisible()
}

func (a *App) push(t *tab, view widget.View) *host {
	h := a.newHost(a.root.ctx, t, view)
	t.stack = append(t.stack, h)
	view.Start(h)
	a.updateVisible()
	return h
}

// closeFrom closes a tab's views from the top down to the one at index i.
func (a *App) closeFrom(t *tab, i int) {
	closing := slices.Clone(t.stack[i:])
	t.stack = t.stack[:i]
	for _, h := range slices.Backward(closing) {
		if h == a.visible {
			a.setVisible(nil)
		}
		h.cancel()
		if closer, ok := h.view.(widget.Closer); ok {
			closer.Closed()
		}
	}
}

func (a *App) updateVisible() {
	if t := a.current(); len(t.stack) > 0 {
		a.setVisible(t.stack[t.page()])
	}
}

func (a *App) setVisible(h *host) {
	if old := a.visible; old != h {
		a.visible = h
		old.tellVisible(false)
		h.tellVisible(true)
	}
}

// Close closes every view and cancels their work.
func (a *App) Close() {
	a.root.cancel()
	for _, t := range a.recent {
		a.closeFrom(t, 0)
	}
}

// Done reports whether the user has quit and no save is under way.
func (a *App) Done() bool { return a.quitting && a.work.essential == 0 }

// Resize gives the screen a new size.
func (a *App) Resize(width, height int) {
	a.width = width
	a.height = height
}

// Handle acts on one event from the terminal.
func (a *App) Handle(event term.Event) {
	switch {
	case event.Kind == term.FocusIn, event.Kind == term.FocusOut:
		a.focus = event.Kind
	case a.quitting:
	case event.Kind == term.PasteTooLong:
		const mebibytes = term.MaxPaste >> 20
		a.root.Fail(fmt.Errorf("the paste is over the limit of %d MiB; nothing was inserted", mebibytes))
	case a.tooSmall():
		// Keys must not change what the user cannot see.
		closes := event.Key == "q" || event.Key == "esc"
		if event.Key == "ctrl+c" || (closes && len(a.drafts()) == 0) {
			a.interrupt()
		}
	default:
		a.status = status{}
		widget.Dispatch(a.keys(a.current()), event)
	}
}

// keys returns the whole table of a tab's top view.
func (a *App) keys(t *tab) []widget.Binding {
	first := []widget.Binding{widget.Key("ctrl+c", "", a.interrupt)}
	return slices.Concat(first, t.top().view.Keys(), a.commonKeys(t))
}

// commonKeys returns the keys that work wherever a view leaves them alone.
func (a *App) commonKeys(t *tab) []widget.Binding {
	top := t.top()
	help := "close"
	leave := a.root.Quit
	q := a.root.Quit
	if len(t.stack) > 1 {
		help = "back"
		leave = top.Leave
		q = func() { a.Handle(term.Press("esc")) }
	}
	var keys []widget.Binding
	if !top.isDialog() {
		keys = []widget.Binding{
			widget.Key("tab", "next tab", func() { a.cycle(1) }),
			widget.Key("shift+tab", "previous tab", func() { a.cycle(-1) }).Quiet(),
			widget.Key("ctrl+p", "go to", a.openPalette),
		}
		if a.options.Keys != nil {
			keys = append(keys, a.options.Keys(a.root)...)
		}
		// A page has its hint line to itself.
		if len(t.stack) > 1 {
			for i := range keys {
				keys[i] = keys[i].Quiet()
			}
		}
		keys = append(keys, widget.Key("?", "keys", a.openKeyList))
	}
	return append(keys, widget.Key("enter esc", help, leave), widget.Key("q", help, q).Quiet())
}

func (a *App) cycle(by int) {
	i := slices.Index(a.tabs, a.current())
	a.show(a.tabs[(i+by+len(a.tabs))%len(a.tabs)])
}

// interrupt quits. A second Ctrl+C answers the question that the first raised.
func (a *App) interrupt() {
	if a.discardDialog == a.current().top() {
		a.quitting = true
		return
	}
	a.root.Quit()
}

// drafts returns the views that have unsaved changes.
func (a *App) drafts() []*host {
	var drafts []*host
	for _, t := range a.recent {
		drafts = append(drafts, unsaved(t.stack)...)
	}
	return drafts
}

func unsaved(stack []*host) []*host {
	return slices.DeleteFunc(slices.Clone(stack), func(h *host) bool {
		drafter, ok := h.view.(widget.Drafter)
		return !ok || !drafter.Unsaved()
	})
}

// discard runs then, once the user has agreed to lose any drafts.
func (a *App) discard(drafts []*host, then func()) {
	if len(drafts) == 0 {
		then()
		return
	}
	titles := make([]string, len(drafts))
	for i, h := range drafts {
		titles[i] = h.view.Title()
	}
	a.discardDialog = a.push(a.current(), &widget.Confirm{
		Heading: "Discard changes?",
		Body:    []rich.Line{{rich.Plain("Not saved yet: " + strings.Join(titles, ", ") + ".")}},
		Yes:     "Discard",
		No:      "Keep editing",
		OnYes:   then,
	})
}
