package session

import (
	"cmp"
	"slices"
)

// A Listing is a session that runs, has a transcript, or both.
type Listing struct {
	Summary          // without a Path, until a new session has been given a prompt
	Process *Process // nil unless it runs
}

// List returns the running sessions, and then up to limit, which is at least
// one, of the latest others. It reads only the transcripts that have changed
// since an earlier list.
func List(claudeDir string, limit int, earlier []Listing) ([]Listing, []error) {
	running := Running(claudeDir)
	files, failures := Past(claudeDir)
	known := make(memory, len(earlier))
	for _, l := range earlier {
		known[l.Path] = l.Summary
	}

	var list []Listing
	for i := range running {
		p := &running[i]
		at := slices.IndexFunc(files, func(f File) bool { return f.ID == p.ID })
		switch {
		case ProcessOf(running, p.ID) != p:
		case at >= 0:
			list = append(list, Listing{known.summarize(files[at : at+1])[0], p})
			files = slices.Delete(files, at, at+1)
		case !p.Headless: // one that keeps no transcript is a tool's helper, such as ccdial's own
			list = append(list, Listing{Summary{File: File{ID: p.ID}, Dir: p.Dir, Active: p.Started}, p})
		}
	}
	for _, s := range known.latest(files, limit) {
		list = append(list, Listing{Summary: s})
	}
	return list, failures
}

// A memory holds summaries by their paths.
type memory map[string]Summary

func (m memory) summarize(files []File) []Summary {
	var summaries []Summary
	var changed []File
	for _, f := range files {
		if s := m[f.Path]; s.Size == f.Size && s.Modified.Equal(f.Modified) {
			summaries = append(summaries, s)
		} else {
			changed = append(changed, f)
		}
	}
	return append(summaries, Summarize(changed)...)
}

// latest returns the sessions that were active last. Renaming or copying makes
// a file newer than its last message, but never older, so it reads the files,
// which come newest first, until none that is left could make the list.
func (m memory) latest(files []File, limit int) []Summary {
	var summaries []Summary
	for len(files) > 0 && (len(summaries) < limit || files[0].Modified.After(summaries[limit-1].Active)) {
		n := min(len(files), max(limit, len(summaries)))
		summaries, files = append(summaries, m.summarize(files[:n])...), files[n:]
		slices.SortStableFunc(summaries, func(a, b Summary) int { return cmp.Or(b.Active.Compare(a.Active), cmp.Compare(a.Path, b.Path)) })
	}
	return summaries[:min(limit, len(summaries))]
}

// ProcessOf returns the process of a session, or nil. Of several, it prefers
// the one that a person sits at.
func ProcessOf(running []Process, id string) *Process {
	var found *Process
	for i, p := range running {
		if p.ID == id && (found == nil || found.Headless && !p.Headless) {
			found = &running[i]
		}
	}
	return found
}

// Label returns the title or, failing that, something to stand in a list.
func (l *Listing) Label() string { return cmp.Or(l.Title(), "(no prompt yet)") }

// State returns what the session is doing, or "ended".
func (l *Listing) State() string {
	if l.Process == nil {
		return "ended"
	}
	return string(l.Process.State)
}

// Keywords returns the texts that a search looks in.
func (l *Listing) Keywords() []string {
	return []string{l.Name, l.Prompt, l.Dir, l.Branch, l.ID, l.State()}
}
