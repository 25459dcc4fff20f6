package form

import (
	"cmp"
	"slices"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/tui/widget"
)

// A Question asks for the value of a row, starting from the one it has.
type Question struct {
	Row
	Prefix string // of each dialog's heading
	Answer func(*jsonedit.Value)
	Back   func() // optional: what Esc does, besides closing the question
}

// Ask puts a question in the way that suits its field. An object takes several
// steps: its kind, if it has kinds, and then each field that it requires.
func (f *Form) Ask(q Question) {
	field := q.Field
	canBeTyped := field.Type&(schema.Text|schema.Number) != 0
	switch {
	case field.Tag != "":
		f.askKind(q)
	case field.Type == schema.Object:
		f.askRequired(q, 0)
	case field.Type == schema.List:
		q.Answer(jsonedit.NewArray())
	case field.Type&schema.Switch != 0 && !canBeTyped:
		f.askSwitch(q)
	case field.Type == schema.Text && field.Choices != nil && !field.Open:
		f.askChoice(q)
	default:
		f.askText(q)
	}
}

func (f *Form) askSwitch(q Question) {
	choices := []widget.Choice{
		{Label: "On", Current: q.Value.True()},
		{Label: "Off", Current: q.Value.False()},
	}
	f.pick(q, choices, func(i int) { q.Answer(jsonedit.NewBool(i == 0)) })
}

func (f *Form) askChoice(q Question) {
	var choices []widget.Choice
	for _, value := range q.Field.Choices {
		choice := widget.Choice{Label: q.Field.ChoiceLabel(value), Current: q.Value.Str() == value}
		if value == q.Field.Default {
			choice.Detail = "the default"
		}
		choices = append(choices, choice)
	}
	if f.NewerRelease != "" {
		choices = append(choices, OtherChoice())
	}
	f.pick(q, choices, func(i int) {
		if i == len(q.Field.Choices) {
			f.askText(q)
		} else {
			q.Answer(jsonedit.NewString(q.Field.Choices[i]))
		}
	})
}

// OtherChoice ends the choices of a value that can also be typed.
func OtherChoice() widget.Choice { return widget.Choice{Label: "Other…", Detail: "type a value"} }

func (f *Form) askText(q Question) {
	f.prompt(q, func(typed string) (*jsonedit.Value, error) { return f.parse(q.Row, typed) })
}

// AskAgain returns to the last step of a question about an object of several
// kinds. The row holds the answer that was given.
func (f *Form) AskAgain(q Question) {
	fields := q.Field.Variant(q.Value).Fields
	rest := q
	last := 0
	rest.Back = func() { f.askKind(q) }
	// Chain each step to the one before, as if they had just been taken.
	for i, field := range fields {
		if !q.requires(field) {
			continue
		}
		if last > 0 {
			earlier := rest
			at := last
			rest.Back = func() { f.askRequired(earlier, at) }
		}
		last = i
	}
	f.askRequired(rest, last)
}

func (q Question) requires(field schema.Field) bool {
	return field.Required && field.Name != q.Field.Tag
}

func (f *Form) heading(q Question) string {
	return q.Prefix + cmp.Or(q.title(), q.Field.Label, f.level().Label)
}

func (f *Form) pick(q Question, choices []widget.Choice, picked func(i int)) {
	f.Push(&widget.Picker{
		Heading:  f.heading(q),
		Choices:  choices,
		OnPick:   picked,
		OnCancel: q.Back,
		Steps:    q.Back != nil,
	})
}

func (f *Form) askKind(q Question) {
	old := q.Field.Variant(q.Value)
	var choices []widget.Choice
	for _, variant := range q.Field.Variants {
		choices = append(choices, widget.Choice{
			Label:   cmp.Or(variant.Label, variant.Name),
			Detail:  variant.Help,
			Current: variant.Name == old.Name,
		})
	}
	kind := q
	kind.Label = q.Field.Label
	f.pick(kind, choices, func(i int) {
		variant := &q.Field.Variants[i]
		for _, name := range schema.Names(old.Fields) {
			if variant.Child(name) == nil {
				q.Value = q.Value.Without(name)
			}
		}
		q.Value = q.Value.With(jsonedit.NewString(variant.Name), q.Field.Tag)
		rest := q
		rest.Back = func() { f.askKind(q) }
		f.askRequired(rest, 0)
	})
}

// askRequired asks for an object's required fields, from the one at index from.
func (f *Form) askRequired(q Question, from int) {
	if !q.Value.Is(jsonedit.Object) {
		q.Value = jsonedit.NewObject()
	}
	fields := q.Field.Variant(q.Value).Fields
	i := slices.IndexFunc(fields[from:], q.requires)
	if i < 0 {
		q.Answer(q.Value)
		return
	}
	row := q.Child(fields[from+i].Name)
	f.Ask(Question{Row: row, Prefix: q.Prefix, Back: q.Back, Answer: func(value *jsonedit.Value) {
		q.Value = q.Value.With(value, row.Name())
		rest := q
		rest.Back = func() { f.askRequired(q, from) }
		f.askRequired(rest, from+i+1)
	}})
}
