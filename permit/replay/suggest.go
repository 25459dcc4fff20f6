package replay

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/internal/secret"
	"ccdial/permit"
)

const (
	mostSuggestions = 10
	mostCandidates  = 200 // the most frequent, among which the best are sought
	longestRule     = 160
)

// A Suggestion is an allow rule, or the few that one command line needs.
type Suggestion struct {
	Rules   []string `json:"rules"`
	Saves   int      `json:"saves"`             // prompts, on top of the suggestions before it
	Project string   `json:"project,omitempty"` // if all of them were in one
}

// A need is a call that prompted, and the exact rules that it lacks.
type need struct {
	call  *call
	rules []string
}

// An adviser gathers needs, and finds the rules that meet the most.
type adviser struct {
	settings *config.Config
	refusals map[string][]permit.Call // by project; of all time, whatever is being replayed
	needs    []need
	safe     map[string]bool // by rule, once known
}

func newAdviser(p *Past, settings *config.Config) *adviser {
	a := &adviser{settings: settings, refusals: map[string][]permit.Call{}, safe: map[string]bool{}}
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
		if part.Decision == permit.Allow {
			continue
		}
		if part.Missing() == "" {
			return // no allow rule would help
		}
		n.rules = append(n.rules, part.Missing())
	}
	a.needs = append(a.needs, n)
}

// acceptable reports whether a rule may be suggested: it is short, holds no
// secret, and matches no part of a call that the user refused.
func (a *adviser) acceptable(text string) bool {
	safe, known := a.safe[text]
	if !known {
		rule, err := permit.Parse(text, permit.Allow)
		short := len(text) <= longestRule && !strings.Contains(text, "\n")
		safe = err == nil && short && secret.Mask(text) == text && !a.coversRefusal(rule)
		a.safe[text] = safe
	}
	return safe
}

// coversRefusal tries the rule alone, so that no other can hide a match, and
// also as a deny rule, which sees through what an allow rule does not.
func (a *adviser) coversRefusal(rule permit.Rule) bool {
	for project, calls := range a.refusals {
		for _, rule.List = range [...]permit.List{permit.Allow, permit.Deny} {
			checker := permit.New(permit.Session{
				Rules: []permit.Entry{{Rule: rule}}, Mode: permit.Default,
				Start: cmp.Or(project, a.settings.Dir), Home: a.settings.Home, ClaudeDir: a.settings.ClaudeDir,
			})
			for _, refused := range calls {
				verdict := checker.Check(refused)
				if verdict.Rule != nil || slices.ContainsFunc(verdict.Parts, func(p permit.Part) bool { return p.Rule != nil }) {
					return true
				}
			}
		}
	}
	return false
}

// routine lists the commands whose arguments vary without changing what they
// are trusted to do. A last word of "?" stands for a script's or target's name.
// Any other command is only ever suggested whole.
var routine = [...]string{
	"git add", "git commit", "go build", "go test", "go vet", "gofmt",
	"cargo build", "cargo check", "cargo clippy", "cargo fmt", "cargo test",
	"npm test", "npm run ?", "pnpm test", "pnpm run ?", "yarn test", "yarn run ?", "bun test",
	"npx tsc", "npx eslint", "npx prettier", "npx jest", "npx vitest",
	"pytest", "python -m pytest", "python3 -m pytest", "uv run pytest", "ruff check", "ruff format", "mypy",
	"dotnet build", "dotnet test", "swift build", "swift test", "bundle exec rspec", "mix test",
	"gh issue list", "gh issue view", "gh pr checks", "gh pr diff", "gh pr list", "gh pr view", "gh run list", "gh run view",
}

// widen returns the next wider rule than an exact one, or "": a routine command
// with any arguments, or the files of one kind in one folder of the project.
func widen(exact string) string {
	rule, _ := permit.Parse(exact, permit.Allow)
	switch rule.Tool {
	case "Bash":
		words := strings.Fields(rule.Specifier)
		for _, known := range routine {
			want := strings.Fields(known)
			if len(words) >= len(want) && slices.EqualFunc(words[:len(want)], want, fits) {
				return "Bash(" + strings.Join(words[:len(want)], " ") + " *)"
			}
		}
	case "Edit":
		folder, name := path.Split(rule.Specifier)
		belowProject := !path.IsAbs(folder) && !strings.HasPrefix(folder, "~") && path.Clean(folder) != "."
		if kind := path.Ext(name); kind != "" && kind != name && belowProject {
			return "Edit(" + folder + "*" + kind + ")"
		}
	}
	return ""
}

func fits(word, want string) bool {
	return word == want || want == "?" && word[0] != '-' && !strings.ContainsAny(word, `*\'"$()`)
}

// generalise replaces exact rules with a wider one wherever that stands for
// several of them and is acceptable.
func (a *adviser) generalise() {
	wider, variants := map[string]string{}, map[string]int{}
	for _, n := range a.needs {
		for _, exact := range n.rules {
			if _, known := wider[exact]; !known {
				wider[exact] = widen(exact)
				variants[wider[exact]]++
			}
		}
	}
	for i, n := range a.needs {
		for j, exact := range n.rules {
			if wide := wider[exact]; wide != "" && variants[wide] > 1 && a.acceptable(wide) {
				n.rules[j] = wide
			}
		}
		slices.Sort(n.rules)
		a.needs[i].rules = slices.Compact(n.rules)
	}
}

// A candidate is a set of rules, with the calls that lack exactly that set.
type candidate struct {
	rules []string
	calls []*call
}

func (a *adviser) candidates() []candidate {
	a.generalise()
	bySet := map[string]candidate{}
	for _, n := range a.needs {
		key := strings.Join(n.rules, "\x00")
		bySet[key] = candidate{n.rules, append(bySet[key].calls, n.call)}
	}
	all := slices.Collect(maps.Values(bySet))
	slices.SortStableFunc(all, func(a, b candidate) int {
		return cmp.Or(len(b.calls)-len(a.calls), len(a.rules)-len(b.rules), slices.Compare(a.rules, b.rules))
	})
	var best []candidate
	for _, c := range all {
		if len(best) < mostCandidates && !slices.ContainsFunc(c.rules, func(rule string) bool { return !a.acceptable(rule) }) {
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

// suggest picks, again and again, the rules that meet the most needs that are
// left. What a pick saves is counted by replaying those calls with it.
func (a *adviser) suggest(j *judge) []Suggestion {
	suggestions, left := []Suggestion{}, a.candidates()
	var chosen []string
	for len(left) > 0 && len(suggestions) < mostSuggestions {
		best := bestOf(left, chosen)
		left = slices.DeleteFunc(left, func(c candidate) bool { return c.metBy(best.rules, chosen) })

		s := Suggestion{Project: best.calls[0].project}
		var rules []permit.Rule
		for _, text := range best.rules {
			if rule, _ := permit.Parse(text, permit.Allow); !slices.Contains(chosen, text) {
				s.Rules, rules = append(s.Rules, text), append(rules, rule)
			}
		}
		with := j.with(rules)
		for _, c := range best.calls {
			if with.check(c).Decision == permit.Allow {
				s.Saves++
			}
			if c.project != s.Project {
				s.Project = ""
			}
		}
		if s.Saves > 0 {
			suggestions, chosen, j = append(suggestions, s), append(chosen, s.Rules...), with
		}
	}
	return suggestions
}
