package report

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/rich"
	"ccdial/permit/preset"
)

// A SettingList is the settings that are set, with their sources, and the presets that are on.
type SettingList struct {
	Settings []Value          `json:"settings"`
	Presets  []preset.Enabled `json:"presets"`

	settings *config.Config
	words    []string
}

// ListOptions choose what a [SettingList] holds.
type ListOptions struct {
	Words         []string     // only the settings that have them all, at their defaults too
	All           bool         // the settings at their defaults too
	Scope         schema.Scope // only what this scope has saved; 0 for what is in force
	NoPreferences bool
	Secrets       Secrets
}

// NewSettingList lists settings in the order of their keys.
func NewSettingList(settings *config.Config, options ListOptions) SettingList {
	list := SettingList{Settings: []Value{}, settings: settings, words: options.Words}
	for _, s := range settings.Listed() {
		if (s.Own() && options.NoPreferences) || !mentionsAll(s, options.Words) {
			continue
		}
		r := settings.Resolve(s)
		value := NewValue(r, options.Secrets)
		if options.Scope != 0 {
			value = NewSavedValue(r, settings.File(options.Scope, s.Path...), options.Secrets)
		}
		isSet := value.resolution.Value != nil || len(value.Layers) > 0
		if options.All || len(options.Words) > 0 || isSet {
			list.Settings = append(list.Settings, value)
		}
	}
	slices.SortStableFunc(list.Settings, func(a, b Value) int {
		return slices.Compare(a.resolution.Path, b.resolution.Path)
	})
	files := settings.Distinct()
	if options.Scope != 0 {
		files = []*config.File{settings.File(options.Scope, "permissions")}
	}
	list.Presets = preset.EnabledIn(settings, files...)
	return list
}

func mentionsAll(s schema.Setting, words []string) bool {
	for _, word := range words {
		described := strings.ToLower(s.Key() + " " + s.Label + " " + s.Help)
		if !strings.Contains(described, strings.ToLower(word)) {
			return false
		}
	}
	return true
}

// Lines gives each setting a row: its key, value, source, and what is amiss with it.
func (l SettingList) Lines() []rich.Line {
	if len(l.Settings) == 0 && len(l.words) > 0 {
		typed := strings.Join(l.words, " ")
		return []rich.Line{rich.Textf("No setting matches %q; ccdial list --all shows every key.", typed)}
	}
	if len(l.Settings) == 0 {
		return []rich.Line{rich.Textf("Nothing is set; ccdial list --all shows the defaults.")}
	}
	var lines []rich.Line
	for _, v := range l.Settings {
		r := v.resolution
		if r.HoldsVariables() && r.Value.Len() > 0 {
			continue // each variable has its own row
		}
		remarks := strings.Join(l.remarks(v), "; ")
		last := rich.Warn(remarks)
		if remarks == "" && len(l.words) > 0 {
			last = rich.Muted(r.Label)
		}
		lines = append(lines, rich.Row(rich.Plain(v.Key), listedValue(v), rich.Muted(v.source), last))
	}
	if len(l.words) > 0 {
		return lines
	}
	return append(lines, enabledPresetLines(l.settings.Places, l.Presets)...)
}

func listedValue(v Value) rich.Span {
	const maxWidth = 40
	var shown string
	switch {
	case v.Value == nil:
		shown = "-"
	case v.Value.IsContainer() && len(v.Layers) == 1 && !v.Layers[0].Value.IsContainer():
		shown = bare(v.Layers[0].Value) // as it is written: Claude Code expands "attribution": false
	case v.Value.Len() > maxWidth, v.Value.IsContainer() && len(bare(v.Value)) > maxWidth:
		shown = config.Summary(v.resolution.Setting, v.Value)
	default:
		shown = bare(v.Value)
	}
	if v.resolution.Value == nil {
		return rich.Muted(shown).Max(maxWidth)
	}
	return rich.Accent(shown).Max(maxWidth)
}

func (l SettingList) remarks(v Value) []string {
	r := v.resolution
	var remarks []string
	for _, layer := range r.Layers {
		switch {
		case layer.Limit.Kind != 0:
			remarks = append(remarks, layer.File.Scope.Title()+" value limited")
		case layer.Standing == config.InForce, layer.Standing == config.Inactive:
		case layer.Standing == config.Overridden && !v.oneScope:
		default:
			remarks = append(remarks, layer.File.Scope.Title()+" value "+layer.Standing.Words())
		}
	}
	switch inactive := inactivity(r); {
	case r.Unlisted() && l.settings.IsNewerKey(r.Path):
		remarks = append(remarks, "newer than ccdial")
	case r.Unlisted():
		remarks = append(remarks, "unknown key")
	case inactive.Kind != 0:
		remarks = append(remarks, "inactive: "+inactive.String())
	}
	if l.settings.ShellDiffers(r) {
		remarks = append(remarks, "the shell has another value")
	}
	return remarks
}

// inactivity also serves the value of one scope, whose resolution has nothing but its layer.
func inactivity(r config.Resolution) config.Reason {
	for _, layer := range r.Layers {
		if layer.Standing == config.Inactive {
			return layer.Reason
		}
	}
	return r.Inactive
}
