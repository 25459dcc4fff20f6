package setup

import (
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A State is how an entry, or a whole part, stands in the user's settings.
type State string

// The states.
const (
	Installed    State = "installed"
	Missing      State = "missing"
	OtherBinary  State = "other-binary"
	OtherFolders State = "other-folders" // a hook that is given another place for ccdial's files
	Incomplete   State = "incomplete"    // a part with only some of its entries
)

// Words returns the state as a sentence would have it.
func (s State) Words() string {
	switch s {
	case OtherBinary:
		return "points at another binary"
	case OtherFolders:
		return "points at other folders"
	}
	return string(s)
}

// An Entry is the status line, or the hook for one event.
type Entry struct {
	Name    string `json:"name"`
	State   State  `json:"state"`
	Program string `json:"program,omitempty"` // the binary that it runs
}

// A Status is how one part stands.
type Status struct {
	Name     string   `json:"name"`
	State    State    `json:"state"`
	Entries  []Entry  `json:"entries"`
	Warnings []string `json:"warnings,omitempty"` // what keeps it from working, installed though it is
	Lock     string   `json:"lock,omitempty"`     // the managed setting that forbids it
}

// Status reads how a part stands from the settings as they were loaded.
func (s Setup) Status(p *Part) Status {
	status := Status{Name: p.Name, Lock: lockOn(s.Store.Config, p)}
	root := s.userFile().Saved()
	if p == &Footer {
		key := p.takeover.key()
		program := s.programOf(root.Get(key), "footer")
		status.Entries = append(status.Entries, s.entry(key, program))
	}
	hooks := p.hooks
	if p == &Alerts { // the others do their job without it
		hooks = s.hooksOf(p)
	}
	for _, h := range hooks {
		status.Entries = append(status.Entries, s.hookEntry(root, h.event))
	}

	status.State = Missing
	for i, entry := range status.Entries {
		if i > 0 && entry.State != status.State {
			status.State = Incomplete
			break
		}
		status.State = entry.State
	}
	if status.State != Missing {
		status.Warnings = obstacles(s.Store.Config, p)
	}
	if status.State != Missing && p == &Footer {
		status.Warnings = append(status.Warnings, s.footerWarnings(root.Get(p.takeover.key()))...)
	}
	return status
}

// IsOnOffer reports whether the part is missing, and setup could install it.
func (s Status) IsOnOffer() bool { return s.State == Missing && s.Lock == "" }

func lockOn(c *config.Config, p *Part) string {
	if p == &Footer {
		return c.Lock(c.Catalogue.Known(p.takeover.path...))
	}
	return c.Lock(c.Catalogue.Known("hooks"))
}

func (s Setup) hookEntry(root *jsonedit.Value, event string) Entry {
	own := s.ownHandlers(root, event)
	if len(own) == 0 {
		return Entry{Name: event, State: Missing}
	}
	handler := root.Get(own[0]...)
	entry := s.entry(event, s.programOf(handler, "hook"))
	args := handler.Get("args")
	if entry.State == Installed && args != nil && !slices.Equal(args.Strings(), s.hookArguments()) {
		entry.State = OtherFolders
	}
	return entry
}

func (s Setup) entry(name, program string) Entry {
	switch {
	case program == "":
		return Entry{Name: name, State: Missing}
	case s.isThisBinary(program):
		return Entry{name, Installed, program}
	}
	return Entry{name, OtherBinary, program}
}

// lacksArguments returns an error if the release would run ccdial without the arguments of its
// hooks, and so send the model a list of the settings.
func lacksArguments(c *config.Config, p *Part) error {
	if c.Catalogue.Has(schema.HookArguments) {
		return nil
	}
	return fmt.Errorf("%s cannot work in Claude Code %s, which drops the arguments of a hook; "+
		"update it to %s or later", p.Label, c.Catalogue.Release, schema.HookArguments)
}

// obstacles says what keeps the part's entries in the User file from counting.
func obstacles(c *config.Config, p *Part) (found []string) {
	var paths [][]string
	if len(p.hooks) > 0 {
		if err := lacksArguments(c, p); err != nil {
			return []string{err.Error() + "."}
		}
		paths = append(paths, []string{"hooks"})
	}
	if p.takeover != nil {
		paths = append(paths, p.takeover.path)
	}
	for _, path := range paths {
		r := c.Resolve(c.Catalogue.Known(path...))
		own, ok := r.Layer(c.Files[0].Target)
		switch {
		case !ok || own.Standing == config.InForce:
		case own.Standing != config.Overridden:
			return append(found, p.Label+" will not run: "+own.Reason.String()+".")
		case r.Value.String() != own.Value.String():
			winner := r.Layers[len(r.Layers)-1]
			found = append(found, fmt.Sprintf("Here, the %s of %s settings (%s:%d) hides ccdial's.",
				path[0], winner.File.Scope.Title(), c.Short(winner.File.Path), winner.Saved.Line()))
		}
	}
	return found
}
