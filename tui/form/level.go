package form

import (
	"slices"
	"strings"

	"ccdial/internal/text"
	"ccdial/tui/widget"
)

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
		l.list.Select(0)
		if l.search.Text() == "" {
			f.Select(current.Path)
		}
	}
	return l
}

func (f *Form) level() *level { return f.levels[len(f.levels)-1] }

// isWrongKind reports whether the level holds something else than its list or object.
func (l *level) isWrongKind() bool { return l.Value != nil && !l.opens() }

// fill makes the rows of the level on screen from the draft.
func (f *Form) fill(l *level) {
	l.Value = f.draft.Get(l.Path...)
	switch {
	case l.isWrongKind():
		l.all = []Row{{Field: l.Field, Value: l.Value, Label: "Value"}}
	case f.showsOwnRows():
		l.all = f.Rows(f.draft)
	default:
		l.all = l.Children()
	}
	l.labelWidth = 0
	l.texts = nil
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
