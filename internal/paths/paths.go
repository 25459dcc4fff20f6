// Package paths follows symbolic links, tells whether a path lies inside a
// folder, and reads and writes the ~ that stands for the home folder.
package paths

import (
	"os"
	"path/filepath"
	"strings"
)

// Inside returns path as seen from folder, if it is folder or lies below it.
// It compares the text and follows no links.
func Inside(folder, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && folder != "" && filepath.IsLocal(relative)
}

// IsInside reports whether path is folder or lies below it.
func IsInside(folder, path string) bool {
	_, ok := Inside(folder, path)
	return ok
}

// CutHome returns what follows a leading ~/, or "" for ~ alone. A name such as
// ~other or ~x.txt does not start at the home folder.
func CutHome(path string) (rest string, ok bool) {
	if path == "~" {
		return "", true
	}
	if len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		return path[len("~/"):], true
	}
	return path, false
}

// Expand replaces a leading ~ with the home folder, if there is one.
func Expand(home, path string) string {
	if rest, ok := CutHome(path); ok && home != "" {
		return filepath.Join(home, rest)
	}
	return path
}

// Tilde writes the home folder at the start of a path as ~.
func Tilde(home, path string) string {
	if relative, ok := Inside(home, path); ok {
		return filepath.Join("~", relative)
	}
	return path
}

// Abs returns the clean, absolute path that a person means by path when they
// are in folder. A leading ~ is the home folder.
func Abs(home, folder, path string) string {
	path = Expand(home, path)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// Names splits a path into the names between its separators, leaving out empty ones.
func Names(path string) []string {
	return strings.FieldsFunc(filepath.ToSlash(path), func(r rune) bool { return r == '/' })
}

// ClimbsBack reports whether a path with forward slashes has a .. after a name, as a/../b has.
// The name may be a link, so the text does not say where such a path leads.
func ClimbsBack(path string) bool {
	afterName := false
	for name := range strings.SplitSeq(path, "/") {
		if name == ".." && afterName {
			return true
		}
		if name != ".." && name != "." && name != "" {
			afterName = true
		}
	}
	return false
}

// Below returns the rest of a path that is a folder or lies in it. Both are clean and have
// forward slashes, which makes it much quicker than [Inside].
func Below(folder, path string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, folder)
	return rest, ok && folder != "" && (rest == "" || rest[0] == '/' || folder == "/")
}

// IsBelow is [Below] without the rest.
func IsBelow(folder, path string) bool {
	_, ok := Below(folder, path)
	return ok
}

// Upward returns dir and every folder above it, nearest first.
func Upward(dir string) []string {
	dirs := []string{dir}
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}
