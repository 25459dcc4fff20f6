package report

import (
	"cmp"
	"slices"

	"ccdial/config"
	"ccdial/config/stored"
	"ccdial/internal/rich"
	"ccdial/permit/hooks"
)

// An Uninstall is what is left of ccdial once its entries are out, and what has been deleted.
type Uninstall struct {
	Save
	Folders       []*stored.Folder `json:"folders"`
	Deleted       bool             `json:"deleted"`
	SwitchedOff   []string         `json:"switchedOff"`       // the hooks that only ccdial has
	Rescued       string           `json:"rescued,omitempty"` // the file that has them now
	Program       string           `json:"program"`
	RemoveCommand string           `json:"removeCommand,omitempty"` // none for a package manager's

	// Asked says that the save and [Uninstall.FolderLines] have been shown already.
	Asked bool `json:"-"`

	places config.Places
}

// NewUninstall describes the folders as they are before any deletion.
func NewUninstall(places config.Places, save Save, folders []*stored.Folder, off []*hooks.Hook) Uninstall {
	u := Uninstall{Save: save, Folders: List(folders), SwitchedOff: []string{}, places: places}
	for _, folder := range folders {
		folder.Holds = List(folder.Holds)
	}
	for _, h := range off {
		file := cmp.Or(places.Tilde(h.File), "a file that is no longer known")
		u.SwitchedOff = append(u.SwitchedOff, h.Label()+", from "+file)
	}
	return u
}

var storedKinds = [...]struct {
	kind  stored.Kind
	words string
}{
	{stored.Preferences, "your preferences and gate rules"},
	{stored.Profiles, "your profiles"},
	{stored.History, "the history for undo, with copies of your settings and their secrets"},
	{stored.Records, "what setup, presets and named sets replaced"},
	{stored.Hooks, "the record of switched hooks"},
	{stored.Usage, "the usage ledger, which outlasts transcripts"},
	{stored.Logs, "logs"},
	{stored.Caches, "caches"},
}

// FolderLines says what deleting the folders would lose.
func (u Uninstall) FolderLines() (lines []rich.Line) {
	for _, folder := range u.Folders {
		var holds []string
		for _, row := range storedKinds {
			if slices.Contains(folder.Holds, row.kind) {
				holds = append(holds, row.words)
			}
		}
		lines = append(lines, namedLines(u.places.Tilde(folder.Path)+" holds:", holds)...)
	}
	return append(lines, namedLines("Hooks of yours that are switched off, and stay off:", u.SwitchedOff)...)
}

func (u Uninstall) Lines() (lines []rich.Line) {
	if !u.Asked {
		lines = append(u.Save.Lines(), u.FolderLines()...)
	}
	if u.Rescued != "" {
		path := u.places.Tilde(u.Rescued)
		lines = append(lines, rich.Textf("The hooks that are switched off are now in %s", path))
	}
	for _, folder := range u.Folders {
		path := u.places.Tilde(folder.Path)
		switch {
		case !u.Deleted:
		case len(folder.Others) == 0:
			lines = append(lines, rich.Line{rich.Good("Deleted"), rich.Plain(" " + path)})
		default:
			left := " ccdial's files in " + path + ", and left " + fewNames(folder.Others)
			lines = append(lines, rich.Line{rich.Good("Deleted"), rich.Plain(left)})
		}
	}
	if !u.Deleted && !u.DryRun && len(u.Folders) > 0 {
		lines = append(lines, rich.Advice("The folders stay. To delete them", "ccdial uninstall --delete-data"))
	}
	if u.RemoveCommand == "" {
		return append(lines, rich.Textf("Remove %s with the package manager that installed it.", u.Program))
	}
	advice := "To remove the program, once Claude Code's running sessions have ended:"
	return append(lines, rich.Textf("%s", advice), rich.Unwrapped(rich.Plain("  "+u.RemoveCommand)))
}

// Cautions are those of the save, unless that has been shown.
func (u Uninstall) Cautions() []string {
	if u.Asked {
		return nil
	}
	return u.Save.Cautions()
}
