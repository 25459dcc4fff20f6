package doctor

import (
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/permit"
	"ccdial/permit/policy"
)

// checkShadowedRules reports the rules in force that a stronger list leaves nothing to decide.
func (s *survey) checkShadowedRules() {
	inForce := policy.Rules(s.Config)
	stronger := indexStrongerRules(s.Catalogue, inForce)
	if stronger == nil {
		return
	}
	for _, e := range s.exams {
		shadowed := map[listedRule]*permit.Entry{}
		for _, entry := range inForce {
			if entry.File != e.file.Path || entry.List == rule.Deny {
				continue
			}
			if by := stronger.over(entry); by != nil {
				shadowed[listedRule{entry.List, entry.Text}] = by
			}
		}
		e.reportShadowed(shadowed)
	}
}

// A listedRule is the text of a rule in a list. A bare rule's text is its tool.
type listedRule struct {
	list rule.List
	text string
}

// strongerRules indexes the ask and deny rules.
type strongerRules struct {
	catalogue *schema.Catalogue
	coverage  *permit.Coverage
	bare      map[listedRule]*permit.Entry
}

// indexStrongerRules returns nil if there are none.
func indexStrongerRules(catalogue *schema.Catalogue, inForce []permit.Entry) *strongerRules {
	var entries []permit.Entry
	seen := map[permit.Entry]bool{}
	for _, entry := range inForce {
		// Copies of a rule would only be compared with each other.
		key := permit.Entry{Rule: entry.Rule, File: entry.File}
		if entry.List != rule.Allow && !seen[key] {
			seen[key] = true
			entries = append(entries, entry)
		}
	}
	if entries == nil {
		return nil
	}
	bare := map[listedRule]*permit.Entry{}
	for i, entry := range entries {
		if entry.Bare() {
			bare[listedRule{entry.List, entry.Tool}] = &entries[i]
		}
	}
	return &strongerRules{catalogue: catalogue, coverage: permit.NewCoverage(entries), bare: bare}
}

// over returns a rule of a stronger list that matches every call that entry does, or nil.
func (s *strongerRules) over(entry permit.Entry) *permit.Entry {
	// Asking as the next list up keeps the rules of entry's own out of the answer.
	entry.List++
	if by := s.firstCovering(entry); by != nil {
		return by
	}
	if entry.Bare() || !s.catalogue.Tool(entry.Tool).TakesPath() {
		return nil
	}
	for list := entry.List; list <= rule.Deny; list++ {
		for _, tool := range []string{entry.Tool, "*"} {
			if by := s.bare[listedRule{list, tool}]; by != nil {
				return by
			}
		}
	}
	// What may not be read may not be edited.
	entry.Tool = "Read"
	entry.List = rule.Deny
	return s.firstCovering(entry)
}

func (s *strongerRules) firstCovering(entry permit.Entry) *permit.Entry {
	for cover := range s.coverage.Of(&entry) {
		return cover.Entry
	}
	return nil
}

// reportShadowed takes the file's shadowed rules, each with the rule that wins over it.
func (e *exam) reportShadowed(shadowed map[listedRule]*permit.Entry) {
	if len(shadowed) == 0 {
		return
	}
	hasFinding := e.offsetsWithFindings()
	for _, entry := range slices.Concat(e.ruleEntries(rule.Allow), e.ruleEntries(rule.Ask)) {
		if by := shadowed[listedRule{entry.list, entry.Text}]; by != nil && !hasFinding[entry.Start] {
			e.add(e.shadowedRule(entry, by))
		}
	}
}

func (e *exam) shadowedRule(entry ruleEntry, by *permit.Entry) Finding {
	where := fmt.Sprintf("on line %d", by.Line)
	if by.File != e.file.Path {
		where = fmt.Sprintf("at %s:%d", e.Short(by.File), by.Line)
	}
	f := entry.finding()
	f.Protection = false
	f.sayOf(entry.Text, fmt.Sprintf(
		"the %s rule %s %s covers this one, and always wins", by.List, human.Brief(by.Text), where))
	f.Fix = "narrow that rule, or delete this one"
	f.Loses = "these calls are refused"
	if by.List == rule.Ask {
		f.Loses = "Claude Code still asks"
	}
	// A repository may well be stricter than its user, whose rule works elsewhere.
	byRepository := slices.ContainsFunc(e.Distinct(), func(other *config.File) bool {
		return other.Path == by.File && other.Scope&schema.Repository != 0
	})
	if e.file.Scope == schema.User && byRepository {
		f.note = true
		f.Fix = "nothing, if this project is meant to be stricter"
	}
	return f
}
