// Package gate allows, denies or asks about a tool call before Claude Code
// does, by the user's ordered rules.
//
// The two directions are not alike. A deny or an ask looks for its pattern in
// every form of every part of a call. An allow has to account for all of the
// call, and gives up on anything that could mean more than it says. Giving up
// is cheap: the call is then Claude Code's to decide, as if there were no gate.
package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
	"ccdial/internal/secret"
	"ccdial/permit"
	"ccdial/permit/gate/rule"
)

// A Gate is the user's rules. It compiles them as it goes, so one goroutine at
// a time may call Decide.
type Gate struct {
	Off   bool // the kill switch
	Rules []*Rule
	Err   error // why some or all of the rules cannot be read; it names the file

	places config.Places
	saved  *jsonedit.Value // the list, as the file has it
}

// A Rule is one rule in its place.
type Rule struct {
	rule.Rule
	Number int // from 1
	Saved  *jsonedit.Value
	Err    error // the rule cannot be read, and decides nothing
}

// String names a rule for a message, with secrets masked.
func (r *Rule) String() string {
	if r.Err != nil {
		return "rule " + strconv.Itoa(r.Number)
	}
	return "rule " + strconv.Itoa(r.Number) + ", " + secret.Mask(r.Title())
}

// Is reports whether two readings are of one rule, wherever it has moved and
// however it is switched.
func (r *Rule) Is(other *Rule) bool {
	if r.Err != nil || other.Err != nil {
		return jsonedit.Equal(r.Saved, other.Saved)
	}
	return r.Name == other.Name && r.ID() == other.ID()
}

// Load reads the rules from ccdial's preferences, and looks at nothing else in
// that file. Of the places it uses Home, ConfigDir and StateDir.
func Load(places config.Places) *Gate {
	g := &Gate{places: places}
	path := places.PreferencesFile().Path
	data, err := safefile.Read(path, config.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Lstat(path); err != nil {
			return g // no file, rather than a link to one that is out of reach
		}
	}
	var doc *jsonedit.Document
	if err == nil {
		doc, err = jsonedit.Parse(path, data)
	}
	if g.Err = err; err == nil {
		g.read(doc.Root)
	}
	return g
}

// Of is Load for preferences that have been read.
func Of(places config.Places, preferences *config.File) *Gate {
	g := &Gate{places: places, Err: preferences.Err}
	g.read(preferences.Saved())
	return g
}

func (g *Gate) read(root *jsonedit.Value) {
	fail := func(v *jsonedit.Value, err error) {
		if g.Err == nil {
			g.Err = fmt.Errorf("%s: %w", v.Position(), err)
		}
	}
	expect := func(what string, v *jsonedit.Value, kind jsonedit.Kind) *jsonedit.Value {
		if v != nil && v.Kind != kind {
			fail(v, fmt.Errorf("%s must be %s, not %s", what, kind, v.Kind))
		}
		return v
	}
	section := expect("gate", expect("the file", root, jsonedit.Object).Get("gate"), jsonedit.Object)
	for _, member := range section.Fields() {
		if schema.Nearest(member.Name, []string{"rules"}) != "" && member.Name != "rules" {
			fail(member.Value, fmt.Errorf("gate has no key %q%s", member.Name, schema.DidYouMean("rules")))
		}
	}
	g.Off = expect("gate.enabled", section.Get("enabled"), jsonedit.Bool).False()
	g.saved = expect("gate.rules", section.Get("rules"), jsonedit.Array)

	rules := make([]Rule, len(g.saved.List()))
	for i, saved := range g.saved.List() {
		r := &rules[i]
		r.Number, r.Saved = i+1, saved
		if r.Rule, r.Err = rule.Parse(saved); r.Err != nil {
			fail(saved, r.Err)
		}
		g.Rules = append(g.Rules, r)
	}
}

// Filters names the selections that Filter makes.
var Filters = []string{"all", "allow", "deny", "ask", "dry-run", "disabled"}

// Filter returns the rules of one action or state. A broken rule is always among them.
func (g *Gate) Filter(name string) []*Rule {
	return slices.DeleteFunc(slices.Clone(g.Rules), func(r *Rule) bool {
		fits := name == "all" || name == r.Action.String() || name == "dry-run" && r.DryRun || name == "disabled" && r.Off
		return !fits && r.Err == nil
	})
}

// A Decision is allow, deny, ask or None.
type Decision string

// None leaves the call to Claude Code.
const None Decision = "none"

func decision(action permit.List) Decision { return Decision(action.String()) }

// A Verdict is a decision and its grounds.
type Verdict struct {
	Decision Decision
	Rules    []*Rule // that decided; several, where each allows a part
	Reason   string  // masked; empty when no rule had anything to say

	// DryRun is the verdict with the dry-run rules on, if one of them takes part.
	DryRun *Verdict
}

// Unable is the verdict when the rules cannot be applied. It asks, so that a
// deny is never lost in silence.
func Unable(cause error) Verdict {
	return Verdict{Decision: decision(permit.Ask), Reason: "the rules cannot be read: " + secret.Mask(cause.Error())}
}

// Decide judges a call.
func (g *Gate) Decide(call Call) Verdict {
	switch {
	case g.Off:
		return Verdict{Decision: None, Reason: "the gate is off"}
	case g.Err != nil:
		return Unable(g.Err)
	}
	var rules []*Rule
	var s *subject
	for _, r := range g.Rules {
		if r.Off || !coversTool(r.Tool, call.Tool) {
			continue
		}
		if s == nil {
			s = newSubject(call, g.places)
		}
		if s.inScope(r) {
			rules = append(rules, r)
		}
	}
	if rules == nil {
		return Verdict{Decision: None}
	}

	isDry := func(r *Rule) bool { return r.DryRun }
	verdict := s.judge(rules)
	if !slices.ContainsFunc(verdict.Rules, isDry) {
		return verdict
	}
	live := s.judge(slices.DeleteFunc(rules, isDry))
	live.DryRun = &verdict
	return live
}

func coversTool(pattern, tool string) bool {
	tool = strings.ToLower(permit.CurrentName(tool))
	for name := range strings.SplitSeq(pattern, "|") {
		if permit.MatchWildcard(strings.ToLower(permit.CurrentName(name)), tool) {
			return true
		}
	}
	return false
}

// judge goes through the rules in order, until one refuses any part or every
// part has been allowed. An ask settles only the parts that it matches, so it
// cannot shield another part from a later deny.
func (s *subject) judge(rules []*Rule) Verdict {
	var allowing []*Rule
	var asking *Rule
	var declined string // why an allow that matched does not hold
	settled := make([]bool, len(s.parts))

	for _, r := range rules {
		if r.Action == permit.Allow {
			if asking != nil {
				continue
			}
			took, why := s.allow(r, settled)
			if why != "" {
				declined = cmp.Or(declined, r.String()+", does not cover "+secret.Mask(why))
			}
			if took {
				allowing = append(allowing, r)
			}
			if took && !slices.Contains(settled, false) {
				return verdictOf(allowing...)
			}
			continue
		}

		matched := asking == nil && s.refusesWhole(r)
		for i, part := range s.parts {
			if (asking == nil || !settled[i]) && part.refusedBy(r) {
				matched, settled[i] = true, true
			}
		}
		if matched && r.Action == permit.Deny {
			return verdictOf(r)
		} else if matched {
			asking = cmp.Or(asking, r)
		}
	}

	if asking != nil {
		return verdictOf(asking)
	}
	if declined == "" && allowing != nil {
		declined = "no rule allows " + brief(s.parts[slices.Index(settled, false)].String())
	}
	return Verdict{Decision: None, Reason: declined}
}

func verdictOf(rules ...*Rule) Verdict {
	names := make([]string, len(rules))
	for i, r := range rules {
		names[i] = r.String()
	}
	return Verdict{Decision: decision(rules[0].Action), Rules: rules, Reason: strings.Join(names, "; ")}
}

// brief masks a part of a call and shortens it for a message.
func brief(text string) string { return secret.Brief(text, 120) }
