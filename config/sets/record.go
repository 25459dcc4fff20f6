package sets

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/internal/ascii"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

const (
	recordVersion = 1
	maxRecordSize = 64 << 20
	maxNameLength = 64
)

// An Area is one kind of thing that a set can hold. Each is handled as an object with leaves.
type Area string

const (
	Settings    Area = "settings"
	Preferences Area = "preferences"
	Files       Area = "files"   // by path; a value is a digest, and whether the file is executable
	Servers     Area = "servers" // by name
)

var areas = []Area{Settings, Preferences, Files, Servers}

// A Holding is something that a set put in place.
type Holding struct {
	store.Leaf
	Was *jsonedit.Value `json:"was,omitempty"` // what it replaced, which comes back when it goes
}

// WasFound reports whether the entry was there before the set, and so outlasts it.
func (h Holding) WasFound() bool { return jsonedit.Equal(h.Was, h.Value) }

// A record is what one set holds in one scope.
type record struct {
	Version  int                `json:"version"`
	Holdings map[Area][]Holding `json:"holdings"`
	Replaced map[string][]byte  `json:"replaced,omitempty"` // the contents of files, by digest

	data []byte // as it was read; nil if there is no such file
}

// CheckName refuses a name that a user may not give to a set. Names with a dot are ccdial's own.
func CheckName(name string) error {
	if !ascii.IsName(name, "-_") || name[0] == '-' || len(name) > maxNameLength {
		return fmt.Errorf("%q cannot be a name: use up to %d letters, digits, - and _", name, maxNameLength)
	}
	return nil
}

// RecordDir holds the records of the sets in a scope.
func RecordDir(places config.Places, target config.Target) string {
	return filepath.Join(places.StateDir, "sets", safefile.Key(target.Path))
}

func recordPath(places config.Places, target config.Target, name string) string {
	return filepath.Join(RecordDir(places, target), name+".json")
}

// Forget returns the edit that makes all that a set holds the user's own.
func Forget(places config.Places, target config.Target, name string) store.Edit {
	return store.Record(recordPath(places, target, name), 0, func([]byte) ([]byte, error) { return nil, nil })
}

// readRecords returns those in a folder, by the names of their sets, apart from some.
func readRecords(folder string, except ...string) (map[string]record, error) {
	records := make(map[string]record)
	entries, _ := os.ReadDir(folder) // if it cannot be read, a save fails on it too
	for _, entry := range entries {
		name, isRecord := strings.CutSuffix(entry.Name(), ".json")
		if !isRecord || slices.Contains(except, name) {
			continue
		}
		r, err := readRecord(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		records[name] = r
	}
	return records, nil
}

func readRecord(path string) (r record, err error) {
	r.data, err = safefile.Read(path, maxRecordSize)
	if err != nil {
		return r, err
	}
	err = json.Unmarshal(r.data, &r)
	switch {
	case r.Version > recordVersion:
		return r, errors.New(path + " was written by a newer ccdial; update this one")
	case err != nil || r.Version == 0 || !r.isSound():
		return r, errors.New(path + " is damaged; delete it, and that set's entries count as your own")
	}
	return r, nil
}

func (r record) isSound() bool {
	for area, holdings := range r.Holdings {
		for _, h := range holdings {
			if len(h.Path) == 0 || h.Value == nil || (area == Files && !isCarried(h.Path[0])) {
				return false
			}
		}
	}
	return true
}

// encode returns the bytes that were read if the holdings have not changed, so that nothing is written.
func (r record) encode(old record) ([]byte, error) {
	r.Version = recordVersion
	old.Version = recordVersion
	data, err := json.Marshal(r)
	oldData, _ := json.Marshal(old)
	if len(r.Holdings)+len(old.Holdings) == 0 || bytes.Equal(data, oldData) {
		return old.data, err
	}
	return append(data, '\n'), err
}
