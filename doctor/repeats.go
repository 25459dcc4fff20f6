package doctor

import (
	"fmt"
	"slices"
	"strconv"

	"ccdial/internal/jsonedit"
)

// checkRepeats reports each copy of a key that a later copy replaces, in v and below.
func (e *exam) checkRepeats(v *jsonedit.Value, path []string) {
	for i, item := range v.Items {
		if item.IsContainer() {
			e.checkRepeats(item, append(path, strconv.Itoa(i)))
		}
	}
	winners := v.Fields()
	var copies map[string][]jsonedit.Member
	if len(winners) < len(v.Members) {
		copies = map[string][]jsonedit.Member{}
		for _, m := range v.Members {
			copies[m.Name] = append(copies[m.Name], m)
		}
	}
	for _, m := range winners {
		if isRemark(m.Name) {
			continue
		}
		if all := copies[m.Name]; len(all) > 1 {
			e.repeated(slices.Clone(append(path, m.Name)), all[:len(all)-1], m)
		}
		if m.Value.IsContainer() {
			e.checkRepeats(m.Value, append(path, m.Name))
		}
	}
}

func (e *exam) repeated(path []string, losers []jsonedit.Member, winner jsonedit.Member) {
	line := winner.Value.Doc.LineAt(winner.Start)
	fix, r := fmt.Sprintf("keep one of the two, here or on line %d", line), e.joinCopies(path, losers, winner)
	if r != nil {
		fix = fmt.Sprintf("join the two on line %d", line)
	}
	for _, m := range losers {
		f := Finding{
			Check: "repeated-key", Effect: EntryIgnored, Path: path, offset: m.Start, Fix: fix, repair: r,
			Message:    fmt.Sprintf("%q stands again on line %d, and only the last copy is read", m.Name, line),
			Loses:      "this copy does nothing",
			Protection: protects(path, m.Value),
		}
		if f.note = jsonedit.Equal(m.Value, winner.Value); f.note {
			f.Fix = "delete this copy, which says the same"
		}
		e.add(f)
	}
}

// joinCopies returns the repair that makes one key of all, or nil if they disagree.
func (e *exam) joinCopies(path []string, losers []jsonedit.Member, winner jsonedit.Member) *repair {
	const mostCopies = 50
	if len(losers) > mostCopies {
		return nil
	}
	r, joined := &repair{}, winner.Value
	for _, m := range slices.Backward(losers) {
		if joined = join(m.Value, joined); joined == nil {
			return nil
		}
		r.edits = append(r.edits, edit{at: m.Value})
		r.grants = append(r.grants, grants(path, m.Value)...)
	}
	if field := e.fieldAt(path); field != nil && !e.accepts(field, joined) {
		return nil
	}
	r.edits = append(r.edits, edit{at: winner.Value, with: []*jsonedit.Value{joined}})
	return r
}
