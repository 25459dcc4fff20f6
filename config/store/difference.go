package store

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

// A Difference is one setting whose value a change alters. A nil value is unset.
type Difference struct {
	Path     []string
	Old, New *jsonedit.Value
}

// Differences lists the settings that the result alters, as its files spell them.
func (r Result) Differences() []Difference {
	var found []Difference
	for _, change := range r.Changes {
		before, _ := jsonedit.Parse(change.Path, change.Before)
		after, _ := jsonedit.Parse(change.Path, change.After)
		if !change.isMove() && holdsSettings(before) && holdsSettings(after) {
			found = appendDifferences(found, nil, before.Root, after.Root)
		}
	}
	return found
}

// holdsSettings reports whether a document is an object or blank, and so can be compared by key.
func holdsSettings(doc *jsonedit.Document) bool {
	return doc.Root.Is(jsonedit.Object) || strings.TrimSpace(doc.Text) == ""
}

func appendDifferences(found []Difference, path []string, old, new *jsonedit.Value) []Difference {
	if jsonedit.Equal(old, new) {
		return found
	}
	objects := absentOr(jsonedit.Object, old) && absentOr(jsonedit.Object, new)
	if !objects || (len(path) > 0 && old.Len()+new.Len() == 0) {
		return append(found, Difference{Path: path, Old: old, New: new})
	}
	olds := old.Index()
	news := new.Index()
	for _, m := range new.Fields() {
		found = appendDifferences(found, append(slices.Clip(path), m.Name), olds[m.Name], m.Value)
	}
	for _, m := range old.Fields() {
		if news[m.Name] == nil {
			found = appendDifferences(found, append(slices.Clip(path), m.Name), m.Value, nil)
		}
	}
	return found
}

// Key names the setting as commands do.
func (d Difference) Key() string { return secret.Mask(strings.Join(d.Path, ".")) }

// Added returns the entries that a list gains.
func (d Difference) Added() []*jsonedit.Value { return itemsOnlyIn(d.New, d.Old) }

// Removed returns the entries that a list loses.
func (d Difference) Removed() []*jsonedit.Value { return itemsOnlyIn(d.Old, d.New) }

func itemsOnlyIn(list, other *jsonedit.Value) []*jsonedit.Value {
	return slices.DeleteFunc(slices.Clone(list.List()), newSet(other.List()).has)
}

// Masked returns the difference with the secrets in its values masked.
func (d Difference) Masked() Difference {
	key := strings.Join(d.Path, ".")
	return Difference{Path: d.Path, Old: config.Redact(key, d.Old), New: config.Redact(key, d.New)}
}

// String names the values, with secrets masked: "model: opus → sonnet", or for a list,
// "permissions.deny: + Read(.env), - WebFetch".
func (d Difference) String() string {
	if field, isEdit := d.editedField(); isEdit {
		return field.String()
	}
	if absentOr(jsonedit.Array, d.Old) && absentOr(jsonedit.Array, d.New) {
		items := slices.Concat(d.itemWords("+ ", d.New, d.Added()), d.itemWords("- ", d.Old, d.Removed()))
		if len(items) > 0 {
			return d.Key() + ": " + firstFew(items, maxNamedItems, ", ")
		}
	}
	masked := d.Masked()
	switch {
	case d.Old == nil:
		// After a name such as API_KEY, the word "unset" would be masked as its value.
		return d.Key() + ": " + shortValue(masked.New) + " (was unset)"
	case d.New != nil && d.Old.Kind != d.New.Kind && shortValue(d.Old) == shortValue(d.New): // "30" → 30
		return d.Key() + ": " + masked.Old.String() + " → " + masked.New.String()
	}
	return d.Key() + ": " + shortValue(masked.Old) + " → " + shortValue(masked.New)
}

// editedField finds the field, where all that differs in a list is one field of one entry.
func (d Difference) editedField() (Difference, bool) {
	if !d.Old.Is(jsonedit.Array) || !d.New.Is(jsonedit.Array) || d.Old.Len() != d.New.Len() {
		return d, false
	}
	var found []Difference
	for i, item := range d.New.Items {
		if !item.Is(jsonedit.Object) || !d.Old.Items[i].Is(jsonedit.Object) {
			return d, false
		}
		// They are masked while whole, as one field can say that another is a secret.
		entry := Difference{append(slices.Clip(d.Path), strconv.Itoa(i)), d.Old.Items[i], item}.Masked()
		found = appendDifferences(found, entry.Path, entry.Old, entry.New)
	}
	if len(found) != 1 {
		return d, false
	}
	return found[0], true
}

const maxNamedItems = 3

// itemWords words the first few of some items of a list, and leaves the others blank to be counted.
func (d Difference) itemWords(sign string, list *jsonedit.Value, items []*jsonedit.Value) []string {
	words := make([]string, len(items))
	for i, item := range items[:min(len(items), maxNamedItems)] {
		name := config.ItemName(strings.Join(d.Path, "."), list, slices.Index(list.Items, item))
		words[i] = sign + shortValue(config.Redact(name, item))
	}
	return words
}

// Describe puts differences on one line, and counts those that would make it long.
func Describe(differences []Difference) string {
	const maxNamed = 3
	words := make([]string, len(differences))
	for i, d := range differences[:min(len(differences), maxNamed)] {
		words[i] = d.String()
	}
	return firstFew(words, maxNamed, "; ")
}

func firstFew(words []string, limit int, separator string) string {
	if len(words) <= limit {
		return strings.Join(words, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(words[:limit], separator), separator, len(words)-limit)
}

func shortValue(v *jsonedit.Value) string {
	const maxWidth = 80
	switch {
	case v == nil:
		return "unset"
	case v.Str() != "":
		return text.Cut(v.Text, maxWidth)
	}
	return text.Cut(v.String(), maxWidth)
}
