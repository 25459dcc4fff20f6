package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

// MaxFileSize is the largest settings file that Claude Code loads.
const MaxFileSize = 2 << 20

// A State is what became of a file.
type State string

const (
	Missing   State = "missing"
	Empty     State = "empty" // nothing is wrong with it, but it gives no key
	Loaded    State = "loaded"
	NotLoaded State = "not-loaded"
	// Outranked is for a managed file that the policy of a higher [Channel] takes the place of.
	// That is no fault, and its Value holds the few keys that still count.
	Outranked State = "outranked"
)

// A File is one settings file, read and checked. It does not change afterwards.
type File struct {
	Target
	State  State
	Err    error              // why it could not be read as a JSON object; it names the file
	Doc    *jsonedit.Document // nil if it could not be read at all
	Value  *jsonedit.Value    // what Claude Code takes from it, or nil
	Issues []schema.Issue

	Channel     Channel
	OutrankedBy string // the path of the policy that takes its place

	// Unverified says why the catalogue had to do where the installed program should have answered.
	Unverified error

	answered  bool // by the program
	newerKeys [][]string
	fatal     bool
	stamp     stamp

	indexIssues sync.Once
	issuesByKey map[string][]schema.Issue
}

// issuesUnder keeps resolving every key of a file from going through all its issues for each.
func (f *File) issuesUnder(key string) []schema.Issue {
	f.indexIssues.Do(func() {
		f.issuesByKey = make(map[string][]schema.Issue)
		for _, issue := range f.Issues {
			f.issuesByKey[issue.Path[0]] = append(f.issuesByKey[issue.Path[0]], issue)
		}
	})
	return f.issuesByKey[key]
}

// ReadFile reads and checks one file.
func (p Places) ReadFile(t Target) *File {
	f := p.readFile(t)
	// Some editors empty a file and then write it, so one that has just been cut short gets a moment.
	for range 3 {
		if !f.looksTorn() {
			break
		}
		time.Sleep(5 * time.Millisecond)
		f = p.readFile(t)
	}
	return f
}

func (p Places) readFile(t Target) *File {
	before := stampOf(t.Path)
	if before.info == nil && (errors.Is(before.err, fs.ErrNotExist) || errors.Is(before.err, syscall.ENOTDIR)) {
		return &File{Target: t, State: Missing, stamp: before}
	}
	data, err := safefile.Read(t.Path, MaxFileSize)
	if errors.Is(err, safefile.ErrFolder) && filepath.Base(t.Path) == dropInName {
		err = fmt.Errorf("%s: %w", t.Path, fs.ErrPermission) // only then is the folder a target
	}
	if err != nil {
		return &File{Target: t, State: NotLoaded, Err: err, stamp: before}
	}
	f := p.ParseFile(t, data)
	f.stamp = before
	return f
}

func (f *File) looksTorn() bool {
	if f.Doc == nil || time.Since(f.stamp.info.ModTime()).Abs() > 100*time.Millisecond {
		return false
	}
	syntax, ok := errors.AsType[*jsonedit.SyntaxError](f.Err)
	return f.Doc.Text == "" || (ok && syntax.Offset == len(f.Doc.Text))
}

// ParseFile checks contents as if they had been read from the target. Nil stands for a missing file.
func (p Places) ParseFile(t Target, data []byte) *File {
	if data == nil {
		return &File{Target: t, State: Missing}
	}
	doc, err := jsonedit.Parse(t.Path, data)
	if err != nil {
		return &File{Target: t, State: NotLoaded, Doc: doc, Err: err, fatal: t.Scope == schema.Managed}
	}
	return p.CheckFile(t, doc)
}

// CheckFile is [ParseFile] for contents that have been parsed.
func (p Places) CheckFile(t Target, doc *jsonedit.Document) *File {
	f := &File{Target: t, State: Empty, Doc: doc}
	if doc.Root == nil {
		return f
	}
	if doc.Root.Kind != jsonedit.Object {
		f.State = NotLoaded
		f.fatal = t.Scope == schema.Managed
		f.Err = fmt.Errorf("%s: settings have to be a JSON object, not %s", doc.Root.Position(), doc.Root.Kind)
		return f
	}
	result := p.Check(doc.Root, t.Scope)
	f.Unverified = result.Unverified
	f.answered = result.answered
	f.newerKeys = result.NewerKeys
	f.Value = result.Value
	f.Issues = result.Issues
	f.fatal = result.Fatal
	if f.Value == nil || f.fatal {
		f.State = NotLoaded
	} else if f.givesKey() {
		f.State = Loaded
	}
	return f
}

// givesKey reports whether Claude Code counts a checked file among its sources.
func (f *File) givesKey() bool {
	if len(f.Value.Members) > 0 {
		return true
	}
	return f.Scope != schema.Managed && slices.ContainsFunc(f.Issues, leavesItsKey)
}

// leavesItsKey reports whether Claude Code counts a value that it ignores: of a plain top-level one
// it keeps the key.
func leavesItsKey(i schema.Issue) bool {
	return len(i.Path) == 1 && i.Field.Cost == schema.Ignored && !i.Field.Structured() && !i.Field.Stripped
}

// Saved returns the value at a path as the file spells it, whether or not it loads.
func (f *File) Saved(path ...string) *jsonedit.Value {
	if f.Doc == nil || f.Err != nil {
		return nil
	}
	return f.Doc.Root.Get(path...)
}

// Problem says why the file is not loaded, naming the file and the line. It is nil for any other
// file.
func (f *File) Problem() error {
	if f.State != NotLoaded || f.Err != nil {
		return f.Err
	}
	i := slices.IndexFunc(f.Issues, func(i schema.Issue) bool {
		return i.Effect == schema.FileDropped || (f.fatal && slices.Equal(i.Lost, []string{"hooks"}))
	})
	return fmt.Errorf("%s: %w", f.Issues[i].Value.Position(), f.Issues[i])
}

// A stamp tells whether a file has changed since it was read.
type stamp struct {
	info fs.FileInfo
	err  error
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	return stamp{info, err}
}

func (s stamp) same(other stamp) bool {
	if s.info == nil || other.info == nil {
		return s.info == other.info
	}
	a := s.info
	b := other.info
	return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}
