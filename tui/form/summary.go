package form

import (
	"slices"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
)

// title returns the row's label, with a star if it is required.
func (r Row) title() string {
	if r.Field.Required && r.Label != "" {
		return r.Label + " *"
	}
	return r.Label
}

// mask hides the secrets in the text at a path of root. The value of a header
// is always hidden, and an argument goes by the flag before it.
func mask(root *jsonedit.Value, path []string, text string) string {
	if len(path) == 0 {
		return secret.Mask(text) // an editor shows its text as it is
	}
	parent := path[:len(path)-1]
	name := path[len(path)-1]
	if len(parent) > 0 && parent[len(parent)-1] == "headers" {
		return secret.Placeholder
	}
	if list := root.Get(parent...); list.Is(jsonedit.Array) {
		i, _ := strconv.Atoi(name)
		name = config.ItemName(Row{Path: parent}.Name(), list, i)
	}
	return secret.MaskValue(name, text)
}

// holdsSecret reports whether a row of root has a secret, or is a place for one.
func holdsSecret(root *jsonedit.Value, row Row) bool {
	const sample = "q7Xk2mVp9RtL4wZs"
	typed := asTyped(row.Value)
	return mask(root, row.Path, typed) != typed || mask(root, row.Path, sample) != sample
}

// summary returns a row's value on one line, without secrets.
func (f *Form) summary(row Row) string {
	value := row.Value
	switch {
	case row.Summary != "":
		return row.Summary
	case value == nil:
		return ""
	case value.Kind == jsonedit.Array:
		return f.listSummary(row)
	case value.Kind == jsonedit.Object:
		return f.objectSummary(row)
	case value.True():
		return "On"
	case value.False():
		return "Off"
	case value.Text == "":
		return `""`
	case slices.Contains(row.Field.Choices, value.Text):
		return row.Field.ChoiceLabel(value.Text)
	}
	return mask(f.draft, row.Path, value.Text)
}

// maxSummarised is the most entries that a summary names.
const maxSummarised = 8

func (f *Form) listSummary(row Row) string {
	items := row.Value.Items
	commandLine := row.Field.Holds == schema.CommandArguments // a word may be a secret of any shape
	if len(items) == 0 || len(items) > maxSummarised || commandLine || items[0].IsContainer() {
		return count(len(items))
	}
	var parts []string
	for _, item := range row.Children() {
		parts = append(parts, f.summary(item))
	}
	return strings.Join(parts, ", ")
}

// objectSummary gives the values of an object's fields, but only the names in a map.
func (f *Form) objectSummary(row Row) string {
	if row.Value.Len() > maxSummarised && row.Field.Variant(row.Value).Fields == nil {
		return count(row.Value.Len())
	}
	var parts []string
	for _, child := range row.Children() {
		switch {
		case child.Value == nil:
		case child.freeName:
			parts = append(parts, child.title())
		case child.Field.Required && child.Field.Type == schema.Text:
			parts = append(parts, f.summary(child))
		default:
			parts = append(parts, child.Label+": "+f.summary(child))
		}
	}
	if parts == nil {
		return count(0)
	}
	return strings.Join(parts, " · ")
}

func count(entries int) string {
	if entries == 0 {
		return "Empty"
	}
	return human.Plural(entries, "entry", "entries")
}
