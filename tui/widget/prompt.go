package widget

import (
	"cmp"
	"slices"

	"ccdial/internal/rich"
	"ccdial/tui/screen"
)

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

const maxPromptRows = 6

func (p *Prompt) Title() string { return p.Heading }

func (p *Prompt) Start(host Host) {
	p.host = host
	p.Field.SetText(p.Text)
	if p.Field.Masked {
		toggle := func() { p.Field.Masked = !p.Field.Masked }
		p.Extra = append(p.Extra, Key("ctrl+t", "show or hide", toggle))
	}
}

// Close closes the dialog, for a binding in Extra.
func (p *Prompt) Close() { p.host.Close() }

func (p *Prompt) Keys() []Binding {
	cancel := Key("esc", "cancel", p.Close)
	if p.busy {
		return append(IgnoreInput("enter"), cancel)
	}
	accept := Key("enter", cmp.Or(p.Verb, "save"), p.accept)
	return slices.Concat([]Binding{accept}, p.Extra, p.Field.Keys(), []Binding{cancel})
}

func (p *Prompt) accept() {
	p.tried = true
	if p.Field.Err() != nil {
		return
	}
	p.busy = true
	p.Accept(p.Field.Text(), func(err error) {
		p.busy = false
		p.refused = p.Field.Text()
		p.refusal = err
		if err == nil {
			p.Close()
		}
	})
}

// remarks returns what stands under the field. An empty field shows no error
// until the user has tried to accept it.
func (p *Prompt) remarks() []rich.Line {
	typed := p.Field.Text()
	err := p.Field.Err()
	switch {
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
	height = p.Field.Height(width-2, maxPromptRows) + max(Height(width, p.remarks()...), 1)
	if len(p.Body) > 0 {
		height += Height(width, p.Body...) + 1
	}
	return width, height
}

// Draw gives the field and its remarks their room before the body.
func (p *Prompt) Draw(r screen.Region) {
	remarks := p.remarks()
	rows := p.Field.Height(r.Width-2, min(maxPromptRows, max(r.Height/2, 1)))
	body, rest := r.SplitBottom(rows + max(Height(r.Width, remarks...), 1))
	Paragraphs(body.Sub(0, 0, body.Width, body.Height-1), p.Body...)
	field, rest := rest.SplitTop(rows)
	field.Print(0, 0, "›", rich.SelectedStyle)
	p.Field.Draw(field.Sub(2, 0, field.Width, rows))
	Paragraphs(rest, remarks...)
}
