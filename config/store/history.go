package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccdial/internal/safefile"
	"ccdial/internal/secret"
)

// The history is a folder with one file for each entry, so damage to one costs no other.
// Entries hold whole files, secrets included, and are private to the user.
const (
	historyVersion = 1
	maxEntries     = 1000
	maxHistorySize = 64 << 20
	pruneEvery     = 16

	// Changes by others have their own allowance, so that they never push out one of ccdial's.
	maxOutsideEntries = 300
)

var errTooLarge = errors.New("the change is too large to be kept for undo; make it in parts")

// An Entry is one save, or what others were found to have changed.
type Entry struct {
	Version  int       `json:"version"`
	Time     time.Time `json:"time"`
	Title    string    `json:"title"`
	Undoes   int       `json:"undoes,omitempty"`   // the entry that this one took back
	AndLater bool      `json:"andLater,omitempty"` // it took back all of ccdial's own since, too
	Only     []string  `json:"only,omitempty"`     // the keys, if it took back only those

	// Files and Summary are all that a list needs of the changes; see [Entry.Summarized].
	Files   []string `json:"files"`
	Summary string   `json:"summary,omitempty"`

	Changes  []Change `json:"changes"`
	Excluded []string `json:"excluded,omitempty"` // the files that it had git ignore
	Records  []Change `json:"records,omitempty"`

	ID     int   `json:"-"`
	Undone bool  `json:"-"`
	Err    error `json:"-"` // the entry cannot be read, and has only its ID

	// Unfinished says that the save was killed, or is still under way: its files may or may not
	// have been written. An empty file beside the entry marks it.
	Unfinished bool `json:"-"`
	// Outside says that another program, or a person, made the change. It too is marked by an empty
	// file, which can be told without reading the entry.
	Outside bool `json:"-"`

	part      []string // see [Entry.Part]
	withLater bool     // see [Store.Since]
}

// Result returns what the entry's save did.
func (e Entry) Result() Result { return Result{Changes: e.Changes, Records: e.Records, ID: e.ID} }

// Summarized fills in Files and Summary from the changes, unless the entry was saved with them.
func (e Entry) Summarized() Entry {
	if e.Files != nil {
		return e
	}
	e.Files = []string{}
	for _, change := range e.Changes {
		e.Files = append(e.Files, change.Path)
	}
	e.Files = slices.Compact(e.Files)
	if !e.Outside { // whose title says it in words
		e.Summary = Describe(e.Result().Differences())
	}
	return e
}

func (s Store) historyDir() string { return filepath.Join(s.Config.StateDir, "history") }

func (s Store) entryPath(id int) string {
	return filepath.Join(s.historyDir(), fmt.Sprintf("%06d.json", id))
}

func (s Store) unfinishedPath(id int) string { return s.entryPath(id) + ".unfinished" }

func (s Store) outsidePath(id int) string { return s.entryPath(id) + ".outside" }

// ids lists the entries, newest first.
func (s Store) ids() []int {
	files, _ := os.ReadDir(s.historyDir())
	var ids []int
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".json"); ok {
			if id, err := strconv.Atoi(name); err == nil && id > 0 {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	slices.Reverse(ids)
	return ids
}

// History reads the entries as they are asked for, newest first.
func (s Store) History() iter.Seq[Entry] { return s.entries(s.read) }

// Headings is [Store.History] without the changes and records, which take most of the time to read.
func (s Store) Headings() iter.Seq[Entry] { return s.entries(s.readHeading) }

// WithChanges returns the whole entry for one of [Store.Headings].
func (s Store) WithChanges(heading Entry) Entry {
	e := s.read(heading.ID)
	e.Undone = heading.Undone
	e.Outside = heading.Outside
	return e
}

func (s Store) entries(read func(id int) Entry) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		undone := make(map[int]bool)
		undoneFrom := math.MaxInt
		for _, id := range s.ids() {
			e := read(id)
			e.Outside = safefile.Exists(s.outsidePath(id))
			e.Undone = undone[id] || (id >= undoneFrom && !e.Outside)
			// An undo that was cut short has yet to be made.
			if !e.Undone && !e.Unfinished && e.Only == nil {
				undone[e.Undoes] = true
				if e.AndLater {
					undoneFrom = e.Undoes
				}
			}
			if !yield(e) {
				return
			}
		}
	}
}

func (s Store) read(id int) Entry {
	data, err := safefile.Read(s.entryPath(id), maxHistorySize)
	if err != nil {
		return Entry{ID: id, Err: err}
	}
	return s.decode(id, data)
}

// readHeading relies on the order of an [Entry]'s fields.
func (s Store) readHeading(id int) Entry {
	const usualSize = 4 << 10
	start, _ := safefile.ReadStart(s.entryPath(id), usualSize)
	if heading, _, found := bytes.Cut(start, []byte(`,"changes":`)); found {
		return s.decode(id, append(heading, '}'))
	}
	return s.read(id)
}

func (s Store) decode(id int, data []byte) Entry {
	var e Entry
	err := json.Unmarshal(data, &e)
	switch {
	case e.Version > historyVersion:
		return Entry{ID: id, Err: fmt.Errorf("%s was written by a newer ccdial", s.entryPath(id))}
	case err != nil || e.Version == 0:
		return Entry{ID: id, Err: fmt.Errorf("%s is damaged", s.entryPath(id))}
	}
	e.ID = id
	e.Unfinished = safefile.Exists(s.unfinishedPath(id))
	return e
}

func (e Entry) encode() ([]byte, error) {
	e = e.Summarized()
	e.Version = historyVersion
	e.Title = secret.Mask(e.Title)
	data, err := json.Marshal(e)
	if len(data) > maxHistorySize {
		return nil, errTooLarge
	}
	return data, err
}

func (s Store) record(e Entry) (id int, err error) {
	data, err := e.encode()
	if err != nil {
		return 0, err
	}
	lock, err := safefile.Acquire(s.lockDir(), s.historyDir(), maxLockWait)
	if err != nil {
		return 0, err
	}
	defer lock.Release()
	ids := s.ids()
	id = 1
	if len(ids) > 0 {
		id = ids[0] + 1
	}
	if e.Unfinished {
		if err := safefile.WriteState(s.pendingPath(), []byte(strconv.Itoa(id))); err != nil {
			return 0, err
		}
	}
	err = errors.Join(setMark(s.unfinishedPath(id), e.Unfinished), setMark(s.outsidePath(id), e.Outside))
	if err != nil {
		return 0, err
	}
	if err := safefile.WriteState(s.entryPath(id), data); err != nil {
		return 0, err
	}
	if id%pruneEvery == 0 {
		s.prune(ids)
	}
	return id, nil
}

func setMark(path string, isSet bool) error {
	if isSet {
		return safefile.WriteState(path, nil)
	}
	os.Remove(path) // a kill may have left a mark with no entry
	return nil
}

func (s Store) prune(ids []int) {
	var own, outside []int
	for _, id := range ids {
		if safefile.Exists(s.outsidePath(id)) {
			outside = append(outside, id)
		} else {
			own = append(own, id)
		}
	}
	s.keepNewest(own, maxEntries)
	s.keepNewest(outside, maxOutsideEntries)
}

func (s Store) keepNewest(ids []int, limit int) {
	var size int64
	for kept, id := range ids {
		if kept >= limit || size > maxHistorySize {
			s.forget(id)
			s.MarkSeen(id)
		} else if info, err := os.Stat(s.entryPath(id)); err == nil {
			size += info.Size()
		}
	}
}

func (s Store) markFinished(id int) { os.Remove(s.unfinishedPath(id)) }

func (s Store) forget(id int) {
	os.Remove(s.entryPath(id))
	os.Remove(s.outsidePath(id))
	os.Remove(s.unfinishedPath(id))
}
