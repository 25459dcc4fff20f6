package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// maxPlainSize is the size past which a file that is not settings is neither changed nor moved.
const maxPlainSize = 4 << 20

// A Plain marks a change to a file that is not settings, such as a skill, a script or .mcp.json.
// The store takes its contents as they are. It locks, records and undoes them like any other.
type Plain struct {
	// Mode is given to a file that has to be created. Zero leaves that to the scope and the umask.
	Mode fs.FileMode `json:"mode,omitempty"`
	// OldMode is set where a file that stays gets Mode in place of this one.
	OldMode fs.FileMode `json:"oldMode,omitempty"`
	// IsRecord marks a file of ccdial's own; see [Record].
	IsRecord bool `json:"record,omitempty"`
	// Counterpart is the other path of a move.
	Counterpart string `json:"counterpart,omitempty"`
}

// Overlay returns the files other than settings as a plan would leave them.
func (r Result) Overlay() (planned safefile.Overlay) {
	for _, c := range r.Changes {
		if c.Plain == nil || c.isRecord() {
			continue
		}
		mode := c.Plain.Mode
		if info, err := os.Stat(c.Path); err == nil && !c.changesMode() {
			mode = info.Mode()
		}
		planned.Put(c.Path, c.After, mode)
	}
	return planned
}

// WriteFile is [Rewrite] for a file that is not settings. The scope says whose it is.
// The mode is that of [Plain].
func WriteFile(t config.Target, old, new []byte, mode fs.FileMode) Edit {
	return Rewrite(t, old, new).asPlain(&Plain{Mode: mode})
}

// WriteFileAndMode is [WriteFile] for a file that stays, and has oldMode now.
func WriteFileAndMode(t config.Target, old, new []byte, oldMode, mode fs.FileMode) Edit {
	return Rewrite(t, old, new).asPlain(&Plain{Mode: mode, OldMode: oldMode})
}

// Record changes a private file in ccdial's state folder along with a save, so that the two are
// written, rolled back and undone together. The function runs after the edits that come before it.
func Record(path string, mode fs.FileMode, change func(old []byte) ([]byte, error)) Edit {
	target := config.Target{Scope: schema.Preferences, Path: path}
	return Edit{target: target, plain: &Plain{Mode: mode, IsRecord: true}, bytes: change}
}

func (c Change) isRecord() bool    { return c.Plain != nil && c.Plain.IsRecord }
func (c Change) changesMode() bool { return c.Plain != nil && c.Plain.OldMode != 0 }

// reversed returns the mark of the change that takes this one back.
func (p *Plain) reversed() *Plain {
	if p == nil || p.OldMode == 0 {
		return p
	}
	return &Plain{Mode: p.OldMode, OldMode: p.Mode, IsRecord: p.IsRecord}
}

func (e Edit) asPlain(plain *Plain) Edit {
	e.plain = plain
	return e
}

// Move returns the edits that take a file, or all that is in a folder, to another path.
// It refuses links, and a path that is taken.
func Move(scope schema.Scope, from, to string) ([]Edit, error) {
	const (
		maxFiles     = 200
		maxTotalSize = 16 << 20
	)
	var arrivals, departures []Edit
	totalSize := 0
	err := filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		contents, readErr := safefile.ReadForSave(path, maxPlainSize)
		info, infoErr := entry.Info()
		target := to + path[len(from):]
		totalSize += len(contents)
		switch {
		case readErr != nil || infoErr != nil:
			return cmp.Or(readErr, infoErr)
		case safefile.Exists(target):
			return errors.New(target + " exists already")
		case len(arrivals) == maxFiles || totalSize > maxTotalSize:
			return fmt.Errorf("%s holds more than %d files or 16 MiB", from, maxFiles)
		}
		mode := info.Mode().Perm()
		arrival := Rewrite(config.Target{Scope: scope, Path: target}, nil, contents)
		departure := Rewrite(config.Target{Scope: scope, Path: path}, contents, nil)
		arrivals = append(arrivals, arrival.asPlain(&Plain{Mode: mode, Counterpart: path}))
		departures = append(departures, departure.asPlain(&Plain{Mode: mode, Counterpart: target}))
		return nil
	})
	if err != nil {
		return nil, err
	}
	// In this order, a save that is killed leaves two copies and never none.
	return slices.Concat(arrivals, departures), nil
}

// planPlain is [Store.plan] for a file that is not settings.
func (s Store) planPlain(t config.Target, plain *Plain, edits []Edit) (Change, error) {
	path, err := s.writablePath(t)
	if err != nil {
		return Change{}, err
	}
	limit := int64(maxPlainSize)
	if plain.IsRecord {
		limit = maxHistorySize
	}
	before, err := safefile.ReadForSave(path, limit)
	if err != nil {
		return Change{}, err
	}
	after, err := s.edit(t, before, edits)
	if err != nil {
		return Change{}, err
	}
	if plain.IsRecord && plain.Mode != 0 && after != nil && runtime.GOOS != "windows" {
		if info, err := os.Stat(path); err == nil && info.Mode().Perm() != plain.Mode {
			plain = &Plain{Mode: plain.Mode, OldMode: info.Mode().Perm(), IsRecord: true}
		}
	}
	return Change{Scope: t.Scope, Path: path, Before: before, After: after, Plain: plain}, nil
}

// claudeFolderAbove returns the nearest .claude folder, or the user's own, that holds a path, or "".
func (s Store) claudeFolderAbove(path string) string {
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if filepath.Base(folder) == ".claude" || folder == s.Config.ClaudeDir {
			return folder
		}
	}
	return ""
}

// removeEmptyFolders removes those below .claude, or the state folder, that a file leaves empty.
func (s Store) removeEmptyFolders(c Change) {
	top := s.claudeFolderAbove(c.Path)
	if c.isRecord() {
		top = s.Config.StateDir
	}
	if !paths.IsInside(top, c.Path) {
		return
	}
	for folder := filepath.Dir(c.Path); folder != top; folder = filepath.Dir(folder) {
		// A link to a folder would be removed whatever that holds.
		info, err := os.Lstat(folder)
		if err == nil && (!info.IsDir() || os.Remove(folder) != nil) {
			return
		}
	}
}

// isMove reports whether the change is one half of a move.
func (c Change) isMove() bool { return c.Plain != nil && c.Plain.Counterpart != "" }

// moveDiff shows a move once, where the file arrives.
func (c Change) moveDiff(p config.Places) string {
	if c.After == nil {
		return ""
	}
	return "rename from " + p.Short(c.Plain.Counterpart) + "\nrename to " + p.Short(c.Path) + "\n"
}
