package safefile

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// MakeStateFolder makes a private folder and its missing parents.
func MakeStateFolder(folder string) error {
	return withPath(folder, makeFolders(folder, 0o700))
}

// WriteState replaces a private file of the program's own, and makes its
// folder if need be. Readers see the old contents or the new, and of racing
// writers the last wins. It needs no lock and syncs nothing, so a power cut may
// leave the file empty: what cannot be rebuilt belongs in [Replace].
func WriteState(path string, data []byte) error {
	stage, err := inStateFolder(path, func() (*os.File, error) { return createStage(path, 0o600) })
	if err != nil {
		return withPath(path, err)
	}
	_, err = stage.Write(data)
	if closeErr := stage.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = renameOver(stage.Name(), path)
	}
	if err != nil {
		os.Remove(stage.Name())
	}
	// Listing the folder costs more than the write, so few writes do it.
	if rand.N(64) == 0 {
		removeStages(filepath.Dir(path), ".", time.Hour)
	}
	return withPath(path, err)
}

// AppendLine adds line and a newline to a private log in one write, so that
// lines of racing writers never mix, and returns the size of the log. If the
// log ends in a torn line, the new one starts on a line of its own; readers
// should skip torn and blank lines.
func AppendLine(path string, line []byte) (size int64, err error) {
	file, err := openState(path, os.O_RDWR|os.O_APPEND)
	if err != nil {
		return 0, withPath(path, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return 0, withPath(path, err)
	}
	record := make([]byte, 1, len(line)+2)
	if _, err := file.ReadAt(record, info.Size()-1); err == nil && record[0] != '\n' {
		record[0] = '\n'
	} else {
		record = record[:0]
	}
	written, err := file.Write(append(append(record, line...), '\n'))
	return info.Size() + int64(written), withPath(path, err)
}

// openState opens a private regular file, and creates it if it is missing.
func openState(path string, flag int) (*os.File, error) {
	file, _, err := openRegular(path, flag|noFollow)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	return inStateFolder(path, func() (*os.File, error) {
		return openFile(path, flag|os.O_CREATE|noFollow, 0o600)
	})
}

// inStateFolder calls create, which makes a file beside path, and makes the
// folder only when that turns out to be missing.
func inStateFolder(path string, create func() (*os.File, error)) (*os.File, error) {
	file, err := create()
	if errors.Is(err, fs.ErrNotExist) {
		if err := makeFolders(filepath.Dir(path), 0o700); err != nil {
			return nil, err
		}
		file, err = create()
	}
	if err != nil {
		return nil, err
	}
	if err := inheritOwner(file.Name()); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
