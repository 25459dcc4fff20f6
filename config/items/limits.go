package items

// This file keeps the reading of folders and files within ccdial's own limits.
// What lies past one is not read, and an item says so.

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strconv"
	"sync/atomic"

	"ccdial/internal/safefile"
)

const (
	maxFolderEntries = 5_000 // in one folder such as skills/, with all below it
	maxItems         = 20_000
	maxTotalSize     = 64 << 20
)

// A tally counts what a reader and its forks have listed and read.
type tally struct{ items, bytes atomic.Int64 }

func (t *tally) isFull() bool { return t.items.Load() > maxItems || t.bytes.Load() > maxTotalSize }

// load reads an item's Markdown file, or stops the item and reports false.
func (r *reader) load(item *Item, maxSize int64) bool {
	if r.tally.isFull() {
		item.stop(Cause{Reason: PastLimit, Subject: "64 MiB or 20,000 files"})
		return false
	}
	file := r.readMarkdown(item.Path, maxSize)
	if file.failure.Reason != NoReason {
		item.stop(file.failure)
		return false
	}
	r.tally.bytes.Add(int64(len(file.Text)))
	item.Markdown = file.Markdown
	if item.IsGarbled {
		item.flaw(Cause{Reason: Garbled})
	}
	return true
}

// filesBelow returns the files at any depth below a folder. It follows links, and enters each
// folder once. If there are too many, an item of the kind says so.
func (r *reader) filesBelow(from source, kind Kind, root string) []string {
	var files []string
	entered := map[string]bool{} // by real path
	count := 0
	var enter func(dir string)
	enter = func(dir string) {
		for _, entry := range r.listItems(from, kind, dir) {
			count++
			if count > maxFolderEntries {
				return
			}
			path := filepath.Join(dir, entry.Name())
			if !r.leadsToFolder(dir, entry) {
				files = append(files, path)
				continue
			}
			if real := r.real(path); !entered[real] && real != r.real(root) {
				entered[real] = true
				enter(path)
			}
		}
	}
	enter(root)
	if count > maxFolderEntries {
		r.addPastLimit(from, kind, root)
	}
	return files
}

// listItems lists a folder that holds items of a kind. If it may not, an item of that kind says so.
func (r *reader) listItems(from source, kind Kind, dir string) []fs.DirEntry {
	entries := r.list(dir)
	if len(entries) == 0 && r.isFolder(dir) {
		if _, err := safefile.List(dir, 1); errors.Is(err, fs.ErrPermission) {
			r.addMiss(from, kind, dir, dir, ReadFailure(err))
		}
	}
	return entries
}

func (r *reader) addPastLimit(from source, kind Kind, dir string) {
	limit := strconv.Itoa(maxFolderEntries) + " entries"
	r.add(from, kind, dir, dir).stop(Cause{Reason: PastLimit, Subject: limit})
}
