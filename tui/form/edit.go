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
		f.Push(&widget.Message{
			Heading: cmp.Or(row.Label, f.level().Label),
			Body:    []rich.Line{{rich.Plain(f.summary(row))}},
		})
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
	answer := func(value *jsonedit.Value) { f.Set(f.draft.With(value, l.Path...)) }
	f.Ask(Question{Row: l.Row, Answer: answer})
}

func (f *Form) canAdd(l *level) bool {
	if l.isWrongKind() {
		return false
	}
	isList := cmp.Or(l.Value, Empty(l.Field)).Is(jsonedit.Array)
	isMap := l.Field.Fields == nil && l.Field.Tag == ""
	return isList || isMap || f.showsOwnRows()
}

func (f *Form) add() {
	if f.showsOwnRows() {
		f.Add()
		return
	}
	parent := f.level().Row
	parent.Value = cmp.Or(parent.Value, Empty(parent.Field))
	if parent.Value.Is(jsonedit.Object) {
		f.addMember(parent, "")
	} else {
		f.addItem(parent)
	}
}

// addMember asks for a name, starting from the one given, and then for its value.
func (f *Form) addMember(parent Row, name string) {
	f.askName(name, "", "next", func(name string) {
		row := parent.Child(name)
		answer := func(value *jsonedit.Value) {
			f.put(row.Path, value)
			f.openNew(row, value)
		}
		f.Ask(Question{Row: row, Answer: answer, Back: func() { f.addMember(parent, name) }})
	})
}

func (f *Form) addItem(parent Row) {
	row := parent.Child(strconv.Itoa(parent.Value.Len()))
	if row.isLineOfList() {
		f.askLines(row, 0)
		return
	}
	f.Ask(Question{Row: row, Answer: func(value *jsonedit.Value) {
		items := append(slices.Clip(parent.Value.Items), value)
		f.Set(f.draft.With(jsonedit.NewArray(items...), parent.Path...))
		f.Select(row.Path)
		f.openNew(row, value)
	}})
}

// openNew goes into a row that has just been added, if it is a list or an object.
func (f *Form) openNew(row Row, value *jsonedit.Value) {
	row.Value = value
	if row.opens() {
		f.Open(row)
	}
}

// askLines asks for entries, one a line, to put in place of count entries at row.
func (f *Form) askLines(row Row, count int) {
	at, _ := strconv.Atoi(row.Name())
	before := f.draft.List()[:at]
	after := f.draft.List()[at+count:]
	others := make(map[string]bool, f.draft.Len())
	for _, item := range slices.Concat(before, after) {
		others[item.Str()] = true
	}
	answer := func(entries *jsonedit.Value) {
		f.Set(jsonedit.NewArray(slices.Concat(before, entries.Items, after)...))
		f.Select(row.Path)
	}
	f.prompt(Question{Row: row, Answer: answer}, func(typed string) (*jsonedit.Value, error) {
		return f.parseLines(row, typed, others)
	})
}

// parseLines returns a list of the lines that are neither blank nor repeated.
func (f *Form) parseLines(row Row, typed string, others map[string]bool) (*jsonedit.Value, error) {
	var items []*jsonedit.Value
	seen := map[string]bool{"": true}
	lines := strings.Split(typed, "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if seen[line] {
			continue
		}
		seen[line] = true
		row.Value = jsonedit.NewString(line)
		err := f.validate(row)
		if others[line] {
			err = errors.New("the list has this already")
		}
		if err != nil && len(lines) > 1 {
			err = fmt.Errorf("line %d: %w", i+1, err)
		}
		if err != nil {
			return nil, err
		}
		items = append(items, row.Value)
	}
	if items == nil {
		return nil, errors.New("type an entry, or paste several, one a line")
	}
	return jsonedit.NewArray(items...), nil
}

// askName asks for a name that the map on screen does not have, apart from own.
func (f *Form) askName(typed, own, verb string, answer func(name string)) {
	parent := f.level().Row
	check := func(name string) error {
		name = strings.TrimSpace(name)
		switch {
		case name == "":
			return errors.New("type a name")
		case parent.Field.HoldsVariables() && strings.Contains(name, "="):
			return errors.New("type the name alone; its value comes next")
		case name != own && parent.Value.Get(name) != nil:
			return errors.New("this name is there already")
		case parent.Child(name).Field.Type != schema.Text || parent.Child(name).Field.Choices != nil:
			return nil
		}
		// Some conditions are on the name, whatever the value.
		sample := parent.Child(name)
		sample.Value = jsonedit.NewString("x")
		issue, ok := errors.AsType[schema.Issue](f.validate(sample))
		if ok && issue.Effect == schema.Loads {
			return issue
		}
		return nil
	}
	f.Push(&widget.Prompt{
		Heading: "Name",
		Body:    help(parent.Field),
		Text:    typed,
		Verb:    verb,
		Field:   widget.Field{Validate: check},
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
	case f.showsOwnRows():
		f.Remove(row)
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
	neighbour := parent.Child(strconv.Itoa(at + by))
	if at+by >= 0 && neighbour.Value != nil {
		f.Set(f.draft.With(neighbour.Value, row.Path...).With(row.Value, neighbour.Path...))
		f.Select(neighbour.Path)
	}
}
