package doctor

import (
	"cmp"
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/permit"
	"ccdial/permit/policy"
)

// checkShadows reports the rules in force that a stronger list leaves nothing to decide.
func checkShadows(p Patient, exams []*exam) {
	entries := policy.Rules(p.Config)
	var strong []permit.Entry
	seen := map[permit.Entry]bool{}
	for _, entry := range entries {
		// Copies of a rule would only be compared with each other.
		if key := (permit.Entry{Rule: entry.Rule, File: entry.File}); entry.List != permit.Allow && !seen[key] {
			seen[key], strong = true, append(strong, entry)
		}
	}
	if strong == nil {
		return
	}
	s := shadows{Coverage: permit.NewCoverage(strong), bare: map[permit.Rule]*permit.Entry{}}
	for i, entry := range strong {
		if entry.Bare() {
			s.bare[permit.Rule{Tool: entry.Tool, List: entry.List}] = &strong[i]
		}
	}
	for _, e := range exams {
		shadowed := map[permit.Rule]*permit.Entry{}
		for _, entry := range entries {
			if entry.File == e.file.Path && entry.List != permit.Deny {
				if by := s.over(entry); by != nil {
					shadowed[permit.Rule{Text: entry.Text, List: entry.List}] = by
				}
			}
		}
		e.reportShadowed(shadowed)
	}
}

// shadows indexes the ask and deny rules.
type shadows struct {
	*permit.Coverage
	bare map[permit.Rule]*permit.Entry // by Tool and List
}

// over returns a rule of a stronger list that matches every call that entry does, or nil.
func (s shadows) over(entry permit.Entry) *permit.Entry {
	// Asking as the next list up keeps the rules of entry's own out of the answer.
	probe := entry
	probe.List++
	if by := s.first(probe); by != nil || entry.Bare() || entry.Tool != "Read" && entry.Tool != "Edit" {
		return by
	}
	for list := probe.List; list <= permit.Deny; list++ {
		if by := cmp.Or(s.bare[permit.Rule{Tool: entry.Tool, List: list}], s.bare[permit.Rule{Tool: "*", List: list}]); by != nil {
			return by
		}
	}
	// What may not be read may not be edited.
	probe.Tool, probe.List = "Read", permit.Deny
	return s.first(probe)
}

func (s shadows) first(entry permit.Entry) *permit.Entry {
	for cover := range s.Of(&entry) {
		return cover.Entry
	}
	return nil
}

func (e *exam) reportShadowed(shadowed map[permit.Rule]*permit.Entry) {
	if len(shadowed) == 0 {
		return
	}
	reported := map[int]bool{}
	for _, f := range e.found {
		reported[f.offset] = !f.note
	}
	for _, list := range []permit.List{permit.Allow, permit.Ask} {
		for i, entry := range e.root.Get(policy.ListPath(list)...).List() {
			by := shadowed[permit.Rule{Text: entry.Str(), List: list}]
			if by == nil || reported[entry.Start] {
				continue
			}
			where := fmt.Sprintf("on line %d", by.Line)
			if by.File != e.file.Path {
				where = fmt.Sprintf("at %s:%d", e.Short(by.File), by.Line)
			}
			f := ruleFinding(list, i, entry)
			f.Check, f.Protection, f.Fix = "shadowed", false, "narrow that rule, or delete this one"
			problem := fmt.Sprintf("the %s rule %s %s covers this one, and always wins", by.List, brief(by.Text), where)
			f.Message = naming(entry.Text, problem)
			f.Loses = map[permit.List]string{permit.Ask: "Claude Code still asks", permit.Deny: "these calls are refused"}[by.List]
			// A repository may well be stricter than its user, whose rule works elsewhere.
			if e.file.Scope == schema.User && slices.ContainsFunc(e.Distinct(), func(other *config.File) bool {
				return other.Path == by.File && other.Scope&schema.Repository != 0
			}) {
				f.note, f.Fix = true, "nothing, if this project is meant to be stricter"
			}
			e.add(f)
		}
	}
}
