package form

import (
	"slices"

	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A Sheet is a flat form that is filled in in place, and then handed in with
// one of a row of buttons. Its owner is the view, and passes on Keys, Size and Draw.
type Sheet struct {
	// Remark, if set, stands where the focused input's help would.
	Remark rich.Line

	intro   []rich.Line
	inputs  []*Input
	buttons []Button

	viewer widget.Viewer
	list   widget.List
	row    widget.Tabs
	focus  int // an input, then a button; or onIntro
	tried  bool
}

// onIntro is where a sheet without inputs starts, so that an Enter meant for
// whatever was there before presses no button.
const onIntro = -1

// A Button ends a [Sheet]. One that submits gets the answers, once all are valid.
type Button struct {
	Label   string
	Submits bool
	Press   func(answers *jsonedit.Value)
}

// NewSheet returns a sheet that shows intro above its inputs.
func NewSheet(intro []rich.Line, inputs []*Input, buttons ...Button) *Sheet {
	s := &Sheet{intro: intro, inputs: inputs, buttons: buttons}
	s.viewer.SetLines(intro)
	s.list.SetLen(len(inputs))
	for _, input := range inputs {
		input.start(func() { s.Remark = nil })
	}
	for _, button := range buttons {
		s.row.Names = append(s.row.Names, button.Label)
	}
	if len(inputs) == 0 {
		s.focus = onIntro
	}
	return s
}

func (s *Sheet) focused() *Input {
	if s.focus < 0 || s.focus >= len(s.inputs) {
		return nil
	}
	return s.inputs[s.focus]
}

// move shifts the focus around the ring of inputs and buttons.
func (s *Sheet) move(by int) {
	stops := len(s.inputs) + len(s.buttons)
	if s.focus == onIntro {
		s.focus = max(-by, 0) * (stops - 1)
		return
	}
	s.focus = (s.focus + by + stops) % stops
}

// Keys binds moving, answering and pressing.
func (s *Sheet) Keys() []widget.Binding {
	next, previous := func() { s.move(1) }, func() { s.move(-1) }
	keys := []widget.Binding{
		widget.Key("tab", "move", next).Quiet(),
		widget.Key("shift+tab", "move", previous).Quiet(),
		widget.Key("down", "move", next).Quiet(),
		widget.Key("up", "move", previous).Quiet(),
		widget.Key("pgup", "scroll the message", func() { s.viewer.ScrollPage(-1) }).Quiet(),
		widget.Key("pgdown", "scroll the message", func() { s.viewer.ScrollPage(1) }).Quiet(),
	}
	keys = append(keys, s.Submit("ctrl+enter", "hand in").Quiet())
	if input := s.focused(); input != nil {
		return slices.Concat(keys, input.keys(), []widget.Binding{widget.Key("enter", "next", next)})
	}
	if s.focus == onIntro {
		return append(keys, widget.Key("left", "", previous), widget.Key("right", "", next), widget.Key("enter", "next", next))
	}

	button := s.focus - len(s.inputs)
	sideways := func(by int) func() {
		return func() { s.focus = len(s.inputs) + (button+by+len(s.buttons))%len(s.buttons) }
	}
	return append(keys, widget.Key("left", "switch", sideways(-1)), widget.Key("right", "switch", sideways(1)),
		widget.Key("enter", "choose", func() { s.press(s.buttons[button]) }))
}

// Submit binds keys to the first button that submits, if there is one.
func (s *Sheet) Submit(keys, help string) widget.Binding {
	i := slices.IndexFunc(s.buttons, func(b Button) bool { return b.Submits })
	return widget.Key(keys, help, func() { s.press(s.buttons[i]) }).When(i >= 0)
}

// press runs a button, or else takes the focus to the first answer that is wrong.
func (s *Sheet) press(button Button) {
	if !button.Submits {
		button.Press(nil)
		return
	}
	var answers []jsonedit.Member
	for i, input := range s.inputs {
		answer, err := input.answer()
		if err != nil {
			s.focus, s.tried, s.Remark = i, true, nil
			return
		}
		if answer != nil {
			answers = append(answers, jsonedit.Member{Name: input.Name, Value: answer})
		}
	}
	button.Press(jsonedit.NewObject(answers...))
}

// remark explains the focused input, or says what is wrong with it.
func (s *Sheet) remark() rich.Line {
	input := s.focused()
	if s.Remark != nil || input == nil {
		return s.Remark
	}
	if _, err := input.answer(); err != nil && s.tried {
		return rich.Failure(input.Label + " " + err.Error())
	}
	return rich.Line{rich.Muted(input.Help)}
}

// heights returns the rows that the intro and the remark want.
func (s *Sheet) heights(width int) (intro, remark int) {
	remark = widget.Height(width, s.Remark)
	for _, input := range s.inputs {
		remark = max(remark, widget.Height(width, rich.Line{rich.Plain(input.Help)}))
	}
	const maxRemark = 4
	return widget.Height(width-widget.ViewerMargin, s.intro...), min(max(remark, widget.Height(width, s.remark())), maxRemark)
}

// Size returns the room that shows the whole sheet.
func (s *Sheet) Size(maxWidth int) (width, height int) {
	width = min(maxWidth, 70)
	intro, remark := s.heights(width)
	if len(s.inputs) > 0 {
		height = len(s.inputs) + 2 // and a blank row on either side
	}
	return width, intro + height + remark + 1
}

// Draw gives the buttons and the remark their room first, and shares the rest.
func (s *Sheet) Draw(r screen.Region) {
	introRows, remarkRows := s.heights(r.Width)
	r, buttons := r.SplitBottom(1)
	r, remark := r.SplitBottom(min(remarkRows, r.Height/2))
	widget.Paragraphs(remark, s.remark())
	s.row.Index, s.row.Focused = s.focus-len(s.inputs), true
	if s.row.Index < 0 {
		s.row.Index = -1
	}
	s.row.Draw(buttons)

	intro, list := r.SplitTop(min(introRows, max(r.Height-len(s.inputs), r.Height/3, 1)))
	s.viewer.Draw(intro)
	if list.Height >= len(s.inputs)+2 {
		list = list.Inset(0, 1)
	}
	labelWidth := 0
	for _, input := range s.inputs {
		labelWidth = max(labelWidth, text.Width(input.Label))
	}
	s.list.Select(s.focus)
	s.list.Blurred = s.focused() == nil
	s.list.Draw(list, func(i int, row screen.Region) {
		s.inputs[i].draw(row, min(labelWidth, row.Width*2/5), i == s.focus, s.tried)
	})
}
