package session

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"ccdial/internal/jsonl"
	"ccdial/internal/parallel"
	"ccdial/internal/safefile"
)

// A File is one transcript on disk.
type File struct {
	Path     string
	Folder   string // the name of its project's folder
	ID       string // of the session; for a subagent, of the session it served
	Subagent bool
	Size     int64
	Modified time.Time
}

// Files returns every transcript in Claude Code's folder, those of subagents
// included, oldest first. It also returns what it could not look into.
func Files(claudeDir string) ([]File, []error) { return find(claudeDir, true) }

// Past returns the transcripts of sessions, without subagents, newest first.
func Past(claudeDir string) ([]File, []error) {
	files, failures := find(claudeDir, false)
	slices.Reverse(files)
	return files, failures
}

func find(claudeDir string, subagents bool) ([]File, []error) {
	root := filepath.Join(claudeDir, "projects")
	top := finder{}
	folders := top.list(root)

	finders := make([]finder, len(folders))
	parallel.Spread(len(folders), func() func(int) {
		return func(i int) {
			// A project's folder may be a link, as after moving a repository.
			if folder := folders[i]; !folder.Type().IsRegular() {
				finders[i] = finder{folder: folder.Name(), subagents: subagents}
				finders[i].walk(filepath.Join(root, folder.Name()), "")
			}
		}
	})
	for _, f := range finders {
		top.files = append(top.files, f.files...)
		top.failures = append(top.failures, f.failures...)
	}
	sortByAge(top.files)
	return top.files, top.failures
}

func sortByAge(files []File) {
	slices.SortFunc(files, func(a, b File) int {
		if order := a.Modified.Compare(b.Modified); order != 0 {
			return order
		}
		return strings.Compare(a.Path, b.Path)
	})
}

// A finder collects the transcripts of one project.
type finder struct {
	folder    string
	subagents bool
	files     []File
	failures  []error
}

func (f *finder) list(dir string) []fs.DirEntry {
	entries, err := os.ReadDir(dir)
	f.note(err)
	return entries
}

// note keeps an error, unless Claude Code has just cleaned the file away.
func (f *finder) note(err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.failures = append(f.failures, err)
	}
}

// walk reads dir, which lies inside the folder of the session parent, if any.
func (f *finder) walk(dir, parent string) {
	for _, entry := range f.list(dir) {
		path := dir + string(filepath.Separator) + entry.Name()
		id, isTranscript := strings.CutSuffix(entry.Name(), ".jsonl")
		switch {
		case entry.IsDir():
			if f.subagents && entry.Name() != "tool-results" {
				f.walk(path, cmp.Or(parent, entry.Name()))
			}
		case isTranscript:
			// Older releases kept subagents beside their sessions.
			subagent := parent != "" || strings.HasPrefix(id, "agent-")
			info, err := os.Stat(path)
			f.note(err)
			if err == nil && info.Mode().IsRegular() && (f.subagents || !subagent) {
				f.files = append(f.files, File{
					Path:     path,
					Folder:   f.folder,
					ID:       cmp.Or(parent, id),
					Subagent: subagent,
					Size:     info.Size(),
					Modified: info.ModTime(),
				})
			}
		}
	}
}

// folder is where Claude Code keeps what else belongs to the file's session.
func (f File) folder() string { return strings.TrimSuffix(f.Path, ".jsonl") }

// Project returns the directory that the file's session started in, given a
// directory it worked in later: the part of dir that the file's folder is named
// after. It returns "" if the session has left that tree.
func (f File) Project(dir string) string {
	named := 0 // how much of the folder's name is accounted for
	for i, r := range dir {
		if named == len(f.Folder) && (r == '/' || r == '\\') {
			return dir[:i]
		}
		want := strings.Repeat("-", max(1, utf16.RuneLen(r)))
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			want = string(r)
		}
		if !strings.HasPrefix(f.Folder[named:], want) {
			return ""
		}
		named += len(want)
	}
	if named < len(f.Folder) {
		return ""
	}
	return dir
}

// Start reads the directory that the file's session started in from the opening
// of its transcript, and returns "" if that does not say.
func (f File) Start() string {
	session := filepath.Join(f.Folder, f.ID) // a subagent's transcript lies below this
	root, _, _ := strings.Cut(f.Path, session)
	file, _, err := safefile.Open(root + session + ".jsonl")
	if err != nil {
		return ""
	}
	defer file.Close()
	for line := range new(jsonl.Reader).Forward(file, 0, farEnd) {
		if dir := Field(line.Text, "cwd"); dir != "" {
			return cmp.Or(f.Project(dir), dir)
		}
	}
	return ""
}
