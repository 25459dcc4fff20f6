package form

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
)

// verb says what [Form.Edit] does to a row.
func (f *Form) verb(row Row) string {
	switch {
	case row.opens():
		return "open"
	case f.ReadOnly:
		return "view"
	case row.Field.Type == schema.Switch:
		return "toggle"
	}
	return "edit"
}

// Edit goes into a row, toggles it, or asks for its new value.
func (f *Form) Edit(row Row) {
	switch {
	case row.opens() && (row.Value != nil || f.ReadOnly || row.Field.Tag == ""):
		f.Open(row)
	case f.ReadOnly:
		f.Push(&widget.Message{Heading: cmp.Or(row.Label, f.level().Label), Body: []rich.Line{{rich.Plain(f.summary(row))}}})
	case row.Field.Type == schema.Switch:
		f.put(row.Path, jsonedit.NewBool(!cmp.Or(row.Value, row.Field.DefaultValue()).True()))
	case f.level().Field.Tag != "" && row.Name() == f.level().Field.Tag:
		f.changeKind()
	case row.isLineOfList() && !strings.Contains(row.Value.Str(), "\n"):
		f.askLines(row, 1)
	default:
		f.Ask(Question{Row: row, Answer: func(value *jsonedit.Value) { f.put(row.Path, value) }})
	}
}

// put sets one value of the draft, making the lists and objects on its way.
func (f *Form) put(path []string, value *jsonedit.Value) {
	f.Set(f.draft.With(value, path...))
	f.Select(path)
}

// changeKind asks for another variant of the object on screen.
func (f *Form) changeKind() {
	l := f.level()
	f.Ask(Question{Row: l.Row, Answer: func(value *jsonedit.Value) { f.Set(f.draft.With(value, l.Path...)) }})
}

func (f *Form) canAdd(l *level) bool {
	if l.Value != nil && !l.opens() {
		return false
	}
	ownRows := f.Rows != nil && len(l.Path) == 0
	return ownRows || cmp.Or(l.Value, Empty(l.Field)).Is(jsonedit.Array) || l.Field.Fields == nil && l.Field.Tag == ""
}

func (f *Form) add() {
	parent := f.level().Row
	parent.Value = cmp.Or(parent.Value, Empty(parent.Field))
	insert := func(row Row, value *jsonedit.Value) {
		if row.Value = value; parent.Value.Is(jsonedit.Array) {
			f.Set(f.draft.With(jsonedit.NewArray(append(slices.Clip(parent.Value.Items), value)...), parent.Path...))
			f.Select(row.Path)
		} else {
			f.put(row.Path, value)
		}
		if row.opens() {
			f.Open(row)
		}
	}

	if parent.Value.Is(jsonedit.Object) {
		var askName func(name string)
		askName = func(name string) {
			f.askName(name, "", "next", func(name string) {
				row := parent.Child(name)
				f.Ask(Question{Row: row, Answer: func(value *jsonedit.Value) { insert(row, value) }, Back: func() { askName(name) }})
			})
		}
		askName("")
	} else if row := parent.Child(strconv.Itoa(parent.Value.Len())); row.isLineOfList() {
		f.askLines(row, 0)
	} else {
		f.Ask(Question{Row: row, Answer: func(value *jsonedit.Value) { insert(row, value) }})
	}
}

// askLines asks for entries, one a line, to put in place of count entries at row.
func (f *Form) askLines(row Row, count int) {
	at, _ := strconv.Atoi(row.Name())
	before, after := f.draft.List()[:at], f.draft.List()[at+count:]
	others := make(map[string]bool, f.draft.Len())
	for _, item := range slices.Concat(before, after) {
		others[item.Str()] = true
	}

	parse := func(typed string) (*jsonedit.Value, error) {
		var items []*jsonedit.Value
		lines, seen := strings.Split(typed, "\n"), map[string]bool{}
		for i, line := range lines {
			if line = strings.TrimSpace(line); line == "" || seen[line] {
				continue
			}
			entry := Row{Path: row.Path, Field: row.Field, Value: jsonedit.NewString(line)}
			err := f.validate(entry)
			if others[line] {
				err = errors.New("the list has this already")
			}
			if err != nil && len(lines) > 1 {
				return nil, fmt.Errorf("line %d: %w", i+1, err)
			} else if err != nil {
				return nil, err
			}
			items, seen[line] = append(items, entry.Value), true
		}
		if items == nil {
			return nil, errors.New("type an entry, or paste several, one a line")
		}
		return jsonedit.NewArray(items...), nil
	}
	f.prompt(Question{Row: row, Answer: func(entries *jsonedit.Value) {
		f.Set(jsonedit.NewArray(slices.Concat(before, entries.Items, after)...))
		f.Select(row.Path)
	}}, parse)
}

// askName asks for a name that the map on screen does not have, apart from own.
func (f *Form) askName(typed, own, verb string, answer func(name string)) {
	parent := f.level().Row
	check := func(name string) error {
		name = strings.TrimSpace(name)
		switch {
		case name == "":
			return errors.New("type a name")
		case name != own && parent.Value.Get(name) != nil:
			return errors.New("this name is there already")
		case parent.Child(name).Field.Type != schema.Text || parent.Child(name).Field.Choices != nil:
			return nil
		}
		// Some conditions are on the name, whatever the value.
		sample := parent.Child(name)
		sample.Value = jsonedit.NewString("x")
		if issue, ok := errors.AsType[schema.Issue](f.validate(sample)); ok && issue.Effect == schema.Loads {
			return issue
		}
		return nil
	}
	f.Push(&widget.Prompt{
		Heading: "Name", Body: help(parent.Field), Text: typed, Verb: verb,
		Field: widget.Field{Validate: check},
		Accept: func(name string, done func(error)) {
			done(nil)
			answer(strings.TrimSpace(name))
		},
	})
}

func (f *Form) rename(row Row) {
	parent := f.level().Row
	f.askName(row.Name(), row.Name(), "accept", func(name string) {
		members := slices.Clone(parent.Value.Members)
		for i := range members {
			if members[i].Name == row.Name() {
				members[i].Name = name
			}
		}
		f.Set(f.draft.With(jsonedit.NewObject(members...), parent.Path...))
	})
}

func (f *Form) remove(row Row) {
	switch {
	case len(row.Path) == 0:
		f.Set(Empty(f.Field))
	case row.Field.Required:
		f.host.Warn(row.Label + " is required")
	default:
		f.Set(f.draft.Without(row.Path...))
	}
}

// shift swaps an item with its neighbour.
func (f *Form) shift(row Row, by int) {
	parent := f.level().Row
	at, _ := strconv.Atoi(row.Name())
	if neighbour := parent.Child(strconv.Itoa(at + by)); at+by >= 0 && neighbour.Value != nil {
		f.Set(f.draft.With(neighbour.Value, row.Path...).With(row.Value, neighbour.Path...))
		f.Select(neighbour.Path)
	}
}
