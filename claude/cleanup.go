package claude

import (
	"os"
	"path/filepath"
	"time"
)

// Some seconds after it starts, Claude Code deletes old transcripts if that is due, and
// notes the time in this file. Later sessions then skip their own clean-up. A child is
// told to keep every transcript, but no flag keeps it from writing the file.
const cleanupMarker = ".last-cleanup"

// keepCleanupDue removes a marker that is written from now until the client closes, so
// that the user's next session still cleans up. If the marker was one of the user's own
// sessions', the next one only cleans up once more.
func (c *Client) keepCleanupDue() {
	const interval = 250 * time.Millisecond

	if c.ClaudeDir == "" {
		return
	}
	c.cleanupSince = time.Now()
	c.running.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				c.removeCleanupMarker()
			case <-c.closing.Done():
				return
			}
		}
	})
}

func (c *Client) removeCleanupMarker() {
	if c.cleanupSince.IsZero() {
		return
	}
	path := filepath.Join(c.ClaudeDir, cleanupMarker)
	info, err := os.Lstat(path)
	if err == nil && info.Mode().IsRegular() && info.ModTime().After(c.cleanupSince) {
		os.Remove(path) // on a read-only home no child has written it
	}
}
