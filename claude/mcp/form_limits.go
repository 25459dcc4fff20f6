package mcp

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"ccdial/internal/jsonedit"
)

// limits are inclusive bounds, on a number or on a count of some unit. Either may be nil.
type limits struct {
	min, max *jsonedit.Value
	unit     string
}

func readLimits(spec *jsonedit.Value, minKeyword, maxKeyword, unit string) (limits, error) {
	l := limits{min: spec.Get(minKeyword), max: spec.Get(maxKeyword), unit: unit}
	for _, bound := range []*jsonedit.Value{l.min, l.max} {
		if bound != nil && !bound.Is(jsonedit.Number) {
			return limits{}, errors.New("has a limit that is not a number")
		}
	}
	return l, nil
}

func (l limits) check(count int) error {
	tooFew := l.min != nil && float64(count) < l.min.Float()
	tooMany := l.max != nil && float64(count) > l.max.Float()
	if tooFew || tooMany {
		return errors.New("must be " + l.String())
	}
	return nil
}

// String returns words such as "at most 2 choices", or "" if there is no bound.
func (l limits) String() string {
	counted := func(n *jsonedit.Value) string {
		if n.Float() == 1 {
			return n.Text + " " + l.unit
		}
		return n.Text + " " + l.unit + "s"
	}
	switch {
	case l.min == nil && l.max == nil:
		return ""
	case l.min == nil:
		return "at most " + counted(l.max)
	case l.max == nil:
		return "at least " + counted(l.min)
	case l.min.Float() == l.max.Float():
		return "exactly " + counted(l.max)
	}
	return l.min.Text + " to " + counted(l.max)
}

// A format is a kind of text.
type format struct {
	name, words string
	holds       func(text string) bool
}

// formats are the four that MCP defines. Any other is only a note.
var formats = []format{
	{"email", "an email address", isEmail},
	{"uri", "an address such as https://example.com", isURI},
	{"date", "a date such as 2030-12-31", isDate},
	{"date-time", "a time such as 2030-12-31T17:30:00Z", isTime},
}

func isEmail(text string) bool {
	user, host, _ := strings.Cut(text, "@")
	return isDottedWords(user) && isDottedWords(host) && strings.Contains(host, ".")
}

// isDottedWords reports whether text is one side of an email address: plain words joined by dots.
func isDottedWords(text string) bool {
	return !slices.Contains(strings.Split(text, "."), "") &&
		!strings.ContainsFunc(text, unicode.IsSpace) &&
		!strings.ContainsAny(text, `@<>()[],;:\"`)
}

func isURI(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.IsAbs() && !strings.ContainsFunc(text, unicode.IsSpace)
}

func isDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

func isTime(text string) bool {
	_, err := time.Parse(time.RFC3339, strings.ToUpper(text))
	return err == nil
}

// textRules are the conditions on a text field.
type textRules struct {
	length  limits
	format  format
	pattern *regexp.Regexp // optional
}

func readTextRules(spec *jsonedit.Value) (textRules, error) {
	length, err := readLimits(spec, "minLength", "maxLength", "character")
	if err != nil {
		return textRules{}, err
	}
	rules := textRules{length: length, format: format{words: "text"}}
	for _, known := range formats {
		if known.name == spec.Get("format").Str() {
			rules.format = known
		}
	}
	if pattern := spec.Get("pattern"); pattern != nil {
		rules.pattern, err = regexp.Compile(pattern.Str())
		if err != nil {
			return textRules{}, errors.New("has a pattern that cannot be checked")
		}
	}
	return rules, nil
}

func (r textRules) check(answer *jsonedit.Value) error {
	if err := r.length.check(utf8.RuneCountInString(answer.Text)); err != nil {
		return err
	}
	if r.format.holds != nil && !r.format.holds(answer.Text) {
		return errors.New("must be " + r.format.words)
	}
	if r.pattern != nil && !r.pattern.MatchString(answer.Text) {
		return fmt.Errorf("must match %s", r.pattern)
	}
	return nil
}

// String describes a valid answer: "text, at least 2 characters".
func (r textRules) String() string {
	if length := r.length.String(); length != "" {
		return r.format.words + ", " + length
	}
	return r.format.words
}
