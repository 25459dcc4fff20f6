package form

import (
	"cmp"
	"slices"
	"strconv"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A Row is one value of the draft, or the place for one.
type Row struct {
	Path  []string // from the top of the draft; list indexes are decimal
	Field *schema.Field
	Value *jsonedit.Value // nil if it is not set

	Label   string // empty for an item of a list
	Lead    string // dimmed, before the value
	Summary string // shown in place of the value, if not empty

	// Unfold makes this a row that stands for others, and has no value. Enter calls it.
	Unfold func()

	freeName bool // an entry of a map
}

// Name returns the last step of the row's path.
func (r Row) Name() string {
	if len(r.Path) == 0 {
		return ""
	}
	return r.Path[len(r.Path)-1]
}

// Child returns the row of the entry called name.
func (r Row) Child(name string) Row {
	described := r.Field.Variant(r.Value)
	child := Row{
		Path:  append(slices.Clip(r.Path), name),
		Field: described.Child(name),
		Value: r.Value.Get(name),
	}
	switch {
	case name == r.Field.Tag && name != "":
		child.Field = tagField(r.Field)
		child.Label = child.Field.Label
	case r.Value.Is(jsonedit.Array):
		child.Field = cmp.Or(described.Each, &anything)
	case child.Field == nil, child.Field == described.Each:
		child.Field = cmp.Or(child.Field, &anything)
		child.Label = name
		child.freeName = true
	default:
		child.Label = cmp.Or(child.Field.Label, name)
	}
	return child
}

// anything describes a value that the catalogue does not.
var anything schema.Field

// tagField describes the choice among the variants of a field.
func tagField(f *schema.Field) *schema.Field {
	tag := &schema.Field{
		Name:     f.Tag,
		Label:    cmp.Or(f.Label, f.Tag),
		Type:     schema.Text,
		Required: true,
		Help:     "Which kind this is. Changing it keeps the fields that both kinds have.",
	}
	for _, variant := range f.Variants {
		tag.Choices = append(tag.Choices, variant.Name)
		tag.ChoiceLabels = append(tag.ChoiceLabels, cmp.Or(variant.Label, variant.Name))
	}
	return tag
}

// Children returns the items of a list; or the fields of an object, set or not,
// and then its other entries.
func (r Row) Children() []Row {
	if r.Value == nil {
		r.Value = Empty(r.Field)
	}
	if r.Value.Is(jsonedit.Array) {
		return r.items()
	}

	var rows []Row
	fixed := schema.Names(r.Field.Variant(r.Value).Fields)
	if r.Field.Tag != "" && !slices.Contains(fixed, r.Field.Tag) {
		fixed = append(fixed, r.Field.Tag)
	}
	for _, name := range fixed {
		// A field that is too new for the release is not offered.
		if row := r.Child(name); row.Field.Since == "" || row.Value != nil {
			rows = append(rows, row)
		}
	}
	for _, member := range r.Value.Fields() {
		if !slices.Contains(fixed, member.Name) {
			// Child looks its name up, which would make a long map quadratic.
			rows = append(rows, Row{
				Path:     append(slices.Clip(r.Path), member.Name),
				Field:    cmp.Or(r.Field.Variant(r.Value).Each, &anything),
				Value:    member.Value,
				Label:    member.Name,
				freeName: true,
			})
		}
	}
	return rows
}

// items cuts its rows' paths from one array, since a list may have thousands.
func (r Row) items() []Row {
	rows := make([]Row, len(r.Value.Items))
	depth := len(r.Path) + 1
	paths := make([]string, 0, len(rows)*depth)
	field := cmp.Or(r.Field.Each, &anything)
	for i, item := range r.Value.Items {
		paths = append(append(paths, r.Path...), strconv.Itoa(i))
		rows[i] = Row{Path: slices.Clip(paths[i*depth:]), Field: field, Value: item}
	}
	return rows
}

// Empty returns a list or an object with nothing in it, whichever suits the field.
func Empty(field *schema.Field) *jsonedit.Value {
	if field.Type&schema.List != 0 {
		return jsonedit.NewArray()
	}
	return jsonedit.NewObject()
}

// opens reports whether the row is a list or an object to go into.
func (r Row) opens() bool {
	if r.Value == nil {
		return r.Field.Type == schema.List || r.Field.Type == schema.Object
	}
	return r.Value.IsContainer() && r.Field.Type.Allows(r.Value.Kind)
}

// isLineOfList reports whether the row is free text in a draft that is one list. Such a list
// holds no blanks or repeats, and takes several entries at once.
func (r Row) isLineOfList() bool {
	isItem := r.Label == "" && !r.freeName
	return len(r.Path) == 1 && isItem && r.Field.Type == schema.Text && r.Field.Choices == nil
}
