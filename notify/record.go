package notify

import (
	"cmp"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccdial/internal/ascii"
	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
)

// A Level is how much an entry of the log matters.
type Level string

const (
	Debug   Level = "debug"
	Info    Level = "info"
	Warning Level = "warning"
	Error   Level = "error"
)

func (l Level) rank() int { return slices.Index([]Level{Debug, Info, Warning, Error}, l) }

// An Outcome is what became of an alert.
type Outcome string

const (
	Sent    Outcome = "sent"
	Held    Outcome = "held"
	NotSent Outcome = "not-sent"

	// forwardingHeld is Sent for the terminal and Held for forwarding. The log has an entry for each.
	forwardingHeld Outcome = "forwarding-held"
)

// An Entry says why an alert was or was not sent.
type Entry struct {
	Version  int       `json:"version"`
	Time     time.Time `json:"time"`
	Level    Level     `json:"level"`
	Session  string    `json:"session"`
	Event    string    `json:"event"`
	Category Category  `json:"category,omitempty"`
	Title    string    `json:"title,omitempty"`
	Body     string    `json:"body,omitempty"`
	Outcome  Outcome   `json:"outcome"`
	Reason   string    `json:"reason"`
}

// About names the alert, or else the event that raised none.
func (e Entry) About() string {
	if e.Body == "" {
		return e.Event
	}
	return strings.TrimPrefix(e.Title, titleStart+" · ") + ": " + e.Body
}

const (
	recordVersion = 1
	logSuffix     = ".jsonl"
)

// A record is what ccdial keeps of one session: a log, and a small file for each kind of wait. An
// alert must not fail for want of them, so writes drop their errors.
type record struct {
	*Notifier
	session, event string
}

// A waitKind is a reason for which a session waits, and which Claude Code may follow with an idle
// notification. Its value ends the name of its file.
type waitKind string

const (
	dialogWait waitKind = "dialog"
	formWait   waitKind = "form"
	turnWait   waitKind = "turn"
	stuckWait  waitKind = "stuck"
)

// A waitState says whether the latest wait of a kind still needs its alert. The next event of that
// kind replaces it.
type waitState struct {
	Prompt  string `json:"prompt,omitempty"`
	Body    string `json:"body,omitempty"`    // of the alert that is held
	Settled string `json:"settled,omitempty"` // why no alert is needed

	// Unforwarded says that the terminal has had the alert, and only its forwarding is held.
	Unforwarded bool `json:"unforwarded,omitempty"`
}

func recordsDir(stateDir string) string { return filepath.Join(stateDir, "alerts") }

func (n *Notifier) record(session, event string) record {
	if session == "" || len(session) > 128 || !ascii.IsName(session, "-_") {
		session = "unnamed"
	}
	return record{n, session, plain(event, maxTitle)}
}

func (r record) path(suffix string) string {
	return filepath.Join(recordsDir(r.StateDir), r.session+suffix)
}

func (r record) statePath(kind waitKind) string { return r.path("." + string(kind)) }

func (r record) load(kind waitKind) waitState {
	const maxStateSize = 64 << 10
	var state waitState
	data, _ := safefile.Read(r.statePath(kind), maxStateSize)
	json.Unmarshal(data, &state)
	return state
}

func (r record) save(kind waitKind, state waitState) {
	data, _ := json.Marshal(state)
	safefile.WriteState(r.statePath(kind), data)
}

func (r record) end() {
	for _, kind := range [...]waitKind{dialogWait, formWait, turnWait, stuckWait} {
		os.Remove(r.statePath(kind))
	}
	r.sweep()
}

// minEntrySize is less than any line of the log, so a shorter log needs no count.
const minEntrySize = 100

func (r record) log(level Level, alert Alert, outcome Outcome, reason string) {
	if level.rank() < r.Settings.LogLevel.rank() {
		return
	}
	log := jsonl.Store[Entry]{Path: r.path(logSuffix)}
	before, after, err := log.Append(Entry{
		Version:  recordVersion,
		Time:     r.Now().UTC(),
		Level:    level,
		Session:  r.session,
		Event:    r.event,
		Category: alert.Category,
		Title:    alert.Title,
		Body:     alert.Body,
		Outcome:  outcome,
		Reason:   reason,
	})
	switch {
	case err != nil:
	case before == 0:
		r.sweep() // once a session, since a killed one never ends
	case after > int64(r.Settings.EventsPerSession)*minEntrySize:
		log.Trim(r.Settings.EventsPerSession)
	}
}

// sweep deletes the records that have not changed within the retention window,
// and what a killed ccdial run has left.
func (n *Notifier) sweep() {
	oldest := n.Now().AddDate(0, 0, -n.Settings.RetentionDays)
	for _, folder := range [...]string{recordsDir(n.StateDir), focusDir(n.StateDir)} {
		files, _ := os.ReadDir(folder)
		for _, file := range files {
			if info, err := file.Info(); err == nil && info.ModTime().Before(oldest) {
				os.Remove(filepath.Join(folder, file.Name()))
			}
		}
	}
}

// Log returns the latest entries of all sessions, oldest first. A limit of 0 is none.
func Log(stateDir string, limit int) ([]Entry, error) {
	limit = cmp.Or(limit, math.MaxInt)
	files, err := os.ReadDir(recordsDir(stateDir))
	if err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	var logs []os.FileInfo
	for _, file := range files {
		if info, err := file.Info(); err == nil && strings.HasSuffix(file.Name(), logSuffix) {
			logs = append(logs, info)
		}
	}
	slices.SortStableFunc(logs, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })

	entries := []Entry{}
	for _, log := range logs {
		// File times are coarser than the clock.
		if len(entries) == limit && log.ModTime().Add(2*time.Second).Before(entries[0].Time) {
			break
		}
		path := filepath.Join(recordsDir(stateDir), log.Name())
		more, err := jsonl.Store[Entry]{Path: path}.All()
		if err != nil {
			return nil, err
		}
		entries = append(entries, more...)
		slices.SortStableFunc(entries, func(a, b Entry) int { return a.Time.Compare(b.Time) })
		entries = entries[max(0, len(entries)-limit):]
	}
	return entries, nil
}
