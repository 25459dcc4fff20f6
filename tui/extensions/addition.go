package extensions

import (
	"errors"
	"slices"
	"strings"

	"ccdial/claude/mcp"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/tui/form"
)

// An adder adds what the answers describe to a scope, and calls done as for [form.Entry].
type adder func(answers *jsonedit.Value, scope schema.Scope, done func(error))

// newAddition returns the dialog that asks for some texts, and for the scope to add a thing to.
func newAddition(heading string, add adder, texts ...schema.Field) *form.Entry {
	scopes := schema.Writable.Each()
	saveTo := schema.Field{Name: "scope", Label: "Save to", Type: schema.Text, Required: true}
	var reaches []string
	for _, scope := range scopes {
		saveTo.Choices = append(saveTo.Choices, scope.Title())
		reaches = append(reaches, scope.Title()+": for "+mcp.Reach(scope)+".")
	}
	saveTo.Help = strings.Join(reaches, " ")

	answers := jsonedit.NewObject().With(jsonedit.NewString(saveTo.Choices[0]), saveTo.Name)
	for i := range texts {
		texts[i].Type = schema.Text
		texts[i].Required = true
		texts[i].Check = notBlank
		answers = answers.With(jsonedit.NewString(""), texts[i].Name)
	}
	return &form.Entry{
		Heading: heading,
		Verb:    "add",
		Object:  &schema.Field{Type: schema.Object, Fields: append(texts, saveTo)},
		Answers: answers,
		Accept: func(answers *jsonedit.Value, done func(error)) {
			chosen := slices.Index(saveTo.Choices, answers.Get(saveTo.Name).Str())
			add(answers, scopes[chosen], done)
		},
	}
}

func notBlank(text *jsonedit.Value) error {
	if strings.TrimSpace(text.Str()) == "" {
		return errors.New("is required")
	}
	return nil
}
