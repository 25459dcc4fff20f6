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
	"errors"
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
	// The mark says that the text is decoded already, so that one of its own is a fault.
	_, err := jsonedit.Parse("", []byte("\ufeff"+text))
	strict, isInvalid := errors.AsType[*jsonedit.SyntaxError](err)
	if !isInvalid {
		return Diagnosis{}
	}
	if fault, ok := wholeFileFault(text); ok {
		return Diagnosis{Faults: []Fault{fault}}
	}
	r := bestReading(text)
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

// bestReading goes by the brackets. Those alone cannot say which of them is
// missing or spare, so if some do not pair up, it goes by the indentation.
func bestReading(text string) *reader {
	byBrackets := read(text, false)
	if byBrackets.unpaired == 0 {
		return byBrackets
	}
	byIndent := read(text, true)
	explains := byIndent.unpaired > 0 && !byIndent.stuck
	if explains && (byBrackets.stuck || byIndent.unpaired <= byBrackets.unpaired) {
		return byIndent
	}
	byBrackets.unsure = true
	return byBrackets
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

// wholeFileFault recognises texts that are wrong as a whole, and not in one place.
func wholeFileFault(text string) (Fault, bool) {
	switch start := text[:min(len(text), 4)]; {
	case strings.Count(start, "\x00") >= 2 && strings.Trim(text, "\x00") != "":
		return Fault{
			Problem: "the file is saved as UTF-16 or UTF-32, in a form that Claude Code does not read",
			Advice:  "save it as UTF-8",
		}, true
	case start == `{\rt`:
		return Fault{Problem: "the file is saved as rich text", Advice: "save it as plain text"}, true
	}
	offset := 0
	for line := range strings.Lines(text) {
		switch line[:min(len(line), len("<<<<<<<"))] {
		case "<<<<<<<", "=======", ">>>>>>>":
			return Fault{
				Offset:  offset,
				Problem: "a merge conflict was never resolved",
				Advice:  "keep one side, and delete the <<<<<<<, ======= and >>>>>>> lines",
			}, true
		}
		offset += len(line)
	}
	return Fault{}, false
}
