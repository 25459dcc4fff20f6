package doctor

import (
	"cmp"
	"slices"
)

// minFolded is the number of places from which a fault is one finding. A pair reads better apart.
const minFolded = 3

// An origin is what the findings that are folded into one have in common.
type origin struct {
	file, check, cause          string
	effect                      Effect
	protection, fixable, grants bool
}

func (f Finding) origin() origin {
	return origin{
		file: f.File, check: f.Check, cause: cmp.Or(f.cause, f.Message), effect: f.Effect,
		protection: f.Protection, fixable: f.Fixable, grants: f.NeedsGrant(),
	}
}

// fold reports a fault that a file has in many places once, at the first of them.
func fold(findings []Finding) []Finding {
	groups := map[origin][]Finding{}
	for _, f := range findings {
		groups[f.origin()] = append(groups[f.origin()], f)
	}
	folded := []Finding{}
	done := map[origin]bool{}
	for _, f := range findings {
		switch group := groups[f.origin()]; {
		case len(group) < minFolded:
			folded = append(folded, f)
		case !done[f.origin()]:
			done[f.origin()] = true
			folded = append(folded, asOne(group))
		}
	}
	return folded
}

func asOne(group []Finding) Finding {
	f := group[0]
	f.places = group
	var lines []int
	var granted []string
	for _, place := range group {
		lines = append(lines, place.Line)
		granted = append(granted, place.Grants...)
	}
	f.Grants = distinct(granted)
	f.AlsoOn = slices.DeleteFunc(slices.Compact(lines)[1:], func(line int) bool { return line == 0 })
	f.Message += cmp.Or(alsoOn(f.AlsoOn), " (and more like it)")
	return f
}

// Unfolded returns the findings that f stands for.
func (f Finding) Unfolded() []Finding {
	if f.places != nil {
		return f.places
	}
	return []Finding{f}
}

func (r Report) folded() Report {
	return Report{Findings: fold(r.Findings), Notes: fold(r.Notes), Silenced: fold(r.Silenced)}
}

func (p Plan) folded() Plan {
	p.Repaired = fold(p.Repaired)
	p.Left = p.Left.folded()
	return p
}
