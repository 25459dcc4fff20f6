// Package session finds Claude Code's sessions, running and past, and reads
// their transcripts. It works from the files in Claude Code's folder alone.
package session

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
)

// A State is what a running session is doing.
type State string

const (
	Starting State = "starting" // it has not said yet
	Idle     State = "idle"
	Busy     State = "busy"    // also while only a subagent works
	Waiting  State = "waiting" // for an answer from the user
)

// A Process is a running Claude Code, as it describes itself in the registry.
type Process struct {
	PID        int
	ID         string // of its session
	Dir        string
	Tmux       string // "session:@window.%pane", if it runs in tmux
	Headless   bool   // started with -p or by the SDK, as ccdial's own child is
	State      State
	WaitingFor string // "permission prompt" or "input needed"
	Started    time.Time
	Since      time.Time // when State last changed

	startTicks string // Linux's own stamp of the start, which tells a reused pid
}

// Running returns the live sessions registered in Claude Code's folder, newest
// first. Entries left by killed processes and unreadable ones are left out.
func Running(claudeDir string) []Process {
	entries, _ := os.ReadDir(filepath.Join(claudeDir, "sessions"))
	var running []Process
	for _, entry := range entries {
		digits, isJSON := strings.CutSuffix(entry.Name(), ".json")
		pid, err := strconv.ParseUint(digits, 10, 31)
		if !isJSON || err != nil || !entry.Type().IsRegular() {
			continue
		}
		if p, ok := Registered(claudeDir, int(pid)); ok && p.alive() {
			running = append(running, p)
		}
	}
	slices.SortStableFunc(running, func(a, b Process) int {
		return cmp.Or(b.Started.Compare(a.Started), a.PID-b.PID)
	})
	return running
}

// Registered reads the registry's entry for one process id, without asking
// whether that process still runs.
func Registered(claudeDir string, pid int) (Process, bool) {
	const maxSize = 1 << 20
	data, err := safefile.Read(filepath.Join(claudeDir, "sessions", strconv.Itoa(pid)+".json"), maxSize)
	if err != nil || pid <= 0 {
		return Process{}, false
	}
	p := Process{PID: pid}
	c := jsonl.Read(data)
	for key := range c.Object() {
		switch string(key) {
		case "sessionId":
			p.ID = c.Text()
		case "cwd":
			p.Dir = c.Text()
		case "tmux":
			p.Tmux = c.Text()
		case "entrypoint":
			p.Headless = strings.HasPrefix(c.Text(), "sdk")
		case "status":
			p.State = State(c.Text())
		case "waitingFor":
			p.WaitingFor = c.Text()
		case "startedAt":
			p.Started = time.UnixMilli(c.Count())
		case "statusUpdatedAt":
			p.Since = time.UnixMilli(c.Count())
		case "procStart":
			p.startTicks = c.Text()
		}
	}
	p.State = cmp.Or(p.State, Starting)
	p.Since = cmp.Or(p.Since, p.Started)
	return p, c.Complete() && p.ID != ""
}
