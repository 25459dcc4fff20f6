package notify

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
	maxRecordSize = 128 << 20
	logSuffix     = ".jsonl"
)

// A record is what ccdial keeps of one session: a log, and a small file for
// each slot. An alert must not fail for want of them, so writes drop their errors.
type record struct {
	*Notifier
	session, event string
}

// A slot is a kind of event that Claude Code follows with an idle notification.
type slot string

const (
	dialogSlot slot = "dialog"
	formSlot   slot = "form"
	turnSlot   slot = "turn"
	stuckSlot  slot = "stuck"
)

// A debt is the state of the latest event in a slot. It lasts for one wait,
// and is rebuilt by the next event.
type debt struct {
	Prompt  string `json:"prompt,omitempty"`
	Body    string `json:"body,omitempty"`    // of the alert that is held
	Settled string `json:"settled,omitempty"` // why nothing is owed
}

func recordsDir(stateDir string) string { return filepath.Join(stateDir, "alerts") }

func (n *Notifier) record(session, event string) record {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	if session == "" || len(session) > 128 || strings.Trim(session, safe) != "" {
		session = "unnamed"
	}
	return record{n, session, plain(event, maxTitle)}
}

func (r record) path(suffix string) string {
	return filepath.Join(recordsDir(r.StateDir), r.session+suffix)
}

func (r record) load(slot slot) (owed debt) {
	data, _ := safefile.Read(r.path("."+string(slot)), 1<<16)
	json.Unmarshal(data, &owed)
	return owed
}

func (r record) save(slot slot, owed debt) {
	data, _ := json.Marshal(owed)
	safefile.WriteState(r.path("."+string(slot)), data)
}

func (r record) end() {
	for _, slot := range [...]slot{dialogSlot, formSlot, turnSlot, stuckSlot} {
		os.Remove(r.path("." + string(slot)))
	}
	r.sweep()
}

func (r record) log(level Level, alert Alert, outcome Outcome, reason string) {
	if level.rank() < r.Settings.LogLevel.rank() {
		return
	}
	line, _ := json.Marshal(Entry{
		recordVersion, r.Now().UTC(), level, r.session, r.event,
		alert.Category, alert.Title, alert.Body, outcome, reason,
	})
	switch size, err := safefile.AppendLine(r.path(logSuffix), line); {
	case err != nil:
	case size == int64(len(line))+1:
		r.sweep() // once a session, since a killed one never ends
	case size > int64(r.Settings.EventsPerSession)*minEntrySize:
		r.trim()
	}
}

// minEntrySize is less than any line of the log, so a shorter log needs no count.
const minEntrySize = 100

// trim drops the oldest entries beyond the user's limit.
func (r record) trim() {
	data, _ := safefile.Read(r.path(logSuffix), maxRecordSize)
	lines := slices.Collect(bytes.Lines(data))
	if extra := len(lines) - r.Settings.EventsPerSession; extra > 0 {
		safefile.WriteState(r.path(logSuffix), bytes.Join(lines[extra:], nil))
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
		data, err := safefile.Read(filepath.Join(recordsDir(stateDir), log.Name()), maxRecordSize)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(data) {
			if entry := (Entry{}); json.Unmarshal(line, &entry) == nil {
				entries = append(entries, entry)
			}
		}
		slices.SortStableFunc(entries, func(a, b Entry) int { return a.Time.Compare(b.Time) })
		entries = entries[max(0, len(entries)-limit):]
	}
	return entries, nil
}
