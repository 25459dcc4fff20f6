package items

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"ccdial/internal/parallel"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// Claude Code's limits on the size of a file.
const (
	maxInstructionSize = 4 << 20
	maxSkillSize       = 1_000_000
	maxMarkdownSize    = 1 << 20 // a command, agent or style
)

// ccdial's own limits. What lies past one is not read, and an item says so.
const (
	maxFolderEntries = 5_000 // in one folder such as skills/, with all below it
	maxItems         = 20_000
	maxTotalSize     = 64 << 20
)

// A disk reads folders and files within the limits, and lists each folder only once.
type disk struct {
	links     paths.Cache
	listings  map[string][]fs.DirEntry
	ahead     map[string]markdownFile // read before their turn, by path
	totalSize atomic.Int64
}

func newDisk() *disk {
	return &disk{
		links:    paths.Cache{},
		listings: map[string][]fs.DirEntry{},
		ahead:    map[string]markdownFile{},
	}
}

// list returns a folder's entries by name. Of a larger folder it returns maxFolderEntries and one.
func (d *disk) list(dir string) []fs.DirEntry {
	entries, listed := d.listings[dir]
	if listed {
		return entries
	}
	// The closing dot makes the system refuse anything but a folder, and so not wait on a FIFO.
	if folder, err := os.Open(dir + string(filepath.Separator) + "."); err == nil {
		entries, _ = folder.ReadDir(maxFolderEntries + 1)
		folder.Close()
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	d.listings[dir] = entries
	return entries
}

func (d *disk) isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// leadsToFolder reports whether an entry of dir is a folder, or a link to one.
func (d *disk) leadsToFolder(dir string, entry fs.DirEntry) bool {
	isLink := entry.Type()&fs.ModeSymlink != 0
	return entry.IsDir() || (isLink && d.isFolder(filepath.Join(dir, entry.Name())))
}

// filesBelow returns the files at any depth below a folder. It follows links, and enters each
// folder once. If there are too many, an item of the kind says so.
func (r *reader) filesBelow(from source, kind Kind, root string) []string {
	var files []string
	entered := map[string]bool{}
	count := 0
	var enter func(dir string)
	enter = func(dir string) {
		entries := r.list(dir)
		if len(entries) == 0 || entered[r.links.Real(dir)] {
			return
		}
		entered[r.links.Real(dir)] = true
		for _, entry := range entries {
			count++
			path := filepath.Join(dir, entry.Name())
			switch {
			case count > maxFolderEntries:
				return
			case r.leadsToFolder(dir, entry):
				enter(path)
			default:
				files = append(files, path)
			}
		}
	}
	enter(root)
	if count > maxFolderEntries {
		r.addPastLimit(from, kind, root)
	}
	return files
}

func (r *reader) addPastLimit(from source, kind Kind, dir string) {
	limit := strconv.Itoa(maxFolderEntries) + " entries"
	r.add(from, kind, dir, dir).stop(Cause{Reason: PastLimit, Subject: limit})
}

// A markdownFile is the outcome of reading one.
type markdownFile struct {
	Markdown
	failure Cause
}

// readMarkdown is safe for concurrent use.
func (d *disk) readMarkdown(path string, maxSize int64) markdownFile {
	if d.totalSize.Load() > maxTotalSize {
		return markdownFile{failure: pastTotalLimit}
	}
	text, err := safefile.ReadText(path, maxSize)
	if err != nil {
		return markdownFile{failure: readFailure(err, maxSize)}
	}
	d.totalSize.Add(int64(len(text)))
	return markdownFile{Markdown: ParseMarkdown(path, text)}
}

var pastTotalLimit = Cause{Reason: PastLimit, Subject: "64 MiB or 20,000 files"}

// readAhead reads files on every core, and keeps those that could be read for [reader.load].
func (d *disk) readAhead(names []string, maxSize int64) {
	files := make([]markdownFile, len(names))
	parallel.Spread(len(names), func() func(int) {
		return func(i int) { files[i] = d.readMarkdown(names[i], maxSize) }
	})
	for i, file := range files {
		if file.failure.Reason == NoReason {
			d.ahead[names[i]] = file
		}
	}
}

func (d *disk) exists(path string) bool {
	_, wasRead := d.ahead[path]
	return wasRead || safefile.Exists(path)
}

// load reads an item's Markdown file, or stops the item and reports false.
func (r *reader) load(item *Item, maxSize int64) bool {
	if len(r.Items) > maxItems {
		item.stop(pastTotalLimit)
		return false
	}
	file, wasRead := r.ahead[item.Path]
	if !wasRead {
		file = r.readMarkdown(item.Path, maxSize)
	}
	if file.failure.Reason != NoReason {
		item.stop(file.failure)
		return false
	}
	item.Markdown = file.Markdown
	if item.IsGarbled() {
		item.flaw(Cause{Reason: Garbled})
	}
	return true
}

func readFailure(err error, maxSize int64) Cause {
	var tooLarge *safefile.TooLargeError
	switch {
	case errors.As(err, &tooLarge):
		return Cause{Reason: TooLarge, Subject: strconv.FormatInt(maxSize, 10) + " bytes"}
	case errors.Is(err, fs.ErrNotExist):
		return Cause{Reason: BrokenLink}
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return Cause{Reason: Unreadable, Subject: strings.TrimPrefix(err.Error(), "is ")}
}
