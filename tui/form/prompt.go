package form

import (
	"errors"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/tui/widget"
)

// A Parser turns typed text into a value, or says why it is none.
type Parser func(typed string) (*jsonedit.Value, error)

// An Acceptor takes the answer to a prompt, and calls done as for [widget.Prompt].
type Acceptor func(value *jsonedit.Value, done func(error))

// NewPrompt returns the dialog that asks for a row's value as text, and checks it as it is typed.
// A secret shows as dots until the user asks to see it.
func NewPrompt(heading string, row Row, parse Parser, accept Acceptor) *widget.Prompt {
	p := &widget.Prompt{Heading: heading, Body: help(row.Field), Text: asTyped(row.Value)}
	p.Field.Masked = holdsSecret(nil, row)
	p.Field.Validate = func(typed string) error {
		_, err := parse(typed)
		return err
	}
	p.Accept = func(typed string, done func(error)) {
		value, _ := parse(typed)
		accept(value, done)
	}
	return p
}

// prompt puts a question as text.
func (f *Form) prompt(q Question, parse Parser) {
	p := NewPrompt(f.heading(q), q.Row, parse, func(value *jsonedit.Value, done func(error)) {
		done(nil)
		q.Answer(value)
	})
	p.Verb = "accept"
	p.Field.Multiline = q.Field.Type.Allows(jsonedit.String)
	p.Field.Masked = holdsSecret(f.draft, q.Row)
	if p.Body == nil {
		p.Body = help(f.level().Field)
	}
	p.Note = func(typed string) []rich.Line {
		row := q.Row
		row.Value, _ = parse(typed)
		if row.isLineOfList() && row.Value.Is(jsonedit.Array) {
			row.Value = row.Value.Items[row.Value.Len()-1] // the line being typed
		}
		return f.remarks(row)
	}
	if q.Back != nil {
		p.Extra = append(p.Extra, widget.Key("esc", "back", func() {
			p.Close()
			q.Back()
		}))
	}
	f.Push(p)
}

// asTyped returns a value as the user would type it.
func asTyped(value *jsonedit.Value) string {
	if value.Is(jsonedit.String) {
		return value.Text
	}
	return value.String()
}

func (f *Form) parse(row Row, typed string) (*jsonedit.Value, error) {
	// Text such as "true" stays text unless the user changes it.
	isText := row.Value.Is(jsonedit.String) && row.Field.Type.Allows(jsonedit.String)
	if !isText || typed != row.Value.Text {
		value, err := row.Field.Parse(typed)
		if err != nil {
			return nil, err
		}
		row.Value = value
	}
	return row.Value, f.validate(row)
}

// validate returns the first reason not to take a row's value into the draft.
func (f *Form) validate(row Row) error {
	isBlank := row.Value.Is(jsonedit.String) && strings.TrimSpace(row.Value.Text) == ""
	if row.Field.Required && isBlank {
		return errors.New("must not be empty")
	}
	if f.Check != nil {
		if err := f.Check(row); err != nil {
			return err
		}
	}
	err := validate(row, row.Value, f.Scope)
	if f.NewerRelease != "" && MayBeNewer(err) {
		return nil
	}
	return err
}

var errMasked = errors.New("this holds a mask in place of a secret; type the secret itself")

// validate checks a value against the field of a row, in a file of the scope.
func validate(row Row, value *jsonedit.Value, scope schema.Scope) error {
	if secret.Masked(asTyped(value)) {
		return errMasked
	}
	return schema.Setting{Field: row.Field, Path: row.Path}.Validate(value, scope)
}

func help(field *schema.Field) []rich.Line {
	if field.Help == "" {
		return nil
	}
	return []rich.Line{{rich.Muted(field.Help)}}
}
