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

const longestTitle = 200

// Rename gives a session a title the way Claude Code does, by appending to its
// transcript. A session that is running shows its old name until it is resumed.
func Rename(f File, title string) error {
	title = strings.Join(strings.Fields(title), " ")
	switch {
	case title == "":
		return errors.New("the title is empty")
	case utf8.RuneCountInString(title) > longestTitle:
		return fmt.Errorf("the title is longer than %d characters", longestTitle)
	case strings.ContainsFunc(title, unicode.IsControl):
		return errors.New("the title holds a control character")
	}
	name, _ := json.Marshal(title)
	id, _ := json.Marshal(f.ID)
	records := fmt.Sprintf(`{"type":"custom-title","customTitle":%[1]s,"sessionId":%[2]s}`+"\n"+
		`{"type":"agent-name","agentName":%[1]s,"sessionId":%[2]s}`+"\n", name, id)
	if err := appendRecords(f.Path, records); err != nil {
		return err
	}
	if _, err := os.Stat(f.titleFile()); err != nil {
		return nil // there is no second copy to keep in step
	}
	return os.WriteFile(f.titleFile(), fmt.Appendf(nil, `{"customTitle":%s}`, name), 0o600)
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
