package notify

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"ccdial/claude/session"
	"ccdial/internal/human"
	"ccdial/internal/safefile"
)

// StuckInterval is how often a watcher should call CheckStuck.
const StuckInterval = 2 * time.Second

// A Watcher is a process that has a terminal of its own, and looks after
// sessions from there.
type Watcher struct {
	Name      string
	Focus     Focus // as its terminal last reported
	ClaudeDir string
	Watches   func(session.Process) bool
}

// A Stall is a working session that has gone silent.
type Stall struct {
	Alert
	Sequence string // for the watcher's terminal; empty if the alert was not due
}

// CheckStuck returns each stall once, however many watchers there are.
func (n *Notifier) CheckStuck(w Watcher) (stalls []Stall) {
	if !n.Settings.Channels[Stuck].On {
		return nil
	}
	for _, process := range session.Running(w.ClaudeDir) {
		working := process.State == session.Busy && !process.Headless
		if !working || n.Now().Sub(process.Since) < n.Settings.StuckAfter || !w.Watches(process) {
			continue
		}
		last := lastActivity(w.ClaudeDir, process)
		silence := n.Now().Sub(last)
		r := n.record(process.ID, "Stuck")
		if silence < n.Settings.StuckAfter || !r.claimStall(last) {
			continue
		}
		alert := newAlert(Stuck, process.Dir, "May be stuck: working, but silent for "+human.Duration(silence))
		site := n.Survey()
		site.TakeFocus(w.Focus, w.Name)
		sequence, _ := n.raise(r, alert, userIsIdle, func() Site { return site })
		stalls = append(stalls, Stall{alert, site.wrap(sequence)})
	}
	return stalls
}

// lastActivity is the latest change to a session's state or transcripts.
func lastActivity(claudeDir string, process session.Process) time.Time {
	last := process.Since
	projects := filepath.Join(claudeDir, "projects")
	folders, _ := os.ReadDir(projects)
	note := func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
		return nil
	}
	for _, folder := range folders {
		subagents := filepath.Join(projects, folder.Name(), process.ID)
		filepath.Walk(subagents+".jsonl", note) // the session's own transcript
		filepath.Walk(subagents, note)
	}
	return last
}

// claimStall reports whether the caller is the first to see the stall that
// began at a given time.
func (r record) claimStall(began time.Time) bool {
	lock, err := safefile.Acquire(filepath.Join(r.StateDir, "locks"), recordsDir(r.StateDir), time.Second)
	if err != nil {
		return false
	}
	defer lock.Release()
	stall := waitState{Settled: began.UTC().Format(time.RFC3339Nano)}
	if r.load(stuckWait) == stall {
		return false
	}
	r.save(stuckWait, stall)
	return r.load(stuckWait) == stall // or a full disk would repeat the alert
}
