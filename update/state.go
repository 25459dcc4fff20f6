package update

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"ccdial/internal/safefile"
)

// The files in the state folder. Checks and installations have one each, so
// that the screen's check never overwrites what an installer has just recorded.
const (
	checkFile   = "update-check.json"
	installFile = "update-install.json"
	logFile     = "update.log"

	recordFormat = 1
)

// A record is the outcome of the latest check or installation.
type record struct {
	Format  int       `json:"format"`
	Time    time.Time `json:"time"`
	Version string    `json:"version,omitempty"` // the latest known, or the one installed or rolled back
	Status  status    `json:"status"`
	Error   string    `json:"error,omitempty"`

	RetryAt time.Time `json:"retryAt,omitzero"` // before which the feed has asked not to be called
}

type status string

const (
	started    status = "started"
	done       status = "done"
	failed     status = "failed"
	rolledBack status = "rolled-back"
)

// load returns a record. A missing or damaged one is as good as none, and of a
// later release's only the format is understood.
func (u *Updater) load(name string) (r record) {
	data, _ := safefile.Read(filepath.Join(u.StateDir, name), 1<<20)
	var header struct {
		Format int `json:"format"`
	}
	if json.Unmarshal(data, &header) != nil || header.Format != recordFormat || json.Unmarshal(data, &r) != nil {
		return record{Format: header.Format}
	}
	return r
}

// store writes a record, unless a later release has written one of its own format.
func (u *Updater) store(name, version string, state status, failure error) error {
	if u.load(name).Format > recordFormat {
		return nil
	}
	r := record{Format: recordFormat, Time: u.Now().UTC().Truncate(time.Second), Version: version, Status: state}
	if failure != nil {
		r.Status = failed
		r.Error = failure.Error()
	}
	if refused, ok := errors.AsType[*refusal](failure); ok && refused.retryAfter > 0 {
		r.RetryAt = r.Time.Add(refused.retryAfter)
	}
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return safefile.WriteState(filepath.Join(u.StateDir, name), append(data, '\n'))
}

// recordCheck caches a check. After a failure the version last seen still stands.
func (u *Updater) recordCheck(latest string, failure error) {
	if failure != nil {
		latest = u.load(checkFile).Version
	}
	u.store(checkFile, latest, done, failure) // without a cache, the next start checks again
}

// checkIsDue reports whether the latest check is over a day old, or from a time
// that the clock has not reached.
func (u *Updater) checkIsDue() bool {
	check := u.load(checkFile)
	age := u.Now().Sub(check.Time)
	return check.Format <= recordFormat && (age < 0 || age >= 24*time.Hour)
}

// feedAskedToWait reports whether the latest check or installation met a Retry-After that still holds.
func (u *Updater) feedAskedToWait() bool {
	holds := func(r record) bool { return !u.Now().Before(r.Time) && u.Now().Before(r.RetryAt) }
	return holds(u.load(checkFile)) || holds(u.load(installFile))
}

func (u *Updater) lock() (*safefile.Lock, error) {
	return safefile.Acquire(filepath.Join(u.StateDir, "locks"), u.Program, 0)
}

// LogPath returns the file that tells how the latest installation went.
func (u *Updater) LogPath() string { return filepath.Join(u.StateDir, logFile) }

// log adds a line to the log. An installation goes on without one.
func (u *Updater) log(line string) {
	safefile.AppendLine(u.LogPath(), []byte(u.Now().UTC().Format(time.RFC3339)+" "+line))
}
