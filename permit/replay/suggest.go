package replay

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/internal/secret"
	"ccdial/permit"
	"ccdial/permit/policy"
)

const (
	MinUses        = 3 // a call that was approved less often is no habit
	maxSuggestions = 10
	maxCandidates  = 200 // the most frequent of a project, among which the best are sought
	maxRuleLength  = 160
)

// A Suggestion is an allow rule, or the few that one command line needs, for one project.
type Suggestion struct {
	Rules   []string `json:"rules"`
	Saves   int      `json:"saves"` // prompts, on top of the suggestions before it
	Project string   `json:"project"`

	earlier []string // the rules of suggestions before it, which its calls need too
	calls   []*call  // that it saves
}

// A need is a call that prompted, and the exact rules that it lacks.
type need struct {
	call  *call
	rules []string
}

// An adviser gathers needs, and finds the rules that meet the most.
type adviser struct {
	settings *config.Config
	refusals map[string][]permit.Call   // by project; of all time, whatever is being replayed
	needs    map[string][]need          // by project
	guards   map[string]*permit.Checker // by project
	safe     map[string]bool            // by rule, once known
	risks    map[*call]Risk
}

func newAdviser(p *Past, settings *config.Config) *adviser {
	a := &adviser{
		settings: settings,
		refusals: map[string][]permit.Call{},
		needs:    map[string][]need{},
		guards:   map[string]*permit.Checker{},
		safe:     map[string]bool{},
		risks:    map[*call]Risk{},
	}
	for _, c := range p.calls {
		if c.outcome == refused {
			a.refusals[c.project] = append(a.refusals[c.project], c.Call)
		}
	}
	return a
}

func (a *adviser) consider(c *call, verdict permit.Verdict) {
	n := need{call: c}
	for _, part := range verdict.Parts {
		if part.Decision == rule.Allow {
			continue
		}
		if part.Missing() == "" {
			return // no allow rule would help
		}
		n.rules = append(n.rules, part.Missing())
	}
	if risk := a.riskOf(c, n.rules); risk != "" {
		a.risks[c] = risk
	} else {
		a.needs[c.project] = append(a.needs[c.project], n)
	}
}

// acceptable reports whether a rule may be suggested: it is short, holds no secret and no
// star of the shell's, and matches no part of a call that the user refused.
func (a *adviser) acceptable(text string) bool {
	safe, known := a.safe[text]
	if !known {
		r, err := rule.Parse(text, rule.Allow)
		short := len(text) <= maxRuleLength && !strings.Contains(text, "\n")
		// In a rule, the star of "python3 *.py" would stand for any code.
		hasShellStar := runsLine(r.Tool) && strings.Contains(text, "*") && widen(text) != text
		safe = err == nil && short && !hasShellStar && secret.Mask(text) == text && !a.coversRefusal(r)
		a.safe[text] = safe
	}
	return safe
}

// coversRefusal tries the rule alone, so that no other can hide a match, and
// also as a deny rule, which sees through what an allow rule does not.
func (a *adviser) coversRefusal(r rule.Rule) bool {
	for project, calls := range a.refusals {
		for _, list := range [...]rule.List{rule.Allow, rule.Deny} {
			r.List = list
			checker := a.checkerOf(project, r)
			for _, refused := range calls {
				if matchesRule(checker, refused) {
					return true
				}
			}
		}
	}
	return false
}

// checkerOf returns a checker for a project that has these rules alone.
func (a *adviser) checkerOf(project string, rules ...rule.Rule) *permit.Checker {
	session := permit.Session{
		Platform:  a.settings.Platform,
		Rules:     permit.Unsaved(rules...),
		Mode:      permit.Default,
		Start:     cmp.Or(project, a.settings.Dir),
		Home:      a.settings.Home,
		ClaudeDir: a.settings.ClaudeDir,
	}
	return permit.New(session)
}

// matchesRule reports whether a rule decides any part of a call.
func matchesRule(checker *permit.Checker, call permit.Call) bool {
	verdict := checker.Check(call)
	hasRule := func(part permit.Part) bool { return part.Rule != nil }
	return verdict.Rule != nil || slices.ContainsFunc(verdict.Parts, hasRule)
}

// generalize replaces exact rules with a wider one wherever that stands for
// several of them and is acceptable.
func (a *adviser) generalize(needs []need) {
	wider := map[string]string{}
	variants := map[string]int{}
	for _, n := range needs {
		for _, exact := range n.rules {
			if _, known := wider[exact]; !known {
				wider[exact] = widen(exact)
				variants[wider[exact]]++
			}
		}
	}
	for i, n := range needs {
		for j, exact := range n.rules {
			if wide := wider[exact]; wide != "" && variants[wide] > 1 && a.acceptable(wide) {
				n.rules[j] = wide
			}
		}
		slices.Sort(n.rules)
		needs[i].rules = slices.Compact(n.rules)
	}
}

// A candidate is a set of rules, with the calls that lack exactly that set.
type candidate struct {
	rules []string
	calls []*call
}

func (a *adviser) candidates(needs []need) []candidate {
	a.generalize(needs)
	bySet := map[string]candidate{}
	uses := map[string]int{}
	for _, n := range needs {
		key := strings.Join(n.rules, "\x00")
		bySet[key] = candidate{n.rules, append(bySet[key].calls, n.call)}
		for _, text := range n.rules {
			uses[text]++
		}
	}
	mostUsedFirst := func(a, b candidate) int {
		return cmp.Or(len(b.calls)-len(a.calls), len(a.rules)-len(b.rules), slices.Compare(a.rules, b.rules))
	}
	unfit := func(text string) bool { return uses[text] < MinUses || !a.acceptable(text) }
	var best []candidate
	for _, c := range slices.SortedFunc(maps.Values(bySet), mostUsedFirst) {
		if len(best) < maxCandidates && !slices.ContainsFunc(c.rules, unfit) {
			best = append(best, c)
		}
	}
	return best
}

// metBy reports whether some rules, added to those chosen, are all that c lacks.
func (c *candidate) metBy(rules, chosen []string) bool {
	return !slices.ContainsFunc(c.rules, func(rule string) bool {
		return !slices.Contains(rules, rule) && !slices.Contains(chosen, rule)
	})
}

// bestOf returns the candidate whose rules meet the most calls, with all of those calls.
func bestOf(candidates []candidate, chosen []string) (best candidate) {
	for _, pick := range candidates {
		met := candidate{rules: pick.rules}
		for _, c := range candidates {
			if c.metBy(pick.rules, chosen) {
				met.calls = append(met.calls, c.calls...)
			}
		}
		if len(met.calls) > len(best.calls) {
			best = met
		}
	}
	return best
}

// suggest returns the few suggestions that save the most.
func (a *adviser) suggest(j *judge) []Suggestion {
	suggestions := a.suggestAll(j)
	return suggestions[:min(len(suggestions), maxSuggestions)]
}

// takesRules reports whether a project still exists, and an allow rule of the user's counts there.
func takesRules(project string, j *judge) bool {
	settings := j.settings(project)
	_, err := os.Stat(project)
	return err == nil && settings.Lock(settings.Catalogue.Known(policy.ListPath(rule.Allow)...)) == ""
}

// suggestAll returns the suggestions for every project, those that save the most first.
func (a *adviser) suggestAll(j *judge) []Suggestion {
	suggestions := []Suggestion{}
	for _, project := range slices.Sorted(maps.Keys(a.needs)) {
		if takesRules(project, j) {
			suggestions = append(suggestions, a.suggestFor(project, j)...)
		}
	}
	slices.SortStableFunc(suggestions, func(a, b Suggestion) int { return b.Saves - a.Saves })
	return suggestions
}

// suggestFor picks, again and again, the rules that meet the most of a project's needs that
// are left. What a pick saves is counted by replaying those calls with it.
func (a *adviser) suggestFor(project string, j *judge) []Suggestion {
	var suggestions []Suggestion
	var chosen []string
	left := a.candidates(a.needs[project])
	for len(left) > 0 && len(suggestions) < maxSuggestions {
		best := bestOf(left, chosen)
		left = slices.DeleteFunc(left, func(c candidate) bool { return c.metBy(best.rules, chosen) })

		s := Suggestion{Project: project}
		var rules []rule.Rule
		for _, text := range best.rules {
			if slices.Contains(chosen, text) {
				s.earlier = append(s.earlier, text)
				continue
			}
			parsed, _ := rule.Parse(text, rule.Allow)
			rules = append(rules, parsed)
			s.Rules = append(s.Rules, text)
		}
		with := j.with(rules)
		for _, c := range best.calls {
			if with.check(c).Decision == rule.Allow {
				s.Saves++
				s.calls = append(s.calls, c)
			}
		}
		if s.Saves > 0 {
			suggestions = append(suggestions, s)
			chosen = append(chosen, s.Rules...)
			j = with
		}
	}
	return suggestions
}
