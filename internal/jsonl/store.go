package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"ccdial/internal/safefile"
)

// A Store is a private log of the program's own: one record of type T a line, oldest first.
// Racing writers never mix their lines, and a line that a crash has torn costs no other.
// A missing file is an empty store. The records carry their own version, if they need one.
type Store[T any] struct {
	Path string
}

// Append adds a record in one write, with no lock and no sync. It returns the size of the
// store before and after.
func (s Store[T]) Append(record T) (before, after int64, err error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false) // a search of the bytes has to find "&&"
	if err := encoder.Encode(record); err != nil {
		return 0, 0, err
	}
	after, err = safefile.AppendLine(s.Path, bytes.TrimSuffix(line.Bytes(), []byte("\n")))
	return after - int64(line.Len()), after, err
}

// All returns the records, oldest first, less the lines that cannot be decoded.
// A store too large to hold is better read with a [Reader].
func (s Store[T]) All() ([]T, error) {
	var records []T
	err := s.eachLine(func(text []byte) {
		var record T
		if json.Unmarshal(text, &record) == nil {
			records = append(records, record)
		}
	})
	return records, err
}

// Trim drops all but the newest keep lines. A record appended meanwhile may be lost with them.
func (s Store[T]) Trim(keep int) error {
	var lines [][]byte
	err := s.eachLine(func(text []byte) {
		lines = append(lines, append(bytes.Clone(text), '\n'))
	})
	if err != nil || len(lines) <= keep {
		return err
	}
	return safefile.WriteState(s.Path, bytes.Join(lines[len(lines)-keep:], nil))
}

// Open opens the store for a [Reader], and returns its size. A missing store gives a nil file,
// a size of 0 and no error.
func (s Store[T]) Open() (file *os.File, size int64, err error) {
	file, info, err := safefile.Open(s.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	}
	if err != nil {
		return nil, 0, err
	}
	return file, info.Size(), nil
}

func (s Store[T]) eachLine(visit func(text []byte)) error {
	file, size, err := s.Open()
	if file == nil {
		return err
	}
	defer file.Close()
	var reader Reader
	for line := range reader.Forward(file, 0, size) {
		if line.Text != nil && !line.Blank() {
			visit(line.Text)
		}
	}
	return reader.Err()
}
