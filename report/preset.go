package report

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/rich"
	"ccdial/internal/shell"
	"ccdial/permit/preset"
)

// Presets says how much of each preset one file has.
type Presets struct {
	File    string   `json:"file"`
	Presets []Preset `json:"presets"`

	settings *config.Config
}

// A Preset is one preset, as it stands in a file or would go into it.
type Preset struct {
	Name       string          `json:"name"`
	Summary    string          `json:"summary"`
	Note       string          `json:"note,omitempty"`
	RunsCode   bool            `json:"runsProjectCode"`
	Enabled    bool            `json:"enabled"`
	State      preset.State    `json:"state"`
	NotInForce string          `json:"notInForce,omitempty"` // why it does not work, though saved
	Gaps       []string        `json:"gaps,omitempty"`       // what it leaves open here
	Rules      []preset.Rule   `json:"rules"`
	Switches   []preset.Switch `json:"settings,omitempty"`

	preset       preset.Preset
	present, all int
	warning      string
	file         string // as it is shown
}

// NewPresets holds presets against a file.
func NewPresets(settings *config.Config, file *config.File, presets []preset.Preset) Presets {
	result := Presets{File: file.Path, settings: settings}
	contents := preset.ContentsOf(file)
	for _, p := range presets {
		p = p.For(settings)
		state := contents.State(p)
		present, all := contents.Count(p)
		result.Presets = append(result.Presets, Preset{
			Name: p.Name, Summary: p.Summary, Note: p.Note, RunsCode: p.RunsCode,
			Enabled: state == preset.On, State: state, Rules: p.Rules(), Switches: p.Switches,
			NotInForce: contents.WhyIdle(settings, p),
			Gaps:       p.Gaps(settings),
			warning:    p.Warning(settings.Catalogue, file.Scope),
			preset:     p, present: present, all: all, file: settings.Short(file.Path),
		})
	}
	return result
}

// Lines gives a row to each preset, and names those that are on in other files.
func (r Presets) Lines() []rich.Line {
	var lines []rich.Line
	for _, p := range r.Presets {
		mark := rich.Plain("")
		if p.RunsCode {
			mark = rich.Warn("!")
		}
		lines = append(lines, rich.Row(rich.Plain(p.Name), p.stateSpan(), mark, rich.Plain(p.Summary)))
	}
	lines = append(lines, nil, rich.Line{
		rich.Muted("On or off in " + r.settings.Short(r.File) + ". "),
		rich.Warn("!"),
		rich.Muted(" marks those that run project code."),
	}, rich.Advice("To see the rules of one", "ccdial preset show NAME"))
	if slices.ContainsFunc(r.Presets, func(p Preset) bool { return p.State == preset.Outdated }) {
		lines = append(lines, rich.Advice("To update those that are outdated", "ccdial preset upgrade"))
	}
	for _, p := range r.Presets {
		if p.NotInForce != "" {
			lines = append(lines, p.idleWarning())
		} else if p.hasGaps() {
			lines = append(lines, p.gapsWarning())
		}
	}
	enabled := preset.EnabledIn(r.settings, r.settings.Distinct()...)
	others := slices.DeleteFunc(enabled, func(e preset.Enabled) bool { return e.File == r.File })
	return append(lines, enabledPresetLines(r.settings.Places, others)...)
}

// PresetDetails is [Presets] with all that there is to know of each.
type PresetDetails struct{ Presets }

func (r PresetDetails) Lines() []rich.Line {
	var lines []rich.Line
	for _, p := range r.Presets.Presets {
		lines = append(lines, nil)
		lines = append(lines, p.Details(0)...)
	}
	return lines[1:]
}

// enabledPresetLines gives a line to each file in which presets are on, after a blank one.
func enabledPresetLines(places config.Places, enabled []preset.Enabled) []rich.Line {
	var lines []rich.Line
	for len(enabled) > 0 {
		file := enabled[0].File
		end := slices.IndexFunc(enabled, func(e preset.Enabled) bool { return e.File != file })
		if end < 0 {
			end = len(enabled)
		}
		label := rich.Muted("Presets in " + places.Short(file) + ": ")
		lines = append(lines, rich.Line{label, rich.Accent(PresetNames(enabled[:end]))})
		enabled = enabled[end:]
	}
	if lines == nil {
		return nil
	}
	return append([]rich.Line{nil}, lines...)
}

// PresetNames names each of the presets once, with commas between.
func PresetNames(enabled []preset.Enabled) string {
	var names []string
	for _, e := range enabled {
		name := e.Name
		if e.Outdated {
			name += " (outdated)"
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// Cells returns the preset's name, its state and what kind it is.
func (p Preset) Cells() rich.Line {
	kind := rich.Muted("only reads")
	switch {
	case p.RunsCode:
		kind = rich.Warn("runs project code")
	case len(p.preset.Allow) == 0:
		kind = rich.Muted("restricts")
	}
	return rich.Line{rich.Plain(p.Name), p.stateSpan(), kind}
}

func (p Preset) idleWarning() rich.Line {
	return rich.Warning(p.Name + " is not in force. " + p.NotInForce)
}

func (p Preset) gapsWarning() rich.Line {
	return rich.Warning(rich.Capitalize(PresetGaps(p.Name, p.Gaps)))
}

func (p Preset) hasGaps() bool { return p.Enabled && len(p.Gaps) > 0 }

func (p Preset) stateSpan() rich.Span {
	if p.NotInForce != "" {
		return rich.Warn("not in force")
	}
	if p.hasGaps() {
		return rich.Warn("on, with gaps")
	}
	switch p.State {
	case preset.On:
		return rich.Good("on")
	case preset.Outdated:
		return rich.Warn("outdated")
	case preset.Partial:
		return rich.Muted(fmt.Sprintf("%d of %d", p.present, p.all))
	}
	return rich.Muted("off")
}

// Details describes the preset, with as many rules to a row as fit in width.
func (p Preset) Details(width int) []rich.Line {
	const labelWidth = len("Allow  ")
	lines := []rich.Line{{rich.Strong(p.Summary)}}
	if p.NotInForce != "" {
		lines = append(lines, p.idleWarning())
	}
	if len(p.Gaps) > 0 {
		lines = append(lines, p.gapsWarning())
	}
	if p.warning != "" {
		lines = append(lines, rich.Warning(p.warning))
	}
	if p.Note != "" {
		lines = append(lines, rich.Line{rich.Plain(p.Note)})
	}
	var switches []string
	for _, s := range p.Switches {
		switches = append(switches, fmt.Sprintf("%s = %t", s.Key, s.On))
	}
	facts := []rich.Fact{rich.NewFact("File", rich.Plain(p.file))}
	facts = append(facts, packedFacts("Sets", switches, width-labelWidth)...)
	facts = append(facts, packedFacts("Allow", p.preset.Allow, width-labelWidth)...)
	facts = append(facts, packedFacts("Ask", p.preset.Ask, width-labelWidth)...)
	facts = append(facts, packedFacts("Deny", p.preset.Deny, width-labelWidth)...)
	return append(lines, rich.Facts(facts...)...)
}

// packedFacts lists items under one label, as many to a row as fit in width.
func packedFacts(label string, items []string, width int) []rich.Fact {
	var facts []rich.Fact
	for i, item := range items {
		if i == 0 {
			facts = append(facts, rich.NewFact(label, rich.Accent(item)))
		} else if row := &facts[len(facts)-1].Value; row.Width()+len("  "+item) <= width {
			*row = append(*row, rich.Accent("  "+item))
		} else {
			facts = append(facts, rich.NewFact("", rich.Accent(item)))
		}
	}
	return facts
}

// KeptRules says which rules the removal of a preset leaves in place, or is "".
func KeptRules(change preset.Change) string {
	kept := change.Kept
	switch len(kept) {
	case 0:
		return ""
	case 1:
		return kept[0].Text + " stays, as no preset put it there"
	}
	return fmt.Sprintf("%s and %d more stay, as no preset put them there", kept[0].Text, len(kept)-1)
}

// PresetGaps words what a preset leaves open, or is "".
func PresetGaps(name string, gaps []string) string {
	if len(gaps) == 0 {
		return ""
	}
	return "the " + name + " preset has gaps: " + strings.Join(gaps, ", and ") +
		"; to see what is open: ccdial audit"
}

// PresetsElsewhere says which other files keep on the presets that leave one file.
func PresetsElsewhere(settings *config.Config, file *config.File, removed ...preset.Preset) []string {
	var notes []string
	for _, e := range preset.EnabledIn(settings, settings.Distinct()...) {
		isRemoved := slices.ContainsFunc(removed, func(p preset.Preset) bool { return p.Name == e.Name })
		if !isRemoved || e.File == file.Path {
			continue
		}
		note := "the " + e.Name + " preset stays on in " + settings.Short(e.File)
		command := "; to remove it there: ccdial preset remove " + e.Name
		switch {
		case e.Scope == schema.Managed:
		case settings.File(e.Scope, "permissions").Path == e.File:
			note += command + " --scope " + e.Scope.String()
		default:
			note += command + " --file " + shell.Quote(e.File)
		}
		notes = append(notes, note)
	}
	return notes
}

// NextPresets offers, for presets that were just added to a file, those that close what they leave open.
func NextPresets(added []preset.Preset, file *config.File, byPath bool) []string {
	var offers []string
	for _, p := range added {
		next, err := preset.Named(p.Next)
		isAdded := slices.ContainsFunc(added, func(other preset.Preset) bool { return other.Name == p.Next })
		if err != nil || isAdded || preset.ContentsOf(file).State(next) == preset.On {
			continue
		}
		command := "ccdial preset add " + next.Name
		if byPath {
			command += " --file " + shell.Quote(file.Path)
		} else if file.Scope != schema.User {
			command += " --scope " + file.Scope.String()
		}
		offers = append(offers, p.Name+" does not stop a search of a folder, or a script; this does: "+command)
	}
	return offers
}
