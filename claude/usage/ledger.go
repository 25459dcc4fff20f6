package usage

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"ccdial/internal/human"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

const maxLedger = 2 << 30

var (
	errOvertaken = errors.New("another ccdial saved the ledger first")
	errNewer     = errors.New("was written by a newer ccdial and is left alone")
)

// A ledger is the file that a history was read from, and may be saved to.
type ledger struct {
	path, locks string
	contents    []byte // as read; nil if there was no file
	condition   condition
}

// A condition is what decoding found a ledger to be.
type condition struct {
	outdated bool // of an earlier version
	damaged  bool
}

// openLedger returns the history in a ledger, which is empty if there is none
// to be had. The ledger is nil if it must be left alone.
func openLedger(path, locks string) (*History, *ledger) {
	if path == "" {
		return &History{}, nil
	}
	contents, err := safefile.Read(path, maxLedger)
	l := &ledger{path: path, locks: locks, contents: contents}
	if errors.Is(err, fs.ErrNotExist) {
		return &History{}, l
	}
	if err != nil {
		return &History{LedgerTrouble: err}, nil
	}

	h, condition, err := decodeLedger(contents)
	if err != nil {
		trouble := fmt.Errorf("%s %w, so the totals cover only the transcripts that still exist", path, err)
		return &History{LedgerTrouble: trouble}, nil
	}
	l.condition = condition
	if condition.damaged {
		const words = "%s is damaged: %s could be kept, and the transcripts were read again; its bytes are in %s"
		kept := human.Count(len(h.responses), "response")
		h.LedgerTrouble = fmt.Errorf(words, path, kept, filepath.Base(l.damagedCopy()))
	}
	return h, l
}

// damagedCopy is where a damaged ledger is kept. Each gets a name of its own.
func (l *ledger) damagedCopy() string {
	return fmt.Sprintf("%s.damaged-%08x", l.path, crc32.ChecksumIEEE(l.contents))
}

// save replaces the ledger in one step, unless it has changed since it was read.
func (l *ledger) save(h *History) error {
	const maxWait = 5 * time.Second

	if err := safefile.MakeStateFolder(filepath.Dir(l.path)); err != nil {
		return err
	}
	lock, err := safefile.Acquire(l.locks, l.path, maxWait)
	if err != nil {
		return err
	}
	defer lock.Release()

	if l.condition.damaged {
		if err := os.WriteFile(l.damagedCopy(), l.contents, 0o600); err != nil {
			return err
		}
	}
	err = safefile.Replace(safefile.Change{
		Path:     paths.Real(l.path),
		Old:      l.contents,
		New:      encodeLedger(h),
		Private:  true,
		Recovery: l.path + ".recovery",
	})
	if errors.Is(err, safefile.ErrMoved) {
		return errOvertaken
	}
	return err
}
