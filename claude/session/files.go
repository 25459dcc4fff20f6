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
func Files(claudeDir string) ([]File, []error) {
	return find(claudeDir, func(string) bool { return true }, withSubagents)
}

// Past returns the transcripts of sessions, without subagents, newest first.
func Past(claudeDir string) ([]File, []error) {
	return pastWhere(claudeDir, func(string) bool { return true })
}

func pastWhere(claudeDir string, wanted func(id string) bool) ([]File, []error) {
	files, failures := find(claudeDir, wanted, withoutSubagents)
	slices.Reverse(files)
	return files, failures
}

const withSubagents, withoutSubagents = true, false

// find spreads the sessions over the cores, not the projects: most sessions may be in one.
func find(claudeDir string, wanted func(id string) bool, subagents bool) ([]File, []error) {
	type job struct {
		folder, dir string
		entry       fs.DirEntry
	}
	var all finder
	var jobs []job
	root := filepath.Join(claudeDir, "projects")
	for _, folder := range all.list(root) {
		if folder.Type().IsRegular() { // a project's folder may be a link, as after moving a repository
			continue
		}
		dir := filepath.Join(root, folder.Name())
		for _, entry := range all.list(dir) {
			if (subagents || !entry.IsDir()) && wanted(strings.TrimSuffix(entry.Name(), ".jsonl")) {
				jobs = append(jobs, job{folder.Name(), dir, entry})
			}
		}
	}

	found := make([]finder, len(jobs))
	parallel.Spread(len(jobs), func() func(int) {
		return func(i int) {
			found[i] = finder{folder: jobs[i].folder, subagents: subagents}
			found[i].visit(jobs[i].dir, jobs[i].entry, "")
		}
	})
	all.files = make([]File, 0, len(jobs))
	for _, f := range found {
		all.files = append(all.files, f.files...)
		all.failures = append(all.failures, f.failures...)
	}
	sortByAge(all.files)
	return all.files, all.failures
}

func sortByAge(files []File) {
	slices.SortFunc(files, func(a, b File) int {
		if order := a.Modified.Compare(b.Modified); order != 0 {
			return order
		}
		return strings.Compare(a.Path, b.Path)
	})
}

// A finder collects transcripts of one project.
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

// walk reads dir, which lies inside the folder of the session parent.
func (f *finder) walk(dir, parent string) {
	for _, entry := range f.list(dir) {
		f.visit(dir, entry, parent)
	}
}

// visit takes in one entry of dir. The parent is "" in a project's own folder.
func (f *finder) visit(dir string, entry fs.DirEntry, parent string) {
	id, isTranscript := strings.CutSuffix(entry.Name(), ".jsonl")
	// Older releases kept subagents beside their sessions.
	isSubagent := parent != "" || strings.HasPrefix(id, "agent-")
	path := dir + string(filepath.Separator) + entry.Name()
	switch {
	case entry.IsDir():
		if entry.Name() != "tool-results" {
			f.walk(path, cmp.Or(parent, entry.Name()))
		}
	case isTranscript && (f.subagents || !isSubagent):
		info, err := os.Stat(path)
		f.note(err)
		if err == nil && info.Mode().IsRegular() {
			f.files = append(f.files, File{
				Path:     path,
				Folder:   f.folder,
				ID:       cmp.Or(parent, id),
				Subagent: isSubagent,
				Size:     info.Size(),
				Modified: info.ModTime(),
			})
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
		if dir := jsonl.Field(line.Text, "cwd"); dir != "" {
			return cmp.Or(f.Project(dir), dir)
		}
	}
	return ""
}
