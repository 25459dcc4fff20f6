// Package usage counts the tokens in Claude Code's transcripts, and prices them.
//
// Claude Code writes one response as several records, and copies them when a
// session is resumed or forked. So responses are kept by their id, each at the
// record with the most output. They are kept in a ledger too, which outlives
// the transcripts and notes how far each has been read.
package usage

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"ccdial/claude/session"
	"ccdial/config"
	"ccdial/internal/parallel"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// noBranch stands in for a branch where there was none. Git allows no such name.
const noBranch = "(no branch)"

// unknown stands in for any other name that a record lacks.
const unknown = "unknown"

// A History is every response known. It does not change once Load returns it.
type History struct {
	// Skipped counts the lines of today's transcripts that were not understood.
	Skipped Lines

	// Unreadable has an error for each transcript or folder that could not be read.
	Unreadable []error

	// LedgerTrouble says why the ledger could not be used or saved, if so. The
	// responses in today's transcripts are counted all the same.
	LedgerTrouble error

	responses []response // oldest first
	sources   []source
	marks     map[string]mark // by the transcript's path
	bills     map[billKey]bill
	misses    []uint32 // by response: see findCacheMisses

	// unverified marks responses from a damaged ledger that had no way to tell which were hit.
	unverified bool
}

// Empty reports whether no response is known.
func (h *History) Empty() bool { return len(h.responses) == 0 }

// Lines counts skipped lines by their cause.
type Lines struct {
	Damaged    int `json:"damaged"`    // not a whole record
	Unfinished int `json:"unfinished"` // a last line that ends inside its record
	Oversized  int `json:"oversized"`  // too long even when abridged
	Unknown    int `json:"unknown"`    // a record of a type that is not known; no fault, so only JSON has it
}

// A response is one answer from the API, or the part of one that an advisor model gave.
type response struct {
	id     uint64 // a hash of its message id
	time   int64  // in Unix milliseconds
	source uint32

	input, output    uint32
	read             uint32
	write5m, write1h uint32
	searches         uint32
}

// A source is what a run of responses have in common.
type source struct {
	session, project, branch string
	model, speed, region     string
	agent                    string // the name of a subagent's transcript; empty for the session's own
}

// Options say where a history is.
type Options struct {
	ClaudeDir string
	Ledger    string // its path; if empty, none is read or kept
	Locks     string // the folder of ccdial's locks

	// Progress, if not nil, is told the bytes read so far and the bytes to read.
	// It is called from several goroutines, one at a time.
	Progress func(done, total int64)
}

// Locate returns the options for the user's own history. Each of Claude Code's
// folders has a ledger to itself, since each may be another account.
func Locate(p config.Places) Options {
	o := Options{ClaudeDir: p.ClaudeDir}
	name := "usage.ledger"
	if paths.Real(p.ClaudeDir) != paths.Real(filepath.Join(p.Home, ".claude")) {
		name = "usage-" + safefile.Key(p.ClaudeDir) + ".ledger"
	}
	if p.StateDir != "" {
		o.Ledger = filepath.Join(p.StateDir, name)
		o.Locks = filepath.Join(p.StateDir, "locks")
	}
	return o
}

// Load reads the ledger and whatever the transcripts have gained since, and
// brings the ledger up to date. It fails only if ctx is cancelled.
func Load(ctx context.Context, o Options) (*History, error) {
	const maxAttempts = 3

	for attempt := 1; ; attempt++ {
		var files []session.File
		var unreadable []error
		var listing sync.WaitGroup
		listing.Go(func() { files, unreadable = session.Files(o.ClaudeDir) })
		h, ledger := openLedger(o.Ledger, o.Locks)
		listing.Wait()

		h.Unreadable = unreadable
		changed := h.catchUp(ctx, files, o.Progress)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if ledger != nil && (changed || ledger.condition.damaged || ledger.condition.outdated) {
			err := ledger.save(h)
			if errors.Is(err, errOvertaken) && attempt < maxAttempts {
				continue // start from the other ccdial's ledger, which leaves little to read
			}
			if err != nil && !errors.Is(err, errOvertaken) {
				h.LedgerTrouble = errors.Join(h.LedgerTrouble, err)
			}
		}
		h.misses = h.findCacheMisses()
		return h, nil
	}
}

// A job is a transcript that has changed since its mark.
type job struct {
	file *session.File
	age  int // its place among the files, oldest first
	old  mark
}

func (j job) unread() int64 { return max(j.file.Size-j.old.position.Offset, 1) }

// plan drops the marks of transcripts that are gone, and returns the jobs. The
// largest go first, so that no core is left with one at the end.
func (h *History) plan(files []session.File) (jobs []job, total int64) {
	known := h.marks
	h.marks = make(map[string]mark, len(files))
	for age := range files {
		f := &files[age]
		old, ok := known[f.Path]
		if ok {
			h.marks[f.Path] = old
		}
		if !ok || old.size != f.Size || old.modified != f.Modified.UnixNano() {
			j := job{f, age, old}
			jobs = append(jobs, j)
			total += j.unread()
		}
	}
	slices.SortStableFunc(jobs, func(a, b job) int { return cmp.Compare(b.unread(), a.unread()) })
	return jobs, total
}

// catchUp reads the transcripts that have changed, and reports whether any had.
func (h *History) catchUp(ctx context.Context, files []session.File, progress func(done, total int64)) bool {
	known := len(h.marks)
	jobs, total := h.plan(files)
	changed := len(h.marks) != known

	var mutex sync.Mutex
	var done int64
	found := newMerger(h, total)
	found.readsAll = known == 0
	parallel.Spread(len(jobs), func() func(int) {
		var s scanner
		return func(i int) {
			if ctx.Err() != nil {
				return
			}
			j := jobs[i]
			b, err := s.scan(ctx, j.file, j.old)

			mutex.Lock()
			defer mutex.Unlock()
			if err == nil {
				found.add(b, j.age)
				h.marks[j.file.Path] = b.mark
				changed = true
			} else if !errors.Is(err, fs.ErrNotExist) {
				h.Unreadable = append(h.Unreadable, err)
			}
			done += j.unread()
			if progress != nil {
				progress(done, total)
			}
		}
	})
	found.finish()

	for _, m := range h.marks {
		h.Skipped.Damaged += m.skipped.Damaged
		h.Skipped.Unfinished += m.skipped.Unfinished
		h.Skipped.Oversized += m.skipped.Oversized
		h.Skipped.Unknown += m.skipped.Unknown
	}
	return changed
}
