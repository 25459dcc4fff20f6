// Package setup puts ccdial's status line and hooks into the user's settings, and takes them out.
//
// What there is to install is data: a [Part] lists hook entries, and may take over one setting.
// Entries are recognised by what they run, so the settings file alone says what is installed.
// A record in the state folder remembers only what the file cannot: what was there before.
package setup

import (
	"slices"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

// A Part is one thing that can be set up.
type Part struct {
	Name    string // as the command takes it
	Label   string
	Summary string

	preferences []string // the path of those that do nothing without it

	hooks    []hook // no two parts share an event
	takeover *takeover
}

// A hook is one entry that runs `ccdial hook`.
type hook struct {
	event, matcher string
}

// A takeover is a top-level setting whose value a part replaces, and puts back when it is removed.
type takeover struct {
	path []string // the key, and then the field whose override would hide the value

	// holds reports whether a value is the part's own.
	holds func(Setup, *jsonedit.Value) bool
	// fill returns the value to put in place of the present one, which may be nil or the part's own.
	fill func(Setup, *jsonedit.Value) *jsonedit.Value
	// carry, if set, returns further edits that carry a replaced value over into ccdial's preferences.
	carry func(Setup, *jsonedit.Value) []store.Edit
}

func (t *takeover) key() string { return t.path[0] }

// Parts lists everything that can be set up.
var Parts = []*Part{&Footer, &Alerts, &Gate}

// A Setup installs one binary into one user's settings.
type Setup struct {
	Store   store.Store
	Program string // the path that entries run; see [StablePath]
}

func (s Setup) userFile() *config.File { return s.Store.Config.Files[0] }

// present reports whether the settings hold any entry of the part, whichever binary it runs.
func (s Setup) present(root *jsonedit.Value, p *Part) bool {
	if len(p.hooks) == 0 {
		return p.takeover.holds(s, root.Get(p.takeover.key()))
	}
	return slices.ContainsFunc(p.hooks, func(h hook) bool {
		return len(s.ownHandlers(root, h.event)) > 0
	})
}

func (s Setup) anyPresent(root *jsonedit.Value) bool {
	return slices.ContainsFunc(Parts, func(p *Part) bool { return s.present(root, p) })
}
