package sets

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

// A Set is a source under a name. With an empty source, all that the name holds is taken out.
type Set struct {
	Name   string // "" records nothing
	Source Source

	// Earlier stands in for the record while there is none: it comes from an older format.
	Earlier []Holding
	// Adopted settings count as the set's for this change, whoever wrote them.
	Adopted []store.Leaf
	// OnlyClaims takes nothing out. It is for a source that was captured from the scope itself.
	OnlyClaims bool
	// Exact, if set, is for a source that is all that the scope should have.
	Exact *Exact
}

// An Exact says what to do about the entries beyond a source. Files and servers count only against
// a folder.
type Exact struct {
	Spares  func(store.Leaf) bool // the settings that do not count
	Removes bool                  // takes them out, where [Change.Extra] would name them
}

// ProfileSet is the name under which the profile in use holds its entries. It owns all that its
// source has, even what was there first, but every other set stands above it: a switch neither takes
// out nor overwrites what one of those holds.
const ProfileSet = "profile.current"

// A Change applies sets to one scope. Plan or commit its Edits as one save; each time, that brings
// its findings up to date.
type Change struct {
	Edits []store.Edit

	store      store.Store
	target     config.Target
	sets       []Set
	insertions []store.Insertion
	records    map[string]record
	outcomes   map[Area]outcome
	contents   map[string][]byte // of files, by digest
	written    []File
	needed     []string // files that would go, but a command names them
	extraLinks []string // that lead out of the scope's folder, and are never removed
}

// NewChange works out the edits. Files arrive before the settings that run them, and go after them.
func NewChange(
	s store.Store, target config.Target, sets []Set, insertions ...store.Insertion,
) (*Change, error) {
	c := &Change{
		store:      s,
		target:     target,
		sets:       sets,
		insertions: insertions,
		outcomes:   make(map[Area]outcome),
		contents:   make(map[string][]byte),
	}
	if err := c.readRecords(); err != nil {
		return nil, err
	}
	servers, err := c.serverEdits()
	if err != nil {
		return nil, err
	}
	arrivals, departures, err := c.fileEdits()
	if err != nil {
		return nil, err
	}
	var settings []store.Edit
	if c.concerns(Settings) || !c.concerns(Preferences) {
		settings = c.settingsEdits(Settings, target)
	}
	if c.concerns(Preferences) {
		settings = append(settings, c.settingsEdits(Preferences, s.Config.PreferencesFile())...)
	}
	c.Edits = slices.Concat(arrivals, servers, settings, departures)
	for _, set := range sets {
		if set.Name != "" {
			c.Edits = append(c.Edits, c.recordEdit(set.Name))
		}
	}
	return c, nil
}

func (c *Change) readRecords() (err error) {
	if !slices.ContainsFunc(c.sets, func(set Set) bool { return set.Name != "" || set.Exact != nil }) {
		return nil
	}
	c.records, err = readRecords(RecordDir(c.store.Config.Places, c.target))
	if err != nil {
		return err
	}
	for _, set := range c.sets {
		if c.records[set.Name].data == nil && len(set.Earlier) > 0 {
			c.records[set.Name] = record{Holdings: map[Area][]Holding{Settings: set.Earlier}}
		}
	}
	return nil
}

// Held returns what one of the change's sets held in an area beforehand.
func (c *Change) Held(name string, area Area) []Holding { return c.records[name].Holdings[area] }

// concerns reports whether any of the sets brings or holds something in an area.
func (c *Change) concerns(area Area) bool {
	return slices.ContainsFunc(c.sets, func(set Set) bool {
		return c.part(set.Source, area).Len() > 0 || len(c.Held(set.Name, area)) > 0 || c.covers(set, area)
	})
}

// covers reports whether a set has a say on all the files, or all the servers, of the scope.
func (c *Change) covers(set Set, area Area) bool {
	if set.Exact == nil || set.Source.Kind != Folder {
		return false
	}
	if area == Files {
		return c.target.Scope&(schema.User|schema.Project) != 0
	}
	isInUse := slices.Contains(c.store.Config.Targets(), c.target)
	return area == Servers && (isInUse || c.target.Scope == schema.Project)
}

// part returns what a source has in an area.
func (c *Change) part(source Source, area Area) *jsonedit.Value {
	switch area {
	case Files:
		return describeFiles(source.Files)
	case Servers:
		return cmp.Or(source.Servers, jsonedit.NewObject())
	}
	preferences := c.store.Config.Catalogue.Root(schema.Preferences)
	var members []jsonedit.Member
	for _, m := range source.Settings.Fields() {
		isPreference := c.target.Scope != schema.Preferences && preferences.Child(m.Name) != nil
		if isPreference == (area == Preferences) {
			members = append(members, m)
		}
	}
	// In the release's spelling, or a value that is saved in another would never count as in place.
	return c.store.Config.Catalogue.Root(c.target.Scope).Respell(nil, jsonedit.NewObject(members...))
}

func (c *Change) settingsLayout(area Area, target config.Target) layout {
	field := c.store.Config.Catalogue.Root(target.Scope)
	overlay := func(root, part *jsonedit.Value) (*jsonedit.Value, error) {
		return store.Overlay(field, root, part, c.insertions...)
	}
	return layout{area, field, overlay}
}

// settingsEdits fail if the file would not load afterwards, as nothing would be in force.
func (c *Change) settingsEdits(area Area, target config.Target) []store.Edit {
	edits := []store.Edit{store.Transform(target, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		return c.applySets(c.settingsLayout(area, target), root)
	})}
	onlyRemoves := !slices.ContainsFunc(c.sets, func(set Set) bool { return set.Source.Settings != nil })
	if onlyRemoves {
		return edits
	}
	return append(edits, store.RequireLoads(c.store.Config.Places, target))
}

func (c *Change) recordEdit(name string) store.Edit {
	path := recordPath(c.store.Config.Places, c.target, name)
	return store.Record(path, 0, func(current []byte) ([]byte, error) {
		old := c.records[name]
		if !bytes.Equal(current, old.data) {
			return nil, errors.New("another ccdial has applied the same set meanwhile; try again")
		}
		next := record{Holdings: make(map[Area][]Holding), Replaced: make(map[string][]byte)}
		for area, outcome := range c.outcomes {
			if holdings := outcome.holdings[name]; len(holdings) > 0 {
				next.Holdings[area] = holdings
			}
		}
		for _, h := range next.Holdings[Files] {
			if h.Was != nil {
				next.Replaced[digestOf(h.Was)] = c.contents[digestOf(h.Was)]
			}
		}
		return next.encode(old)
	})
}
