package mcp

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"ccdial/internal/jsonedit"
)

// maxInteger is the largest whole number that passes through Claude Code unrounded.
const maxInteger = 1<<53 - 1

// Parse turns what was typed into a text or number field into its answer.
func (f Field) Parse(typed string) (*jsonedit.Value, error) {
	if f.Kind == Text {
		return jsonedit.NewString(typed), nil
	}
	typed = strings.TrimSpace(typed)
	number, err := strconv.ParseFloat(typed, 64)
	if err != nil || strings.Trim(typed, "0123456789+-.eE") != "" {
		return nil, errors.New("must be " + f.noun())
	}
	return jsonedit.NewNumber(number), nil
}

// Check says what is wrong with an answer. A nil answer is an omitted one,
// which false, 0 and empty text are not.
func (f Field) Check(answer *jsonedit.Value) error {
	switch {
	case answer == nil && f.Required:
		return errors.New("is required")
	case answer == nil:
		return nil
	case !f.holds(answer):
		return errors.New("must be " + f.noun())
	}

	size := answer.Float()
	switch f.Kind {
	case Text:
		size = float64(utf8.RuneCountInString(answer.Text))
	case ManyOf:
		size = float64(answer.Len())
	}
	switch {
	case f.least != nil && size < f.least.Float(), f.most != nil && size > f.most.Float():
		return errors.New("must be " + f.bounds())
	case f.Kind == Integer && math.Abs(size) > maxInteger:
		return errors.New("is too large to be sent exactly")
	case f.Kind == Text && !hasFormat(answer.Text, f.format):
		return errors.New("must be " + f.noun())
	case f.Kind == Text && f.pattern != nil && !f.pattern.MatchString(answer.Text):
		return fmt.Errorf("must match %s", f.pattern)
	}
	return nil
}

// Hint describes a valid answer in a few words.
func (f Field) Hint() string {
	if f.least == nil && f.most == nil {
		return f.noun()
	}
	if f.Kind == ManyOf {
		return f.bounds()
	}
	return f.noun() + ", " + f.bounds()
}

// holds reports whether a value is of the field's kind.
func (f Field) holds(value *jsonedit.Value) bool {
	unlisted := func(item *jsonedit.Value) bool {
		return !item.Is(jsonedit.String) || !slices.ContainsFunc(f.Choices, func(c Choice) bool { return c.Value == item.Text })
	}
	switch f.Kind {
	case Number:
		return value.Is(jsonedit.Number)
	case Integer:
		return value.Is(jsonedit.Number) && value.Float() == math.Trunc(value.Float())
	case Boolean:
		return value.Is(jsonedit.Bool)
	case OneOf:
		return !unlisted(value)
	case ManyOf:
		return value.Is(jsonedit.Array) && !slices.ContainsFunc(value.List(), unlisted)
	}
	return value.Is(jsonedit.String)
}

func (f Field) noun() string {
	switch f.Kind {
	case Number:
		return "a number"
	case Integer:
		return "a whole number"
	case Boolean:
		return "yes or no"
	case OneOf:
		return "one of the choices"
	case ManyOf:
		return "any of the choices"
	}
	switch f.format {
	case "email":
		return "an email address"
	case "uri":
		return "an address such as https://example.com"
	case "date":
		return "a date such as 2030-12-31"
	case "date-time":
		return "a time such as 2030-12-31T17:30:00Z"
	}
	return "text"
}

func (f Field) bounds() string {
	words, last := "", f.most
	switch {
	case f.least == nil:
		words = "at most " + f.most.Text
	case f.most == nil:
		words, last = "at least "+f.least.Text, f.least
	case f.least.Float() == f.most.Float():
		words = "exactly " + f.most.Text
	default:
		words = f.least.Text + " to " + f.most.Text
	}
	switch f.Kind {
	case Text:
		words += " character"
	case ManyOf:
		words += " choice"
	default:
		return words
	}
	if last.Float() != 1 {
		words += "s"
	}
	return words
}

// hasFormat checks the four formats that MCP defines. Any other is only a note.
func hasFormat(text, format string) bool {
	var err error
	switch format {
	case "email":
		user, host, _ := strings.Cut(text, "@")
		return dotted(user) && dotted(host) && strings.Contains(host, ".")
	case "uri":
		address, err := url.Parse(text)
		return err == nil && address.IsAbs() && !strings.ContainsFunc(text, unicode.IsSpace)
	case "date":
		_, err = time.Parse(time.DateOnly, text)
	case "date-time":
		_, err = time.Parse(time.RFC3339, strings.ToUpper(text))
	}
	return err == nil
}

// dotted reports whether text is one side of an email address: plain words joined by dots.
func dotted(text string) bool {
	return !slices.Contains(strings.Split(text, "."), "") &&
		!strings.ContainsFunc(text, unicode.IsSpace) && !strings.ContainsAny(text, `@<>()[],;:\"`)
}
