package paths

import (
	"io/fs"
	"os"
	"path/filepath"
)

const (
	// MaxLength is the longest path that Linux opens. No links are followed in a longer one.
	MaxLength = 4096

	maxLinks      = 40      // followed for one path, as in Linux; this ends a loop of links
	maxRemembered = 100_000 // paths in a Cache, which starts afresh beyond that
)

// Real makes path absolute and follows its symbolic links, also those that lead
// nowhere. The part that does not exist is kept as written.
func Real(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if len(path) > MaxLength {
		return path
	}
	linksLeft := maxLinks
	return follow(path, &linksLeft)
}

func follow(path string, linksLeft *int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	parent = follow(parent, linksLeft)
	path = filepath.Join(parent, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil || *linksLeft == 0 {
		return path
	}
	*linksLeft--
	return follow(Abs("", parent, target), linksLeft)
}

// A Cache follows the links of many paths, and looks at each folder only once.
// It does not notice later changes, and is not safe for concurrent use.
type Cache map[string]destination

type destination struct {
	path   string
	exists bool
}

// Real is like [Real], but returns a relative path as it is.
func (c Cache) Real(path string) string {
	if len(path) > MaxLength || !filepath.IsAbs(path) {
		return path
	}
	if len(c) > maxRemembered {
		clear(c)
	}
	return c.lookUp(path).path
}

func (c Cache) lookUp(path string) destination {
	if known, ok := c[path]; ok {
		return known
	}
	folder := filepath.Dir(path)
	if folder == path {
		return destination{path: path, exists: true}
	}
	parent := c.lookUp(folder)
	found := destination{path: filepath.Join(parent.path, filepath.Base(path))}
	if parent.exists {
		info, err := os.Lstat(found.path)
		found.exists = err == nil
		// Windows reports a junction as irregular.
		if found.exists && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			found.path = Real(found.path)
		}
	}
	c[path] = found
	return found
}
