package doctor

import (
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/safefile"
)

// A Forecast is what the doctor would say once a change was saved.
type Forecast struct {
	before Subject
	all    []Finding // the findings and then the notes, without those that are silenced
}

// Preview examines the settings as a change would leave them. It is how the commands and the
// editors that write learn what is wrong with a value, so that they need no checks of their own.
func Preview(before Subject, after *config.Config) Forecast {
	before.settingsOnly = true
	changed := Subject{Config: after, Alone: before.Alone, Planned: before.Planned, settingsOnly: true}
	before.Planned = safefile.Overlay{}
	report := examine(changed)
	return Forecast{before: before, all: slices.Concat(report.Findings, report.Notes)}
}

// New returns the findings and notes that the change brings, in any file.
func (f Forecast) New() []Finding {
	if len(f.all) == 0 {
		return nil
	}
	earlier := examine(f.before)
	known := map[identity]int{}
	for _, finding := range slices.Concat(earlier.Findings, earlier.Notes) {
		known[finding.identity()]++
	}
	var brought []Finding
	for _, finding := range f.all {
		if id := finding.identity(); known[id] > 0 {
			known[id]--
		} else {
			brought = append(brought, finding)
		}
	}
	return brought
}

// At returns what would be said of the value at a path of a file, or of something inside it.
func (f Forecast) At(file string, path []string) []Finding {
	var found []Finding
	for i := range f.all {
		if finding := &f.all[i]; finding.File == file && schema.Within(finding.Path, path) {
			found = append(found, *finding)
		}
	}
	return found
}

// An identity is what stays the same in a finding when a change moves its line.
type identity struct {
	file, check string
	key         string // the path, without its list indexes
	value       string
}

func (f Finding) identity() identity {
	key := schema.PathKey(slices.DeleteFunc(slices.Clone(f.Path), schema.IsIndex))
	id := identity{file: f.File, check: f.Check, key: key}
	if f.value != nil && !f.value.IsContainer() {
		id.value = f.value.Text
	}
	return id
}
