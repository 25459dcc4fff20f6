package report

import (
	"fmt"
	"strings"

	"ccdial/config/sets"
	"ccdial/config/store"
	"ccdial/internal/rich"
)

// An Applied is what applying a source did, or would do.
type Applied struct {
	Save
	Set          string   `json:"set,omitempty"`
	ClaudeCode   string   `json:"claudeCode,omitempty"` // the release that it was checked for, if one is known
	Drift        bool     `json:"drift"`                // the scope was not in line with the source
	Consequences []string `json:"consequences"`         // what it runs, sends, grants or overwrites
	Replaced     []string `json:"replaced"`             // the user's own values, or those edited since
	Kept         []string `json:"kept"`                 // no longer in the set, but edited since
	Skipped      []string `json:"skipped"`              // masked in the source
	Extra        []string `json:"extra"`                // beyond the source; only looked for on request

	// Agreed says that the consequences have been shown already, or need not be.
	Agreed bool `json:"-"`
}

// NewApplied describes a change whose edits have been planned or committed, with this result.
func NewApplied(save Save, change *sets.Change, result store.Result) Applied {
	return Applied{
		Save:         save,
		Drift:        save.Changed,
		Consequences: change.Consequences(result),
		Replaced:     change.Replaced(),
		Kept:         change.Kept(),
		Skipped:      change.Skipped(),
		Extra:        []string{},
	}
}

func (a Applied) Lines() []rich.Line {
	lines := a.Save.Lines()
	if !a.Agreed {
		lines = append(lines, ConsequenceLines(a.Consequences)...)
	}
	if a.Set != "" {
		lines = append(lines, namedLines("Replaced, and kept for undo:", a.Replaced)...)
	}
	lines = append(lines, namedLines("Kept, as it was edited since:", a.Kept)...)
	lines = append(lines, namedLines("Skipped, as it is masked in the source:", a.Skipped)...)
	return append(lines, namedLines("Beyond the source:", a.Extra)...)
}

// ConsequenceLines lists what a source runs, sends, grants or overwrites.
func ConsequenceLines(consequences []string) []rich.Line {
	var lines []rich.Line
	for _, consequence := range consequences {
		lines = append(lines, rich.Warning("It "+consequence))
	}
	return lines
}

func namedLines(heading string, names []string) []rich.Line {
	if len(names) == 0 {
		return nil
	}
	lines := []rich.Line{{rich.Strong(heading)}}
	for _, name := range names {
		lines = append(lines, rich.Line{rich.Plain("  " + name)})
	}
	return lines
}

// FewNames joins names, and counts those that would make the line long.
func FewNames(names []string) string {
	const maxNamed = 5
	if len(names) <= maxNamed {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), len(names)-maxNamed)
}
