package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Listing is a session that runs, has a transcript, or both.
type Listing struct {
	Summary          // without a Path, until a new session has been given a prompt
	Process *Process // nil unless it runs
}

// List returns the running sessions, and then up to limit, which is at least
// one, of the latest others that are not empty. Of the transcripts in an earlier
// list it reads only those that have changed.
func List(claudeDir string, limit int, earlier []Listing) ([]Listing, []error) {
	running := Running(claudeDir)
	files, failures := Past(claudeDir)
	known := make(summaryCache, len(earlier))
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

// A summaryCache holds summaries by their paths.
type summaryCache map[string]Summary

func (m summaryCache) summarize(files []File) []Summary {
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
func (m summaryCache) latest(files []File, limit int) []Summary {
	var summaries []Summary
	for len(files) > 0 && (len(summaries) < limit || files[0].Modified.After(summaries[limit-1].Active)) {
		n := min(len(files), max(limit, len(summaries)))
		summaries = append(summaries, m.summarize(files[:n])...)
		summaries = slices.DeleteFunc(summaries, func(s Summary) bool { return s.Empty })
		files = files[n:]
		slices.SortStableFunc(summaries, func(a, b Summary) int {
			return cmp.Or(b.Active.Compare(a.Active), cmp.Compare(a.Path, b.Path))
		})
	}
	return summaries[:min(limit, len(summaries))]
}

// ProcessOf returns the process of a session, or nil. Of several, it prefers
// the one that a person sits at.
func ProcessOf(running []Process, id string) *Process {
	var found *Process
	for i, p := range running {
		if p.ID == id && (found == nil || (found.Headless && !p.Headless)) {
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

// Matches reports whether each word of a query is in the session's title, first prompt, folder,
// branch, id or state, or else in what a search has found in it.
func (l *Listing) Matches(q Query, found Hit) bool {
	if found.words == q.all() {
		return true
	}
	texts := []string{l.Name, l.Prompt, l.Dir, l.Branch, l.ID, l.State()}
	return found.words|q.wordsIn(strings.Join(texts, "\n")) == q.all()
}

// Identify returns the transcript of the one session whose id starts with a prefix.
func Identify(claudeDir, prefix string) (File, error) {
	matches := func(id string) bool { return prefix != "" && strings.HasPrefix(id, prefix) }
	files, _ := pastWhere(claudeDir, matches)
	if len(files) == 0 {
		return File{}, fmt.Errorf("no session's id starts with %q; ccdial status --all lists them", prefix)
	}
	if slices.ContainsFunc(files, func(f File) bool { return f.ID != files[0].ID }) {
		return File{}, fmt.Errorf("the ids of %d sessions start with %q; give more of it", len(files), prefix)
	}
	return files[0], nil
}
