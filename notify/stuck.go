package notify

import (
	"fmt"
	"path/filepath"
	"time"

	"ccdial/claude/session"
	"ccdial/config/safefile"
)

// StuckInterval is how often a watcher should call CheckStuck.
const StuckInterval = 5 * time.Second

// A Watcher is a process that has a terminal of its own, and looks after
// sessions from there.
type Watcher struct {
	Name      string
	Focus     Focus // as its terminal last reported
	ClaudeDir string
	Watches   func(session.Process) bool
}

// CheckStuck alerts once for each stall of a working session, however many
// watchers there are. It returns the bytes for the watcher's terminal, and the
// stalls that are new, whether or not their alerts went out.
func (n *Notifier) CheckStuck(w Watcher) (sequence string, stalls []Alert) {
	if !n.Settings.Channels[Stuck].On {
		return "", nil
	}
	for _, process := range session.Running(w.ClaudeDir) {
		if process.State != session.Busy || process.Headless || n.Now().Sub(process.Since) < n.Settings.StuckAfter || !w.Watches(process) {
			continue
		}
		last := lastActivity(w.ClaudeDir, process)
		silence := n.Now().Sub(last)
		r := n.record(process.ID, "Stuck")
		if silence < n.Settings.StuckAfter || !r.claimStall(last) {
			continue
		}
		alert := newAlert(Stuck, process.Dir, fmt.Sprintf("May be stuck: working, but silent for %d min", int(silence.Minutes())))
		site := n.Survey()
		site.Heard(w.Focus, w.Name)
		bytes, _ := n.raise(r, alert, userIsIdle, func() Site { return site })
		sequence += site.wrap(bytes)
		stalls = append(stalls, alert)
	}
	return sequence, stalls
}

// lastActivity is the latest change to a session's state or transcripts.
func lastActivity(claudeDir string, process session.Process) time.Time {
	last := process.Since
	files, _ := session.Files(claudeDir)
	for _, file := range files {
		if file.ID == process.ID && file.Modified.After(last) {
			last = file.Modified
		}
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
	stall := debt{Settled: began.UTC().Format(time.RFC3339Nano)}
	if r.load(stuckSlot) == stall {
		return false
	}
	r.save(stuckSlot, stall)
	return r.load(stuckSlot) == stall // or a full disk would repeat the alert
}
