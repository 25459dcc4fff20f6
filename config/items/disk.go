package items

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// Claude Code's limits on the size of a file.
const (
	maxInstructionSize = 4 << 20
	maxSkillSize       = 1_000_000
	maxMarkdownSize    = 1 << 20 // a command, agent or style
)

// A Disk remembers what it has read, so that each file and folder is looked at once. It notices
// no later change. The zero Disk is ready, and is safe for concurrent use.
type Disk struct {
	// Planned is read in place of the files that a change is yet to write or remove.
	Planned safefile.Overlay

	listings  memo[[]fs.DirEntry]
	names     memo[bool]
	folders   memo[bool]
	markdown  memo[markdownFile]
	jsonFiles memo[*File]

	linksMutex sync.Mutex
	links      paths.Cache
}

// A memo holds an answer for each path.
type memo[T any] struct {
	mutex   sync.Mutex
	answers map[string]T
}

// get asks only if it has no answer yet, and lets other goroutines go on meanwhile.
func (m *memo[T]) get(path string, ask func() T) T {
	m.mutex.Lock()
	answer, isKnown := m.answers[path]
	m.mutex.Unlock()
	if isKnown {
		return answer
	}
	answer = ask()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.answers == nil {
		m.answers = map[string]T{}
	}
	m.answers[path] = answer
	return answer
}

func (m *memo[T]) forgetBelow(dir string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	prefix := dir + string(filepath.Separator)
	maps.DeleteFunc(m.answers, func(path string, _ T) bool { return strings.HasPrefix(path, prefix) })
}

// Forget frees the contents of the files below a folder.
func (d *Disk) Forget(dir string) {
	d.markdown.forgetBelow(dir)
	d.jsonFiles.forgetBelow(dir)
}

func (d *Disk) list(dir string) []fs.DirEntry {
	return d.listings.get(dir, func() []fs.DirEntry { return d.sortedEntries(dir) })
}

// sortedEntries returns a folder's entries by name. Of a larger folder it returns
// maxFolderEntries and one.
func (d *Disk) sortedEntries(dir string) []fs.DirEntry {
	entries := d.Planned.List(dir, maxFolderEntries+1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

// exists reports whether anything has the name, a link that leads nowhere included.
func (d *Disk) exists(path string) bool {
	return d.names.get(path, func() bool { return d.Planned.Exists(path) })
}

func (d *Disk) isFolder(path string) bool {
	return d.folders.get(path, func() bool {
		info, err := d.Planned.Stat(path)
		return err == nil && info.IsDir()
	})
}

// leadsToFolder reports whether an entry of dir is a folder, or a link to one.
func (d *Disk) leadsToFolder(dir string, entry fs.DirEntry) bool {
	isLink := entry.Type()&fs.ModeSymlink != 0
	return entry.IsDir() || (isLink && d.isFolder(filepath.Join(dir, entry.Name())))
}

// real follows the links of a path.
func (d *Disk) real(path string) string {
	d.linksMutex.Lock()
	defer d.linksMutex.Unlock()
	if d.links == nil {
		d.links = paths.Cache{}
	}
	return d.links.Real(path)
}

// A markdownFile is the outcome of reading one.
type markdownFile struct {
	Markdown
	failure Cause
}

func (d *Disk) readMarkdown(path string, maxSize int64) markdownFile {
	// One file may be read under two limits, as a skill and as an import.
	key := path + "\x00" + strconv.FormatInt(maxSize, 10)
	return d.markdown.get(key, func() markdownFile {
		text, err := d.Planned.ReadText(path, maxSize)
		if err != nil {
			return markdownFile{failure: ReadFailure(err)}
		}
		return markdownFile{Markdown: ParseMarkdown(path, text)}
	})
}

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

// An EncodingError is for a JSON file that Claude Code cannot read as it is saved.
type EncodingError struct {
	Path     string
	Encoding jsonedit.Encoding
}

func (e *EncodingError) Error() string { return e.Path + ": " + ReadFailure(e).Words(nil) }

// readPlainJSON is [Disk.readJSON] for the files of plugins that may have no byte order mark.
func (d *Disk) readPlainJSON(names ...string) *File {
	file := d.readJSON(Plugin, names...)
	if file.Root() != nil && file.Doc.Encoding != jsonedit.UTF8 {
		file.Err = &EncodingError{file.Path, file.Doc.Encoding}
	}
	return file
}

// readJSON returns nil if there is no such file. Only settings may be in UTF-16.
func (d *Disk) readJSON(scope Scope, names ...string) *File {
	path := filepath.Join(names...)
	file := d.jsonFiles.get(path, func() *File {
		data, err := d.Planned.Read(path, MaxFileSize)
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			return nil
		case err != nil:
			return &File{Err: err}
		}
		doc, err := jsonedit.Parse(path, data)
		if err == nil && doc.Encoding == jsonedit.UTF16LEWithBOM {
			err = &EncodingError{path, doc.Encoding}
		}
		return &File{Doc: doc, Err: err}
	})
	if file == nil {
		return nil
	}
	return &File{Scope: scope, Path: path, Doc: file.Doc, Err: file.Err}
}

// ReadFailure says why a file could not be read or parsed, without its name.
func ReadFailure(err error) Cause {
	if syntax, ok := errors.AsType[*jsonedit.SyntaxError](err); ok {
		return Cause{Reason: BrokenJSON, Line: syntax.Line, Subject: syntax.Cause}
	}
	if tooLarge, ok := errors.AsType[*safefile.TooLargeError](err); ok {
		return Cause{Reason: TooLarge, Subject: human.Number(tooLarge.Limit) + " bytes"}
	}
	if saved, ok := errors.AsType[*EncodingError](err); ok {
		if saved.Encoding == jsonedit.UTF8WithBOM {
			return Cause{Reason: WrongEncoding, Subject: "with a byte order mark"}
		}
		return Cause{Reason: WrongEncoding, Subject: "as UTF-16"}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Cause{Reason: BrokenLink}
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return Cause{Reason: Unreadable, Subject: strings.TrimPrefix(err.Error(), "is ")}
}
