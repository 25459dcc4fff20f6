// Package widget is the kit that tabs, pages and dialogs are made from.
//
// Each of those is a [View]. A view keeps its own state, draws all of itself in
// every frame, and lists the keys that work right now. That list dispatches the
// keys and fills the hint line, the ? sheet, the palette and Help, so they
// cannot disagree. Everything runs on one goroutine, the loop: a view needs no
// locks, and must never block. Slow work goes through [Go], [Save] and [Watch].
//
//	type fruits struct {
//		widget.Browser[string]
//	}
//
//	func (f *fruits) Title() string { return "Fruits" }
//
//	func (f *fruits) Start(host widget.Host) {
//		f.Host = host
//		f.Waiting = "Picking…"
//		f.Empty = rich.Line{rich.Muted("No fruit today.")}
//		f.Row = func(name *string, row screen.Region) {
//			row.Print(0, 0, *name, rich.PlainStyle)
//		}
//		f.Details = describeFruit
//		f.Load(readFruits)
//	}
//
//	func (f *fruits) Keys() []widget.Binding {
//		eat := widget.Key("enter", "eat", f.eat).When(f.Selected() != nil)
//		return append(f.Browser.Keys(), eat)
//	}
//
// The loop draws the tab bar, a page's title, a dialog's border, the status
// line and the hint line. It also handles the keys that a view leaves alone:
// Enter, Esc and q close; Tab, Shift+Tab, ?, Ctrl+P, Ctrl+Z and Ctrl+C. On a
// page or dialog, q does whatever Esc does. All text is masked and sanitised
// as it is drawn. Package tuitest drives views in tests.
package widget

import (
	"context"
	"os/exec"
	"time"

	"ccdial/tui/screen"
)

// A View is a tab, a page that covers a tab, or a [Dialog]. It may also
// implement [Visible], [Closer], [Drafter] and [Badged].
type View interface {
	// Title is the tab's name, or the heading of the page or dialog.
	Title() string
	// Start is called once, just before the view is first shown. A tab that
	// the user never visits is never started.
	Start(Host)
	// Keys lists what works now. The first binding of a key wins.
	Keys() []Binding
	// Draw draws on a blank region of at least 28 columns.
	Draw(screen.Region)
}

// A Dialog is a view in a box over whatever opened it. It keeps the user on
// its tab until it closes.
type Dialog interface {
	View
	// Size returns the room that the dialog wants, given the width there is.
	// It may get less.
	Size(maxWidth int) (width, height int)
}

// A Visible view is told whenever it comes on screen, the first time included,
// and whenever another tab or a page takes its place.
type Visible interface {
	SetVisible(visible bool)
}

// A Closer is told when it has been closed, or the screen has. Only started
// views are closed.
type Closer interface {
	Closed()
}

// A Drafter holds changes that closing would lose. While it has any, the loop
// asks before it closes the view or quits.
type Drafter interface {
	Unsaved() bool
}

// A Badged page or dialog has a few words, such as a counter, opposite its title.
type Badged interface {
	Badge() string
}

// A Host is a view's handle on the screen. Only Post and Context may be called
// off the loop. Once the view has closed, its timers stop, and its posts and
// the results of its [Go] calls are dropped.
type Host interface {
	// Context is cancelled when the view closes.
	Context() context.Context
	// Post runs f on the loop. It never blocks.
	Post(f func())
	// Spawn is what [Go], [Save] and [Watch] are built on.
	Spawn(Task)
	// After runs f on the loop after a delay, unless it is stopped first.
	After(delay time.Duration, f func()) (stop func())

	// Push opens a page or dialog on top of the view's own tab, which need not
	// be the tab on screen.
	Push(View)
	// Close closes this page or dialog and any above it, without asking.
	Close()
	// Leave is like Close, but asks first if the view has unsaved changes.
	Leave()
	// ShowTab switches to the tab with that title, in any case, and starts it
	// if need be. It reports whether there is one.
	ShowTab(title string) bool
	// ClosePages closes all that covers the tab on screen, once the user has agreed to lose any drafts.
	ClosePages()
	// Quit ends the screen, once saves have finished and drafts are given up.
	Quit()
	// Leaving reports whether the view has closed, or the screen is about to.
	Leaving() bool

	// Flash shows good news in the status line for a few seconds.
	Flash(message string)
	// Note is like Flash, for news that is neither good nor bad.
	Note(message string)
	// Dismiss takes a caution or an error off the status line, once its cause has gone.
	Dismiss()
	// Warn shows a caution in the status line until the next key.
	Warn(message string)
	// Fail shows an error in the status line until the next key. It calls off
	// an exit that is waiting for a save.
	Fail(err error)
	// Copy sends text to the clipboard, and says so. Call it only for a key
	// press, and show the text too: not every terminal obeys.
	Copy(text string)
	// Edit hands the terminal to the user's editor, at a line of a file with an
	// absolute path. Call it only for a key press. Then, which may be nil, runs
	// when the screen is back; a failure is shown in the status line.
	Edit(path string, line int, then func())
	// Run is like Edit for any program. Its standard streams are set here.
	Run(cmd *exec.Cmd, then func())
	// Alert sends a bell or a notification sequence to the terminal as it is,
	// after the next frame. The caller sanitises any text inside it.
	Alert(sequence string)
	// SetWindowTitle names the terminal's window; "" restores its own name.
	SetWindowTitle(title string)

	// Focused reports whether the terminal has the focus, if it has ever said.
	Focused() (focused, known bool)
	// Shortcuts lists the keys of each started tab, the one used last first,
	// and then the keys that work everywhere.
	Shortcuts() []HintGroup
}
