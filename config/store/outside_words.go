package store

// This file puts a change by others into words. It goes by what loads, so that Claude Code's own
// rewriting of a file, which reorders it and drops what it ignores, comes to none.

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

// A phrase says one thing that has changed: "26 deny rules removed".
type phrase struct {
	words   string
	weight  weight
	project string // the folder in which it counts, or "" for all
}

// A weight says how much a change matters. All but the least raise an [Alarm].
type weight uint8

const (
	harmless   weight = iota
	bringsRisk        // something new runs, sends or is allowed
	losesProtection
)

func heaviestFirst(a, b phrase) int { return cmp.Compare(b.weight, a.weight) }

func sentence(phrases []phrase) string {
	const maxNamed = 6
	var words []string
	for _, p := range phrases {
		words = append(words, p.words)
	}
	return firstFew(words, maxNamed, ", ")
}

// phrasesOf returns nil for a change that is not worth an entry.
func (s Store) phrasesOf(c Change) []phrase {
	const maxWidth = 100
	var phrases []phrase
	project := filepath.Dir(c.Path)
	switch {
	case c.Server != nil:
		phrases = []phrase{serverPhrase(c.serverChange())}
		project = filepath.FromSlash(c.Server.Project)
	case c.isAboutServers():
		phrases = serverFilePhrases(c)
	case c.Scope == schema.User:
		phrases = s.settingsPhrases(c)
		project = ""
	default:
		phrases = s.settingsPhrases(c)
		project = filepath.Dir(project)
	}
	for i := range phrases {
		phrases[i].words = text.Cut(secret.Mask(phrases[i].words), maxWidth)
		phrases[i].project = project
	}
	return phrases
}

func serverPhrase(c ServerChange) phrase {
	p := phrase{words: "server " + c.Name + " " + verbFor(c.Old, c.New)}
	if c.New != nil {
		p.weight = bringsRisk
	}
	return p
}

func verbFor(old, new *jsonedit.Value) string {
	switch {
	case old == nil:
		return "added"
	case new == nil:
		return "removed"
	}
	return "changed"
}

func serverFilePhrases(c Change) (phrases []phrase) {
	before := rootOf(c.Before).Get("mcpServers")
	after := rootOf(c.After).Get("mcpServers")
	for _, change := range changedServers("", before, after) {
		phrases = append(phrases, serverPhrase(change))
	}
	switch {
	case phrases != nil && c.After == nil:
		return slices.Insert(phrases, 0, phrase{words: ServerFile + " deleted"})
	case phrases != nil && !isJSON(c.After):
		return slices.Insert(phrases, 0, phrase{words: ServerFile + " is no longer JSON"})
	}
	return phrases
}

func (s Store) settingsPhrases(c Change) (phrases []phrase) {
	before := s.Config.ParseFile(c.target(), c.Before)
	after := s.Config.ParseFile(c.target(), c.After)
	alarms := s.Config.Catalogue.Consequences(nil, loaded(before), loaded(after))
	alarms = slices.DeleteFunc(alarms, isEveryday)
	alarms = slices.CompactFunc(alarms, func(a, b schema.Consequence) bool {
		return a.Stake == b.Stake && slices.Equal(a.Path, b.Path)
	})

	isRoutine := true
	for _, d := range appendDifferences(nil, nil, loaded(before), loaded(after)) {
		said := s.differencePhrases(d, alarms)
		phrases = append(phrases, said...)
		if said != nil && !s.isRoutine(c.Scope, d) {
			isRoutine = false
		}
	}
	if isRoutine {
		phrases = nil
	}

	fate := fateOf(before, after)
	heldNothing := phrases == nil && before.State != config.NotLoaded
	if fate == "" || (after.State == config.Missing && heldNothing) {
		return phrases
	}
	whole := phrase{words: c.Scope.Title() + " settings " + fate}
	for _, p := range phrases {
		whole.weight = max(whole.weight, p.weight)
	}
	return slices.Insert(phrases, 0, whole)
}

// loaded returns what Claude Code takes from a file, which is nothing if it drops it.
func loaded(f *config.File) *jsonedit.Value {
	if f.State == config.NotLoaded || f.Value == nil {
		return jsonedit.NewObject()
	}
	return f.Value
}

// fateOf says what has become of a file as a whole, or is "".
func fateOf(before, after *config.File) string {
	wasDropped := before.State == config.NotLoaded
	isDropped := after.State == config.NotLoaded
	switch {
	case after.State == config.Missing:
		return "deleted"
	case after.Err != nil && before.Err == nil:
		return "are no longer JSON"
	case isDropped && !wasDropped:
		return "stopped loading"
	case wasDropped && !isDropped:
		return "load again"
	case isDropped && (after.Err != nil || !jsonedit.Equal(before.Saved(), after.Saved())):
		return "changed and still do not load"
	}
	return ""
}

// isRoutine reports whether Claude Code makes such a difference in the course of a session.
func (s Store) isRoutine(scope schema.Scope, d Difference) bool {
	if scope == schema.Local { // where "always allow" saves
		isUnusual := func(entry *jsonedit.Value) bool { return !schema.IsAlwaysAllow(d.Path, entry) }
		return len(d.Added()) > 0 && len(d.Removed()) == 0 && !slices.ContainsFunc(d.Added(), isUnusual)
	}
	global, _ := s.Config.LatestGlobal()
	return scope == schema.User && s.Config.Catalogue.Migrates(d.Path, d.Old, d.New, global)
}

// isEveryday reports whether a consequence is too slight for an alarm.
func isEveryday(q schema.Consequence) bool {
	return q.Stake&(schema.Unknown|schema.Deletes) != 0 ||
		(q.Stake == schema.Grants && schema.IsAlwaysAllow(q.Path, q.Value))
}

// differencePhrases returns nil where only the order of a list differs.
func (s Store) differencePhrases(d Difference, alarms []schema.Consequence) (phrases []phrase) {
	weigh := func(stakes schema.Stake) (w weight) {
		for _, q := range alarms {
			switch {
			case q.Stake&stakes == 0:
			case !schema.Within(d.Path, q.Path) && !schema.Within(q.Path, d.Path):
			case q.Stake == schema.Protects:
				return losesProtection
			default:
				w = bringsRisk
			}
		}
		return w
	}
	const anyStake = ^schema.Stake(0)
	if !absentOr(jsonedit.Array, d.Old) || !absentOr(jsonedit.Array, d.New) {
		isEmptyObject := absentOr(jsonedit.Object, d.Old) && absentOr(jsonedit.Object, d.New)
		if isEmptyObject && weigh(anyStake) == harmless {
			return nil
		}
		return []phrase{{words: valueWords(d), weight: weigh(anyStake)}}
	}

	added := d.Added()
	removed := d.Removed()
	if schema.IsHookList(d.Path) {
		var edited, editedBack []*jsonedit.Value
		added, edited = s.newHandlers(d.Path, d.Old, d.New)
		removed, editedBack = s.newHandlers(d.Path, d.New, d.Old)
		if edited == nil {
			edited = editedBack // one that only became stricter has no consequence
		}
		if edited != nil {
			phrases = append(phrases, phrase{words: entriesWords(d, edited, "changed"), weight: weigh(anyStake)})
		}
	}
	if len(removed) > 0 {
		words := entriesWords(d, removed, "removed")
		phrases = append(phrases, phrase{words: words, weight: weigh(schema.Protects)})
	}
	if len(added) > 0 {
		words := entriesWords(d, added, "added")
		phrases = append(phrases, phrase{words: words, weight: weigh(anyStake &^ schema.Protects)})
	}
	// A list outside which nothing is allowed protects by being there.
	if d.New == nil && weigh(schema.Grants) != harmless {
		return []phrase{{words: valueWords(d), weight: losesProtection}}
	}
	return phrases
}

// newHandlers lists the hooks that an event gains, however they are grouped, and those with other details.
func (s Store) newHandlers(path []string, old, new *jsonedit.Value) (added, edited []*jsonedit.Value) {
	for _, q := range s.Config.Catalogue.Consequences(path, old, new) {
		switch {
		case q.Stake != schema.Runs:
		case q.Edited != nil:
			edited = append(edited, q.Value)
		default:
			added = append(added, q.Value)
		}
	}
	return added, edited
}

func valueWords(d Difference) string {
	switch {
	case d.New == nil:
		return d.Key() + " removed"
	case d.New.IsContainer() || !jsonedit.Equal(d.New, d.Masked().New):
		return d.Key() + " " + verbFor(d.Old, d.New)
	}
	return d.Key() + " set to " + shortValue(d.New)
}

// entriesWords names the entries that a list gains or loses, or counts them.
func entriesWords(d Difference, entries []*jsonedit.Value, verb string) string {
	list, isRules := schema.RuleListAt(d.Path)
	isHooks := schema.IsHookList(d.Path)
	count := len(entries)
	switch {
	case isRules && list == rule.Allow && verb == "added":
		return allowedWords(d.Path, entries)
	case isRules && count == 1:
		return fmt.Sprintf("%s rule %s %s", list, ruleWords(entries[0]), verb)
	case isRules:
		return human.Count(count, list.String()+" rule") + " " + verb
	case isHooks && count == 1:
		return withArticle(d.Path[len(d.Path)-1]) + " hook " + verb
	case isHooks:
		return human.Count(count, d.Path[len(d.Path)-1]+" hook") + " " + verb
	}
	return human.Plural(count, "entry", "entries") + " of " + d.Key() + " " + verb
}

// allowedWords names a few rules. Of many, it names the widest and counts the rest.
func allowedWords(path []string, rules []*jsonedit.Value) string {
	const maxNamed = 2
	var named []string
	for _, r := range rules {
		if len(named) < maxNamed && (len(rules) <= maxNamed || !schema.IsAlwaysAllow(path, r)) {
			named = append(named, ruleWords(r))
		}
	}
	if named == nil {
		return human.Count(len(rules), "allow rule") + " added"
	}
	words := firstFew(named, maxNamed, " and ")
	if more := len(rules) - len(named); more > 0 {
		words += fmt.Sprintf(" and %d more", more)
	}
	return words + " allowed"
}

// ruleWords masks a rule while it is whole, since a secret that is cut short has lost its shape.
func ruleWords(r *jsonedit.Value) string { return shortValue(config.Redact("", r)) }

// withArticle goes by sound, as in "an Elicitation" and "a UserPromptSubmit".
func withArticle(event string) string {
	if event != "" && slices.Contains([]byte("AEIO"), event[0]) {
		return "an " + event
	}
	return "a " + event
}
