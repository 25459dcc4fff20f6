package report

import (
	"time"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/permit/replay"
)

// RuleUses is every permission rule in force, with how often it decides a past call.
type RuleUses struct {
	Rules []RuleUse `json:"rules"`
	Calls int       `json:"calls"`
	Since time.Time `json:"since,omitzero"`
}

// A RuleUse is one row of [RuleUses].
type RuleUse struct {
	PlacedRule
	Scope    schema.Scope `json:"scope"`
	Uses     int          `json:"uses"`
	LastUsed time.Time    `json:"lastUsed,omitzero"`
	Dead     bool         `json:"dead"`
	Skill    string       `json:"neededBySkill,omitempty"`

	Use      replay.Use `json:"-"`
	places   config.Places
	now      time.Time
	evidence string
}

// NewRuleUses words the uses of the rules in force.
func NewRuleUses(places config.Places, uses replay.Uses, now time.Time) RuleUses {
	result := RuleUses{Rules: []RuleUse{}, Calls: uses.Calls, Since: uses.Since}
	for _, use := range uses.Rules {
		result.Rules = append(result.Rules, RuleUse{
			PlacedRule: newPlacedRule(use.Entry),
			Scope:      use.Scope,
			Uses:       use.Count,
			LastUsed:   use.Last,
			Dead:       use.Dead,
			Skill:      use.Skill,
			Use:        use,
			places:     places,
			now:        now,
			evidence:   result.Evidence(),
		})
	}
	return result
}

// Prunable reports whether the rule goes without its scope being named. Other people may need a
// rule of the Project file.
func (u RuleUse) Prunable() bool { return u.Dead && u.Scope != schema.Project }

// Unused returns the dead rules of a scope or, for scope 0, those that are [RuleUse.Prunable].
func (r RuleUses) Unused(scope schema.Scope) (unused []replay.Use) {
	for _, u := range r.Rules {
		if (scope == 0 && u.Prunable()) || (scope == u.Scope && u.Dead) {
			unused = append(unused, u.Use)
		}
	}
	return unused
}

// Droppable reports whether the rule may be chosen to go, dead or not.
func (u RuleUse) Droppable() bool { return u.List == rule.Allow && u.Scope != schema.Managed }

func (u RuleUse) last() rich.Span {
	switch {
	case u.Dead:
		return rich.Warn("unused")
	case u.Use.New:
		return rich.Muted("new")
	case u.Skill != "":
		return rich.Muted("skill")
	case u.LastUsed.IsZero():
		return rich.Muted("-")
	}
	return rich.Muted(human.Ago(u.LastUsed, u.now))
}

// Cells returns the list, scope, uses, last use and text of the rule.
func (u RuleUse) Cells() []rich.Span {
	return []rich.Span{
		rich.Plain(u.List.String()),
		rich.Muted(u.Scope.Title()),
		rich.Plain(human.Number(u.Uses)).Right(),
		u.last(),
		rich.Accent(u.Rule),
	}
}

// Details says where the rule is written, and what its count means.
func (u RuleUse) Details() []rich.Line {
	meaning := "It decides " + human.Count(u.Uses, "past call") + "."
	switch {
	case u.Prunable():
		meaning = "No past call needs it."
	case u.Dead:
		meaning = "None of your past calls needs it, but others who share this file may."
	case u.Use.New:
		meaning = "No past call needs it, but it was added only lately."
	case u.Skill != "":
		meaning = "No past call needs it, but a shell line of /" + u.Skill + " does."
	case u.Uses == 0 && u.List != rule.Allow:
		meaning = "It has stopped no call so far, which is no reason to drop it."
	}
	if _, tool, _ := rule.SplitMCP(u.Rule); u.Uses == 0 && tool != "" && tool != "*" {
		meaning += " The MCP tab tells whether its server has such a tool."
	}
	return []rich.Line{
		{rich.Plain(u.List.String() + " "), rich.Accent(u.Rule)},
		{rich.Muted(whereWritten(u.places, u.File, u.Line))},
		{rich.Plain(meaning + " "), rich.Muted(u.evidence)},
	}
}

// Evidence says what the counts rest on.
func (r RuleUses) Evidence() string {
	evidence := "Counted over " + human.Count(r.Calls, "past call")
	if !r.Since.IsZero() {
		evidence += ", since " + r.Since.Local().Format(time.DateOnly)
	}
	return evidence + "."
}

func (r RuleUses) Lines() []rich.Line {
	if len(r.Rules) == 0 {
		return []rich.Line{{rich.Plain("No permission rule is in force here.")}}
	}
	rows := []rich.Line{{
		rich.Strong("List"), rich.Strong("Scope"), rich.Strong("Uses").Right(),
		rich.Strong("Last"), rich.Strong("Rule"),
	}}
	prunable := 0
	shared := 0
	for _, u := range r.Rules {
		rows = append(rows, u.Cells())
		if u.Prunable() {
			prunable++
		} else if u.Dead {
			shared++
		}
	}
	lines := append(rich.Table(rows...), nil, rich.Line{rich.Muted(r.Evidence())})
	if prunable > 0 {
		lines = append(lines, rich.Advice("To drop "+human.Count(prunable, "unused rule"), "ccdial tidy --unused"))
	}
	if shared > 0 {
		words := "To drop " + human.Count(shared, "unused rule") + " that others may need"
		lines = append(lines, rich.Advice(words, "ccdial tidy --unused --scope project"))
	}
	return lines
}
