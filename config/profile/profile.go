// Package profile keeps whole User set-ups under names, and puts one to use on the machine or in
// one session.
//
// One profile's key never goes to another's gateway: what a profile lacks of the
// [schema.ProviderValues] is blanked, and where that cannot be done, the profile is refused.
//
// A profile is a private folder, shaped like .claude, in ccdial's state folder. The one in use is
// a named set, so switching takes the last one's entries out, and one undo switches back.
package profile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/sets"
	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

// Variable names the profile of a session that `ccdial run --profile` has started.
const Variable = "CCDIAL_PROFILE"

// A Profile is a saved set-up.
type Profile struct {
	Name   string
	Dir    string
	Source sets.Source
}

func dirOf(places config.Places, name string) string {
	return filepath.Join(places.StateDir, "profiles", name)
}

// Names lists the profiles.
func Names(places config.Places) (names []string) {
	entries, _ := os.ReadDir(dirOf(places, "")) // there may be none yet
	for _, entry := range entries {
		if safefile.Exists(filepath.Join(dirOf(places, entry.Name()), sets.SettingsFile)) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func checkExists(places config.Places, name string) error {
	names := Names(places)
	switch {
	case slices.Contains(names, name):
		return nil
	case names == nil:
		return fmt.Errorf("there is no profile %q; ccdial profile save NAME makes one", name)
	}
	return fmt.Errorf("there is no profile %q; the profiles are %s", name, strings.Join(names, ", "))
}

// Read reads a profile.
func Read(places config.Places, name string) (Profile, error) {
	if err := checkExists(places, name); err != nil {
		return Profile{}, err
	}
	dir := dirOf(places, name)
	source, err := sets.ReadFolder(places, dir, dir)
	return Profile{Name: name, Dir: dir, Source: source}, err
}

// inUsePath holds the name alone, since the footer cannot afford to read the set's record.
func inUsePath(places config.Places) string {
	return filepath.Join(sets.RecordDir(places, places.UserFile()), "profile.name")
}

// InUse returns the name of the machine's profile, or "".
func InUse(places config.Places) string {
	name, _ := safefile.ReadText(inUsePath(places), 256)
	return name
}

// OfSession returns the name of the profile that applies to this process, or "".
func OfSession(places config.Places) string {
	if name := places.Env.Get(Variable); sets.CheckName(name) == nil {
		return name
	}
	return InUse(places)
}

func record(path string, mode fs.FileMode, contents []byte) store.Edit {
	return store.Record(path, mode, func([]byte) ([]byte, error) { return contents, nil })
}

// A Change is a save, a switch or a removal. Commit its Edits under its Title.
type Change struct {
	*sets.Change
	Title    string
	Warnings []string

	edited []string // of the profile that a switch leaves
}

// Unsaved names the edits that no profile has, and that a switch takes back.
type Unsaved struct {
	Removals []string // what the user has removed, and the switch puts back
	Edits    []string // the others
}

// IsEmpty reports whether the switch takes back nothing.
func (u Unsaved) IsEmpty() bool { return len(u.Removals)+len(u.Edits) == 0 }

// Unsaved returns what a switch takes back. Plan its Edits first.
func (c Change) Unsaved() (unsaved Unsaved) {
	kept := c.Kept()
	added := c.Added()
	names := slices.Concat(c.edited, c.Replaced())
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if slices.Contains(added, name) {
			unsaved.Removals = append(unsaved.Removals, name)
		} else if !slices.Contains(kept, name) {
			unsaved.Edits = append(unsaved.Edits, name)
		}
	}
	return unsaved
}

// Edited names what has been changed or removed of the profile in use, and not saved.
func Edited(c *config.Config) []string {
	if InUse(c.Places) == "" {
		return nil
	}
	names, _ := sets.Edited(store.Store{Config: c}, sets.ProfileSet) // a switch reports the error
	return names
}

// newChange makes a set the machine's profile.
func newChange(s store.Store, verb, name string, set sets.Set) (Change, error) {
	set.Name = sets.ProfileSet
	change, err := sets.NewChange(s, s.Config.UserFile(), []sets.Set{set})
	if err != nil {
		return Change{}, err
	}
	change.Edits = append(change.Edits, record(inUsePath(s.Config.Places), 0, []byte(name)))
	return Change{Change: change, Title: "profile " + verb + " " + name}, nil
}

// Save captures the User set-up, less ccdial's own entries and those of named sets, and makes it
// the profile in use. A copy of a set would bring back what the set drops later.
func Save(installer setup.Setup, name string) (Change, error) {
	c := installer.Store.Config
	if err := sets.CheckName(name); err != nil {
		return Change{}, err
	}
	source, err := sets.Capture(c.Places, c.ClaudeDir)
	if err != nil {
		return Change{}, err
	}
	source.Settings = store.MapLeaves(c.Catalogue.Root(schema.User), source.Settings,
		func(leaf store.Leaf) *jsonedit.Value {
			if installer.Owns(leaf) {
				return nil
			}
			return leaf.Value
		})
	applied, err := sets.List(c.Places, c.UserFile())
	if err != nil {
		return Change{}, err
	}
	for _, set := range applied {
		source = source.Without(c.Catalogue.Root(schema.User), set)
	}
	change, err := newChange(installer.Store, "save", name, sets.Set{Source: source, OnlyClaims: true})
	if err != nil {
		return Change{}, err
	}

	files := append(slices.Clip(source.Files), sets.File{
		Path:     sets.SettingsFile,
		Contents: []byte(source.SettingsText()),
	})
	if source.Servers.Len() > 0 {
		text := jsonedit.NewObject().With(source.Servers, "mcpServers").Indent() + "\n"
		files = append(files, sets.File{Path: store.ServerFile, Contents: []byte(text)})
	}
	change.Edits = append(change.Edits, folderEdits(dirOf(c.Places, name), files)...)

	if slices.Contains(Names(c.Places), name) && InUse(c.Places) != name {
		change.Warnings = append(change.Warnings, "this replaces the earlier "+name+"; ccdial undo brings it back")
	}
	for _, set := range applied {
		change.Warnings = append(change.Warnings, "what the set "+set.Name+" brought stays in every profile")
	}
	if source.LeftOut != nil {
		change.Warnings = append(change.Warnings,
			"what is linked from elsewhere, or unreadable, stays in every profile: "+strings.Join(source.LeftOut, ", "))
	}
	for _, folder := range source.Needed {
		change.Warnings = append(change.Warnings, "CLAUDE.md imports from "+folder+
			", which stays in every profile; to keep such a file with this one, put it beside CLAUDE.md")
	}
	for _, v := range schema.ProviderValues {
		if c.Env.Get(v.Name) != "" && source.Settings.Get(v.Path()...) == nil {
			change.Warnings = append(change.Warnings, v.Name+" comes from the shell, so it is not in the profile")
		}
	}
	return change, nil
}

// folderEdits make a profile's folder hold these files and no others.
func folderEdits(dir string, files []sets.File) (edits []store.Edit) {
	stale := make(map[string]fs.FileMode)
	filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			stale[path] = info.Mode().Perm()
		}
		return nil
	})
	for _, file := range files {
		path := filepath.Join(dir, file.Path)
		mode := fs.FileMode(0o600)
		if file.Executable {
			mode = 0o700
		}
		delete(stale, path)
		edits = append(edits, record(path, mode, append([]byte{}, file.Contents...)))
	}
	for _, path := range slices.Sorted(maps.Keys(stale)) {
		edits = append(edits, record(path, stale[path], nil))
	}
	return edits
}

// Use switches the machine to the profile. See [Profile.Layer] for withLogin.
func (p Profile) Use(installer setup.Setup, withLogin bool) (Change, error) {
	s := installer.Store
	s.Config = s.Config.Reloader()()
	if err := p.checkProvider(s.Config, withLogin); err != nil {
		return Change{}, err
	}
	// Any terminal may have a key or a gateway of its own, so the usual ones are always blanked.
	settings, blanked := p.blanked(s.Config, func(v schema.ProviderValue) bool {
		isUsual := v.Cloud == "" && !v.IsSetting
		return p.choosesProvider() && (isUsual || outsideFiles(s.Config, v) != "")
	})
	source := p.Source
	source.Settings = settings
	beyond := &sets.Exact{Spares: installer.Owns} // what else is there is named, and stays
	change, err := newChange(s, "use", p.Name, sets.Set{Source: source, Exact: beyond})
	if err != nil {
		return Change{}, err
	}
	change.edited, err = sets.Edited(s, sets.ProfileSet)
	if err != nil {
		return Change{}, err
	}
	guard := store.Transform(s.Config.UserFile(), func(root *jsonedit.Value) (*jsonedit.Value, error) {
		return root, p.checkStrays(s.Config.Places, root, change.Held(sets.ProfileSet, sets.Settings))
	})
	first := slices.IndexFunc(change.Edits, func(e store.Edit) bool { return e.Target() == guard.Target() })
	change.Edits = slices.Insert(change.Edits, max(first, 0), guard)

	for _, v := range schema.ProviderValues {
		switch {
		case outsideFiles(s.Config, v) == "" || p.has(v):
		case slices.Contains(blanked, v):
			change.Warnings = append(change.Warnings, v.Name+" is set outside the profile, and is blanked")
		default:
			change.Warnings = append(change.Warnings, v.Name+" is set outside the profile, and still applies")
		}
	}
	change.Warnings = append(change.Warnings, p.projectMixes(s.Config)...)
	return change, nil
}

// Remove deletes a profile. If it is in use, its entries stay, as the user's own.
func Remove(places config.Places, name string) (title string, edits []store.Edit, err error) {
	if err := checkExists(places, name); err != nil {
		return "", nil, err
	}
	edits = folderEdits(dirOf(places, name), nil)
	if InUse(places) == name {
		edits = append(edits,
			record(inUsePath(places), 0, nil),
			sets.Forget(places, places.UserFile(), sets.ProfileSet))
	}
	return "profile remove " + name, edits, nil
}

func (p Profile) problem(what string) error { return errors.New("the profile " + p.Name + " " + what) }
