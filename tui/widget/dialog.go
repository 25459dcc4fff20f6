package widget

import (
	"cmp"
	"slices"

	"ccdial/internal/rich"
	"ccdial/tui/screen"
)

// dialogWidth suits a sentence or two.
const dialogWidth = 64

// fitLines returns the size of a [Viewer] that shows all of lines.
func fitLines(lines []rich.Line, minWidth, maxWidth int) (width, height int) {
	const (
		maxMeasured = 200 // more lines than any screen has
		maxColumns  = 100
	)
	lines = lines[:min(len(lines), maxMeasured)]
	for _, line := range lines {
		width = max(width, line.Width()+ViewerMargin)
	}
	width = min(max(width, minWidth), maxWidth, maxColumns)
	return width, Height(width-ViewerMargin, lines...)
}

// A Message is a [Dialog] of text to read, which scrolls if it is long.
type Message struct {
	Heading string
	Body    []rich.Line
	Extra   []Binding // optional

	viewer Viewer
}

func (m *Message) Title() string { return m.Heading }

func (m *Message) Start(Host) { m.viewer.SetLines(m.Body) }

func (m *Message) Keys() []Binding { return slices.Concat(m.Extra, m.viewer.Keys()) }

func (m *Message) Size(maxWidth int) (width, height int) {
	return fitLines(m.Body, dialogWidth/2, maxWidth)
}

func (m *Message) Draw(r screen.Region) { m.viewer.Draw(r) }

// A Confirm is a [Dialog] that asks for a yes or a no. Its body may be long,
// like a [Diff]. It closes before it calls either function.
type Confirm struct {
	Heading string
	Body    []rich.Line
	Whole   []rich.Line // optional: what Body sums up, which d shows in its place
	Yes, No string      // the buttons; by default "Yes" and "Cancel"
	Safe    bool        // nothing is lost by a yes, so start on that button
	OnYes   func()
	OnNo    func() // optional
	Other   Action // optional: a third answer

	host    Host
	viewer  Viewer
	buttons Tabs
}

const (
	yesButton = iota
	noButton
)

func (c *Confirm) Title() string { return c.Heading }

func (c *Confirm) Start(host Host) {
	c.host = host
	c.viewer.SetLines(c.Body)
	c.buttons = Tabs{Names: []string{cmp.Or(c.Yes, "Yes"), cmp.Or(c.No, "Cancel")}, Focused: true}
	if !c.Safe {
		c.buttons.Index = noButton
	}
}

func (c *Confirm) Keys() []Binding {
	return slices.Concat([]Binding{
		Key("y", "yes", func() { c.answer(true) }),
		Key("n esc", "no", func() { c.answer(false) }),
		Key("enter", "choose", func() { c.answer(c.buttons.Index == yesButton) }),
		Key("tab shift+tab", "", func() { c.buttons.Move(1) }),
		Key("d", "whole diff", c.showWhole).When(c.Whole != nil),
		Key(c.Other.Key, c.Other.Label, c.answerOtherwise).When(c.Other.Do != nil),
	}, c.buttons.Keys("switch"), c.viewer.Keys())
}

func (c *Confirm) showWhole() {
	c.Body = c.Whole
	c.Whole = nil
	c.viewer.SetLines(c.Body)
}

func (c *Confirm) answerOtherwise() {
	c.host.Close()
	c.Other.Do()
}

func (c *Confirm) answer(yes bool) {
	c.host.Close()
	if yes {
		c.OnYes()
	} else if c.OnNo != nil {
		c.OnNo()
	}
}

func (c *Confirm) Size(maxWidth int) (width, height int) {
	width, height = fitLines(c.Body, dialogWidth*3/4, maxWidth)
	return width, height + 2
}

func (c *Confirm) Draw(r screen.Region) {
	body, buttons := r.SplitBottom(2)
	c.viewer.Draw(body)
	c.buttons.Draw(buttons.Row(1))
}
