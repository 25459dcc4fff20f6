package jsonedit

import "strings"

// maxUnfolded is how much text [Outline] builds lists and objects for. A tree takes up to
// seventy times the memory of its text.
const maxUnfolded = 128 << 10

// Outline is [Parse] for a message that may carry megabytes of data, which are only passed on.
// All of it is checked. The root and the objects in it keep their members. Other lists and objects
// are folded once there is no more room: they have no entries, but [Value.String] writes them whole.
func Outline(name string, data []byte) (*Value, error) {
	d := Decode(name, data)
	err := d.parseWith(&parser{outlining: len(d.Text) > maxUnfolded, room: maxUnfolded})
	return d.Root, err
}

// folds reads the value at the cursor into v, if that is a list or an object which has to be folded.
func (p *parser) folds(v *Value) bool {
	kind := Array
	switch c := p.peek(); {
	case p.omitting:
		return false
	case c == '{' && p.depth == 2:
		kind = Object
	case c != '[' || p.depth > 2:
		return false
	}
	start := p.at
	p.omitting = true
	p.value()
	p.omitting = false
	if size := p.at - start; size <= p.room && p.err == nil {
		p.room -= size
		p.at = start
		return false
	}
	v.Kind = kind
	if p.err == nil {
		v.Text = compact(p.text[start:p.at])
	}
	return true
}

// compact respells valid JSON as [Value.String] would. Text that is already so is not copied.
func compact(text string) string {
	var out strings.Builder
	copied := 0
	for p := (parser{text: text}); p.at < len(text); {
		start := p.at
		spelling := ""
		switch {
		case isSpace(text[start]):
			p.skipSpace()
		case text[start] == '"':
			contents := p.string()
			if contents == text[start+1:p.at-1] {
				continue
			}
			spelling = Quote(contents)
		default:
			p.at++
			continue
		}
		if spelling != text[start:p.at] {
			out.WriteString(text[copied:start])
			out.WriteString(spelling)
			copied = p.at
		}
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}
