package doctor

// This file says what a value stands for: the protection that is lost while
// it does nothing, and what is granted once a repair makes it work.

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
)

const doesNothing = "it does nothing"

// protects reports whether the value at path keeps Claude from something, or was meant to.
func (s *survey) protects(path []string, v *jsonedit.Value) bool {
	if s.Catalogue.Protects(path, v) {
		return true
	}
	return slices.ContainsFunc(s.Catalogue.Consequences(path, nil, v), func(q schema.Consequence) bool {
		return s.isUnknownKey(q) && s.posesAsProtection(q.Path[len(q.Path)-1], q.Value)
	})
}

// isRisky reports whether a value would run, send, grant or delete anything, for all that is known.
func (s *survey) isRisky(path []string, v *jsonedit.Value) bool {
	return !s.Catalogue.Protects(path, v) && s.Catalogue.Consequences(path, nil, v) != nil
}

// posesAsProtection reports whether an unknown key, or one inside it, reads as a protection.
func (s *survey) posesAsProtection(name string, v *jsonedit.Value) bool {
	if isEmpty(v) {
		return false
	}
	if soundsProtective(name) || s.Catalogue.Event(name).Guard {
		return true
	}
	return slices.ContainsFunc(v.Fields(), func(m jsonedit.Member) bool {
		return s.posesAsProtection(m.Name, m.Value)
	})
}

// mentionsProtection is [survey.protects] for a text that cannot be read as JSON.
func (s *survey) mentionsProtection(text string) bool {
	mentions := func(name string) bool { return strings.Contains(text, jsonedit.Quote(name)) }
	isMentionedGuard := func(event schema.Event) bool { return event.Guard && mentions(event.Name) }
	return mentions(rule.Deny.String()) || slices.ContainsFunc(s.Catalogue.Events, isMentionedGuard)
}

// isUnknownKey tells a key that the catalogue lacks from a variable of which it knows too little.
func (s *survey) isUnknownKey(q schema.Consequence) bool {
	if q.Stake != schema.Unknown {
		return false
	}
	_, isKnown := s.Catalogue.At(q.Path...)
	return !isKnown
}

// grants lists what the value at path would run, send, allow or delete, and
// the keys in it of which ccdial cannot say, for a person to approve.
func (s *survey) grants(path []string, v *jsonedit.Value) []string {
	var granted []string
	for _, q := range slices.Concat(s.Catalogue.Consequences(path, nil, v), s.deletions(path, v)) {
		if text := s.describeGrant(q); text != "" {
			granted = append(granted, secret.Mask(text))
		}
	}
	return distinct(granted)
}

// deletions finds the values that keep less than another file does, though more than the default.
func (s *survey) deletions(path []string, v *jsonedit.Value) []schema.Consequence {
	var found []schema.Consequence
	for field := range schema.All(s.Catalogue.Root(schema.User).Fields) {
		key := []string{field.Name}
		if field.Stake != schema.Deletes || !schema.Within(key, path) {
			continue
		}
		if value := v.Get(key[len(path):]...); value != nil {
			found = append(found, s.Catalogue.Consequences(key, s.Merged().Get(key...), value)...)
		}
	}
	return found
}

// describeGrant returns "" for what grants nothing as it is written.
func (s *survey) describeGrant(q schema.Consequence) string {
	if s.isUnknownKey(q) {
		if s.isHarmless(q.Path, q.Value) {
			return ""
		}
		return config.DescribeConsequence(q) + " (a key that ccdial does not know)"
	}
	switch setting, _ := s.Catalogue.At(q.Path...); {
	case q.Path[0] == "hooks" && len(q.Path) > 1:
		return q.Path[1] + " hook: " + cmp.Or(config.HandlerAction(q.Value), q.Value.String())
	case setting.Field != nil && setting.Holds == schema.PermissionRules:
		if _, err := rule.Parse(q.Value.Str(), rule.Allow); err != nil {
			return ""
		}
		return "allow " + q.Value.Text
	}
	return config.DescribeConsequence(q)
}

// isHarmless reports whether an unknown key is a remark, or a mistake that the doctor recognises.
// What looks like a slip may be a newer key of the same kind, so it counts as the key that it is near.
func (s *survey) isHarmless(path []string, v *jsonedit.Value) bool {
	outer := path[:len(path)-1]
	name := path[len(path)-1]
	if isRemark(name) || knownMistake(outer, name) != "" {
		return true
	}
	parent := s.Catalogue.Root(schema.User)
	if setting, ok := s.Catalogue.At(outer...); ok && len(outer) > 0 {
		parent = setting.Field
	}
	meant := s.properPlace(outer, name)
	if sibling := meantField(name, schema.Names(parent.Fields)); meant == nil && sibling != "" {
		meant = childPath(outer, sibling)
	}
	return meant != nil && s.grants(meant, v) == nil
}

// lostWithFile says what goes when the file with this root does not load.
func lostWithFile(root *jsonedit.Value) string {
	var parts []string
	for _, list := range []rule.List{rule.Deny, rule.Ask, rule.Allow} {
		if n := len(root.Get("permissions", list.String()).List()); n > 0 {
			parts = append(parts, human.Count(n, list.String()+" rule"))
		}
	}
	if n := countHandlers(root.Get("hooks")); n > 0 {
		parts = append(parts, human.Count(n, "hook"))
	}
	if root.Get("sandbox", "enabled").True() {
		parts = append(parts, "the sandbox")
	}
	if parts == nil {
		return "nothing in this file applies"
	}
	return "nothing in this file applies, including " + inWords(parts)
}

// countHandlers counts the objects below v that run or ask something, however they are nested.
func countHandlers(v *jsonedit.Value) int {
	if config.HandlerAction(v) != "" {
		return 1
	}
	count := 0
	for _, item := range v.List() {
		count += countHandlers(item)
	}
	for _, m := range v.Fields() {
		count += countHandlers(m.Value)
	}
	return count
}
