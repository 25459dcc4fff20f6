package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxTitle = 200

// Rename gives a session a title the way Claude Code does, by appending to its
// transcript. A session that is running shows its old name until it is resumed.
func Rename(f File, title string) error {
	title = strings.Join(strings.Fields(title), " ")
	switch {
	case title == "":
		return errors.New("the title is empty")
	case utf8.RuneCountInString(title) > maxTitle:
		return fmt.Errorf("the title is longer than %d characters", maxTitle)
	case strings.ContainsFunc(title, unicode.IsControl):
		return errors.New("the title holds a control character")
	}
	var records strings.Builder
	encoder := json.NewEncoder(&records) // it cannot fail on these types
	encoder.Encode(titleRecord{Type: "custom-title", CustomTitle: title, SessionID: f.ID})
	encoder.Encode(titleRecord{Type: "agent-name", AgentName: title, SessionID: f.ID})
	if err := appendRecords(f.Path, records.String()); err != nil {
		return err
	}
	if _, err := os.Stat(f.titleFile()); err != nil {
		return nil // there is no second copy to keep in step
	}
	contents, _ := json.Marshal(titleRecord{CustomTitle: title})
	return os.WriteFile(f.titleFile(), contents, 0o600)
}

// A titleRecord is any of the three forms in which Claude Code keeps a title.
type titleRecord struct {
	Type        string `json:"type,omitempty"`
	CustomTitle string `json:"customTitle,omitempty"`
	AgentName   string `json:"agentName,omitempty"`
	SessionID   string `json:"sessionId,omitempty"`
}

// appendRecords adds to a transcript that must exist, in one write, so that
// the records cannot interleave with those of the session itself.
func appendRecords(path, records string) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		var last [1]byte
		if _, err := file.ReadAt(last[:], info.Size()-1); err == nil && last[0] != '\n' {
			records = "\n" + records // a torn last line must not swallow the title
		}
	}
	_, err = file.WriteString(records)
	return errors.Join(err, file.Close())
}
