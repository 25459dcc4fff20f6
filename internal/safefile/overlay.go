package safefile

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ccdial/internal/paths"
)

// An Overlay reads the disk as a change would leave it. The zero Overlay reads it as it is.
type Overlay struct {
	folders map[string]map[string]plannedFile // by real path, and then by name
}

// A plannedFile is a file that is yet to be written or removed, or a folder above one.
type plannedFile struct {
	name     string
	mode     fs.FileMode
	contents []byte
}

func (f plannedFile) Name() string       { return f.name }
func (f plannedFile) Size() int64        { return int64(len(f.contents)) }
func (f plannedFile) Mode() fs.FileMode  { return f.mode }
func (f plannedFile) ModTime() time.Time { return time.Time{} }
func (f plannedFile) IsDir() bool        { return f.mode.IsDir() }
func (f plannedFile) Sys() any           { return nil }
func (f plannedFile) isGone() bool       { return f.contents == nil && !f.IsDir() }

// Put plans a file, and the folders that it needs. Nil contents stand for no file.
func (o *Overlay) Put(path string, contents []byte, mode fs.FileMode) {
	if o.folders == nil {
		o.folders = make(map[string]map[string]plannedFile)
	}
	path = paths.Real(path)
	folder := filepath.Dir(path)
	if o.folders[folder] == nil {
		o.folders[folder] = make(map[string]plannedFile)
	}
	file := plannedFile{filepath.Base(path), mode, contents}
	o.folders[folder][file.name] = file
	if !file.isGone() && folder != path && !o.Exists(folder) {
		o.Put(folder, nil, fs.ModeDir)
	}
}

func (o Overlay) find(path string) (file plannedFile, isPlanned bool) {
	if o.folders == nil {
		return file, false
	}
	path = paths.Real(path)
	file, isPlanned = o.folders[filepath.Dir(path)][filepath.Base(path)]
	return file, isPlanned
}

// Exists is [Exists] after the change.
func (o Overlay) Exists(path string) bool {
	if file, isPlanned := o.find(path); isPlanned {
		return !file.isGone()
	}
	return Exists(path)
}

// Stat is [os.Stat] after the change.
func (o Overlay) Stat(path string) (fs.FileInfo, error) {
	file, isPlanned := o.find(path)
	switch {
	case !isPlanned:
		return os.Stat(path)
	case file.isGone():
		return nil, fs.ErrNotExist
	}
	return file, nil
}

// Open is [Open] after the change.
func (o Overlay) Open(path string) (io.ReadCloser, fs.FileInfo, error) {
	file, isPlanned := o.find(path)
	switch {
	case !isPlanned:
		return Open(path)
	case file.isGone():
		return nil, nil, fs.ErrNotExist
	case file.IsDir():
		return nil, nil, ErrFolder
	}
	return io.NopCloser(bytes.NewReader(file.contents)), file, nil
}

// Read is [Read] after the change.
func (o Overlay) Read(path string, limit int64) ([]byte, error) {
	file, isPlanned := o.find(path)
	switch {
	case !isPlanned:
		return Read(path, limit)
	case file.isGone():
		return nil, fs.ErrNotExist
	case file.IsDir():
		return nil, ErrFolder
	case file.Size() > limit:
		return nil, &TooLargeError{limit}
	}
	return file.contents, nil
}

// ReadText is [ReadText] after the change.
func (o Overlay) ReadText(path string, limit int64) (string, error) {
	if _, isPlanned := o.find(path); !isPlanned {
		return ReadText(path, limit)
	}
	data, err := o.Read(path, limit)
	return string(data), err
}

// List is [List] after the change. A folder that cannot be read has only its planned entries.
func (o Overlay) List(dir string, limit int) []fs.DirEntry {
	entries, _ := List(dir, limit)
	if o.folders == nil {
		return entries
	}
	planned := o.folders[paths.Real(dir)]
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		_, isPlanned := planned[entry.Name()]
		return isPlanned
	})
	for _, file := range planned {
		if !file.isGone() && len(entries) < limit {
			entries = append(entries, fs.FileInfoToDirEntry(file))
		}
	}
	return entries
}
