package form

import (
	"slices"
	"strings"

	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A Control is the way that an [Input] is filled in.
type Control int

const (
	Typed    Control = iota // text, which Parse turns into the answer
	YesNo                   // a boolean
	PickOne                 // a string
	PickMany                // a list of strings
)

// An Input is one row of a [Sheet]. One that is not required is left out of
// the answers until it has a default, is changed, or is included with Ctrl+O.
type Input struct {
	Name, Label, Help string
	Control           Control
	Required          bool
	Default           *jsonedit.Value
	Values, Titles    []string // the choices

	Parse func(typed string) (*jsonedit.Value, error)
	Check func(answer *jsonedit.Value) error // completes a sentence that starts with the label

	included bool
	changed  func()
	field    widget.Field
	yes      bool
	picked   []bool
	cursor   int // among the choices
}

func (in *Input) start(onChange func()) {
	in.included = in.Required || in.Default != nil
	in.changed = func() {
		in.included = true
		onChange()
	}
	in.field.OnChange = in.changed
	in.yes = in.Default.True()
	preset := in.Default.Strings()
	if in.Default != nil && !in.Default.IsContainer() {
		preset = []string{in.Default.Text}
		in.field.SetText(in.Default.Text)
	}
	for _, value := range in.Values {
		in.picked = append(in.picked, slices.Contains(preset, value))
	}
	in.cursor = max(slices.Index(in.picked, true), 0)
}

// answer returns nil for an input that is left out.
func (in *Input) answer() (answer *jsonedit.Value, err error) {
	switch picked := in.pickedAmong(in.Values); {
	case !in.included:
	case in.Control == YesNo:
		answer = jsonedit.NewBool(in.yes)
	case in.Control == PickMany:
		answer = jsonedit.NewStrings(picked...)
	case in.Control == Typed:
		if answer, err = in.Parse(in.field.Text()); err != nil {
			return nil, err
		}
	case len(picked) > 0:
		answer = jsonedit.NewString(picked[0])
	}
	return answer, in.Check(answer)
}

func (in *Input) pickedAmong(choices []string) (picked []string) {
	for i, choice := range choices {
		if in.picked[i] {
			picked = append(picked, choice)
		}
	}
	return picked
}

func (in *Input) keys() []widget.Binding {
	var keys []widget.Binding
	switch in.Control {
	case Typed:
		keys = in.field.Keys()
	case YesNo:
		keys = []widget.Binding{widget.Key("space", "toggle", in.toggle), widget.Key("left right", "", in.toggle)}
	case PickOne, PickMany:
		keys = []widget.Binding{
			widget.Key("left", "choices", func() { in.step(-1) }),
			widget.Key("right", "choices", func() { in.step(1) }),
			widget.Key("space", "toggle", in.toggle).When(in.Control == PickMany),
			widget.Key("space", "", func() { in.step(1) }),
		}
	}
	if in.Control != Typed {
		keys = append(keys, widget.Key("q", "", nil)) // a letter typed one row too late must not cancel the form
	}
	return append(keys,
		widget.Key("ctrl+o", "omit", func() { in.included = false }).When(!in.Required && in.included),
		widget.Key("ctrl+o", "include", in.include).When(!in.Required))
}

func (in *Input) include() {
	if in.Control == PickOne {
		clear(in.picked)
		in.picked[in.cursor] = true
	}
	in.changed()
}

func (in *Input) toggle() {
	if in.Control == YesNo {
		in.yes = !in.yes || !in.included
	} else {
		in.picked[in.cursor] = !in.picked[in.cursor] || !in.included
	}
	in.changed()
}

// step moves among the choices. The first step in a single choice takes the one under the cursor.
func (in *Input) step(by int) {
	if in.Control == PickMany || in.included && in.picked[in.cursor] {
		in.cursor = (in.cursor + by + len(in.Values)) % len(in.Values)
	}
	if in.Control == PickOne {
		in.include()
	}
}

func (in *Input) draw(r screen.Region, labelWidth int, focused, tried bool) {
	mark := rich.Plain("   ")
	if _, err := in.answer(); err != nil && tried {
		mark = rich.Bad(" ✗ ")
	} else if in.Required {
		mark = rich.Warn(" * ")
	}
	_, r = r.SplitLeft(widget.Draw(r, rich.Line{rich.Plain(text.Pad(in.Label, labelWidth)), mark}))

	value := rich.Accent(strings.Join(in.pickedAmong(in.Titles), ", "))
	switch {
	case focused && in.Values != nil:
		in.drawChoices(r)
		return
	case !in.included:
		value = rich.Muted("omitted")
	case in.Control == Typed:
		in.field.Blurred, in.field.Placeholder = !focused, "empty"
		in.field.Draw(r)
		return
	case in.Control == YesNo && in.yes:
		value.Text = "Yes"
	case in.Control == YesNo:
		value.Text = "No"
	case value.Text == "":
		value = rich.Muted("none")
	}
	widget.Draw(r, rich.Line{value})
}

func (in *Input) drawChoices(r screen.Region) {
	choices := widget.Tabs{Index: in.cursor}
	for i, title := range in.Titles {
		mark := "○ "
		if in.picked[i] && in.included {
			mark = "● "
		}
		choices.Names = append(choices.Names, mark+title)
	}
	if !in.included {
		r, _ = r.SplitLeft(widget.DrawRight(r, rich.Line{rich.Muted(" omitted")}))
	}
	choices.Draw(r)
}
