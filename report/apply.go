package report

import (
	"slices"

	"ccdial/config"
	"ccdial/config/sets"
	"ccdial/config/store"
	"ccdial/internal/rich"
)

// An Applied is what applying a source did, or would do.
type Applied struct {
	Save
	Set          string        `json:"set,omitempty"`
	ClaudeCode   string        `json:"claudeCode,omitempty"` // the release that it was checked for, if known
	Drift        bool          `json:"drift"`                // the scope was not in line with the source
	Risks        []config.Risk `json:"risks"`                // what it runs, sends, grants or overwrites
	Consequences []string      `json:"consequences"`         // the same, as sentences
	Problems     []string      `json:"problems"`             // what it brings, and does not work here
	Replaced     []string      `json:"replaced"`             // the user's own values, or those edited since
	Kept         []string      `json:"kept"`                 // no longer in the set, but edited since
	Needed       []string      `json:"needed"`               // files no longer in the source, which a command names
	Yielded      []string      `json:"yielded"`              // of a profile, where a named set has another value
	Skipped      []string      `json:"skipped"`              // masked in the source
	Extra        []string      `json:"extra"`                // beyond the source; only looked for on request

	// Agreed says that the consequences have been shown already, or need not be.
	Agreed bool `json:"-"`

	isProfile bool
}

// NewApplied describes a change whose edits have been planned or committed.
func NewApplied(save Save, change *sets.Change, result store.Result) Applied {
	applied := Applied{
		Save:         save,
		Drift:        save.Changed,
		Risks:        change.Risks(result),
		Consequences: []string{},
		Problems:     []string{},
		Replaced:     change.Replaced(),
		Kept:         change.Kept(),
		Needed:       change.Needed(),
		Yielded:      change.Yielded(),
		Skipped:      change.Skipped(),
		Extra:        []string{},
	}
	for _, risk := range applied.Risks {
		applied.Consequences = append(applied.Consequences, risk.String())
	}
	return applied
}

// OfProfile marks the change as a switch to a profile.
func (a *Applied) OfProfile(name string, change *sets.Change) {
	a.Set = name
	a.isProfile = true
	a.Extra = without(change.Extra(), slices.Concat(a.Kept, a.Needed))
}

func (a Applied) extraLines() []rich.Line {
	if a.isProfile && len(a.Extra) > 0 {
		return namedLines("Stays, as no profile or set brought it:", []string{fewNames(a.Extra)})
	}
	return namedLines(extraHeading, a.Extra)
}

func (a Applied) Lines() []rich.Line {
	lines := a.Save.Lines()
	if !a.Agreed {
		lines = append(lines, RiskLines(a.Risks)...)
	}
	if a.Set != "" && a.DryRun {
		lines = append(lines, namedLines("Would replace your own:", a.Replaced)...)
	} else if a.Set != "" {
		lines = append(lines, namedLines("Replaced, and kept for undo:", a.Replaced)...)
	}
	return slices.Concat(lines,
		namedLines(keptHeading, a.Kept),
		namedLines(neededHeading, a.Needed),
		namedLines("Not taken from the profile, as a named set has it:", a.Yielded),
		namedLines("Skipped, as it is masked in the source:", a.Skipped),
		a.extraLines(),
		ProblemLines(a.Problems, a.isProfile))
}

// ProblemLines lists what a source brings, and does not work here.
func ProblemLines(problems []string, isProfile bool) []rich.Line {
	if isProfile {
		return namedLines("From the profile, but not working here:", problems)
	}
	return namedLines("From the source, but not working here:", problems)
}

// Cautions leaves out what the lines give as problems.
func (a Applied) Cautions() []string { return without(a.Save.Cautions(), a.Problems) }

const (
	keptHeading   = "No longer in the source, but kept, as it was edited since:"
	neededHeading = "Not in the source, but kept, as a hook or another command still names it:"
	extraHeading  = "Not in the source:"
)

var riskHeadings = [...]struct {
	kind    config.RiskKind
	heading string
}{
	{config.Runs, "What it runs:"},
	{config.Sends, "Where it sends data:"},
	{config.Loosens, "What it allows:"},
	{config.Removes, "Protections that it takes away:"},
	{config.Deletes, "Settings that delete data:"},
	{config.Overwrites, "What it overwrites:"},
	{config.Drops, "What it removes, as the source lacks it:"},
	{config.SetsOther, "Other variables and settings that it sets:"},
}

// RiskLines lists what a source runs, sends, grants or overwrites, under a heading for each kind.
func RiskLines(risks []config.Risk) (lines []rich.Line) {
	for _, section := range riskSections(risks) {
		lines = append(lines, section...)
	}
	return lines
}

func riskSections(risks []config.Risk) (sections [][]rich.Line) {
	for _, row := range riskHeadings {
		section := []rich.Line{rich.Warning(row.heading)}
		for _, risk := range risks {
			if risk.Kind == row.kind {
				section = append(section, indented(rich.Plain(risk.What)))
			}
		}
		if len(section) > 1 {
			sections = append(sections, section)
		}
	}
	return sections
}

// UserCopyCaution names the files that a project gets, and that the source looks for in ~/.claude.
func UserCopyCaution(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	return []string{"the source names these in ~/.claude, so the project's copies are not used there: " +
		fewNames(names)}
}

// LeftOutCaution names what a source's folder holds besides its set-up, if anything.
func LeftOutCaution(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	return []string{"these are not part of a set-up, and were left out: " + fewNames(names)}
}
