package gate

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
	"ccdial/permit"
	"ccdial/permit/gate/audit"
	"ccdial/permit/gate/rule"
)

// Find returns the rule with a name, or else with a number.
func (g *Gate) Find(reference string) (*Rule, error) {
	var titles []string
	var found []*Rule
	for _, r := range g.Rules {
		if titles = append(titles, secret.Mask(r.Title())); r.Title() == reference {
			found = append(found, r)
		}
	}
	switch number, err := strconv.Atoi(reference); {
	case err == nil && 1 <= number && number <= len(g.Rules):
		return g.Rules[number-1], nil
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fmt.Errorf("rules %d and %d are both called %q; give a number", found[0].Number, found[1].Number, reference)
	case g.Rules == nil && g.Err != nil:
		return nil, g.Err
	}
	return nil, fmt.Errorf("there is no rule %q%s", reference, schema.DidYouMean(schema.Nearest(reference, titles)))
}

// Same returns this gate's reading of a rule from an earlier one, or nil.
func (g *Gate) Same(r *Rule) *Rule {
	if r.Number <= len(g.Rules) && r.Is(g.Rules[r.Number-1]) {
		return g.Rules[r.Number-1] // of two equal rules, the one in its place
	}
	if i := slices.IndexFunc(g.Rules, r.Is); i >= 0 {
		return g.Rules[i]
	}
	return nil
}

// A DuplicateError says that a rule which does the same already exists.
type DuplicateError struct{ Rule *Rule }

func (e *DuplicateError) Error() string {
	return fmt.Sprintf("%s, already does that (%s)", e.Rule, e.Rule.State())
}

// Prepare makes a rule ready to be saved, in place of another or of none, or says
// why it should not be. A folder such as . or ../x is taken from where ccdial runs.
func (g *Gate) Prepare(r rule.Rule, replaces *Rule) (rule.Rule, error) {
	if start := names(r.Cwd)[0]; start == "." || start == ".." {
		r.Cwd = filepath.ToSlash(g.places.Tilde(g.places.Abs(r.Cwd)))
	}
	return r, g.check(r, replaces)
}

func (g *Gate) check(r rule.Rule, replaces *Rule) error {
	if _, err := rule.Parse(r.Value()); err != nil {
		return err
	}
	if _, err := strconv.Atoi(r.Name); err == nil {
		return errors.New("a rule's name cannot be a number, which would be taken for its place")
	}
	if secret.Masked(r.Pattern) {
		return errors.New("the pattern holds " + secret.Placeholder + ", which no call does; put a * there and make it a glob")
	}
	for _, other := range g.Rules {
		switch {
		case other == replaces || other.Err != nil:
		case replaces != nil && replaces.Is(&Rule{Rule: r}): // only a switch changes
		case other.ID() == r.ID():
			return &DuplicateError{other}
		case r.Name != "" && other.Name == r.Name:
			return fmt.Errorf("rule %d is already called %q", other.Number, r.Name)
		}
	}
	return nil
}

// Caution says why a rule that can be saved may not do what was meant, given
// the number that it will have.
func (g *Gate) Caution(r rule.Rule, number int) string {
	tools := []string{
		"Bash", "Read", "Edit", "Write", "NotebookEdit", "Glob", "Grep", "WebFetch", "WebSearch", "Agent", "Task", "Skill",
		"MultiEdit", "PowerShell", "Monitor",
	}
	for tool := range strings.SplitSeq(r.Tool, "|") {
		if nearest := schema.Nearest(tool, tools); nearest != "" && !coversTool(tool, nearest) && !strings.Contains(tool, "*") {
			return "Claude Code has no tool " + tool + schema.DidYouMean(nearest)
		}
	}
	if r.Action == permit.Allow && coversTool(r.Tool, "Bash") && (r.Kind == rule.Any || r.Kind == rule.Glob && r.Pattern == "*") {
		return "this rule allows nearly every shell command"
	}
	if r.Kind == rule.Any || r.Kind == rule.Regex || strings.ContainsAny(r.Tool, "*|") {
		return ""
	}

	// Try the rule on the plainest call that it describes.
	sample := Call{Tool: r.Tool, Cwd: g.places.Dir, Subject: r.Pattern}
	if r.Kind == rule.Glob {
		sample.Subject = strings.ReplaceAll(r.Pattern, "*", "x")
	}
	earlier := Gate{places: g.places, Rules: g.Rules[:min(number-1, len(g.Rules))]}
	earlier.Rules = slices.DeleteFunc(slices.Clone(earlier.Rules), func(e *Rule) bool { return e.Err != nil || e.Cwd != "" })
	if verdict := earlier.Decide(sample); verdict.Decision != None && verdict.Decision != decision(r.Action) {
		return verdict.Reason + ", comes first and will " + string(verdict.Decision) + " such calls"
	}
	if r.Kind == rule.Literal && r.Action == permit.Allow {
		r.Cwd, r.Off, r.DryRun = "", false, false
		alone := Gate{places: g.places, Rules: []*Rule{{Rule: r, Number: number}}}
		if verdict := alone.Decide(sample); verdict.Decision == None {
			return verdict.Reason
		}
	}
	return ""
}

// Insert returns the edit that gives a new rule a number, or with 0 puts it last.
func (g *Gate) Insert(r rule.Rule, number int) []store.Edit {
	if number == 0 {
		return []store.Edit{store.Add(g.places.PreferencesFile(), []string{"gate", "rules"}, r.Value())}
	}
	return g.rewrite(func(rules []*jsonedit.Value) []*jsonedit.Value {
		return slices.Insert(rules, min(number-1, len(rules)), r.Value())
	})
}

// Replace returns the edit that changes a rule.
func (g *Gate) Replace(old *Rule, r rule.Rule) []store.Edit {
	return g.rewrite(func(rules []*jsonedit.Value) []*jsonedit.Value {
		return slices.Replace(rules, old.Number-1, old.Number, r.Value())
	})
}

// Remove returns the edit that deletes rules.
func (g *Gate) Remove(gone ...*Rule) []store.Edit {
	return g.rewrite(func(rules []*jsonedit.Value) []*jsonedit.Value {
		return slices.DeleteFunc(rules, func(v *jsonedit.Value) bool {
			return slices.ContainsFunc(gone, func(r *Rule) bool { return r.Saved == v })
		})
	})
}

// Move returns the edit that gives a rule another number.
func (g *Gate) Move(r *Rule, number int) []store.Edit {
	return g.rewrite(func(rules []*jsonedit.Value) []*jsonedit.Value {
		return slices.Insert(slices.Delete(rules, r.Number-1, r.Number), number-1, r.Saved)
	})
}

// Switch returns the edit that works the kill switch.
func (g *Gate) Switch(on bool) []store.Edit {
	return []store.Edit{store.Set(g.places.PreferencesFile(), []string{"gate", "enabled"}, jsonedit.NewBool(on))}
}

// rewrite fails the save if the list has changed since it was read, as numbers
// would then name other rules.
func (g *Gate) rewrite(change func([]*jsonedit.Value) []*jsonedit.Value) []store.Edit {
	file, path := g.places.PreferencesFile(), []string{"gate", "rules"}
	rules := change(slices.Clone(g.saved.List()))
	return []store.Edit{store.Expect(file, path, g.saved), store.Set(file, path, jsonedit.NewArray(rules...))}
}

// Promote returns a dry-run rule that allows exactly a logged call. Where the
// log has lost a part of the call, the error comes with a rule to start from.
func Promote(entry audit.Entry) (rule.Rule, error) {
	r := rule.Rule{Tool: entry.Tool, Kind: rule.Literal, Pattern: entry.Subject, Action: permit.Allow, DryRun: true}
	switch {
	case entry.Subject == "":
		r.Kind = rule.Any
	case entry.Cut:
		return r, fmt.Errorf("the log holds only the start of call %d", entry.Number)
	case secret.Masked(entry.Subject):
		return r, fmt.Errorf("call %d held a secret, which the log does not keep", entry.Number)
	}
	return r, nil
}
