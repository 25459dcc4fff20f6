package report

import (
	"ccdial/internal/rich"
	"ccdial/update"
)

// An UpdateCheck says whether there is a newer ccdial.
type UpdateCheck struct {
	Current   string `json:"current"`
	Latest    string `json:"latest"`
	Available bool   `json:"available"`
}

func (u UpdateCheck) Lines() []rich.Line {
	if u.Available {
		return []rich.Line{rich.Textf("ccdial %s is available; this is %s", u.Latest, u.Current)}
	}
	return []rich.Line{rich.Textf("ccdial %s is up to date", u.Current)}
}

// An Update is what installing a release, or going back to one, did.
type Update struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Changed bool   `json:"changed"`

	wentBack bool
}

// NewUpdate describes an installation.
func NewUpdate(outcome update.Outcome) Update {
	return Update{From: outcome.From, To: outcome.To, Changed: outcome.From != outcome.To}
}

// NewRollback describes a return to the release before the last update.
func NewRollback(outcome update.Outcome) Update {
	result := NewUpdate(outcome)
	result.wentBack = true
	return result
}

func (u Update) Lines() []rich.Line {
	switch {
	case !u.Changed:
		return []rich.Line{rich.Textf("ccdial %s is up to date", u.To)}
	case u.wentBack:
		return []rich.Line{rich.Textf("Went back from %s to %s", u.From, u.To)}
	}
	return []rich.Line{rich.Textf("Updated ccdial from %s to %s", u.From, u.To)}
}
