// Package approvals keeps the gate log: every tool call that the gate was
// asked about, and what it decided.
//
// The log is one JSON object a line, and is only ever appended to, so a hook
// pays the same whatever its size. Readers keep a summary beside it and read
// only what is newer.
package approvals

import (
	"path/filepath"
	"time"

	"ccdial/internal/jsonl"
	"ccdial/internal/secret"
)

const (
	version    = 1
	maxSubject = 4096 // bytes
)

// An Entry is one tool call. Its text is masked.
type Entry struct {
	Number  int       `json:"number"` // its line in the log, which is not stored
	Time    time.Time `json:"time"`
	Session string    `json:"session"`
	Cwd     string    `json:"cwd"`
	Tool    string    `json:"tool"`
	Subject string    `json:"subject"`
	Cut     bool      `json:"cut,omitempty"` // Subject is only the beginning

	Decision string `json:"decision"` // allow, deny, ask or none
	Reason   string `json:"reason,omitempty"`

	// DryRun is what would have been decided with the dry-run rules on.
	DryRun string `json:"dryRun,omitempty"`

	// Rules holds the ids of the rules behind both.
	Rules []string `json:"rules,omitempty"`

	// Answer is not stored: the session's transcript has it, while that lasts.
	Answer Answer `json:"answer,omitempty"`
}

// An Answer is what the user said when Claude Code asked about a call.
type Answer string

const (
	Approved Answer = "approved"
	Refused  Answer = "refused"
	NotAsked Answer = "not-asked"
)

// Call spells the entry's call, as in Bash(git fetch).
func (e Entry) Call() string {
	switch {
	case e.Cut:
		return e.Tool + "(" + e.Subject + "…)"
	case e.Subject == "":
		return e.Tool
	}
	return e.Tool + "(" + e.Subject + ")"
}

// A Log is the gate log in a state folder.
type Log struct{ StateDir string }

// Path returns the log's file.
func (l Log) Path() string { return filepath.Join(l.StateDir, "approvals.jsonl") }

// A record is an entry as the log holds it. The rules stay last: see [Summary.add].
type record struct {
	Version  int      `json:"version"`
	Time     string   `json:"time"`
	Session  string   `json:"session,omitempty"`
	Cwd      string   `json:"cwd,omitempty"`
	Tool     string   `json:"tool,omitempty"`
	Subject  string   `json:"subject,omitempty"`
	Decision string   `json:"decision"`
	Reason   string   `json:"reason,omitempty"`
	DryRun   string   `json:"dryRun,omitempty"`
	Cut      bool     `json:"cut,omitempty"`
	Rules    []string `json:"rules,omitempty"`
}

func (l Log) store() jsonl.Store[record] { return jsonl.Store[record]{Path: l.Path()} }

// Append masks an entry and adds it.
func (l Log) Append(e Entry) error {
	r := record{
		Version:  version,
		Time:     e.Time.UTC().Format("2006-01-02T15:04:05.000Z"),
		Session:  e.Session,
		Cwd:      secret.Mask(e.Cwd),
		Tool:     e.Tool,
		Decision: e.Decision,
		Reason:   secret.Mask(e.Reason),
		DryRun:   e.DryRun,
		Rules:    e.Rules,
	}
	r.Subject, r.Cut = secret.MaskStart(e.Subject, maxSubject)
	_, _, err := l.store().Append(r)
	return err
}

// parse reads a line several times as fast as encoding/json. It fails for one that a crash has torn.
func parse(line []byte) (e Entry, ok bool) {
	c := jsonl.Read(line)
	for key := range c.Object() {
		switch string(key) {
		case "time":
			e.Time, _ = time.Parse(time.RFC3339, c.Text())
		case "session":
			e.Session = c.Text()
		case "cwd":
			e.Cwd = c.Text()
		case "tool":
			e.Tool = c.Text()
		case "subject":
			e.Subject = c.Text()
		case "cut":
			e.Cut = c.Bool()
		case "decision":
			e.Decision = c.Text()
		case "reason":
			e.Reason = c.Text()
		case "dryRun":
			e.DryRun = c.Text()
		case "rules":
			for range c.Array() {
				e.Rules = append(e.Rules, c.Text())
			}
		}
	}
	return e, c.Complete() && e.Decision != ""
}
