package form

import (
	"slices"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A Dialog lays a flat object out to be filled in in place, and handed in with one of a row of
// buttons. Its owner is the view, and passes on Keys, Size and Draw.
type Dialog struct {
	// Remark, if set, stands where the focused row's help would. The next change clears it.
	Remark rich.Line

	intro   []rich.Line
	rows    []*inlineRow
	buttons []Button

	viewer widget.Viewer
	list   widget.List
	focus  int  // counts the rows and then the buttons; or onIntro
	tried  bool // to hand it in, so that faults show
}

// onIntro is where a dialog without rows starts, so that an Enter meant for whatever was there
// before presses no button.
const onIntro = -1

// A Button ends a [Dialog]. One that submits gets the answers, once all are valid.
type Button struct {
	Label   string
	Submits bool
	Press   func(answers *jsonedit.Value)
}

// NewDialog shows intro above the fields of an object, which start as they are in value. An
// optional field that value lacks is left out of the answers until the user changes or includes it.
func NewDialog(intro []rich.Line, object *schema.Field, value *jsonedit.Value, buttons ...Button) *Dialog {
	d := &Dialog{intro: intro, buttons: buttons}
	for _, row := range (Row{Field: object, Value: value}).Children() {
		d.rows = append(d.rows, newInlineRow(row, func() { d.Remark = nil }))
	}
	d.viewer.SetLines(intro)
	d.list.SetLen(len(d.rows))
	if len(d.rows) == 0 {
		d.focus = onIntro
	}
	return d
}

// Changed reports whether any answer differs from the one that it started as.
func (d *Dialog) Changed() bool {
	return slices.ContainsFunc(d.rows, (*inlineRow).changed)
}

// focused returns the row that has the keyboard, or nil.
func (d *Dialog) focused() *inlineRow {
	if d.focus < 0 || d.focus >= len(d.rows) {
		return nil
	}
	return d.rows[d.focus]
}

func (d *Dialog) next() {
	d.focus = (d.focus + 1) % (len(d.rows) + len(d.buttons))
}

func (d *Dialog) previous() {
	if d.focus <= 0 {
		d.focus = len(d.rows) + len(d.buttons)
	}
	d.focus--
}

// Keys binds moving, answering and pressing.
func (d *Dialog) Keys() []widget.Binding {
	keys := []widget.Binding{
		widget.Key("tab", "move", d.next).Quiet(),
		widget.Key("shift+tab", "move", d.previous).Quiet(),
		widget.Key("down", "move", d.next).Quiet(),
		widget.Key("up", "move", d.previous).Quiet(),
		widget.Key("pgup", "scroll the message", func() { d.viewer.ScrollPage(-1) }).Quiet(),
		widget.Key("pgdown", "scroll the message", func() { d.viewer.ScrollPage(1) }).Quiet(),
		d.Submit("ctrl+enter", "hand in").Quiet(),
	}
	if row := d.focused(); row != nil {
		keys = append(keys, row.keys()...)
		return append(keys, widget.Key("enter", "next", d.next))
	}
	if d.focus == onIntro {
		return append(keys,
			widget.Key("left", "", d.previous),
			widget.Key("right", "", d.next),
			widget.Key("enter", "next", d.next))
	}

	button := d.focus - len(d.rows)
	sideways := func(by int) {
		d.focus = len(d.rows) + (button+by+len(d.buttons))%len(d.buttons)
	}
	return append(keys,
		widget.Key("left", "switch", func() { sideways(-1) }),
		widget.Key("right", "switch", func() { sideways(1) }),
		widget.Key("enter", "choose", func() { d.press(d.buttons[button]) }))
}

// Submit binds keys to the first button that submits, if there is one.
func (d *Dialog) Submit(keys, help string) widget.Binding {
	i := slices.IndexFunc(d.buttons, func(b Button) bool { return b.Submits })
	return widget.Key(keys, help, func() { d.press(d.buttons[i]) }).When(i >= 0)
}

// press runs a button, or else takes the focus to the first answer that is wrong.
func (d *Dialog) press(button Button) {
	if !button.Submits {
		button.Press(nil)
		return
	}
	var answers []jsonedit.Member
	for i, row := range d.rows {
		answer, err := row.answer()
		if err != nil {
			d.focus = i
			d.tried = true
			d.Remark = nil
			return
		}
		if answer != nil {
			answers = append(answers, jsonedit.Member{Name: row.Name(), Value: answer})
		}
	}
	button.Press(jsonedit.NewObject(answers...))
}

// remark explains the focused row, or says what is wrong with it.
func (d *Dialog) remark() rich.Line {
	row := d.focused()
	if d.Remark != nil || row == nil {
		return d.Remark
	}
	if _, err := row.answer(); err != nil && d.tried {
		return rich.Failure(row.describe(err))
	}
	return rich.Line{rich.Muted(row.Field.Help)}
}

func (d *Dialog) introHeight(width int) int {
	return widget.Height(width-widget.ViewerMargin, d.intro...)
}

// remarkHeight has room for any row's help, so that the dialog keeps its size as the focus moves.
func (d *Dialog) remarkHeight(width int) int {
	const maxHeight = 4
	height := widget.Height(width, d.remark())
	for _, row := range d.rows {
		height = max(height, widget.Height(width, rich.Line{rich.Plain(row.Field.Help)}))
	}
	return min(height, maxHeight)
}

// Size returns the room that shows the whole dialog.
func (d *Dialog) Size(maxWidth int) (width, height int) {
	width = min(maxWidth, 70)
	height = d.introHeight(width) + d.remarkHeight(width) + 1
	if len(d.rows) > 0 {
		height += len(d.rows) + 2 // and a blank row on either side
	}
	return width, height
}

// Draw gives the buttons and the remark their room first, and shares the rest.
func (d *Dialog) Draw(r screen.Region) {
	r, buttons := r.SplitBottom(1)
	r, remark := r.SplitBottom(min(d.remarkHeight(r.Width), r.Height/2))
	d.drawButtons(buttons)
	widget.Paragraphs(remark, d.remark())

	maxIntro := max(r.Height-len(d.rows), r.Height/3, 1)
	intro, list := r.SplitTop(min(d.introHeight(r.Width), maxIntro))
	d.viewer.Draw(intro)
	if list.Height >= len(d.rows)+2 {
		list = list.Inset(0, 1)
	}
	labelWidth := 0
	for _, row := range d.rows {
		labelWidth = max(labelWidth, text.Width(row.title()))
	}
	d.list.Select(d.focus)
	d.list.Blurred = d.focused() == nil
	d.list.Draw(list, func(i int, line screen.Region) {
		line = d.rows[i].drawLabel(line, labelWidth)
		if d.tried {
			line = d.rows[i].drawFault(line)
		}
		d.rows[i].drawValue(line, i == d.focus)
	})
}

func (d *Dialog) drawButtons(r screen.Region) {
	buttons := widget.Tabs{Index: max(d.focus-len(d.rows), -1), Focused: true}
	for _, button := range d.buttons {
		buttons.Names = append(buttons.Names, button.Label)
	}
	buttons.Draw(r)
}
