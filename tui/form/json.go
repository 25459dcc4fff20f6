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

// A jsonView is the draft as JSON text.
type jsonView struct {
	field   widget.Field
	viewer  widget.Viewer // in place of the field, where nothing can be changed
	secrets hiddenSecrets
	edited  bool

	verdict widget.Loader[*jsonedit.Value] // its Err is what the latest check has found
}

func (f *Form) openJSON() {
	s := &jsonView{}
	text := s.secrets.hide(cmp.Or(f.draft, Empty(f.Field))).Indent()
	s.field = widget.Field{Multiline: true, OnChange: func() {
		s.edited = true
		f.checkJSON(s)
	}}
	s.field.SetText(text)
	s.field.SetCursor(0)
	if f.ReadOnly {
		s.viewer.SetLines([]rich.Line{{rich.Plain(text)}})
	}
	f.json = s
	s.verdict.Err = f.newFault(f.baseIssues, f.issues)
}

// checkJSON judges the text off the loop, so that typing in a long draft stays quick.
func (f *Form) checkJSON(s *jsonView) {
	text := s.field.Text()
	known := f.baseIssues
	check := func(context.Context) (*jsonedit.Value, error) {
		value, err := s.parse(text)
		if err != nil {
			return nil, err
		}
		return value, f.newFault(known, f.issuesOf(value))
	}
	s.verdict.Load(f.host, check, nil)
}

// parse reads text and puts the secrets back.
func (s *jsonView) parse(text string) (*jsonedit.Value, error) {
	value, err := jsonedit.ParseValue(text)
	if syntax, ok := errors.AsType[*jsonedit.SyntaxError](err); ok {
		return nil, fmt.Errorf("invalid JSON at line %d, column %d: %s",
			syntax.Line, syntax.Column, syntax.Cause)
	}
	if err != nil {
		return nil, fmt.Errorf("invalid JSON: %w", err)
	}
	if !strings.Contains(text, maskStart) {
		return value, nil
	}
	return s.secrets.restore(value)
}

func (f *Form) jsonKeys() []widget.Binding {
	s := f.json
	if f.ReadOnly {
		return append(s.viewer.Keys(), widget.Key("ctrl+f enter esc", "form", func() { f.json = nil }))
	}
	return slices.Concat([]widget.Binding{
		widget.Key("ctrl+f", "form", func() { f.closeJSON(f.host.Fail) }),
		widget.Key("enter", "new line", s.field.NewLine),
	}, s.field.Keys(), []widget.Binding{
		widget.Key("esc", "up", func() { f.closeJSON(f.offerToDropJSON) }),
	})
}

// closeJSON goes back to the form, or else calls invalid.
func (f *Form) closeJSON(invalid func(error)) {
	if f.json.edited {
		value, err := f.json.parse(f.json.field.Text())
		if err != nil {
			invalid(err)
			return
		}
		f.levels = f.levels[:1]
		f.Set(value)
	}
	f.json = nil
}

func (f *Form) offerToDropJSON(err error) {
	f.Push(&widget.Confirm{
		Heading: "Discard changes?",
		Body: []rich.Line{
			rich.Failure(err.Error()),
			{rich.Plain("This discards only the JSON. The draft stays as it was in the form.")},
		},
		Yes:   "Discard",
		No:    "Keep editing",
		OnYes: func() { f.json = nil },
	})
}

func (f *Form) drawJSON(r screen.Region) {
	s := f.json
	if f.ReadOnly {
		s.viewer.Draw(r)
		return
	}
	verdict := rich.Success("Valid")
	if s.verdict.Err != nil {
		verdict = rich.Failure(s.verdict.Err.Error())
	} else if s.secrets != nil {
		verdict = append(verdict, rich.Muted(" · Each numbered mask keeps its secret"))
	}
	r, bottom := r.SplitBottom(min(widget.Height(r.Width, verdict), 3) + 1)
	s.field.Draw(r)
	widget.Paragraphs(widget.Rule(bottom), verdict)
}
