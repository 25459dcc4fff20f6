// Package stored finds the files that ccdial keeps for itself, and deletes them.
//
// A variable can point ccdial's folders anywhere, the home folder included. So a file counts as
// ccdial's only if its path is one that ccdial gives and, where another program could have chosen
// the same, it starts as ccdial's do. No link is followed, and a folder goes only once it is empty.
package stored

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// A Kind is what a file is to its user.
type Kind string

const (
	Preferences Kind = "preferences"
	Profiles    Kind = "profiles"
	History     Kind = "history"
	Records     Kind = "records" // what setup, presets and sets put in place, and what that replaced
	Hooks       Kind = "hooks"   // those that are switched off
	Usage       Kind = "usage"
	Logs        Kind = "logs"
	Caches      Kind = "caches"
)

// A shape is one sort of file in the state folder.
type shape struct {
	kind  Kind
	path  string // a regexp for each step; KEY is a [safefile.Key], and a last ** any steps
	start string // a regexp for the first bytes, if the path is not proof enough
}

const (
	versioned = `\{\s*"(version|format)": ?\d+,`
	stage     = `\..+\.ccdial-tmp`
)

var shapes = [...]shape{
	{History, `history/\d{6,}\.json`, versioned + `"time"`},
	{History, `history/\d{6,}\.json\.(unfinished|outside)`, `$`},
	{History, `known/KEY`, ``},
	{History, `recovery/KEY`, ``},
	{History, `(loan|alarms)\.json`, versioned},
	{History, `pending`, `\d+$`},
	{Records, `setup/KEY\.json(\.recovery)?`, ``},
	{Records, `presets/KEY\.jsonl`, ``},
	{Records, `sets/KEY/.+\.json`, versioned},
	{Records, `sets/KEY/profile\.name`, ``},
	{Hooks, `hooks/KEY\.jsonl`, ``},
	{Usage, `usage(-KEY)?\.ledger`, `ccdial usage ledger`},
	{Usage, `usage(-KEY)?\.ledger\.(recovery|damaged-[0-9a-f]{8})`, ``},
	{Logs, `approvals\.jsonl`, versioned + `"time"`},
	{Logs, `alerts/[\w-]+\.jsonl`, versioned + `"time"`},
	{Logs, `update\.log`, `\d{4}-\S+Z (updating|rolled back) `},
	{Caches, `alerts/[\w-]+\.(dialog|form|turn|stuck)`, `\{`},
	{Caches, `(approvals-summary|update-check|update-install)\.json`, versioned},
	{Caches, `summaries/[\w-]+\.json`, versioned + `"text"`},
	{Caches, `answers/KEY`, ``},
	{Caches, `uses/KEY\.json`, ``},
	{Caches, `footer/[0-9a-f]{8,16}(\.v\d+)?`, ``},
	{Caches, `focus/\d+`, `(un)?focused$`},
	{Caches, `locks/KEY\.lock`, `$`},
	{Caches, `empty/` + stage, ``}, // the folder in which servers start
}

// These hold what users wrote, under names that an editor has too. Outside a folder that is named
// for ccdial, only the history can tell that one is ccdial's.
var commonShapes = [...]shape{
	{Profiles, `profiles/[\w-]+/**`, ``},
	{Caches, `layers/\d+\.json`, `\{`},
}

// A Folder is one of ccdial's, and what it holds.
type Folder struct {
	Path   string   `json:"path"`
	Holds  []Kind   `json:"holds"`
	Others []string `json:"others"` // what is not ccdial's, and stays

	files    []string // from Path
	folders  []string // each after those inside it
	recorded map[string]bool
}

// Find returns those of ccdial's folders that hold something of its own.
func Find(c *config.Config) ([]*Folder, error) {
	places := c.Places
	state := &Folder{Path: places.StateDir, Others: []string{}}
	if !state.isNamedForCcdial() {
		state.recorded = recordedFiles(c)
	}
	if err := state.search("", compileShapes()); err != nil {
		return nil, err
	}
	all := []*Folder{state}
	preferences := state
	if paths.Real(places.ConfigDir) != paths.Real(places.StateDir) {
		preferences = &Folder{Path: places.ConfigDir, Others: []string{}}
		if err := preferences.search("", nil); err != nil {
			return nil, err
		}
		all = slices.Insert(all, 0, preferences)
	}
	if file := places.PreferencesFile().Path; holdsPreferences(places, file) {
		name := filepath.Base(file)
		preferences.Others = slices.DeleteFunc(preferences.Others, func(other string) bool {
			return other == name
		})
		preferences.add(name, Preferences)
	}
	return slices.DeleteFunc(all, func(f *Folder) bool {
		isBare := len(f.Others) == 0 && f.isNamedForCcdial() && safefile.Exists(f.Path)
		return len(f.files) == 0 && !isBare
	}), nil
}

// recordedFiles returns the paths of the state folder's files that saves have written.
func recordedFiles(c *config.Config) map[string]bool {
	recorded := make(map[string]bool)
	for entry := range (store.Store{Config: c}).History() {
		for _, change := range entry.Records {
			recorded[paths.Real(change.Path)] = true
		}
	}
	return recorded
}

// holdsPreferences tells ccdial's settings.json from that of Claude Code, or of an editor.
func holdsPreferences(places config.Places, path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || paths.Real(path) == paths.Real(places.UserFile().Path) {
		return false
	}
	root := config.LoadPreferences(places).Saved()
	if !root.Is(jsonedit.Object) {
		return false
	}
	if root.Len() == 0 {
		return filepath.Base(places.ConfigDir) == "ccdial"
	}
	known := places.Catalogue.Root(schema.Preferences).Fields
	return !slices.ContainsFunc(root.Fields(), func(m jsonedit.Member) bool {
		return !slices.ContainsFunc(known, func(f schema.Field) bool { return f.Name == m.Name })
	})
}

// A matcher is a shape, with the steps of its path that are still to come.
type matcher struct {
	kind     Kind
	steps    []*regexp.Regexp
	start    *regexp.Regexp
	anyDepth bool // the last step may repeat
	isCommon bool
}

func compileShapes() (all []matcher) {
	for i, s := range slices.Concat(shapes[:], commonShapes[:]) {
		m := matcher{kind: s.kind, start: regexp.MustCompile(`^(?:` + s.start + `)`)}
		m.isCommon = i >= len(shapes)
		m.anyDepth = strings.HasSuffix(s.path, "**")
		path := strings.NewReplacer("KEY", "[0-9a-f]{32}", "**", ".+").Replace(s.path)
		for step := range strings.SplitSeq(path, "/") {
			m.steps = append(m.steps, regexp.MustCompile(`^(?:`+step+`)$`))
		}
		all = append(all, m)
	}
	return all
}

// search enters only the folders that a shape leads through.
func (f *Folder) search(folder string, matchers []matcher) error {
	entries, err := os.ReadDir(filepath.Join(f.Path, folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	isStage := regexp.MustCompile(`^` + stage + `$`).MatchString
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		var kind Kind
		var inner []matcher
		for _, m := range matchers {
			switch {
			case !m.steps[0].MatchString(entry.Name()):
			case len(m.steps) > 1 && entry.IsDir():
				m.steps = m.steps[1:]
				inner = append(inner, m)
			case m.anyDepth && entry.IsDir():
				inner = append(inner, m)
			case len(m.steps) == 1 && entry.Type().IsRegular() && f.owns(name, m):
				kind = m.kind
			}
		}
		switch {
		case kind != "":
			f.add(name, kind)
		case entry.Type().IsRegular() && isStage(entry.Name()):
			f.add(name, Caches)
		case inner != nil:
			before := len(f.files)
			if err := f.search(name, inner); err != nil {
				return err
			}
			if len(f.files) > before || isPrivate(entry) || f.isNamedForCcdial() {
				f.folders = append(f.folders, name)
			}
		default:
			f.Others = append(f.Others, name)
		}
	}
	return nil
}

// owns reports whether a file at one of ccdial's paths was written by ccdial.
func (f *Folder) owns(name string, m matcher) bool {
	if m.isCommon && !f.isNamedForCcdial() {
		return f.recorded[paths.Real(filepath.Join(f.Path, name))]
	}
	return m.start.Match(f.head(name))
}

// isPrivate reports whether a folder has the mode that ccdial gives its own.
func isPrivate(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && info.Mode().Perm() == 0o700
}

func (f *Folder) isNamedForCcdial() bool { return filepath.Base(f.Path) == "ccdial" }

// head returns a file's first bytes, or what no shape starts with if they cannot be read.
func (f *Folder) head(name string) []byte {
	head, err := safefile.ReadStart(filepath.Join(f.Path, name), 100)
	if err != nil {
		return []byte{0}
	}
	return head
}

func (f *Folder) add(name string, kind Kind) {
	if kind == Profiles {
		// They go before the history, which tells a run after a kill that they are ccdial's.
		f.files = slices.Insert(f.files, 0, name)
	} else {
		f.files = append(f.files, name)
	}
	if !slices.Contains(f.Holds, kind) {
		f.Holds = append(f.Holds, kind)
	}
}

// Delete removes ccdial's files, and the folders that this leaves empty. The folder itself stays
// if a variable chose it under another name.
func (f *Folder) Delete() error {
	root, err := os.OpenRoot(f.Path)
	if err != nil {
		return err
	}
	var failures []error
	for _, name := range f.files {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			failures = append(failures, err)
		}
	}
	for _, name := range f.folders {
		root.Remove(name) // it fails for one that holds something
	}
	root.Close()
	if len(failures) > 0 {
		return errors.New("not all of " + f.Path + " could be deleted: " + failures[0].Error())
	}
	if info, err := os.Lstat(f.Path); err == nil && info.IsDir() && f.isNamedForCcdial() {
		os.Remove(f.Path) // likewise
	}
	return nil
}
