package items

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"ccdial/internal/jsonedit"
)

// This file makes the YAML library agree with Claude Code's parser, and converts what it gives.

// parseYAML returns the root of a text, or nil for a blank one.
func parseYAML(text string) (*yaml.Node, error) {
	text, hidden := hideRefused(text)
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return nil, err
	}
	root := document.Content[0]
	if len(hidden) > 0 {
		restore(root, hidden)
	}
	return root, checkIndents(text, root)
}

// firstStandIn starts a range of private characters, which stand in for what the library refuses.
const firstStandIn = 0xF0000

// hideRefused replaces what only Claude Code's parser takes as text: control characters, and the
// JSON escapes \/ and \ud83d\ude80. It returns them in the order of their stand-ins.
func hideRefused(text string) (string, []string) {
	unusual := func(r rune) bool { return r != '\n' && (r < ' ' || r > '~' || r == '\\') }
	if !strings.ContainsFunc(text, unusual) {
		return text, nil
	}
	var shown strings.Builder
	var hidden []string
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		isRefused := (unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r)) ||
			strings.ContainsRune("\u2028\u2029\ufeff\ufffe\uffff", r) || r >= firstStandIn
		const pair = len(`\ud83d\ude80`)
		switch {
		case strings.HasPrefix(text, `\\`):
			size = 2
			shown.WriteByte('\\')
		case strings.HasPrefix(text, `\/`):
			size = 2
			isRefused = true
		case len(text) >= pair && strings.EqualFold(text[:4], `\ud8`) && json.Valid([]byte(`"`+text[:pair]+`"`)):
			size = pair
			isRefused = true
		}
		if isRefused {
			r = firstStandIn + rune(len(hidden))
			hidden = append(hidden, text[:size])
		}
		shown.WriteRune(r)
		text = text[size:]
	}
	return shown.String(), hidden
}

// restore undoes [hideRefused]. An escape counts only between double quotes.
func restore(node *yaml.Node, hidden []string) {
	var value strings.Builder
	for _, r := range node.Value {
		text := string(r)
		if i := int(r - firstStandIn); i >= 0 && i < len(hidden) {
			text = hidden[i]
			if node.Style&yaml.DoubleQuotedStyle != 0 {
				json.Unmarshal([]byte(`"`+text+`"`), &text) // a control character stays as it is
			}
		}
		value.WriteString(text)
	}
	node.Value = value.String()
	for _, child := range node.Content {
		restore(child, hidden)
	}
}

// checkIndents refuses a value in quotes or brackets that goes on in an unindented line.
// So does Claude Code's parser, while the library lets it pass.
func checkIndents(text string, root *yaml.Node) error {
	if root.Kind != yaml.MappingNode || root.Style == yaml.FlowStyle {
		return nil
	}
	lines := strings.Split(text, "\n")
	for i := 1; i < len(root.Content); i += 2 {
		value := root.Content[i]
		if value.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle|yaml.FlowStyle) == 0 {
			continue
		}
		end := len(lines)
		if i+1 < len(root.Content) {
			end = min(end, root.Content[i+1].Line-1)
		}
		for _, line := range lines[min(value.Line, end):end] {
			if line != "" && !strings.ContainsAny(line[:1], " \t\r#]}") {
				return errors.New("the further lines of a value have to be indented")
			}
		}
	}
	return nil
}

// headerValue converts the YAML that ends at an offset of the document. Anything but a map gives nil.
func headerValue(doc *jsonedit.Document, end int, root *yaml.Node) (*jsonedit.Value, error) {
	if root == nil || root.Kind != yaml.MappingNode {
		return nil, nil
	}
	c := converter{doc: doc}
	for i := range end {
		if doc.Text[i] == '\n' {
			c.lineStarts = append(c.lineStarts, i+1)
		}
	}
	value := c.value(root)
	if c.count > maxHeaderValues {
		return nil, fmt.Errorf("it stands for more than the %d values that ccdial reads", maxHeaderValues)
	}
	return value, nil
}

// A converter turns YAML into the values that the rest of ccdial works with.
type converter struct {
	doc        *jsonedit.Document
	lineStarts []int // of the header's lines
	count      int
}

func (c *converter) offset(node *yaml.Node) int {
	return c.lineStarts[min(max(node.Line, 1), len(c.lineStarts))-1]
}

func (c *converter) value(node *yaml.Node) *jsonedit.Value {
	c.count++
	start := c.offset(node)
	v := &jsonedit.Value{Kind: jsonedit.Null, Text: "null", Doc: c.doc, Start: start, End: start}
	if c.count > maxHeaderValues {
		return v
	}
	switch node = cmp.Or(node.Alias, node); node.Kind {
	case yaml.ScalarNode:
		return scalar(node).At(v)
	case yaml.SequenceNode:
		var list []*jsonedit.Value
		for i := 0; i < len(node.Content) && c.count <= maxHeaderValues; i++ {
			list = append(list, c.value(node.Content[i]))
		}
		return jsonedit.NewArray(list...).At(v)
	case yaml.MappingNode:
		var members []jsonedit.Member
		for i := 0; i+1 < len(node.Content) && c.count <= maxHeaderValues; i += 2 {
			name := node.Content[i]
			value := c.value(node.Content[i+1])
			if name.Value == "<<" && value.Is(jsonedit.Object) {
				members = slices.Concat(value.Members, members) // the map's own fields win
				c.count += len(members)
				continue
			}
			members = append(members, jsonedit.Member{Name: name.Value, Value: value, Start: c.offset(name)})
		}
		return jsonedit.NewObject(members...).At(v)
	}
	return v
}

func scalar(node *yaml.Node) *jsonedit.Value {
	switch node.ShortTag() {
	case "!!null":
		return &jsonedit.Value{Kind: jsonedit.Null, Text: "null"}
	case "!!bool":
		return jsonedit.NewBool(strings.EqualFold(node.Value, "true"))
	case "!!int", "!!float":
		// In YAML 1.2, 1_000 is text.
		if strings.Contains(node.Value, "_") {
			break
		}
		if number, err := strconv.ParseFloat(node.Value, 64); err == nil {
			return jsonedit.NewNumber(number)
		}
		if number, err := strconv.ParseInt(node.Value, 0, 64); err == nil {
			return jsonedit.NewNumber(float64(number))
		}
	}
	return jsonedit.NewString(node.Value)
}
