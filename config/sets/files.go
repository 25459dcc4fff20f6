package sets

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
	"ccdial/internal/secret"
)

func (f File) digest() string {
	sum := sha256.Sum256(f.Contents)
	return hex.EncodeToString(sum[:])
}

// describe returns the file's value in the area [Files].
func (f File) describe() *jsonedit.Value {
	if f.Withheld {
		return jsonedit.NewString(secret.Placeholder)
	}
	value := jsonedit.NewObject().With(jsonedit.NewString(f.digest()), "sha256")
	return value.With(jsonedit.NewBool(f.Executable && runtime.GOOS != "windows"), "executable")
}

func digestOf(description *jsonedit.Value) string { return description.Get("sha256").Str() }

func describeFiles(files []File) *jsonedit.Value {
	members := make([]jsonedit.Member, len(files))
	for i, file := range files {
		members[i] = jsonedit.Member{Name: file.Path, Value: file.describe()}
	}
	return jsonedit.NewObject(members...)
}

// A presentFile is one that the scope has now.
type presentFile struct {
	File
	mode fs.FileMode
}

func (c *Change) folder() string { return filepath.Dir(c.target.Path) }

// readPresent reads those of the scope's files that a set brings or holds. It also gathers the
// contents of all that may be written.
func (c *Change) readPresent() (map[string]presentFile, error) {
	var names []string
	for _, r := range c.records {
		maps.Copy(c.contents, r.Replaced)
	}
	for _, set := range c.sets {
		for _, file := range set.Source.Files {
			names = append(names, file.Path)
			c.contents[file.digest()] = file.Contents
		}
		for _, h := range c.Held(set.Name, Files) {
			names = append(names, h.Path[0])
		}
		if c.covers(set, Files) {
			others, err := c.listOthers(set.Source)
			if err != nil {
				return nil, err
			}
			names = append(names, others...)
		}
	}
	slices.Sort(names)
	present := make(map[string]presentFile)
	for _, name := range slices.Compact(names) {
		path := filepath.Join(c.folder(), name)
		info, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		contents, err := safefile.Read(path, items.MaxFileSize)
		if err != nil {
			return nil, err
		}
		file := File{Path: name, Contents: contents, Executable: isExecutable(info.Mode(), contents)}
		present[name] = presentFile{file, info.Mode().Perm()}
		c.contents[file.digest()] = contents
	}
	return present, nil
}

// listOthers returns the files that the scope has now, and notes the links that the source lacks.
func (c *Change) listOthers(source Source) (names []string, err error) {
	present, err := Capture(c.store.Config.Places, c.folder())
	for _, file := range present.Files {
		names = append(names, file.Path)
	}
	for _, link := range present.LeftOut {
		isGiven := func(f File) bool { return f.Path == link || strings.HasPrefix(f.Path, link+"/") }
		if !slices.ContainsFunc(source.Files, isGiven) {
			c.extraLinks = append(c.extraLinks, link)
		}
	}
	return names, err
}

// fileEdits fail the save if a file has changed since, so that only what was shown is overwritten.
func (c *Change) fileEdits() (arrivals, departures []store.Edit, err error) {
	if !c.concerns(Files) {
		return nil, nil, nil
	}
	if c.target.Scope&(schema.User|schema.Project) == 0 {
		return nil, nil, errors.New("only the User and Project scopes have files besides their settings")
	}
	present, err := c.readPresent()
	if err != nil {
		return nil, nil, err
	}
	var files []File
	for _, name := range slices.Sorted(maps.Keys(present)) {
		files = append(files, present[name].File)
	}
	before := describeFiles(files)
	after, err := c.applySets(flatLayout(Files), before)
	if err != nil {
		return nil, nil, err
	}

	olds := before.Index()
	var staying []File
	for _, m := range after.Fields() {
		file := present[m.Name].File
		if !jsonedit.Equal(olds[m.Name], m.Value) {
			contents := append([]byte{}, c.contents[digestOf(m.Value)]...) // never nil, which is no file
			file = File{Path: m.Name, Contents: contents, Executable: m.Value.Get("executable").True()}
			arrivals = append(arrivals, c.writeFile(present[m.Name], file))
			c.written = append(c.written, file)
		}
		staying = append(staying, file)
	}
	news := after.Index()
	departing := slices.DeleteFunc(files, func(f File) bool { return news[f.Path] != nil })
	departing, err = c.withoutNeeded(departing, staying)
	for _, file := range departing {
		removal := store.WriteFile(c.fileTarget(file), file.Contents, nil, present[file.Path].mode)
		departures = append(departures, removal)
	}
	return arrivals, departures, err
}

func (c *Change) fileTarget(file File) config.Target {
	return config.Target{Scope: c.target.Scope, Path: filepath.Join(c.folder(), file.Path)}
}

func (c *Change) writeFile(old presentFile, file File) store.Edit {
	target := c.fileTarget(file)
	switch {
	case old.Path == "" && file.Executable && c.target.Scope == schema.Project:
		return store.WriteFile(target, nil, file.Contents, 0o755)
	case old.Path == "" && file.Executable:
		return store.WriteFile(target, nil, file.Contents, 0o700)
	case old.Executable == file.Executable || runtime.GOOS == "windows":
		return store.WriteFile(target, old.Contents, file.Contents, 0)
	}
	mode := old.mode &^ 0o111
	if file.Executable {
		mode |= (old.mode & 0o444) >> 2 // for all who may read it
	}
	return store.WriteFileAndMode(target, old.Contents, file.Contents, old.mode, mode)
}
