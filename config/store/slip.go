package store

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A SlipError says that a new name, of a model or the like, is almost surely a mistake, although
// Claude Code would load it. [Store.Force] saves it all the same.
type SlipError struct {
	Name, Cause string
}

func (e *SlipError) Error() string {
	return jsonedit.Quote(e.Name) + " " + e.Cause
}

// findSlip looks at the text that is in v and was not in old.
func (s Store) findSlip(field *schema.Field, old, v *jsonedit.Value, path []string) error {
	if field == nil || old == v {
		return nil
	}
	field = field.Variant(v)
	if v.Is(jsonedit.String) && !jsonedit.Equal(old, v) {
		if cause := s.slipIn(field, v.Text); cause != "" {
			return &ValueError{Path: path, Value: v, Err: &SlipError{v.Text, cause}}
		}
	}
	olds := old.Index()
	for _, m := range v.Fields() {
		inner := append(slices.Clip(path), m.Name)
		if err := s.findSlip(field.Child(m.Name), olds[m.Name], m.Value, inner); err != nil {
			return err
		}
	}
	oldItems := newSet(old.List())
	for i, item := range v.List() {
		if oldItems.has(item) {
			continue
		}
		inner := append(slices.Clip(path), strconv.Itoa(i))
		if err := s.findSlip(field.Each, old.Get(strconv.Itoa(i)), item, inner); err != nil {
			return err
		}
	}
	return nil
}

// holdsName reports whether the field's text names something, and is usually picked from a list.
func holdsName(field *schema.Field) bool {
	return field.Holds == schema.ModelChoice || (field.Suggestions != nil && field.Check == nil)
}

// slipIn says what is wrong with a name, or is "".
func (s Store) slipIn(field *schema.Field, name string) string {
	switch {
	case !holdsName(field) || slices.Contains(field.Suggestions, name):
		return ""
	case name == "":
		return "names nothing; to use the default, unset it"
	case name != strings.TrimSpace(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "has a stray blank or control character"
	case field.Holds == schema.ModelChoice:
		return SlipInModel(s.Config.Catalogue, name)
	}
	if nearest := schema.Nearest(name, field.Suggestions); nearest != "" {
		return "is not a built-in name" + schema.DidYouMean(nearest)
	}
	return ""
}

// SlipInModel says what is wrong with the name of a model, or is "". It lets unfamiliar names
// through, since providers and gateways have their own.
func SlipInModel(catalogue *schema.Catalogue, model string) string {
	aliases := catalogue.Known("model").Suggestions
	name := strings.TrimSuffix(model, "[1m]")
	if slices.Contains(aliases, name) {
		return ""
	}
	if name == "default" || name == "null" {
		return "is not a model; to use the default, unset it"
	}
	nearest := schema.Nearest(name, aliases) // opsu
	if rest, isID := strings.CutPrefix(name, "claude-"); isID {
		family, _, _ := strings.Cut(rest, "-") // claude-opsu-5-5
		if right := schema.Nearest(family, aliases); right != "" && right != family {
			nearest = strings.Replace(model, family, right, 1)
		}
	}
	foreign := func(r rune) bool { return r > unicode.MaxASCII || strings.ContainsRune(` "'`, r) }
	if nearest != "" || strings.ContainsFunc(name, foreign) { // Opus 5.5
		return "is not a model" + schema.DidYouMean(nearest)
	}
	return ""
}
