// Package items reads what Claude Code loads besides settings, as it lies on disk.
// It starts nothing and writes nothing.
//
// Every item is listed, with its file, its line and its [State], so that a caller
// can also say why one does not load.
package items

import (
	"errors"
	"io/fs"
	"path/filepath"
	"syscall"

	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

// MaxFileSize is the size past which a JSON file is not read.
const MaxFileSize = 4 << 20

// A Scope says who an item belongs to.
type Scope string

const (
	Managed Scope = "managed"
	Local   Scope = "local"
	Project Scope = "project"
	User    Scope = "user"
	Plugin  Scope = "plugin"
)

// A State is what an interactive session makes of an item.
type State string

const (
	Loaded        State = "loaded"
	NeedsApproval State = "needs-approval"
	Disabled      State = "disabled" // off, but still shown by Claude Code
	Shadowed      State = "shadowed" // another takes its place
	NotLoaded     State = "not-loaded"
)

// A File is a JSON file that exists.
type File struct {
	Scope Scope
	Path  string
	Doc   *jsonedit.Document // nil if it could not be read at all
	Err   error              // why it is not JSON; it names the file
}

// Root returns the file's contents. A file that is missing or broken has none.
func (f *File) Root() *jsonedit.Value {
	if f == nil || f.Err != nil {
		return nil
	}
	return f.Doc.Root
}

// readFile returns nil if there is no such file.
func readFile(scope Scope, path ...string) *File {
	f := &File{Scope: scope, Path: filepath.Join(path...)}
	data, err := safefile.Read(f.Path, MaxFileSize)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil
	case err != nil:
		f.Err = err
	default:
		f.Doc, f.Err = jsonedit.Parse(f.Path, data)
	}
	return f
}
