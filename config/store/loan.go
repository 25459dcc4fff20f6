package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

// A Loan covers a time in which Claude Code may rewrite settings files. It
// writes a file whole, in its own layout and without the entries that it
// ignores, so the user's text is kept here, and put back with the real change.
//
// There is one loan at a time. It is noted on disk, so that the next ccdial
// ends it if this one is killed.
type Loan struct {
	store Store
	lock  *safefile.Lock
	note  loanNote
	asked bool // the rewrite is wanted, and not merely feared
}

type loanNote struct {
	Entry     // the files as they were
	Since int `json:"since"` // the newest history entry then
}

func (s Store) loanPath() string { return filepath.Join(s.Config.StateDir, "loan.json") }

// Lend begins a loan of files that Claude Code is about to be asked to change.
// The title names the change in the history.
func (s Store) Lend(title string, targets ...config.Target) (*Loan, error) {
	loan, err := s.lend(title, lockWait, targets)
	if errors.Is(err, safefile.ErrLocked) {
		return nil, errors.New("another change to the plugins is under way; try again when it is done")
	}
	if err == nil {
		loan.asked = true
	}
	return loan, err
}

// GuardStart covers the start of a Claude Code process, whose one-time
// migrations rewrite the User file unasked, until end is called.
func (s Store) GuardStart() (end func()) {
	user := s.Config.UserFile()
	if !safefile.Exists(user.Path) {
		return func() {}
	}
	loan, err := s.lend("Claude Code's start-up migration", 0, []config.Target{user})
	if err != nil {
		return func() {} // another loan covers the file, or the home is read-only
	}
	return func() { loan.End() }
}

func (s Store) lend(title string, wait time.Duration, targets []config.Target) (*Loan, error) {
	lock, err := safefile.Acquire(s.lockDir(), s.loanPath(), wait)
	if err != nil {
		return nil, err
	}
	loan := &Loan{store: s, lock: lock}
	if _, err = s.settleAbandoned(); err == nil {
		err = loan.begin(title, targets)
	}
	if err != nil {
		lock.Release()
		return nil, err
	}
	return loan, nil
}

func (l *Loan) begin(title string, targets []config.Target) error {
	l.note.Entry = Entry{Version: historyVersion, Title: title, Time: l.store.Now()}
	if ids := l.store.ids(); len(ids) > 0 {
		l.note.Since = ids[0]
	}
	for _, target := range targets {
		path := safefile.RealPath(target.Path)
		if contents, err := safefile.Read(path, config.MaxFileSize); err == nil || errors.Is(err, fs.ErrNotExist) {
			l.note.Changes = append(l.note.Changes, Change{Scope: target.Scope, Path: path, Before: contents})
		}
	}
	data, err := json.Marshal(l.note)
	if err != nil {
		return err
	}
	return safefile.WriteState(l.store.loanPath(), data)
}

// End puts the user's text back into each file that was rewritten, and records
// the real change as one history entry.
func (l *Loan) End() (Result, error) {
	defer l.lock.Release()
	return l.settle()
}

// recoverLoan ends the loan of a ccdial that was killed, and reports whether a file had been rewritten.
func (s Store) recoverLoan() bool {
	if !safefile.Exists(s.loanPath()) {
		return false
	}
	lock, err := safefile.Acquire(s.lockDir(), s.loanPath(), 0)
	if err != nil {
		return false // its holder is alive
	}
	defer lock.Release()
	rewritten, _ := s.settleAbandoned()
	return rewritten
}

// settleAbandoned must be called with the loan's lock held.
func (s Store) settleAbandoned() (rewritten bool, err error) {
	loan := Loan{store: s}
	data, _ := safefile.Read(s.loanPath(), maxHistorySize)
	if json.Unmarshal(data, &loan.note) != nil {
		return false, nil
	}
	if loan.note.Version > historyVersion {
		return false, fmt.Errorf("%s was written by a newer ccdial", s.loanPath())
	}
	result, err := loan.settle()
	return len(result.Changes) > 0, err
}

func (l *Loan) settle() (result Result, err error) {
	var targets []config.Target
	for _, change := range l.note.Changes {
		targets = append(targets, config.Target{Scope: change.Scope, Path: change.Path})
	}
	unlock, err := l.store.lock(targets)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	defer os.Remove(l.store.loanPath())

	for _, change := range l.note.Changes {
		change.Before = l.followSaves(change)
		failure := safefile.ErrMoved
		for attempt := 0; errors.Is(failure, safefile.ErrMoved) && attempt < attempts; attempt++ {
			change.After, failure = l.repair(change)
		}
		// One that could not be repaired is recorded as found, so that undo can still restore it.
		if err = errors.Join(err, failure); sameContents(change.Before, change.After) {
			continue
		}
		if result.Changes = append(result.Changes, change); change.Scope == schema.Local {
			err = errors.Join(err, l.store.keepOutOfGit(change.Path, &result))
		}
	}
	if len(result.Changes) == 0 {
		return result, err
	}
	var unrecorded error
	result.ID, unrecorded = l.store.record(Entry{Title: l.note.Title, Time: l.note.Time, Changes: result.Changes})
	return result, errors.Join(err, unrecorded)
}

// followSaves returns the user's text with what ccdial has saved into it since the loan began.
func (l *Loan) followSaves(lent Change) []byte {
	text, ids := lent.Before, l.store.ids()
	for id := l.note.Since + 1; len(ids) > 0 && id <= ids[0]; id++ {
		for _, saved := range l.store.read(id).Changes {
			if safefile.RealPath(saved.Path) == lent.Path && sameContents(saved.Before, text) {
				text = saved.After
			}
		}
	}
	return text
}

// repair returns what the file holds afterwards, or what it held before if Claude Code did not touch it.
func (l *Loan) repair(c Change) ([]byte, error) {
	found, err := safefile.Read(c.Path, config.MaxFileSize)
	if c.After = found; err != nil || sameContents(c.Before, found) || !l.asked && !writtenByClaude(c) {
		return c.Before, nil
	}
	repaired, err := restore(c)
	if !l.asked && sameContents(c.Before, repaired) {
		return c.Before, nil // a migration changes something; this is the user tidying up
	}
	if err == nil && !sameContents(found, repaired) {
		err = l.store.replace(c, found, repaired)
	}
	if err != nil {
		return found, err
	}
	return repaired, nil
}

// writtenByClaude tells its rewrite from an edit by hand: the file is in its
// layout, and holds nothing that it would have deleted.
func writtenByClaude(c Change) bool {
	doc, err := jsonedit.Parse(c.Path, c.After)
	if err != nil || string(bytes.TrimSpace(c.After)) != doc.Root.Indent() {
		return false
	}
	loaded := schema.Check(doc.Root, c.Scope).Value
	return loaded == nil || jsonedit.Equal(loaded, doc.Root)
}
