package loop

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/term"
	"ccdial/tui/widget"
)

// A host implements [widget.Host] for one view. The root host has neither a
// view nor a tab.
type host struct {
	app    *App
	tab    *tab
	view   widget.View
	ctx    context.Context
	cancel context.CancelFunc
}

func (a *App) newHost(parent context.Context, t *tab, view widget.View) *host {
	ctx, cancel := context.WithCancel(parent)
	return &host{app: a, tab: t, view: view, ctx: ctx, cancel: cancel}
}

func (h *host) closed() bool { return h.ctx.Err() != nil }

func (h *host) isDialog() bool {
	_, ok := h.view.(widget.Dialog)
	return ok
}

func (h *host) tellVisible(visible bool) {
	if h == nil {
		return
	}
	if view, ok := h.view.(widget.Visible); ok {
		view.SetVisible(visible)
	}
}

func (h *host) Context() context.Context { return h.ctx }

func (h *host) Post(f func()) {
	h.app.work.post(func() {
		if !h.closed() {
			f()
		}
	})
}

func (h *host) Spawn(task widget.Task) { h.app.work.spawn(task) }

func (h *host) After(delay time.Duration, f func()) (stop func()) {
	return h.app.schedule(&timer{due: h.app.clock + delay, host: h, f: f})
}

func (h *host) Push(view widget.View) {
	switch {
	case h.closed():
	case h.tab == nil:
		h.app.push(h.app.current(), view)
	default:
		h.app.push(h.tab, view)
	}
}

// depth returns the place of an open page or dialog in its stack, and otherwise 0.
func (h *host) depth() int {
	if h.tab == nil {
		return 0
	}
	return max(slices.Index(h.tab.stack, h), 0)
}

func (h *host) Close() {
	if depth := h.depth(); depth > 0 {
		h.app.closeFrom(h.tab, depth)
		h.app.updateVisible()
	}
}

func (h *host) Leave() {
	if depth := h.depth(); depth > 0 {
		h.app.discard(unsaved(h.tab.stack[depth:]), h.Close)
	}
}

func (h *host) ShowTab(title string) bool {
	for _, t := range h.app.tabs {
		if strings.EqualFold(t.view.Title(), title) {
			h.app.show(t)
			return true
		}
	}
	return false
}

func (h *host) ClosePages() {
	if stack := h.app.current().stack; len(stack) > 1 {
		stack[1].Leave()
	}
}

func (h *host) Quit() { h.app.discard(h.app.drafts(), func() { h.app.quitting = true }) }

func (h *host) Leaving() bool { return h.closed() || h.app.quitting }

// A status is the message on the status line.
type status struct {
	line  rich.Line
	until time.Duration // 0 for the next key
}

func (h *host) Flash(message string) { h.showBriefly(rich.Success(message)) }

func (h *host) Note(message string) { h.showBriefly(rich.Line{rich.Plain(message)}) }

func (h *host) Dismiss() {
	if h.app.status.until == 0 {
		h.app.status = status{}
	}
}

func (h *host) showBriefly(message rich.Line) {
	const lifetime = 4 * time.Second
	a := h.app
	a.status = status{message, a.clock + lifetime}
	a.root.After(lifetime, func() {
		if 0 < a.status.until && a.status.until <= a.clock {
			a.status = status{}
		}
	})
}

func (h *host) Warn(message string) { h.app.status = status{line: rich.Warning(message)} }

func (h *host) Fail(err error) {
	h.app.status = status{line: rich.Failure(err.Error())}
	h.app.quitting = false
}

func (h *host) Copy(s string) {
	const maxClipboard = 64 << 10
	if len(s) > maxClipboard {
		h.Fail(errors.New("that is too long for a terminal's clipboard"))
		return
	}
	h.app.clipboard = s
	h.Flash("Sent to the clipboard")
}

// Clipboard returns what a view has copied since the last call.
func (a *App) Clipboard() string {
	copied := a.clipboard
	a.clipboard = ""
	return copied
}

func (h *host) Alert(sequence string) { h.app.alerts += sequence }

// Alerts returns the alerts that views have raised since the last call.
func (a *App) Alerts() string {
	alerts := a.alerts
	a.alerts = ""
	return alerts
}

func (h *host) SetWindowTitle(title string) {
	const maxTitle = 200
	h.app.windowTitle = text.Cut(title, maxTitle)
}

func (h *host) Focused() (focused, known bool) {
	focused = h.app.focus == term.FocusIn
	return focused, focused || h.app.focus == term.FocusOut
}

func (h *host) Shortcuts() []widget.HintGroup {
	var groups []widget.HintGroup
	for _, t := range h.app.recent {
		if t != h.tab {
			groups = append(groups, ownHints(t))
		}
	}
	if h.tab != nil {
		groups = append(groups, ownHints(h.tab))
	}
	common := commonHints(h.app.commonKeys(h.app.current()))
	return append(groups, widget.HintGroup{Title: "Everywhere", Hints: common})
}
