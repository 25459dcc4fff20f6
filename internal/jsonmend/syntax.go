// Package jsonmend explains why a text is not JSON, and mends it where the
// writer's meaning is plain.
//
// A strict parser says where it stopped, which is often a line or a page past
// the slip. This one reads the way people write, with comments, stray commas,
// other languages' quotes and brackets that only the indentation pairs up, and
// notes each place that has to change.
package jsonmend

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/internal/jsonedit"
)

// A Fault is one departure from JSON.
type Fault struct {
	Offset  int    // of the place that a person has to change
	Problem string // what is wrong there
	Advice  string // what to do about it
}

// A Diagnosis is all that could be learnt about a text.
type Diagnosis struct {
	Faults []Fault // in the order of the text, as far as it could be followed
	Mended string  // the text as strict JSON; empty when some fault has no one repair
}

// Diagnose reads text, which should hold a JSON object. It finds no fault in
// valid JSON, and at least one in anything else that is not blank.
func Diagnose(text string) Diagnosis {
	_, err := jsonedit.Parse("", []byte("\ufeff"+text))
	strict, invalid := err.(*jsonedit.SyntaxError)
	if !invalid {
		return Diagnosis{}
	}
	if d, ok := foreign(text); ok {
		return d
	}
	r := read(text, false)
	if r.unpaired > 0 {
		// Brackets alone cannot say which of them is missing or spare.
		if guided := read(text, true); guided.unpaired > 0 && !guided.stuck && (r.stuck || guided.unpaired <= r.unpaired) {
			r = guided
		} else {
			r.unsure = true
		}
	}
	if len(r.faults) == 0 {
		return Diagnosis{Faults: []Fault{{strict.Offset, strict.Cause, "make it strict JSON"}}}
	}
	slices.SortStableFunc(r.faults, func(a, b Fault) int { return cmp.Compare(a.Offset, b.Offset) })
	d := Diagnosis{Faults: r.faults}
	if !r.stuck && !r.unsure {
		d.Mended = ifValid(splice(text, r.edits))
	}
	return d
}

// An edit replaces text[start:end].
type edit struct {
	start, end int
	with       string
}

// splice applies edits. Of a stretch that two of them replace, the first takes all.
func splice(text string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	copied := 0
	for _, e := range edits {
		out.WriteString(text[copied:max(copied, e.start)])
		out.WriteString(e.with)
		copied = max(copied, e.end)
	}
	return out.String() + text[copied:]
}

// ifValid returns text if it is a JSON object, and "" otherwise.
func ifValid(text string) string {
	if root, err := jsonedit.ParseValue(text); err != nil || !root.Is(jsonedit.Object) {
		return ""
	}
	return text
}

// foreign recognises texts that are wrong as a whole, and not in one place.
func foreign(text string) (Diagnosis, bool) {
	whole := func(offset int, problem, advice string) (Diagnosis, bool) {
		return Diagnosis{Faults: []Fault{{offset, problem, advice}}}, true
	}
	switch start := text[:min(len(text), 4)]; {
	case strings.Count(start, "\x00") >= 2 && strings.Trim(text, "\x00") != "":
		return whole(0, "the file is saved as UTF-16 or UTF-32, in a form that Claude Code does not read", "save it as UTF-8")
	case start == `{\rt`:
		return whole(0, "the file is saved as rich text", "save it as plain text")
	}
	offset := 0
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "<<<<<<<") || strings.HasPrefix(line, "=======") || strings.HasPrefix(line, ">>>>>>>") {
			return whole(offset, "a merge conflict was never resolved",
				"keep one side, and delete the <<<<<<<, ======= and >>>>>>> lines")
		}
		offset += len(line)
	}
	return Diagnosis{}, false
}
