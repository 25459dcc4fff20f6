package gate

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ccdial/config"
	"ccdial/internal/safefile"
	"ccdial/internal/shell"
	"ccdial/permit"
)

const (
	ownFiles    = "ccdial's own files"
	longestPath = 4096   // that a system will open
	mostEntries = 10_000 // that the globs of one call may look through
)

// files knows where the paths of one call lead.
type files struct {
	cwd, home string
	realCwd   func() string
	own       func() []string // ccdial's folders and program, as named and as they really are

	entriesLeft int
}

func newFiles(cwd string, places config.Places) *files {
	return &files{
		entriesLeft: mostEntries,
		cwd:         filepath.Clean(cwd),
		home:        filepath.Clean(places.Home),
		realCwd:     sync.OnceValue(func() string { return safefile.RealPath(cwd) }),
		own: sync.OnceValue(func() (own []string) {
			named := []string{places.ConfigDir, places.StateDir, places.PreferencesFile().Path}
			if program, err := os.Executable(); err == nil {
				own = append(own, program)
			}
			for _, path := range named {
				own = append(own, path, safefile.RealPath(path))
			}
			return slices.Compact(own)
		}),
	}
}

func (f *files) known() bool { return isAbs(f.cwd) }

func isAbs(path string) bool { return filepath.IsAbs(path) || strings.HasPrefix(path, "/") }

func names(path string) []string { return strings.Split(filepath.ToSlash(path), "/") }

func climbs(path string) bool { return slices.Contains(names(path), "..") }

// anchor splits a path or a pattern into the folder that it starts from and the rest.
func (f *files) anchor(folder, path string) (from, rest string) {
	path = filepath.ToSlash(path)
	switch volume := filepath.VolumeName(path); {
	case path == "~" || strings.HasPrefix(path, "~/"):
		return f.home, strings.TrimLeft(path[1:], "/")
	case isAbs(path):
		return volume + string(filepath.Separator), strings.TrimLeft(path[len(volume):], "/")
	}
	return folder, path
}

// follow walks a path as the system will, and reports whether it crossed a link.
// It leaves unresolved the links that no project can have planted: those at the
// top of the file system, and those that lead to home or to the session's folder.
func (f *files) follow(folder, path string) (target string, linked bool) {
	target, rest := f.anchor(folder, path)
	if len(rest) > longestPath {
		rest = filepath.Clean(rest) // as cd does
	}
	if len(rest) > longestPath {
		return filepath.Join(target, rest), false
	}
	for _, name := range names(rest) {
		parent := target
		target = filepath.Join(target, name)
		if name == ".." || target == parent || parent == filepath.Dir(parent) || holds(target, f.cwd) || holds(target, f.home) {
			continue
		}
		if info, err := os.Lstat(target); err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			target, linked = safefile.RealPath(target), true
		}
	}
	if linked {
		if inside, ok := config.Inside(f.realCwd(), target); ok {
			target = filepath.Join(f.cwd, inside)
		}
	}
	return target, linked
}

// expand returns a word's text and, for a glob, the names that it stands for.
// It fails where those depend on the shell, or are too many to look at.
func (f *files) expand(folder string, word shell.Word, text string) (found []string, ok bool) {
	if strings.HasPrefix(word.Raw, "~") && names(word.Raw)[0] != "~" {
		return nil, false // as in ~user and ~-
	}
	found = []string{text}
	if !word.Glob {
		return found, true
	}
	from, pattern := f.anchor(folder, text)
	for strings.HasPrefix(pattern, "../") || strings.HasPrefix(pattern, "./") {
		step, rest, _ := strings.Cut(pattern, "/")
		from, pattern = filepath.Join(from, step), rest
	}
	pattern = strings.ReplaceAll(pattern, "[!", "[^")
	for _, name := range names(pattern) {
		if climbs, _ := path.Match(name, ".."); climbs && name[0] == '.' || name == "**" {
			return nil, false
		}
	}
	matches, err := fs.Glob(boundedFS{os.DirFS(from), &f.entriesLeft}, path.Clean(pattern))
	for _, match := range matches {
		if from != folder {
			match = filepath.Join(from, match)
		}
		found = append(found, match)
	}
	return found, err == nil && f.entriesLeft >= 0
}

// A boundedFS lists nothing more once it has listed a number of entries.
type boundedFS struct {
	fs.FS
	left *int
}

func (b boundedFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(b.FS, name) }

func (b boundedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	if *b.left < 0 {
		return nil, nil
	}
	entries, err := fs.ReadDir(b.FS, name)
	*b.left -= len(entries)
	return entries, err
}

// holds reports whether a clean path is a folder or lies in it.
func holds(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1]))
}

// isOwn ignores case, as some file systems do.
func (f *files) isOwn(path string) bool {
	path = strings.ToLower(path)
	return slices.ContainsFunc(f.own(), func(own string) bool { return holds(strings.ToLower(own), path) })
}

// holdsOwn reports whether moving or removing path would take ccdial's files along.
func (f *files) holdsOwn(path string) bool {
	path = strings.ToLower(path)
	return slices.ContainsFunc(f.own(), func(own string) bool { return holds(path, strings.ToLower(own)) })
}

// surroundsOwn is holdsOwn for any program's operand, such as ~/.config. Home and
// the session's folder are named too often to count.
func (f *files) surroundsOwn(path string) bool {
	return holds(f.home, path) && path != f.home && !holds(path, f.cwd) && f.holdsOwn(path)
}

// mentionsOwn finds one of ccdial's folders inside a script or a JSON text.
func (f *files) mentionsOwn(text string) bool {
	text = strings.ReplaceAll(text, `\\`, `\`)
	return slices.ContainsFunc(f.own(), func(own string) bool {
		inside, atHome := config.Inside(f.home, own)
		return strings.Contains(text, own) || atHome && strings.ContainsRune(inside, filepath.Separator) && strings.Contains(text, inside)
	})
}

// matchGlob matches a clean, absolute path or a folder above it. A relative
// pattern starts in the session's folder for an allow, and anywhere otherwise.
func (f *files) matchGlob(pattern, path string, action permit.List) bool {
	from, rest := f.anchor("", pattern)
	if from == "" && strings.HasPrefix(rest, "../") {
		from, rest = f.anchor("", filepath.Join(f.cwd, rest))
	}
	if from == "" {
		if rest = strings.TrimPrefix(rest, "./"); rest == "." || rest == "" {
			return holds(f.cwd, path)
		}
		if from = f.cwd; action != permit.Allow {
			from, _ = f.anchor("", path)
		}
		if rest != "**" && (action != permit.Allow || !strings.Contains(strings.TrimSuffix(rest, "/"), "/")) {
			rest = "**/" + rest
		}
	}
	if action != permit.Allow {
		from, rest, path = strings.ToLower(from), strings.ToLower(rest), strings.ToLower(path)
	}
	if !holds(from, path) {
		return false
	}
	// The leading name lets a pattern match the folder itself.
	return permit.MatchPath("top/"+rest, "top/"+filepath.ToSlash(path[len(from):]))
}
