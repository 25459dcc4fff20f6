package form

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/text"
	"ccdial/tui/widget"
)

// A Row is one value of the draft, or the place for one.
type Row struct {
	Path  []string // from the top of the draft; list indexes are decimal
	Field *schema.Field
	Value *jsonedit.Value // nil if it is not set

	Label   string // empty for an item of a list
	Lead    string // dimmed, before the value
	Summary string // shown in place of the value, if not empty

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
	child := Row{Path: append(slices.Clip(r.Path), name), Field: described.Child(name), Value: r.Value.Get(name)}
	switch {
	case name == r.Field.Tag && name != "":
		child.Field = tagField(r.Field)
		child.Label = child.Field.Label
	case r.Value.Is(jsonedit.Array):
		child.Field = cmp.Or(described.Each, &anything)
	case child.Field == nil, child.Field == described.Each:
		child.Field, child.Label, child.freeName = cmp.Or(child.Field, &anything), name, true
	default:
		child.Label = cmp.Or(child.Field.Label, name)
	}
	return child
}

// anything describes a value that the catalogue does not.
var anything schema.Field

// tagField describes the choice among the variants of a field.
func tagField(f *schema.Field) *schema.Field {
	tag := &schema.Field{Name: f.Tag, Label: cmp.Or(f.Label, f.Tag), Type: schema.Text, Required: true,
		Help: "Which kind this is. Changing it keeps the fields that both kinds have."}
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
		rows = append(rows, r.Child(name))
	}
	for _, member := range r.Value.Fields() {
		if !slices.Contains(fixed, member.Name) {
			// Looking each name up would make a long map quadratic.
			field := cmp.Or(r.Field.Variant(r.Value).Each, &anything)
			path := append(slices.Clip(r.Path), member.Name)
			rows = append(rows, Row{Path: path, Field: field, Value: member.Value, Label: member.Name, freeName: true})
		}
	}
	return rows
}

// items cuts its rows' paths from one array, since a list may have thousands.
func (r Row) items() []Row {
	rows, depth := make([]Row, len(r.Value.Items)), len(r.Path)+1
	paths, field := make([]string, 0, len(rows)*depth), cmp.Or(r.Field.Each, &anything)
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
	return len(r.Path) == 1 && r.Label == "" && r.Field.Type == schema.Text && r.Field.Choices == nil
}

// A level is a list or an object that the user has gone into.
type level struct {
	Row
	all, shown []Row
	texts      []string // what the filter looks at, for each of all; made when first needed
	labelWidth int
	list       widget.List
	search     widget.Search
}

func (f *Form) newLevel(row Row) *level {
	l := &level{Row: row}
	l.search.Placeholder = "filter"
	l.search.OnChange = func() {
		current, _ := f.selected()
		f.filter(l)
		if l.list.Select(0); l.search.Text() == "" {
			f.Select(current.Path)
		}
	}
	return l
}

func (f *Form) level() *level { return f.levels[len(f.levels)-1] }

func (f *Form) fill(l *level) {
	switch l.Value = f.draft.Get(l.Path...); {
	case l.Value != nil && !l.opens():
		l.all = []Row{{Field: l.Field, Value: l.Value, Label: "Value"}}
	case f.Rows != nil && len(l.Path) == 0:
		l.all = f.Rows(f.draft)
	default:
		l.all = l.Children()
	}
	l.labelWidth, l.texts = 0, nil
	for _, row := range l.all {
		if row.Label != "" {
			l.labelWidth = max(l.labelWidth, text.Width(row.title()))
		}
	}
	f.filter(l)
}

// filter looks only at what the rows show, so it cannot give a secret away.
func (f *Form) filter(l *level) {
	l.shown = l.all
	if l.search.Text() != "" {
		l.shown = make([]Row, 0, len(l.all))
		for i, row := range l.all {
			if i == len(l.texts) {
				l.texts = append(l.texts, strings.ToLower(row.title()+" "+row.Lead+" "+f.summary(row)))
			}
			if l.search.Matches(l.texts[i]) {
				l.shown = append(l.shown, row)
			}
		}
	}
	l.list.SetLen(len(l.shown))
}

// selected returns the selected row, if there is one.
func (f *Form) selected() (Row, bool) {
	l := f.level()
	if len(l.shown) == 0 {
		return Row{Field: &anything}, false
	}
	return l.shown[l.list.Index()], true
}

// Select selects the row at path, dropping a filter that hides it.
func (f *Form) Select(path []string) {
	l := f.level()
	at := func(row Row) bool { return slices.Equal(row.Path, path) }
	if !slices.ContainsFunc(l.shown, at) {
		l.search.SetText("")
		f.filter(l)
	}
	l.list.Select(slices.IndexFunc(l.shown, at))
}

// Open goes into the list or object of a row.
func (f *Form) Open(row Row) {
	f.levels = append(f.levels, f.newLevel(row))
	f.fill(f.level())
}

func (f *Form) up() {
	f.levels = f.levels[:len(f.levels)-1]
	f.fill(f.level())
}
