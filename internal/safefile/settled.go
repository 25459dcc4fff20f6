package safefile

import (
	"bytes"
	"os"
	"time"
)

const (
	// Some programs empty a file and then write it. One that has been empty for this long, and
	// that nobody has open for writing, is taken to be meant so.
	emptyGrace = 2 * time.Second

	maxWriterWait = 5 * time.Second
	pollInterval  = 10 * time.Millisecond
)

// ReadSettled is [ReadForSave] for a file that other programs write in place. It waits for a
// writer that has emptied the file or is halfway through it, since a save made from what is
// there would lose the rest. A writer that does not finish is [ErrBeingWritten].
//
// The complete function says whether contents look finished. Those that still do not after the
// wait are returned as they are.
func ReadSettled(path string, limit int64, complete func([]byte) bool) ([]byte, error) {
	start := time.Now()
	for {
		data, err := ReadForSave(path, limit)
		if err != nil || data == nil || complete(data) {
			return data, err
		}
		waited := time.Since(start)
		switch {
		case openForWriting(path):
			if waited > maxWriterWait {
				return nil, withPath(path, ErrBeingWritten)
			}
		case len(bytes.TrimSpace(data)) > 0 || waited > emptyGrace || !changedWithin(path, emptyGrace):
			// The writer may have finished since the read.
			if stillHolds(path, data) != ErrMoved {
				return data, nil
			}
		}
		time.Sleep(pollInterval)
	}
}

func changedWithin(path string, period time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()).Abs() < period
}
