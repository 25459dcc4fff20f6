package session

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// maxListAge bounds how long a list misses that a session has grown which is not seen to run,
// such as one in a container.
const maxListAge = 2 * time.Minute

// A Lister keeps a list up to date at a cost that does not grow with the number of past sessions.
// It is a value: [Lister.Update] returns the next one, and leaves the list of the last alone.
type Lister struct {
	Listings []Listing
	Failures []error

	limit    int
	stamp    string
	listedAt time.Time
}

// Outdated returns a Lister whose next update looks at every transcript.
func (l Lister) Outdated() Lister {
	l.limit = 0
	return l
}

// Update is like [List], and reports whether the list may have changed. Unless a session has come
// or gone, it looks only at those that run.
func (l Lister) Update(claudeDir string, limit int, now time.Time) (next Lister, changed bool) {
	running := Running(claudeDir)
	stamp := stampOf(claudeDir, running)
	if stamp != l.stamp || limit != l.limit || now.Sub(l.listedAt) > maxListAge {
		next = Lister{limit: limit, stamp: stamp, listedAt: now}
		next.Listings, next.Failures = List(claudeDir, limit, l.Listings)
		return next, true
	}

	next = l
	for i, old := range l.Listings {
		if old.Process == nil {
			break
		}
		fresh := Listing{Summary: old.Summary, Process: ProcessOf(running, old.ID)}
		if info, err := os.Stat(old.Path); err == nil && info.Size() != old.Size {
			fresh.Size = info.Size()
			fresh.Modified = info.ModTime()
			fresh.Summary = Summarize([]File{fresh.File})[0]
		}
		if fresh.Process == nil || (fresh.Size == old.Size && *fresh.Process == *old.Process) {
			continue
		}
		if !changed {
			next.Listings = slices.Clone(l.Listings)
			changed = true
		}
		next.Listings[i] = fresh
	}
	return next, changed
}

// stampOf changes when a session starts or ends, and when a transcript is made or deleted.
func stampOf(claudeDir string, running []Process) string {
	var stamp strings.Builder
	for _, p := range running {
		fmt.Fprintln(&stamp, p.ID)
	}
	root := filepath.Join(claudeDir, "projects")
	folders, _ := os.ReadDir(root)
	for _, folder := range folders {
		if info, err := os.Stat(filepath.Join(root, folder.Name())); err == nil {
			fmt.Fprintln(&stamp, folder.Name(), info.ModTime().UnixNano())
		}
	}
	return stamp.String()
}
