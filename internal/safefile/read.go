package safefile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"unsafe"

	"ccdial/internal/paths"
)

// Open opens a regular file for reading and follows symbolic links. It does
// not wait on a FIFO or a device in the file's place.
func Open(path string) (*os.File, fs.FileInfo, error) {
	file, info, err := openRegular(path, os.O_RDONLY)
	return file, info, withPath(path, err)
}

// Read returns the contents of a regular file of at most limit bytes, and
// follows symbolic links. The contents of an empty file are not nil.
func Read(path string, limit int64) ([]byte, error) {
	file, info, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := readAll(file, info, limit)
	return data, withPath(path, err)
}

// ReadIfThere is [Read], and gives nil and no error for a missing file.
func ReadIfThere(path string, limit int64) ([]byte, error) {
	data, err := Read(path, limit)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// ReadText is [Read] for a file that is wanted as a string, and spares it a second copy.
func ReadText(path string, limit int64) (string, error) {
	data, err := Read(path, limit)
	return unsafe.String(unsafe.SliceData(data), len(data)), err // nothing else holds the bytes
}

// List returns up to limit entries of a folder, in any order.
func List(dir string, limit int) ([]fs.DirEntry, error) {
	// The closing dot makes the system refuse anything but a folder.
	folder, err := openFile(dir+string(os.PathSeparator)+".", os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(limit)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	return entries, err
}

// ReadStart is [Read] for at most the first size bytes of a file of any length.
func ReadStart(path string, size int) ([]byte, error) {
	file, _, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(size)))
	return data, withPath(path, err)
}

// Contains reports whether a regular file holds a short text, and keeps none of it in memory.
func Contains(path, text string) (bool, error) {
	file, _, err := Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	const blockSize = 16 << 10
	block := make([]byte, blockSize+len(text))
	for offset := int64(0); ; offset += blockSize {
		size, err := file.ReadAt(block, offset)
		if bytes.Contains(block[:size], []byte(text)) {
			return true, nil
		}
		if err == io.EOF {
			return false, nil
		}
		if err != nil {
			return false, withPath(path, err)
		}
	}
}

// ReadForSave is [Read] for a file that is about to be replaced. It also
// refuses a symbolic link and a read-only file, both of which a rename would
// silently replace. A missing file gives nil and no error, as [Change.Old]
// wants it.
func ReadForSave(path string, limit int64) ([]byte, error) {
	file, info, err := openForSave(path, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, withPath(path, err)
	}
	defer file.Close()
	data, err := readAll(file, info, limit)
	return data, withPath(path, err)
}

// openRegular judges the open descriptor rather than the name, so the file
// cannot be swapped between the check and its use.
func openRegular(path string, flag int) (*os.File, fs.FileInfo, error) {
	file, err := openFile(path, flag, 0)
	if err != nil {
		// A socket cannot be opened at all, nor a folder for writing.
		if !errors.Is(err, fs.ErrNotExist) {
			if info, statErr := os.Stat(path); statErr == nil && !info.Mode().IsRegular() {
				err = irregular(info)
			}
		}
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = irregular(info)
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

func irregular(info fs.FileInfo) error {
	if info.IsDir() {
		return ErrFolder
	}
	return ErrNotRegular
}

func openForSave(path string, flag int) (*os.File, fs.FileInfo, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return nil, nil, &SymlinkError{Target: paths.Real(path)}
	}
	file, info, err := openRegular(path, flag|noFollow)
	if err != nil {
		return nil, nil, err
	}
	// Root may write anything, but a file without write bits says "leave me".
	if info.Mode()&0o222 == 0 || !mayWrite(path) {
		file.Close()
		return nil, nil, ErrReadOnly
	}
	return file, info, nil
}

func readAll(file *os.File, info fs.FileInfo, limit int64) ([]byte, error) {
	if info.Size() > limit {
		return nil, &TooLargeError{limit}
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	size, err := data.ReadFrom(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, err
	}
	if size > limit {
		return nil, &TooLargeError{limit}
	}
	return data.Bytes(), nil
}

// openHolding opens path for a save, or reports ErrMoved if the file no longer
// holds exactly want.
func openHolding(path string, flag int, want []byte) (*os.File, fs.FileInfo, error) {
	file, info, err := openForSave(path, flag)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, ErrMoved
	}
	if err != nil {
		return nil, nil, err
	}
	same, err := holds(file, want)
	if err == nil && !same {
		err = ErrMoved
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// holds compares a piece at a time, so that a large file is not held twice.
func holds(file io.Reader, want []byte) (bool, error) {
	piece := make([]byte, min(len(want)+1, 64<<10))
	for {
		n, err := file.Read(piece)
		rest, same := bytes.CutPrefix(want, piece[:n])
		switch {
		case !same:
			return false, nil
		case err == io.EOF:
			return len(rest) == 0, nil
		case err != nil:
			return false, err
		}
		want = rest
	}
}

// stillHolds reports ErrMoved unless path holds exactly want.
func stillHolds(path string, want []byte) error {
	file, _, err := openHolding(path, os.O_RDONLY, want)
	if err != nil {
		return err
	}
	return file.Close()
}

// Exists reports whether anything has the name, a link that leads nowhere included.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
