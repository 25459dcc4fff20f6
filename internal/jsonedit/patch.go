package jsonedit

import (
	"fmt"
	"strings"

	"ccdial/internal/diff"
)

// Patch returns the document changed as little as it takes to spell want. New text follows the
// layout of its neighbours. The result is parsed again and compared with want before it is returned.
func (d *Document) Patch(want *Value) (*Document, error) {
	p := patcher{printer{style: d.style(), verbatim: true}, d}
	p.Grow(len(d.Text) + 128)
	if d.Root == nil {
		p.value(want, margin{})
		p.WriteString(p.newline)
	} else {
		p.WriteString(d.Text[:d.Root.Start])
		p.patch(d.Root, want, margin{})
		p.WriteString(d.Text[d.Root.End:])
	}
	next, err := d.Rewrite(p.String())
	if err != nil {
		return nil, err
	}
	if !Equal(next.Root, want) {
		return nil, fmt.Errorf("%s: the edited text does not hold the wanted value", d.Name)
	}
	return next, nil
}

// style learns the document's habits from its first member.
func (d *Document) style() style {
	s := usualStyle
	if strings.Contains(d.Text, "\r\n") {
		s.newline = "\r\n"
	} else if strings.Contains(d.Text, "\r") && !strings.Contains(d.Text, "\n") {
		s.newline = "\r"
	}
	if !d.Root.Is(Object) || len(d.Root.Members) == 0 {
		return s
	}
	first := d.Root.Members[0]
	if indent, ok := indentAfter(d.Text[d.Root.Start:first.Start]); ok {
		outer, _ := indentAfter(d.Text[d.Root.entry(d.Root.entries()-1).End : d.Root.End-1])
		s.unit = strings.TrimPrefix(indent, outer)
	}
	head := d.Text[first.Start:first.Value.Start]
	switch colon := head[strings.LastIndexByte(head, '"')+1:]; colon {
	case ":":
		s.colon = colon
		s.comma = ","
	case " : ", ":\t":
		s.colon = colon
	}
	return s
}

// indentAfter returns what follows the last line break in the space between two tokens.
func indentAfter(gap string) (indent string, broken bool) {
	i := strings.LastIndexAny(gap, "\r\n")
	if i < 0 {
		return "", false
	}
	return gap[i+1:], true
}

type patcher struct {
	printer
	doc *Document
}

func (p *patcher) patch(old, want *Value, m margin) {
	switch {
	case old == want || sameScalar(old, want):
		p.WriteString(old.spelling())
	case old.Kind != want.Kind || !old.IsContainer():
		p.value(want, m)
	case old.entries() == 0 && want.entries() == 0:
		p.WriteString(old.spelling())
	case old.entries() == 0:
		p.fill(old, want, m)
	case want.entries() == 0:
		p.empty(old)
	default:
		p.splice(old, want)
	}
}

// sameScalar tells 1.0 from 1, since a new spelling of a number may be the point of an edit.
func sameScalar(a, b *Value) bool {
	return !a.IsContainer() && a.Kind == b.Kind && a.Text == b.Text
}

// fill writes the first entries into an empty container. The root keeps the space that was
// between its braces, after the new entries, so that empty can give the same file back.
func (p *patcher) fill(old, want *Value, m margin) {
	inside := p.doc.Text[old.Start+1 : old.End-1]
	if old != p.doc.Root {
		inside = ""
	}
	filled := printer{style: p.style, verbatim: true}
	filled.value(want, m)
	text := filled.String()
	p.WriteString(text[:len(text)-1] + inside + text[len(text)-1:])
}

func (p *patcher) empty(old *Value) {
	p.WriteByte(old.brackets()[0])
	if _, inside, ok := strings.Cut(p.trail(old), p.newline); ok && old == p.doc.Root {
		p.WriteString(inside)
	}
	p.WriteByte(old.brackets()[1])
}

// splice rewrites a container entry by entry. One that stays brings the space before it along.
func (p *patcher) splice(old, want *Value) {
	p.WriteString(p.doc.Text[old.Start:entryStart(old, 0)])
	margins := p.margins(old)
	neighbour := 0
	for j, i := range counterparts(old, want) {
		neighbour = max(neighbour, i)
		switch {
		case j == 0:
		case i > 0:
			p.WriteString(p.gap(old, i))
		default:
			p.WriteString(p.separator(old, neighbour))
		}
		if i < 0 {
			p.entry(want, j, margins[neighbour])
			continue
		}
		if old.Kind == Object && old.Members[i].Name != want.Members[j].Name {
			p.quote(want.Members[j].Name)
			p.WriteString(p.colon)
		} else {
			p.WriteString(p.doc.Text[entryStart(old, i):old.entry(i).Start])
		}
		p.patch(old.entry(i), want.entry(j), margins[i])
	}
	p.WriteString(p.trail(old))
	p.WriteByte(old.brackets()[1])
}

func entryStart(container *Value, i int) int {
	if container.Kind == Array {
		return container.Items[i].Start
	}
	return container.Members[i].Start
}

// gap returns the text before an entry, back to the previous entry or the opening bracket.
func (p *patcher) gap(container *Value, i int) string {
	start := container.Start + 1
	if i > 0 {
		start = container.entry(i - 1).End
	}
	return p.doc.Text[start:entryStart(container, i)]
}

func (p *patcher) trail(container *Value) string {
	return p.doc.Text[container.entry(container.entries()-1).End : container.End-1]
}

// margins says for each entry whether it starts a line, and how far in.
func (p *patcher) margins(container *Value) []margin {
	margins := make([]margin, container.entries())
	for i := range margins {
		indent, broken := indentAfter(p.gap(container, i))
		margins[i] = margin{strings.ReplaceAll(indent, ",", " "), !broken}
	}
	return margins
}

// separator returns the text to put before a new entry that follows the given one.
func (p *patcher) separator(container *Value, neighbour int) string {
	if neighbour == 0 && container.entries() > 1 {
		neighbour = 1
	}
	gap := p.gap(container, neighbour)
	indent, broken := indentAfter(gap)
	switch {
	case broken && strings.Contains(indent, ","): // commas lead their lines
		return p.newline + indent
	case broken:
		return "," + p.newline + indent
	case neighbour > 0:
		return gap
	}
	return p.comma
}

// counterparts returns, for each wanted entry, the old entry that it continues, or -1 if it is new.
// Between the entries that match, the rest pair up in order, so an edited one keeps its layout.
func counterparts(old, want *Value) []int {
	olds := make([]int, 0, want.entries())
	next := 0
	end := diff.Pair{Old: old.entries(), New: want.entries()}
	for _, same := range append(diff.Align(identities(old), identities(want)), end) {
		for len(olds) < same.New {
			if next < same.Old {
				olds = append(olds, next)
				next++
			} else {
				olds = append(olds, -1)
			}
		}
		if same != end {
			olds = append(olds, same.Old)
			next = same.Old + 1
		}
	}
	return olds
}

// identities returns what entries are recognised by: members by name, items by content.
func identities(container *Value) []string {
	ids := make([]string, container.entries())
	for i := range ids {
		switch entry := container.entry(i); {
		case container.Kind == Object:
			ids[i] = container.Members[i].Name
		case entry.Kind == String:
			ids[i] = entry.Text
		default:
			ids[i] = entry.String()
		}
	}
	return ids
}
