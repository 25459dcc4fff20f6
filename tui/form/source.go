package form

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/config/jsonedit"
	"ccdial/config/secret"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A source is the draft as JSON text. Each secret in it is replaced by a
// numbered token, which turns back into that secret wherever it ends up.
type source struct {
	field   widget.Field
	viewer  widget.Viewer // in place of the field, where nothing can be changed
	secrets []string      // each token, followed by its secret
	edited  bool
}

// tokenStart is how every token begins.
const tokenStart = "[redacted-secret"

func (f *Form) openSource() {
	s := &source{}
	draft := cmp.Or(f.draft, Empty(f.Field))
	text := rewriteTexts(draft, nil, func(path []string, text string) string {
		return s.hide(text, mask(draft, path, text))
	}).Indent()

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

// hide returns text with a token in place of the part that masked has lost.
func (s *source) hide(text, masked string) string {
	if masked == text && !strings.Contains(text, tokenStart) {
		return text
	}
	before, _, _ := strings.Cut(masked, tokenStart)
	after := ""
	if last := strings.LastIndex(masked, secret.Placeholder); last >= 0 {
		after = masked[last+len(secret.Placeholder):]
	}
	hidden, hasBefore := strings.CutPrefix(text, before)
	hidden, hasAfter := strings.CutSuffix(hidden, after)
	if !hasBefore || !hasAfter || strings.Contains(after, tokenStart) {
		before, hidden, after = "", text, ""
	}
	token := fmt.Sprintf("%s %d]", tokenStart, len(s.secrets)/2+1)
	s.secrets = append(s.secrets, token, hidden)
	return before + token + after
}

// value parses the text and puts the secrets back.
func (s *source) value() (*jsonedit.Value, error) {
	value, err := jsonedit.ParseValue(s.field.Text())
	if syntax, ok := errors.AsType[*jsonedit.SyntaxError](err); ok {
		return nil, fmt.Errorf("invalid JSON at line %d, column %d: %s", syntax.Line, syntax.Column, syntax.Cause)
	} else if err != nil {
		return nil, fmt.Errorf("invalid JSON: %w", err)
	}

	restore := strings.NewReplacer(s.secrets...)
	value = rewriteTexts(value, nil, func(_ []string, text string) string {
		if tokens := strings.Count(text, tokenStart); tokens > 0 {
			for pair := range slices.Chunk(s.secrets, 2) {
				tokens -= strings.Count(text, pair[0])
			}
			if tokens > 0 {
				err = errMasked
			}
			return restore.Replace(text)
		}
		return text
	})
	return value, err
}

// rewriteTexts returns a tree with each string rewritten. What does not change is shared.
func rewriteTexts(v *jsonedit.Value, path []string, rewrite func(path []string, text string) string) *jsonedit.Value {
	switch v.Kind {
	case jsonedit.String:
		if text := rewrite(path, v.Text); text != v.Text {
			return jsonedit.NewString(text)
		}
	case jsonedit.Array:
		items := make([]*jsonedit.Value, len(v.Items))
		path = append(slices.Clip(path), "")
		for i, item := range v.Items {
			path[len(path)-1] = strconv.Itoa(i)
			items[i] = rewriteTexts(item, path, rewrite)
		}
		return jsonedit.NewArray(items...)
	case jsonedit.Object:
		members := slices.Clone(v.Members)
		for i, member := range members {
			members[i].Value = rewriteTexts(member.Value, append(slices.Clip(path), member.Name), rewrite)
		}
		return jsonedit.NewObject(members...)
	}
	return v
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
		verdict = widget.Failure(secret.Mask(err.Error()))
	} else if s.secrets != nil {
		verdict = append(verdict, widget.Muted(" · Each numbered mask keeps its secret"))
	}
	r, bottom := r.SplitBottom(min(widget.Height(r.Width, verdict), 3) + 1)
	s.field.Draw(r)
	widget.Paragraphs(widget.Rule(bottom), verdict)
}
