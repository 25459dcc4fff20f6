package report

import (
	"cmp"
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/setup"
	"ccdial/doctor"
	"ccdial/internal/jsonedit"
)

// Caveats says which of the settings that were saved to a target are not in force or cannot work,
// and why.
func Caveats(
	before doctor.Subject, after *config.Config, t config.Target, saved []schema.Setting,
) []string {
	var caveats []string
	var explained []schema.Setting
	for _, setting := range saved {
		if caveat := after.Caveat(setting, t); caveat != "" {
			caveats = append(caveats, setting.Key()+": "+caveat)
			explained = append(explained, setting)
		}
	}
	if !slices.ContainsFunc(saved, worthExamining) {
		return caveats
	}
	forecast := doctor.Preview(before, after)
	for _, f := range forecast.New() {
		// A finding on a whole setting repeats its caveat. One on an entry of it does not.
		isRepeat := !f.Blocks && f.Effect != doctor.ExposedSecret && f.File == t.Path &&
			slices.ContainsFunc(explained, func(s schema.Setting) bool { return schema.Within(s.Path, f.Path) })
		if !f.IsNote() && !f.FromLoader && !isRepeat {
			caveats = append(caveats, fmt.Sprintf("%s:%d: %s", after.Short(f.File), f.Line, f.Message))
		}
	}
	return caveats
}

// worthExamining spares the doctor, who reads every rule of every file, a plain top-level value
// such as a language or a model: once that loads, it works.
func worthExamining(s schema.Setting) bool {
	inert := s.Stake == 0 && s.Lax == nil && (s.Holds == 0 || s.Holds == schema.ModelChoice)
	return s.Structured() || len(s.Path) > 1 || !inert
}

// HeldElsewhere says which of the items that leave one file's list are in other files too.
func HeldElsewhere(
	c *config.Config, list schema.Setting, from *config.File, items []*jsonedit.Value,
) []string {
	var caveats []string
	for _, layer := range c.Resolve(list).Layers {
		if layer.File.Path == from.Path {
			continue
		}
		for _, item := range items {
			same := func(other *jsonedit.Value) bool { return jsonedit.Equal(other, item) }
			if slices.ContainsFunc(layer.Saved.List(), same) {
				text := cmp.Or(item.Str(), item.String())
				caveats = append(caveats, fmt.Sprintf("%s: %s has %s too", list.Key(), c.Short(layer.File.Path), text))
			}
		}
	}
	return caveats
}

// SetupCaveats says what has to be done before saved preferences have any effect, each thing once.
func SetupCaveats(installer setup.Setup, saved []schema.Setting) []string {
	var caveats []string
	seen := make(map[string]bool)
	add := func(setting schema.Setting, caveat string) {
		if !seen[caveat] {
			seen[caveat] = true
			caveats = append(caveats, setting.Key()+": "+caveat)
		}
	}
	for _, setting := range saved {
		if part, wanted := installer.Wanted(setting); wanted {
			add(setting, "it has no effect until you run: "+part.Command())
		}
		for _, obstacle := range installer.Blocked(setting) {
			add(setting, obstacle)
		}
	}
	return caveats
}
