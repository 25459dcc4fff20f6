package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
)

// EmptyHistory is what there is to say of a history with no entries.
const EmptyHistory = "ccdial has changed nothing yet."

// A History is the past changes, ccdial's and others', newest first.
type History struct {
	Entries []PastChange `json:"history"`

	ShowDiffs bool `json:"-"`
}

// A HistoryQuery chooses among the past changes.
type HistoryQuery struct {
	ID         int    // only this one, with its diff; 0 for any
	By         Author // "" for anyone
	All        bool   // not only the newest
	Diffs      bool
	ForProgram bool // it is for JSON, which has every diff, and which nobody is known to see
	Secrets    Secrets
}

// ReadHistory first records what others have changed. What it lists for a person counts as seen.
func ReadHistory(s store.Store, q HistoryQuery) (History, error) {
	const maxListed = 20
	s.NoteOutside()
	unseen := s.Unseen()
	h := History{Entries: []PastChange{}, ShowDiffs: q.Diffs || q.ID != 0}
	var listed []int
	isFull := func() bool { return len(listed) >= maxListed && !q.All }
	for e := range s.Headings() {
		isWanted := (q.ID == 0 || e.ID == q.ID) && (q.By == "" || e.Outside == (q.By == ByOutside))
		// An entry that the footer names is listed however old it is.
		if isWanted && (!isFull() || slices.Contains(unseen, e.ID)) {
			if h.ShowDiffs || q.ForProgram || e.Files == nil {
				e = s.WithChanges(e)
			}
			h.Entries = append(h.Entries, NewPastChange(s.Config.Places, e, q.Secrets))
			listed = append(listed, e.ID)
		}
		isPastUnseen := unseen == nil || e.ID <= slices.Min(unseen)
		if e.ID <= q.ID || (isFull() && isPastUnseen) {
			break
		}
	}
	if q.ID != 0 && len(listed) == 0 {
		return h, fmt.Errorf("the history has no change %d; ccdial history lists those that it has", q.ID)
	}
	if !q.ForProgram {
		s.MarkSeen(listed...)
	}
	return h, nil
}

// PassedOverCautions names the newer changes by others that an undo leaves, with what undoes each.
func PassedOverCautions(newer []store.Entry) (cautions []string) {
	const maxNamed = 3
	for _, e := range newer[:min(len(newer), maxNamed)] {
		cautions = append(cautions, fmt.Sprintf(
			"a newer change was made outside ccdial (%s); to take that one back: ccdial undo %d", e.Title, e.ID))
	}
	if more := len(newer) - maxNamed; more > 0 {
		cautions = append(cautions, fmt.Sprintf("and %d more: ccdial history --by outside", more))
	}
	return cautions
}

// A PastChange is one entry of the history.
type PastChange struct {
	ID         int           `json:"id"`
	Time       time.Time     `json:"time,omitzero"`
	By         Author        `json:"by"`
	Title      string        `json:"title"`
	Undoes     int           `json:"undoes,omitempty"`
	Only       []string      `json:"only,omitempty"`
	Undone     bool          `json:"undone"`
	Unfinished bool          `json:"unfinished,omitempty"`
	Values     []ValueChange `json:"values"`
	Files      []FileChange  `json:"files"`
	Error      string        `json:"error,omitempty"`

	summary    string
	shortPaths []string
}

// An Author is who made a change.
type Author string

const (
	ByCcdial  Author = "ccdial"
	ByOutside Author = "outside" // another program, or a person with an editor
)

// A ValueChange is one setting before and after. Where it was unset, that field is left out.
type ValueChange struct {
	Key string          `json:"key"`
	Old *jsonedit.Value `json:"old,omitempty"`
	New *jsonedit.Value `json:"new,omitempty"`
}

// NewPastChange describes an entry.
func NewPastChange(places config.Places, e store.Entry, secrets Secrets) PastChange {
	e = e.Summarized()
	values := []ValueChange{}
	for _, d := range e.Result().Differences() {
		if secrets == Masked {
			d = d.Masked()
		}
		values = append(values, ValueChange{Key: d.Key(), Old: d.Old, New: d.New})
	}
	change := PastChange{
		By:         ByCcdial,
		Only:       e.Only,
		ID:         e.ID,
		Time:       e.Time,
		Title:      e.Title,
		Undoes:     e.Undoes,
		Undone:     e.Undone,
		Unfinished: e.Unfinished,
		Values:     values,
		Files:      fileChanges(places, e.Changes, secrets),
		Error:      errorText(e.Err),
		summary:    e.Summary,
	}
	for _, path := range e.Files {
		change.shortPaths = append(change.shortPaths, places.Short(path))
	}
	if e.Outside {
		change.By = ByOutside
	}
	return change
}

// Headline is the title, which for a change by others says so.
func (c PastChange) Headline() string {
	if c.By == ByOutside {
		return "outside: " + c.Title
	}
	return c.Title
}

// Summary names the values that changed, or is "" if only the layout did.
func (c PastChange) Summary() string { return c.summary }

// Remark says how the entry stands, where that is not as it was made.
func (c PastChange) Remark() string {
	switch {
	case c.Undone:
		return "undone"
	case c.Unfinished:
		return "cut short"
	}
	return ""
}

// Diff shows the change to each file, or why the entry cannot be read.
func (c PastChange) Diff() []rich.Line {
	if c.Error != "" {
		return []rich.Line{rich.Failure(c.Error)}
	}
	return diffLines(c.Files)
}

func (c PastChange) row() rich.Line {
	id := rich.Accent(strconv.Itoa(c.ID))
	if c.Error != "" {
		return rich.Row(id, rich.Bad("unreadable"), rich.Muted(c.Error))
	}
	title := rich.Plain(c.Headline())
	if c.Remark() != "" {
		title = rich.Muted(c.Headline() + " (" + c.Remark() + ")")
	}
	return rich.Row(id,
		rich.Muted(c.Time.Local().Format("2006-01-02 15:04")),
		title,
		rich.Muted(strings.Join(c.shortPaths, ", ")).Max(48),
		rich.Plain(c.summary).Max(72))
}

func (h History) Lines() []rich.Line {
	if len(h.Entries) == 0 {
		return []rich.Line{{rich.Plain(EmptyHistory)}}
	}
	var lines []rich.Line
	for _, entry := range h.Entries {
		lines = append(lines, entry.row())
		if h.ShowDiffs {
			lines = append(lines, diffLines(entry.Files)...)
		}
	}
	return lines
}
