package store

import "ccdial/config/jsonedit"

// Rebase carries the step from base to draft over to latest, which another program has made of base
// meanwhile. Where both changed the same value the draft wins, and the value's path is among the clashes.
func Rebase(base, draft, latest *jsonedit.Value) (rebased *jsonedit.Value, clashes [][]string) {
	for {
		rebased, clash := revert(draft, base, latest, []string{})
		if clash == nil {
			return rebased, clashes
		}
		clashes = append(clashes, clash)
		if theirs := latest.Get(clash...); theirs == nil {
			base = base.Without(clash...)
		} else {
			base = base.With(theirs, clash...)
		}
	}
}
