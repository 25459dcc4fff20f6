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
// and why. With alone, the target is judged by itself.
func Caveats(before, after *config.Config, t config.Target, saved []schema.Setting, alone bool) []string {
	var caveats []string
	for _, setting := range saved {
		if caveat := after.Caveat(setting, t); caveat != "" {
			caveats = append(caveats, setting.Key()+": "+caveat)
		}
	}
	if slices.ContainsFunc(saved, mayMisfire) {
		caveats = append(caveats, newFindings(before, after, alone)...)
	}
	return caveats
}

// mayMisfire reports whether a valid value of the setting can still never match, or leak.
func mayMisfire(s schema.Setting) bool {
	return s.Structured() || s.Path[0] == "env" || s.Path[0] == "hooks"
}

// newFindings returns what the doctor would say of the saved values.
func newFindings(before, after *config.Config, alone bool) (messages []string) {
	misfires := func(settings *config.Config) []doctor.Finding {
		report := doctor.Examine(doctor.Patient{Config: settings, Alone: alone})
		return slices.DeleteFunc(report.Findings, func(f doctor.Finding) bool {
			return f.Effect != doctor.NeverMatches && f.Effect != doctor.ExposedSecret
		})
	}
	found := misfires(after)
	if len(found) == 0 {
		return nil
	}
	known := map[string]bool{}
	for _, f := range misfires(before) {
		known[f.File+f.Message] = true
	}
	for _, f := range found {
		if !known[f.File+f.Message] {
			messages = append(messages, fmt.Sprintf("%s:%d: %s", after.Short(f.File), f.Line, f.Message))
		}
	}
	return messages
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
