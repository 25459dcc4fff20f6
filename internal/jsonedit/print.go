package jsonedit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A style is how new text is laid out.
type style struct {
	newline string
	unit    string // one level of indentation
	colon   string
	comma   string // between entries that share a line
}

var (
	compactStyle = style{colon: ":", comma: ","}
	usualStyle   = style{newline: "\n", unit: "  ", colon: ": ", comma: ", "}
)

// A margin says where a value is being written: on a line of its own with that indentation,
// or inline, in the middle of a container that fits on one line.
type margin struct {
	indent string
	inline bool
}

type printer struct {
	strings.Builder
	style
	verbatim bool // keep the escapes of strings that were parsed
}

// String returns the value as compact JSON, and "" for an absent one.
func (v *Value) String() string { return v.format(compactStyle, margin{inline: true}) }

// Inline returns the value on one line, spaced for reading.
func (v *Value) Inline() string { return v.format(usualStyle, margin{inline: true}) }

// Indent returns the value on several lines, indented by two spaces.
func (v *Value) Indent() string { return v.format(usualStyle, margin{}) }

// Key returns text that two values share exactly when they are [Equal], for use as a map key.
func (v *Value) Key() string {
	switch v.Kind {
	case String:
		return `"` + v.Text
	case Number:
		return NewNumber(v.Float() + 0).Text // the sum turns -0 into 0
	case Array, Object:
		keys := make([]string, 0, v.entries())
		for _, item := range v.Items {
			keys = append(keys, counted(item.Key()))
		}
		for _, m := range v.Fields() {
			keys = append(keys, counted(m.Name)+counted(m.Value.Key()))
		}
		if v.Kind == Object {
			slices.Sort(keys)
		}
		return v.brackets() + strings.Join(keys, "")
	}
	return v.Text
}

func counted(text string) string { return strconv.Itoa(len(text)) + ":" + text }

// MarshalJSON lets a value stand inside a struct that encoding/json writes.
func (v *Value) MarshalJSON() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalJSON lets a value stand inside a struct that encoding/json reads.
func (v *Value) UnmarshalJSON(data []byte) error {
	parsed, err := ParseValue(string(data))
	if err == nil {
		*v = *parsed
	}
	return err
}

func (v *Value) format(s style, m margin) string {
	if v == nil {
		return ""
	}
	p := printer{style: s}
	p.Grow(v.End - v.Start)
	p.value(v, m)
	return p.String()
}

// Quote returns text as a JSON string, escaping only what has to be.
func Quote(text string) string {
	var p printer
	p.quote(text)
	return p.String()
}

func (p *printer) value(v *Value, m margin) {
	switch {
	case v.IsContainer() && v.Text == "": // not folded: see [Outline]
		p.container(v, m)
	case v.Kind != String:
		p.WriteString(v.Text)
	case p.verbatim && v.spelling() != "":
		p.WriteString(v.spelling())
	default:
		p.quote(v.Text)
	}
}

func (p *printer) container(v *Value, outer margin) {
	inner := margin{outer.indent + p.unit, outer.inline}
	lead := ""
	comma := p.comma
	trail := ""
	if !outer.inline {
		lead = p.newline + inner.indent
		trail = p.newline + outer.indent
		comma = "," + lead
	}
	p.WriteByte(v.brackets()[0])
	for i := range v.entries() {
		if i == 0 {
			p.WriteString(lead)
		} else {
			p.WriteString(comma)
		}
		p.entry(v, i, inner)
	}
	if v.entries() > 0 {
		p.WriteString(trail)
	}
	p.WriteByte(v.brackets()[1])
}

func (p *printer) entry(container *Value, i int, m margin) {
	if container.Kind == Object {
		p.quote(container.Members[i].Name)
		p.WriteString(p.colon)
	}
	p.value(container.entry(i), m)
}

func (p *printer) quote(text string) {
	p.Grow(len(text) + 2)
	p.WriteByte('"')
	for _, r := range text {
		if r >= ' ' && r != '"' && r != '\\' {
			p.WriteRune(r)
		} else if i := strings.IndexRune(escapedBytes, r); i >= 0 {
			p.WriteByte('\\')
			p.WriteByte(escapeLetters[i])
		} else {
			fmt.Fprintf(p, `\u%04x`, r)
		}
	}
	p.WriteByte('"')
}

// An entry is an item of a list or a member of an object, repeats included.
func (v *Value) entries() int { return len(v.Items) + len(v.Members) }

func (v *Value) entry(i int) *Value {
	if v.Kind == Array {
		return v.Items[i]
	}
	return v.Members[i].Value
}

func (v *Value) brackets() string {
	if v.Kind == Array {
		return "[]"
	}
	return "{}"
}
