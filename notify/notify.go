// Package notify tells the user that a Claude Code session wants them.
//
// An alert goes out once, when its event happens, or not at all. Whether it
// goes depends on focus: never when the terminal is known to be focused, at
// once when it is known not to be, and otherwise at Claude Code's own idle
// notification. How it goes is its Route, which follows from the user's method
// and from the terminal, SSH and tmux that stand between the session and them.
//
// An alert that goes out is also forwarded to the user's webhook and command, if
// they have set any, by a process for which nothing waits.
//
// A hook has no terminal, so nothing here writes to one: the functions that
// send return the bytes, for Claude Code or the caller to write.
package notify

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/internal/text"
	"ccdial/notify/forward"
)

// A Category is a reason to alert. Its value is its name in the preferences.
type Category string

const (
	InputNeeded  Category = "actionsRequired"
	Requested    Category = "modelDirected"
	TurnFinished Category = "turnComplete"
	Stuck        Category = "stuck"
)

// An Alert is what the user reads. Its text is masked, short and on one line.
type Alert struct {
	Category Category
	Title    string
	Body     string
	Project  string // its folder, as it was given
}

// A Notifier sends alerts from one process.
type Notifier struct {
	Settings Settings
	StateDir string
	Getenv   func(name string) string
	Now      func() time.Time

	// For the programs that forward an alert.
	home    string
	environ []string
}

// New returns a notifier with the user's preferences, as they were read.
func New(places config.Places, preferences *config.File, now func() time.Time) *Notifier {
	return &Notifier{
		Settings: readSettings(preferences),
		StateDir: places.StateDir,
		Getenv:   places.Env.Get,
		Now:      now,
		home:     places.Home,
		environ: append(slices.Clip(places.Env),
			"CCDIAL_CONFIG_DIR="+places.ConfigDir, "CCDIAL_STATE_DIR="+places.StateDir),
	}
}

// The most text that an alert carries, in bytes. Claude Code drops a sequence
// of 5,000, and some terminals a far shorter one.
const (
	maxTitle = 100
	maxBody  = 240
)

// A title starts with a fixed word, since OSC 9 reads a leading digit as a command.
const titleStart = "Claude Code"

// newAlert names the project in dir and what its session wants.
func newAlert(category Category, dir, wanted string) Alert {
	title := titleStart
	if dir != "" {
		title += " · " + filepath.Base(dir)
	}
	return Alert{category, plain(title, maxTitle), plain(wanted, maxBody), dir}
}

// plain returns text that is masked, safe for a terminal, on one line and short.
func plain(s string, maxBytes int) string {
	s = text.Clip(s, 16*maxBytes) // masks while the line breaks are there, and bounds the work
	return text.Clip(text.Sanitize(strings.Join(strings.Fields(s), " ")), maxBytes)
}

// muted returns the setting that holds back a category now, if one does.
func (n *Notifier) muted(category Category) string {
	channel := n.Settings.Channels[category]
	switch {
	case n.Settings.Method == Disabled:
		return "notifications.method is disabled"
	case !channel.On:
		return "notifications." + string(category) + " is off"
	case channel.Urgency != Critical && n.Settings.QuietHours.Contains(n.Now()):
		return "quiet hours (" + n.Settings.QuietHours.String() + ")"
	}
	return ""
}

// A Delivery is what became of an alert that was sent.
type Delivery struct {
	Route    Route
	Sequence string // to write to the terminal
	Failure  error  // why the desktop did not show it

	Forwarded []forward.Result // of a test, which waits for them
}

// Problem says why nothing at all was sent.
func (d Delivery) Problem() error {
	if d.Route == (Route{}) {
		return errors.New("no alert was sent: notifications.method is disabled")
	}
	return nil
}

// send shows the desktop's part of an alert, and returns the terminal's.
func (n *Notifier) send(alert Alert, route Route) Delivery {
	channel := n.Settings.Channels[alert.Category]
	var failure error
	if route.Desktop {
		failure = showOnDesktop(alert, channel)
	}
	if failure != nil {
		route.Desktop = false
		route.Bell = true
	}
	return Delivery{Route: route, Sequence: route.sequence(alert, channel, n.Now()), Failure: failure}
}

// Test sends a sample from the project in dir, whatever the focus and the
// hour, with its sequence ready for this process's own terminal.
func (n *Notifier) Test(dir string, site Site) Delivery {
	route := site.Route(n.Settings.Method, n.Settings.Channels[InputNeeded].Sound)
	route.KittyDecides = false
	alert := newAlert(InputNeeded, dir, "This is a test alert from ccdial")
	delivery := n.send(alert, route)
	delivery.Sequence = site.wrap(delivery.Sequence)
	if n.Settings.Method != Disabled {
		delivery.Forwarded = forward.Send(context.Background(), n.message(alert, "test"), n.destinations())
	}
	return delivery
}
