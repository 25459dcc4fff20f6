package form

import (
	"errors"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// An inlineRow is a row of a [Dialog]: text, a switch, one choice, or a list of choices.
// Its Value stays the one that it started with.
type inlineRow struct {
	Row
	onChange func()

	included  bool
	text      widget.Field
	firstText string // with its secrets masked
	on        bool
	picked    []bool // for each choice
	cursor    int    // among the choices
}

func newInlineRow(start Row, onChange func()) *inlineRow {
	row := &inlineRow{Row: start, onChange: onChange}
	row.included = start.Field.Required || start.Value != nil
	row.on = start.Value.True()
	row.firstText = secret.Mask(asTyped(start.Value))
	row.text.SetText(row.firstText)
	row.text.Placeholder = "empty"
	row.text.OnChange = row.include

	picked := start.Value.Strings()
	if start.Value.Is(jsonedit.String) {
		picked = []string{start.Value.Text}
	}
	for _, choice := range row.item().Choices {
		row.picked = append(row.picked, slices.Contains(picked, choice))
	}
	row.cursor = max(slices.Index(row.picked, true), 0)
	return row
}

func (r *inlineRow) isSwitch() bool  { return r.Field.Type == schema.Switch }
func (r *inlineRow) picksOne() bool  { return r.Field.Choices != nil }
func (r *inlineRow) picksMany() bool { return r.Field.Type == schema.List }
func (r *inlineRow) isTyped() bool   { return !r.isSwitch() && !r.picksOne() && !r.picksMany() }

// item returns the field that has the choices, if there are any.
func (r *inlineRow) item() *schema.Field {
	if r.picksMany() {
		return r.Field.Each
	}
	return r.Field
}

func (r *inlineRow) pickedChoices() []string {
	var picked []string
	for i, choice := range r.item().Choices {
		if r.picked[i] {
			picked = append(picked, choice)
		}
	}
	return picked
}

var errRequired = errors.New("is required")

// answer returns nil for a row that is left out.
func (r *inlineRow) answer() (*jsonedit.Value, error) {
	value, err := r.read()
	switch {
	case err != nil:
		return nil, err
	case value != nil:
		return value, validate(r.Row, value, schema.User)
	case r.Field.Required:
		return nil, errRequired
	}
	return nil, nil
}

// read returns what the row holds, without checking it.
func (r *inlineRow) read() (*jsonedit.Value, error) {
	picked := r.pickedChoices()
	switch {
	case !r.included:
		return nil, nil
	case r.isSwitch():
		return jsonedit.NewBool(r.on), nil
	case r.picksMany():
		return jsonedit.NewStrings(picked...), nil
	case r.picksOne() && picked == nil:
		return nil, nil
	case r.picksOne():
		return jsonedit.NewString(picked[0]), nil
	case r.Value != nil && r.text.Text() == r.firstText:
		return r.Value, nil // and so the secrets behind its masks
	}
	return r.Field.Parse(r.text.Text())
}

func (r *inlineRow) changed() bool {
	value, _ := r.read()
	return !jsonedit.Equal(value, r.Value)
}

// describe words a fault: "Name must be at least 2 characters", "Count: expected a number".
func (r *inlineRow) describe(err error) string {
	issue, isIssue := errors.AsType[schema.Issue](err)
	if err == errRequired || (isIssue && issue.Kind == schema.FailedCheck) {
		return r.Label + " " + err.Error()
	}
	return r.Label + ": " + err.Error()
}

func (r *inlineRow) keys() []widget.Binding {
	var keys []widget.Binding
	switch {
	case r.isTyped():
		keys = r.text.Keys()
	case r.isSwitch():
		keys = []widget.Binding{
			widget.Key("space", "toggle", r.toggle),
			widget.Key("left right", "", r.toggle),
		}
	default:
		keys = []widget.Binding{
			widget.Key("left", "choices", func() { r.step(-1) }),
			widget.Key("right", "choices", func() { r.step(1) }),
			widget.Key("space", "toggle", r.toggle).When(r.picksMany()),
			widget.Key("space", "", func() { r.step(1) }),
		}
	}
	optional := !r.Field.Required
	return append(keys,
		widget.Key("q", "", nil), // a letter typed one row too late must not cancel the form
		widget.Key("ctrl+o", "omit", func() { r.included = false }).When(optional && r.included),
		widget.Key("ctrl+o", "include", r.include).When(optional))
}

// include makes the row one of the answers. A single choice takes the one under the cursor.
func (r *inlineRow) include() {
	if r.picksOne() {
		clear(r.picked)
		r.picked[r.cursor] = true
	}
	r.included = true
	r.onChange()
}

// toggle always switches on in a row that was left out.
func (r *inlineRow) toggle() {
	if r.isSwitch() {
		r.on = !r.on || !r.included
	} else {
		r.picked[r.cursor] = !r.picked[r.cursor] || !r.included
	}
	r.include()
}

// step moves among the choices. The first step in a single choice takes the one under the cursor.
func (r *inlineRow) step(by int) {
	if r.picksMany() || (r.included && r.picked[r.cursor]) {
		r.cursor = (r.cursor + by + len(r.picked)) % len(r.picked)
	}
	if r.picksOne() {
		r.include()
	}
}

// drawFault marks a row whose answer is wrong, as a [Form] does, and returns the rest of the line.
func (r *inlineRow) drawFault(line screen.Region) (rest screen.Region) {
	if _, err := r.answer(); err != nil {
		line, _ = line.SplitLeft(line.PrintRight(0, "  ! invalid", rich.WarnStyle))
	}
	return line
}

func (r *inlineRow) drawValue(line screen.Region, focused bool) {
	switch {
	case focused && r.picked != nil:
		r.drawChoices(line)
	case r.included && r.isTyped():
		r.text.Blurred = !focused
		r.text.Draw(line)
	default:
		widget.Draw(line, rich.Line{r.summary()})
	}
}

func (r *inlineRow) summary() rich.Span {
	var labels []string
	for _, choice := range r.pickedChoices() {
		labels = append(labels, r.item().ChoiceLabel(choice))
	}
	switch {
	case !r.included:
		return rich.Muted("omitted")
	case r.isSwitch() && r.on:
		return rich.Accent("Yes")
	case r.isSwitch():
		return rich.Accent("No")
	case labels == nil:
		return rich.Muted("none")
	}
	return rich.Accent(strings.Join(labels, ", "))
}

func (r *inlineRow) drawChoices(line screen.Region) {
	choices := widget.Tabs{Index: r.cursor}
	for i, choice := range r.item().Choices {
		mark := "○ "
		if r.picked[i] && r.included {
			mark = "● "
		}
		choices.Names = append(choices.Names, mark+r.item().ChoiceLabel(choice))
	}
	if !r.included {
		line, _ = line.SplitLeft(widget.DrawRight(line, rich.Line{rich.Muted(" omitted")}))
	}
	choices.Draw(line)
}
