package form

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccdial/config/jsonedit"
	"ccdial/config/secret"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A source is the draft as JSON text.
type source struct {
	field   widget.Field
	viewer  widget.Viewer // in place of the field, where nothing can be changed
	secrets vault
	edited  bool
}

func (f *Form) openSource() {
	s := &source{}
	text := s.secrets.hide(cmp.Or(f.draft, Empty(f.Field))).Indent()
	s.field = widget.Field{Multiline: true, OnChange: func() { s.edited = true }, Validate: func(string) error {
		value, err := s.value()
		if err != nil {
			return err
		}
		return f.newFault(f.issuesOf(value))
	}}
	s.field.SetText(text)
	s.field.SetCursor(0)
	if f.ReadOnly {
		s.viewer.SetLines([]widget.Line{{widget.Plain(text)}})
	}
	f.source = s
}

// value parses the text and puts the secrets back.
func (s *source) value() (*jsonedit.Value, error) {
	value, err := jsonedit.ParseValue(s.field.Text())
	if syntax, ok := errors.AsType[*jsonedit.SyntaxError](err); ok {
		return nil, fmt.Errorf("invalid JSON at line %d, column %d: %s", syntax.Line, syntax.Column, secret.Mask(syntax.Cause))
	} else if err != nil {
		return nil, fmt.Errorf("invalid JSON: %w", err)
	}
	if !strings.Contains(s.field.Text(), maskStart) {
		return value, nil
	}
	return s.secrets.restore(value)
}

func (f *Form) sourceKeys() []widget.Binding {
	s := f.source
	if f.ReadOnly {
		return append(s.viewer.Keys(), widget.Key("ctrl+f enter esc", "form", func() { f.source = nil }))
	}
	return slices.Concat([]widget.Binding{
		widget.Key("ctrl+f", "form", func() { f.closeSource(f.host.Fail) }),
		widget.Key("enter", "new line", s.field.NewLine),
	}, s.field.Keys(), []widget.Binding{
		widget.Key("esc", "up", func() { f.closeSource(f.offerToDropSource) }),
	})
}

// closeSource goes back to the form, or else calls invalid.
func (f *Form) closeSource(invalid func(error)) {
	if f.source.edited {
		value, err := f.source.value()
		if err != nil {
			invalid(err)
			return
		}
		f.levels = f.levels[:1]
		f.Set(value)
	}
	f.source = nil
}

func (f *Form) offerToDropSource(err error) {
	f.Push(&widget.Confirm{
		Heading: "Discard what you typed here?",
		Body:    []widget.Line{widget.Failure(err.Error()), {widget.Plain("The draft stays as it was in the form.")}},
		Yes:     "Discard",
		No:      "Keep editing",
		OnYes:   func() { f.source = nil },
	})
}

func (f *Form) drawSource(r screen.Region) {
	s := f.source
	if f.ReadOnly {
		s.viewer.Draw(r)
		return
	}
	verdict := widget.Success("Valid")
	if err := s.field.Err(); err != nil {
		verdict = widget.Failure(err.Error())
	} else if s.secrets != nil {
		verdict = append(verdict, widget.Muted(" · Each numbered mask keeps its secret"))
	}
	r, bottom := r.SplitBottom(min(widget.Height(r.Width, verdict), 3) + 1)
	s.field.Draw(r)
	widget.Paragraphs(widget.Rule(bottom), verdict)
}
