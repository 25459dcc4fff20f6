package report

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/profile"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/rich"
)

// NoProfiles is what there is to say before the first is saved.
const NoProfiles = "No profiles. ccdial profile save NAME keeps the User set-up under a name."

// Profiles lists the saved set-ups.
type Profiles struct {
	Profiles []Profile `json:"profiles"`
}

// A Profile is one saved set-up, without any of its values.
type Profile struct {
	Name     string          `json:"name"`
	InUse    bool            `json:"inUse"`
	Edited   []string        `json:"edited,omitempty"` // changed or removed while in use, and not saved
	Provider schema.Provider `json:"provider"`
	Folder   string          `json:"folder"`
	Settings []string        `json:"settings"`
	Files    []string        `json:"files"`
	Servers  []string        `json:"servers"`
	Error    string          `json:"error,omitempty"`

	shortFolder string
}

// NewProfiles reads every profile.
func NewProfiles(settings *config.Config) Profiles {
	places := settings.Places
	result := Profiles{Profiles: []Profile{}}
	inUse := profile.InUse(places)
	for _, name := range profile.Names(places) {
		saved, err := profile.Read(places, name)
		row := Profile{
			Name:        name,
			InUse:       name == inUse,
			Provider:    saved.Provider(),
			Folder:      saved.Dir,
			Settings:    []string{},
			Files:       []string{},
			Servers:     []string{},
			Error:       errorText(err),
			shortFolder: places.Tilde(saved.Dir),
		}
		if row.InUse {
			row.Edited = profile.Edited(settings)
		}
		for _, m := range saved.Source.Settings.Fields() {
			row.Settings = append(row.Settings, m.Name)
		}
		for _, file := range saved.Source.Files {
			row.Files = append(row.Files, file.Path)
		}
		for _, m := range saved.Source.Servers.Fields() {
			row.Servers = append(row.Servers, m.Name)
		}
		result.Profiles = append(result.Profiles, row)
	}
	return result
}

func (r Profiles) Lines() []rich.Line {
	if len(r.Profiles) == 0 {
		return []rich.Line{{rich.Muted(NoProfiles)}}
	}
	var rows []rich.Line
	for _, p := range r.Profiles {
		rows = append(rows, p.Cells())
	}
	return rich.Table(rows...)
}

// Cells returns the profile's name, whether it is in use, its provider and its size.
func (p Profile) Cells() rich.Line {
	state := rich.Plain("")
	if len(p.Edited) > 0 {
		state = rich.Warn("in use, edited")
	} else if p.InUse {
		state = rich.Good("in use")
	}
	if p.Error != "" {
		return rich.Line{rich.Plain(p.Name), state, rich.Bad("unreadable"), rich.Muted(p.Error)}
	}
	counts := []string{human.Count(len(p.Settings), "setting")}
	if len(p.Files) > 0 {
		counts = append(counts, human.Count(len(p.Files), "file"))
	}
	if len(p.Servers) > 0 {
		counts = append(counts, human.Count(len(p.Servers), "server"))
	}
	size := rich.Muted(strings.Join(counts, ", "))
	return rich.Line{rich.Plain(p.Name), state, rich.Plain(p.Provider.String()), size}
}

// Details names what the profile holds.
func (p Profile) Details(int) []rich.Line {
	if p.Error != "" {
		return []rich.Line{rich.Failure(p.Error)}
	}
	facts := []rich.Fact{rich.NewFact("Provider", rich.Plain(p.Provider.String()))}
	add := func(label string, names []string) {
		if len(names) > 0 {
			facts = append(facts, rich.NewFact(label, rich.Plain(fewNames(names))))
		}
	}
	add("Edited", p.Edited)
	add("Settings", p.Settings)
	add("Files", p.Files)
	add("Servers", p.Servers)
	facts = append(facts,
		rich.NewFact("Folder", rich.Plain(p.shortFolder)),
		rich.NewFact("One terminal", rich.Accent("ccdial run --profile "+p.Name)))
	return rich.Facts(facts...)
}

// UnsavedLines names the edits that a switch would take back, if any, and says how to keep them.
func UnsavedLines(places config.Places, unsaved profile.Unsaved) []rich.Line {
	if unsaved.IsEmpty() {
		return nil
	}
	return slices.Concat(
		namedLines("The switch puts back these, which you had removed:", unsaved.Removals),
		namedLines("The switch drops your edits to these, which no profile has:", unsaved.Edits),
		[]rich.Line{rich.Textf("To keep your version, first run: %s", saveCommand(places))})
}

// UnsavedCaution is [UnsavedLines] for a switch that is made without a question.
func UnsavedCaution(places config.Places, unsaved profile.Unsaved) string {
	var effects []string
	if unsaved.Removals != nil {
		effects = append(effects, "puts back "+fewNames(unsaved.Removals)+", which you had removed")
	}
	if unsaved.Edits != nil {
		effects = append(effects, "drops your unsaved edits to "+fewNames(unsaved.Edits))
	}
	return "this " + strings.Join(effects, ", and ") +
		"; to keep your version, run ccdial undo and then " + saveCommand(places)
}

// OldProfileCaution is for a repair of something that the profile in use holds.
func OldProfileCaution(places config.Places) string {
	return "the profile " + profile.InUse(places) + " still has the faults, " +
		"so a switch would bring them back; to keep the repairs, run " + saveCommand(places)
}

func saveCommand(places config.Places) string {
	return "ccdial profile save " + cmp.Or(profile.InUse(places), "NAME")
}

// LayerCautions says how a session under a profile differs from a machine switched to it.
func LayerCautions(layer profile.Layer) (cautions []string) {
	add := func(lead string, names []string) {
		if len(names) > 0 {
			cautions = append(cautions, lead+fewNames(names))
		}
	}
	add("blanked for this session, as not the profile's own: ", layer.Blanked)
	add("one session cannot be given the profile's ", layer.Missing)
	add("the User set-up's files and servers still apply, and so do its ", layer.Staying)
	return cautions
}
