package report

import (
	"fmt"

	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/permit/policy"
)

// A SurplusRule is a permission rule that its file could do without.
type SurplusRule struct {
	PlacedRule
	CoveredBy  *PlacedRule `json:"coveredBy,omitempty"`
	Caveat     string      `json:"caveat,omitempty"`
	Classified bool        `json:"classifiedInAutoMode,omitempty"`

	places config.Places
}

// NewSurplusRule words why a rule could go.
func NewSurplusRule(places config.Places, s policy.Surplus) SurplusRule {
	result := SurplusRule{
		PlacedRule: newPlacedRule(s.Entry),
		Caveat:     describeRisk(places, s),
		Classified: s.Risk == policy.SetAsideInAuto,
		places:     places,
	}
	if s.By != nil {
		result.CoveredBy = new(newPlacedRule(*s.By))
	}
	return result
}

func describeRisk(places config.Places, s policy.Surplus) string {
	switch s.Risk {
	case policy.AskedAgain:
		return "the very same line would be asked about again"
	case policy.OtherFile:
		return "it is needed wherever " + places.Short(s.By.File) + " does not apply"
	case policy.SetAsideInAuto:
		return "auto mode sets the wider rule aside"
	case policy.ReadDifferently:
		return s.Difference
	}
	return ""
}

// Lines names the rule and what covers it, then what dropping it could change.
func (s SurplusRule) Lines() []rich.Line {
	place := fmt.Sprintf("%s: %s ", whereWritten(s.places, s.File, s.Line), s.List)
	lines := []rich.Line{{rich.Muted(place), rich.Accent(s.Rule), rich.Plain(" " + s.why())}}
	if s.Caveat != "" {
		lines = append(lines, rich.Line{rich.Label("", 2), rich.Warn("But " + s.Caveat + ".")})
	}
	return lines
}

func (s SurplusRule) why() string {
	by := s.CoveredBy
	if by == nil {
		return "is a scrap of a longer script"
	}
	where := fmt.Sprintf("line %d", by.Line)
	if by.File != s.File {
		where = whereWritten(s.places, by.File, by.Line)
	}
	if by.Rule == s.Rule {
		return "repeats " + where
	}
	return fmt.Sprintf("is covered by %s (%s)", by.Rule, where)
}

// A Tidy is the outcome of tidying some files.
type Tidy struct {
	Saved
	Dropped []SurplusRule `json:"dropped"`
	Offered []SurplusRule `json:"offered"`

	settings *config.Config
	others   []*config.File
}

// NewTidy lists the rules that were dropped, and those that nobody was there to
// judge. others are the files that were not looked at.
func NewTidy(settings *config.Config, dropped, offered []policy.Surplus, others []*config.File) Tidy {
	word := func(rules []policy.Surplus) []SurplusRule {
		worded := make([]SurplusRule, len(rules))
		for i, surplus := range rules {
			worded[i] = NewSurplusRule(settings.Places, surplus)
		}
		return worded
	}
	return Tidy{Dropped: word(dropped), Offered: word(offered), settings: settings, others: others}
}

// Lines says what is left to do. The dropped rules are shown earlier, before the question.
func (t Tidy) Lines() []rich.Line {
	var lines []rich.Line
	if len(t.Offered) > 0 {
		heading := rich.Strong("Left for you to judge; on a terminal, and without --yes, this command offers each:")
		lines = append(lines, nil, rich.Line{heading})
	}
	for _, surplus := range t.Offered {
		lines = append(lines, surplus.Lines()...)
	}
	for _, file := range t.others {
		if count := len(policy.Tidy(t.settings, file)); count > 0 {
			name := t.settings.Short(file.Path)
			words := name + " could lose " + human.Count(count, "rule")
			lines = append(lines, rich.Advice(words, "ccdial tidy --all"))
		}
	}
	return lines
}
