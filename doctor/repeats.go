package doctor

import (
	"fmt"
	"slices"
	"strconv"

	"ccdial/internal/jsonedit"
)

// checkRepeatedKeys reports each copy of a key that a later copy replaces.
func (e *exam) checkRepeatedKeys() {
	if e.root != nil {
		e.findRepeats(e.root, nil)
	}
}

// findRepeats looks at the value at path, and below it. It reuses the array of path.
func (e *exam) findRepeats(v *jsonedit.Value, path []string) {
	for i, item := range v.Items {
		if item.IsContainer() {
			e.findRepeats(item, append(path, strconv.Itoa(i)))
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
	for _, winner := range winners {
		if isRemark(winner.Name) {
			continue
		}
		if all := copies[winner.Name]; len(all) > 1 {
			e.reportRepeats(childPath(path, winner.Name), all[:len(all)-1], winner)
		}
		if winner.Value.IsContainer() {
			e.findRepeats(winner.Value, append(path, winner.Name))
		}
	}
}

func (e *exam) reportRepeats(path []string, losers []jsonedit.Member, winner jsonedit.Member) {
	line := winner.Value.Doc.LineAt(winner.Start)
	joining := e.joinCopies(path, losers, winner)
	for _, loser := range losers {
		f := Finding{
			Effect: EntryIgnored, Path: path, offset: loser.Start, repair: joining,
			Message: fmt.Sprintf("%q stands again on line %d, and only the last copy is read",
				loser.Name, line),
			Loses:      "this copy does nothing",
			Protection: e.protects(path, loser.Value),
		}
		switch {
		case jsonedit.Equal(loser.Value, winner.Value):
			f.note = true
			f.Fix = "delete this copy, which says the same"
		case joining != nil:
			f.Fix = fmt.Sprintf("join the two on line %d", line)
		default:
			f.Fix = fmt.Sprintf("keep one of the two, here or on line %d", line)
		}
		e.add(f)
	}
}

// joinCopies returns the repair that makes one key of all, or nil if they disagree.
func (e *exam) joinCopies(path []string, losers []jsonedit.Member, winner jsonedit.Member) *repair {
	const maxCopies = 50 // each join copies all that came before
	if len(losers) > maxCopies {
		return nil
	}
	r := &repair{}
	joined := winner.Value
	for _, loser := range slices.Backward(losers) {
		joined = join(loser.Value, joined)
		if joined == nil {
			return nil
		}
		r.edits = append(r.edits, edit{at: loser.Value})
		r.grants = append(r.grants, e.grants(path, loser.Value)...)
	}
	if field := e.fieldAt(path); field != nil && !e.accepts(field, joined) {
		return nil
	}
	r.edits = append(r.edits, edit{at: winner.Value, with: []*jsonedit.Value{joined}})
	return r
}
