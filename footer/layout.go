package footer

import (
	"slices"

	"ccdial/internal/jsonedit"
)

// A Side is the edge of the row that a group of fields is aligned to.
type Side uint8

// The sides.
const (
	Left Side = iota
	Right
)

func (s Side) String() string { return [...]string{"left", "right"}[s] }

// An Entry places one field.
type Entry struct {
	*Field
	Visible bool
	Side    Side
	Swatch  Swatch
}

// A Layout has one entry for every field: first the left group, then the
// right, each in reading order.
type Layout []Entry

// ParseLayout reads the presentation.footer preference. Anything but a list
// means the built-in layout. Fields that the list omits are hidden, and what it
// gets wrong is passed over: an unknown field, side or color, or a repeat.
func ParseLayout(saved *jsonedit.Value) Layout {
	layout := make(Layout, 0, len(fields))
	for _, item := range saved.List() {
		if field := fieldNamed(item.Get("id").Str()); field != nil && layout.Index(field) < 0 {
			layout = append(layout, parseEntry(field, item))
		}
	}
	builtIn := !saved.Is(jsonedit.Array)
	for i := range fields {
		if field := &fields[i]; layout.Index(field) < 0 {
			layout = append(layout, Entry{Field: field, Visible: builtIn && !field.hidden, Side: field.side})
		}
	}
	layout.group()
	return layout
}

func parseEntry(field *Field, item *jsonedit.Value) Entry {
	entry := Entry{Field: field, Visible: !item.Get("visible").False(), Side: field.side}
	for side := range Right + 1 {
		if item.Get("side").Str() == side.String() {
			entry.Side = side
		}
	}
	color := item.Get("color").Str()
	if i := slices.IndexFunc(Palette[:], func(s Swatch) bool { return s.ID == color }); i >= 0 && field.Colored {
		entry.Swatch = Palette[i]
	}
	return entry
}

func fieldNamed(id string) *Field {
	for i := range fields {
		if fields[i].ID == id {
			return &fields[i]
		}
	}
	return nil
}

// Over returns the layout as a preference to be saved in place of old. What
// a later release put there, be it a field or a member of an entry, is kept.
func (l Layout) Over(old *jsonedit.Value) *jsonedit.Value {
	items := make([]*jsonedit.Value, len(l))
	var unknown []*jsonedit.Value
	for _, item := range slices.Backward(old.List()) {
		if i := l.Index(fieldNamed(item.Get("id").Str())); i >= 0 {
			items[i] = item
		} else {
			unknown = slices.Insert(unknown, 0, item)
		}
	}
	for i, entry := range l {
		items[i] = items[i].
			With(jsonedit.NewString(entry.ID), "id").
			With(jsonedit.NewBool(entry.Visible), "visible").
			With(jsonedit.NewString(entry.Side.String()), "side")
		if entry.Swatch.ID == "" {
			items[i] = items[i].Without("color")
		} else {
			items[i] = items[i].With(jsonedit.NewString(entry.Swatch.ID), "color")
		}
	}
	return jsonedit.NewArray(append(items, unknown...)...)
}

// Index returns the position of a field's entry, or -1.
func (l Layout) Index(field *Field) int {
	return slices.IndexFunc(l, func(e Entry) bool { return e.Field == field })
}

// MoveTo makes entry i the last of a side, unless it is on that side already.
func (l Layout) MoveTo(i int, side Side) {
	if entry := l[i]; entry.Side != side {
		entry.Side = side
		copy(l[i:], l[i+1:])
		l[len(l)-1] = entry
		l.group()
	}
}

// Shift swaps entry i with its neighbour at i+step, if that is on the same side.
func (l Layout) Shift(i, step int) {
	if j := i + step; j >= 0 && j < len(l) && l[j].Side == l[i].Side {
		l[i], l[j] = l[j], l[i]
	}
}

// group puts the left entries first, and keeps the order within each side.
func (l Layout) group() {
	left := l[:0]
	right := make(Layout, 0, len(l))
	for _, entry := range l {
		if entry.Side == Left {
			left = append(left, entry)
		} else {
			right = append(right, entry)
		}
	}
	copy(l[len(left):], right)
}

// needs returns what has to be read for the visible fields.
func (l Layout) needs() (all source) {
	for _, entry := range l {
		if entry.Visible {
			all |= entry.needs
		}
	}
	return all
}
