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
	const screenful = 200
	lines = lines[:min(len(lines), screenful)]
	for _, line := range lines {
		width = max(width, line.Width()+ViewerMargin)
	}
	width = min(max(width, minWidth), maxWidth, 100)
	return width, Height(width-ViewerMargin, lines...)
}

// A Message is a [Dialog] of text to read, which scrolls if it is long.
type Message struct {
	Heading string
	Body    []rich.Line
	Extra   []Binding // optional

	viewer Viewer
}

func (m *Message) Title() string                { return m.Heading }
func (m *Message) Start(Host)                   { m.viewer.SetLines(m.Body) }
func (m *Message) Keys() []Binding              { return slices.Concat(m.Extra, m.viewer.Keys()) }
func (m *Message) Size(maxWidth int) (int, int) { return fitLines(m.Body, dialogWidth/2, maxWidth) }
func (m *Message) Draw(r screen.Region)         { m.viewer.Draw(r) }

// A Confirm is a [Dialog] that asks for a yes or a no. Its body may be long,
// like a [Diff]. It closes before it calls either function.
type Confirm struct {
	Heading string
	Body    []rich.Line
	Yes, No string // the buttons; by default "Yes" and "Cancel"
	Safe    bool   // nothing is lost by a yes, so start on that button
	OnYes   func()
	OnNo    func() // optional

	host    Host
	viewer  Viewer
	buttons Tabs
}

func (c *Confirm) Title() string { return c.Heading }

func (c *Confirm) Start(host Host) {
	c.host = host
	c.viewer.SetLines(c.Body)
	c.buttons = Tabs{Names: []string{cmp.Or(c.Yes, "Yes"), cmp.Or(c.No, "Cancel")}, Index: 1, Focused: true}
	if c.Safe {
		c.buttons.Index = 0
	}
}

func (c *Confirm) Keys() []Binding {
	return slices.Concat([]Binding{
		Key("y", "yes", func() { c.answer(true) }),
		Key("n esc", "no", func() { c.answer(false) }),
		Key("enter", "choose", func() { c.answer(c.buttons.Index == 0) }),
		Key("tab shift+tab", "", func() { c.buttons.Move(1) }),
	}, c.buttons.Keys("switch"), c.viewer.Keys())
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

// A Prompt is a [Dialog] with one field, checked as it is typed.
type Prompt struct {
	Heading string
	Body    []rich.Line // above the field
	Text    string      // what the field starts with
	Field   Field
	Verb    string                        // what Enter does; by default "save"
	Note    func(text string) []rich.Line // optional: remarks on valid text
	Extra   []Binding                     // optional

	// Accept gets valid text on Enter. It calls done, at once or later: with
	// nil to close the dialog, or with an error to show beside the kept text.
	Accept func(text string, done func(error))

	host    Host
	tried   bool
	busy    bool
	refused string // the text that Accept refused
	refusal error
}

const promptRows = 6

func (p *Prompt) Title() string { return p.Heading }

func (p *Prompt) Start(host Host) {
	p.host = host
	p.Field.SetText(p.Text)
	if p.Field.Masked {
		p.Extra = append(p.Extra, Key("ctrl+t", "show or hide", func() { p.Field.Masked = !p.Field.Masked }))
	}
}

// Close closes the dialog, for a binding in Extra.
func (p *Prompt) Close() { p.host.Close() }

func (p *Prompt) Keys() []Binding {
	cancel := Key("esc", "cancel", p.Close)
	if p.busy {
		return []Binding{Typing(func(string) {}), Key("enter", "", nil), cancel}
	}
	accept := Key("enter", cmp.Or(p.Verb, "save"), p.accept)
	return slices.Concat([]Binding{accept}, p.Extra, p.Field.Keys(), []Binding{cancel})
}

func (p *Prompt) accept() {
	if p.tried = true; p.Field.Err() != nil {
		return
	}
	p.busy = true
	p.Accept(p.Field.Text(), func(err error) {
		p.busy, p.refused, p.refusal = false, p.Field.Text(), err
		if err == nil {
			p.Close()
		}
	})
}

// remarks returns what stands under the field. An empty field is not scolded
// before the user has tried to accept it.
func (p *Prompt) remarks() []rich.Line {
	typed := p.Field.Text()
	switch err := p.Field.Err(); {
	case p.busy:
		return []rich.Line{{rich.Muted("Working…")}}
	case err != nil && (typed != "" || p.tried):
		return []rich.Line{rich.Failure(err.Error())}
	case p.refusal != nil && typed == p.refused:
		return []rich.Line{rich.Failure(p.refusal.Error())}
	case err == nil && p.Note != nil:
		return p.Note(typed)
	}
	return nil
}

func (p *Prompt) Size(maxWidth int) (width, height int) {
	width = min(dialogWidth, maxWidth)
	height = p.Field.Height(width-2, promptRows) + max(Height(width, p.remarks()...), 1)
	if len(p.Body) > 0 {
		height += Height(width, p.Body...) + 1
	}
	return width, height
}

// Draw gives the field and its remarks their room before the body.
func (p *Prompt) Draw(r screen.Region) {
	remarks := p.remarks()
	rows := p.Field.Height(r.Width-2, min(promptRows, max(r.Height/2, 1)))
	body, rest := r.SplitBottom(rows + max(Height(r.Width, remarks...), 1))
	Paragraphs(body.Sub(0, 0, body.Width, body.Height-1), p.Body...)
	field, rest := rest.SplitTop(rows)
	field.Print(0, 0, "›", rich.SelectedStyle)
	p.Field.Draw(field.Sub(2, 0, field.Width, rows))
	Paragraphs(rest, remarks...)
}
