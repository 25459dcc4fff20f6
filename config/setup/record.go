package setup

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path/filepath"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

const recordVersion = 1

// A record is what one User file held before ccdial was set up in it.
type record struct {
	Version int `json:"version"`

	// Replaced holds, by key, the JSON text of each value that a part took the place of.
	Replaced map[string]string `json:"replaced"`

	// Original is the file before the first part went in; nil if there was none. It may be put
	// back whole as long as the file's digest is Untouched: only setup has written since.
	Original  []byte `json:"original"`
	Untouched string `json:"untouched,omitempty"`
}

func (s Setup) recordPath() string { return s.recordPathOf(s.userFile().Path) }

func (s Setup) recordPathOf(userFile string) string {
	return filepath.Join(s.Store.Config.StateDir, "setup", safefile.Key(userFile)+".json")
}

// Elsewhere returns the folders, each once a CLAUDE_CONFIG_DIR, whose User file still has a part.
func (s Setup) Elsewhere() (folders []string) {
	seen := map[string]bool{s.recordPath(): true}
	for entry := range s.Store.Headings() {
		for _, path := range entry.Files {
			record := s.recordPathOf(path)
			if seen[record] {
				continue
			}
			seen[record] = true
			if !safefile.Exists(record) {
				continue
			}
			file := s.Store.Config.ReadFile(config.Target{Scope: schema.User, Path: path})
			if s.anyPresent(file.Saved()) {
				folders = append(folders, filepath.Dir(path))
			}
		}
	}
	return folders
}

// readRecord also returns the bytes that it read, for [record.write].
func (s Setup) readRecord() (record, []byte, error) {
	r := record{Version: recordVersion, Replaced: map[string]string{}}
	data, err := safefile.ReadIfThere(s.recordPath(), 8*config.MaxFileSize)
	if err != nil || data == nil {
		return r, nil, err
	}
	err = json.Unmarshal(data, &r)
	switch {
	case r.Version > recordVersion:
		return r, nil, fmt.Errorf("%s was written by a newer ccdial; update this one", s.recordPath())
	case err != nil || r.Replaced == nil:
		return r, nil, fmt.Errorf("%s is damaged; delete it to go on without what setup replaced", s.recordPath())
	}
	return r, data, nil
}

func (r record) write(path string, old []byte) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err == nil {
		err = safefile.MakeStateFolder(filepath.Dir(path))
	}
	if err != nil {
		return err
	}
	return safefile.Replace(safefile.Change{
		Path:     path,
		Old:      old,
		New:      append(data, '\n'),
		Private:  true,
		Recovery: path + ".recovery",
	})
}

func (r record) remember(key string, value *jsonedit.Value) {
	delete(r.Replaced, key)
	if value != nil {
		r.Replaced[key] = value.Doc.Text[value.Start:value.End]
	}
}

// replaced is nil if the key had no value.
func (r record) replaced(key string) *jsonedit.Value {
	value, _ := jsonedit.ParseValue(r.Replaced[key])
	return value
}

func digest(contents []byte) string {
	sum := sha256.Sum256(contents)
	return hex.EncodeToString(sum[:])
}
