package report

import (
	"bytes"
	"encoding/json"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/rich"
)

// Saved holds the fields that the JSON of every command has after a save.
type Saved struct {
	Changed bool         `json:"changed"`
	DryRun  bool         `json:"dryRun"`
	ID      int          `json:"id,omitempty"`
	Files   []FileChange `json:"files"`
}

// NewSaved describes what a save did or, in a dry run, would do.
func NewSaved(places config.Places, result store.Result, dryRun bool, secrets Secrets) Saved {
	return Saved{
		Changed: len(result.Changes) > 0,
		DryRun:  dryRun,
		ID:      result.ID,
		Files:   fileChanges(places, result.Changes, secrets),
	}
}

// A FileChange is the change to one file. Its diff is costly, and only worked out if it is shown.
type FileChange struct {
	change  store.Change
	places  config.Places
	secrets Secrets
}

func fileChanges(places config.Places, changes []store.Change, secrets Secrets) []FileChange {
	files := []FileChange{}
	for _, change := range changes {
		files = append(files, FileChange{change, places, secrets})
	}
	return files
}

func (f FileChange) diff() string      { return f.change.Diff(f.places, f.secrets == Revealed) }
func (f FileChange) shortPath() string { return f.places.Short(f.change.Path) }

func (f FileChange) verb() string {
	switch {
	case f.change.Before == nil:
		return "Created"
	case f.change.After == nil:
		return "Removed"
	}
	return "Changed"
}

// MarshalJSON gives the scope, the path and the diff.
func (f FileChange) MarshalJSON() ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		Scope schema.Scope `json:"scope"`
		Path  string       `json:"path"`
		Diff  string       `json:"diff"`
	}{f.change.Scope, f.change.Path, f.diff()})
	return data.Bytes(), err
}

// DiffLines shows changes as unified diffs.
func DiffLines(places config.Places, changes []store.Change, secrets Secrets) []rich.Line {
	return diffLines(fileChanges(places, changes, secrets))
}

func diffLines(files []FileChange) []rich.Line {
	var lines []rich.Line
	for _, file := range files {
		lines = append(lines, rich.Diff(file.diff())...)
	}
	return lines
}

// A Save is the whole answer of a command that does nothing but save.
type Save struct {
	Saved
	Warnings []string `json:"warnings"` // the notes, and then the cautions

	Title    string `json:"-"`
	Values   string `json:"-"` // those that changed, in words
	ShowDiff bool   `json:"-"`

	notes, cautions []string
}

// NewSave adds to what was saved the store's notes, and the cautions about the new values.
func NewSave(saved Saved, notes, cautions []string) Save {
	return Save{
		Saved:    saved,
		Warnings: List(slices.Concat(notes, cautions)),
		notes:    notes,
		cautions: cautions,
	}
}

func (s Save) Lines() []rich.Line {
	var lines []rich.Line
	if s.ShowDiff {
		lines = diffLines(s.Files)
	}
	if !s.Changed {
		lines = append(lines, rich.Textf("Nothing to change."))
	}
	for i, file := range s.Files {
		// Several servers in .claude.json are one file.
		isRepeat := i > 0 && s.Files[i-1].change.Path == file.change.Path
		if !s.DryRun && !isRepeat {
			title := rich.Muted(" (" + s.Title + ")")
			lines = append(lines, rich.Line{rich.Good(file.verb()), rich.Plain(" " + file.shortPath()), title})
		}
	}
	if s.Values != "" {
		lines = append(lines, rich.Textf("%s", s.Values))
	}
	for _, note := range s.notes {
		lines = append(lines, rich.Textf("%s", note))
	}
	return lines
}

func (s Save) Cautions() []string { return s.cautions }
