package doctor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ccdial/config/rule"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
	"ccdial/permit/lint"
)

// A ruleEntry is a string in one of the three lists of rules.
type ruleEntry struct {
	*jsonedit.Value
	list  rule.List
	index int
}

func (e *exam) ruleEntries(list rule.List) []ruleEntry {
	var entries []ruleEntry
	for i, item := range e.root.Get("permissions", list.String()).List() {
		if item.Kind == jsonedit.String && !lint.IsRemark(item.Text) {
			entries = append(entries, ruleEntry{item, list, i})
		}
	}
	return entries
}

// finding starts the finding for an entry that matches nothing.
func (entry ruleEntry) finding() Finding {
	loses := [...]string{
		rule.Allow: "this rule does not allow what it names",
		rule.Ask:   "this rule does not make Claude Code ask",
		rule.Deny:  "this rule does not block what it names",
	}
	return Finding{
		Effect: NeverMatches, offset: entry.Start,
		Path:  []string{"permissions", entry.list.String(), strconv.Itoa(entry.index)},
		Loses: loses[entry.list], Protection: entry.list != rule.Allow,
	}
}

// checkRules judges each permission rule by its text and its own list.
func (e *exam) checkRules() {
	for list := rule.Allow; list <= rule.Deny; list++ {
		e.checkRuleList(list)
	}
}

func (e *exam) checkRuleList(list rule.List) {
	entries := e.ruleEntries(list)
	texts := make([]string, len(entries))
	for i, entry := range entries {
		texts[i] = entry.Text
		e.checkServerName(entry)
	}
	present := sync.OnceValue(func() map[string]bool { return setOf(texts) })
	var scraps []Finding
	for i, flaw := range e.linter.Rules(texts, list) {
		switch {
		case flaw == nil:
		case flaw.Scrap:
			scraps = append(scraps, e.flawedRule(entries[i], flaw, present()))
		default:
			e.add(e.flawedRule(entries[i], flaw, present()))
		}
	}
	// One approved script leaves dozens of scraps, which make one note.
	if len(scraps) > 1 {
		scraps[0].Message += fmt.Sprintf(" (and so are %d more)", len(scraps)-1)
	}
	if len(scraps) > 0 {
		e.add(scraps[0])
	}
}

// flawedRule words the flaw of an entry. present holds the entries of its list.
func (e *exam) flawedRule(entry ruleEntry, flaw *lint.Flaw, present map[string]bool) Finding {
	f := entry.finding()
	f.sayOf(entry.Text, flaw.Problem)
	f.cause = flaw.Problem
	f.Fix = flaw.Advice
	f.note = flaw.Doubt
	if _, err := rule.Parse(entry.Text, entry.list); err != nil {
		f.Effect = EntryIgnored
		f.FromLoader = true
	}
	if flaw.Successor != "" && entry.list != rule.Allow && !present[flaw.Successor] {
		f.note = false
		f.Fix = "write " + flaw.Successor + ", which does its work now"
	}
	if flaw.Repair == nil {
		return f
	}
	lacking := slices.DeleteFunc(slices.Clone(flaw.Repair), func(text string) bool {
		return present[text]
	})
	e.rewriteRule(&f, entry.Value, lacking)
	if len(lacking) == 0 {
		f.Fix = "delete it; the list has " + human.Brief(inWords(flaw.Repair)) + " already"
		f.Loses = doesNothing
		f.Protection = false
	}
	return f
}

// rewriteRule adds the repair that puts rules in the place of an entry.
func (e *exam) rewriteRule(f *Finding, entry *jsonedit.Value, rules []string) {
	f.Fix = "write " + human.Brief(inWords(rules))
	f.repair = e.replacing(f.Path, entry, jsonedit.NewStrings(rules...).Items...)
	for _, text := range rules {
		// Read(!.env.example) in a deny list takes a file out of it.
		if strings.Contains(text, "(!") && f.Protection {
			f.repair.grants = append(f.repair.grants, "the exemption "+human.Brief(text))
		}
	}
}

// sayOf puts a rule before what is wrong with it, unless it is too long to read at a glance.
func (f *Finding) sayOf(rule, problem string) {
	const maxLength = 48
	rule = secret.Mask(rule)
	f.subject = ""
	if len(rule) <= maxLength && strings.TrimSpace(rule) != "" {
		f.subject = rule + ": "
	}
	f.Message = f.subject + problem
}

// Problem is the message without the rule that it starts with, for a view that shows the rule.
func (f Finding) Problem() string { return strings.TrimPrefix(f.Message, f.subject) }

// ruleList returns the list that path is an entry of, if it is a list of rules.
func ruleList(path []string) (rule.List, bool) {
	if len(path) != 3 || path[0] != "permissions" {
		return 0, false
	}
	return rule.ListNamed(path[1])
}
