package report

import (
	"fmt"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/permit/policy"
)

// An Assertion is the answer to one line of a policy test that is written in words.
type Assertion struct {
	Number  int      `json:"number"` // of its line in the test
	Test    string   `json:"test"`
	OK      bool     `json:"ok"`
	Found   string   `json:"found"`
	File    string   `json:"file,omitempty"` // of the rule, value or server that decides
	Line    int      `json:"line,omitempty"`
	Caveats []string `json:"caveats,omitempty"`

	places config.Places
}

// NewAssertion returns the result for the line of that number.
func NewAssertion(places config.Places, number int, tested *policy.Assertion) Assertion {
	a := Assertion{
		Number:  number,
		Test:    tested.Text,
		OK:      tested.Holds,
		Found:   tested.Found,
		File:    tested.File,
		Line:    tested.Line,
		Caveats: tested.Caveats,
		places:  places,
	}
	if tested.Verdict != nil {
		decision := newCallDecision(tested.Verdict.Part)
		a.Found = fmt.Sprintf("it is %s: %s", decision.Decision, decision.Reason)
		if decision.Rule != "" {
			a.Found += ": " + decision.Rule
		}
		a.File = decision.File
		a.Line = decision.Line
	}
	return a
}

// Lines ticks the line off, or says what is so in its place.
func (a Assertion) Lines() []rich.Line {
	if a.OK {
		return []rich.Line{rich.Success(a.Test)}
	}
	found := rich.Line{rich.Label("", 2), rich.Plain(a.Found)}
	if a.File != "" {
		found = append(found, rich.Muted(" ("+whereWritten(a.places, a.File, a.Line)+")"))
	}
	return []rich.Line{rich.Failure(fmt.Sprintf("line %d: %s", a.Number, a.Test)), found}
}

// TestSummary counts the lines of a policy test.
func TestSummary(passed, failed, unread int) rich.Line {
	switch {
	case unread > 0:
		return rich.Line{rich.Bad(fmt.Sprintf("%d passed, %d failed, %d not understood.", passed, failed, unread))}
	case failed > 0:
		return rich.Line{rich.Bad(fmt.Sprintf("%d passed, %d failed.", passed, failed))}
	}
	return rich.Line{rich.Good(fmt.Sprintf("%d passed.", passed))}
}
