package form

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A source is the draft as JSON text.
type source struct {
	field   widget.Field
	viewer  widget.Viewer // in place of the field, where nothing can be changed
	secrets vault
	edited  bool

	checking bool
	fault    error // found by the latest check
}

func (f *Form) openSource() {
	s := &source{}
	text := s.secrets.hide(cmp.Or(f.draft, Empty(f.Field))).Indent()
	s.field = widget.Field{Multiline: true, OnChange: func() {
		s.edited = true
		f.check(s)
	}}
	s.field.SetText(text)
	s.field.SetCursor(0)
	if f.ReadOnly {
		s.viewer.SetLines([]rich.Line{{rich.Plain(text)}})
	}
	f.source, s.fault = s, f.newFault(f.baseIssues, f.issues)
}

// check judges the text off the loop, so that typing in a long draft stays quick.
func (f *Form) check(s *source) {
	if s.checking {
		return
	}
	s.checking = true
	text, known := s.field.Text(), f.baseIssues
	widget.Go(f.host, func(context.Context) (*jsonedit.Value, error) {
		value, err := s.parse(text)
		if err != nil {
			return nil, err
		}
		return value, f.newFault(known, f.issuesOf(value))
	}, func(_ *jsonedit.Value, fault error) {
		if s.checking, s.fault = false, fault; text != s.field.Text() {
			f.check(s)
		}
	})
}

// parse reads text and puts the secrets back.
func (s *source) parse(text string) (*jsonedit.Value, error) {
	value, err := jsonedit.ParseValue(text)
	if syntax, ok := errors.AsType[*jsonedit.SyntaxError](err); ok {
		return nil, fmt.Errorf("invalid JSON at line %d, column %d: %s", syntax.Line, syntax.Column, syntax.Cause)
	} else if err != nil {
		return nil, fmt.Errorf("invalid JSON: %w", err)
	}
	if !strings.Contains(text, maskStart) {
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
		value, err := f.source.parse(f.source.field.Text())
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
		Heading: "Discard changes?",
		Body:    []rich.Line{rich.Failure(err.Error()), {rich.Plain("This discards only the JSON. The draft stays as it was in the form.")}},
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
	verdict := rich.Success("Valid")
	if s.fault != nil {
		verdict = rich.Failure(s.fault.Error())
	} else if s.secrets != nil {
		verdict = append(verdict, rich.Muted(" · Each numbered mask keeps its secret"))
	}
	r, bottom := r.SplitBottom(min(widget.Height(r.Width, verdict), 3) + 1)
	s.field.Draw(r)
	widget.Paragraphs(widget.Rule(bottom), verdict)
}
