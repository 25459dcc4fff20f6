package report

import (
	"fmt"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/sets"
	"ccdial/internal/human"
	"ccdial/internal/rich"
)

// Sets lists the named sets that apply here.
type Sets struct {
	Sets []Set `json:"sets"`

	showsEntries bool
}

// A Set is what one name has put into one scope.
type Set struct {
	Name    string       `json:"name"`
	Scope   schema.Scope `json:"scope"`
	File    string       `json:"file"`
	Entries []string     `json:"entries"`
}

// NewSets lists all sets, or with a name, the entries of those that have it.
func NewSets(settings *config.Config, name string) (Sets, error) {
	result := Sets{Sets: []Set{}, showsEntries: name != ""}
	for _, file := range settings.Distinct() {
		applied, err := sets.List(settings.Places, file.Target)
		if err != nil {
			return result, err
		}
		for _, set := range applied {
			if name == "" || name == set.Name {
				result.Sets = append(result.Sets, Set{set.Name, file.Scope, file.Path, set.Names()})
			}
		}
	}
	if name != "" && len(result.Sets) == 0 {
		return result, fmt.Errorf("no set is named %q here; ccdial sets lists them", name)
	}
	return result, nil
}

func (r Sets) Lines() []rich.Line {
	if len(r.Sets) == 0 {
		return []rich.Line{{rich.Muted("No sets. ccdial apply SOURCE --as NAME makes one.")}}
	}
	var lines []rich.Line
	for _, set := range r.Sets {
		if r.showsEntries {
			lines = append(lines, namedLines(set.Name+", in "+set.Scope.Title()+":", set.Entries)...)
			continue
		}
		size := rich.Muted(human.Plural(len(set.Entries), "entry", "entries"))
		lines = append(lines, rich.Row(rich.Plain(set.Name), rich.Plain(set.Scope.Title()), size))
	}
	return lines
}

// setsBehind lists the sets that have brought a part of a setting, with only those entries.
func setsBehind(settings *config.Config, r config.Resolution) (found []Set) {
	for _, layer := range r.Layers {
		file := layer.File
		applied, _ := sets.List(settings.Places, file.Target) // the sets command names a damaged record
		for _, set := range applied {
			var entries []string
			for _, leaf := range set.Within(settings.Catalogue.Root(file.Scope), file.Saved(), r.Path) {
				entries = append(entries, sets.Name(sets.Settings, leaf))
			}
			if entries != nil {
				found = append(found, Set{set.Name, file.Scope, file.Path, entries})
			}
		}
	}
	return found
}

func (s Set) originLine() rich.Line {
	return rich.Textf("The set %s brought to %s: %s", s.Name, s.Scope.Title(), fewNames(s.Entries))
}
