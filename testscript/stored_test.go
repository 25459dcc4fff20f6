//go:build linux || darwin

package testscript_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"ccdial/internal/safefile"
)

func init() { commands["stored"] = positive(unpackStored) }

// The files in testdata/stored were written by released builds, in a home at this path.
const (
	storedHome = "/home/user"
	storedKey  = "b3ef38a0afceea3ca9b5eded4c86fbff" // names the records of its User file
)

// unpackStored puts what a released build stored into the scenario's home. Only the paths by
// which records name a settings file are changed, since the home is another.
func unpackStored(ts *testscript.TestScript, args []string) {
	version := operands(ts, nil, args, 1, 1, "stored VERSION")[0]
	home := ts.Getenv("HOME")
	const settings = "/.claude/settings.json"
	rename := strings.NewReplacer(
		"claude/", ".claude/",
		"config/", ".config/ccdial/",
		"state/", ".local/state/ccdial/",
		storedKey, safefile.Key(home+settings))
	ts.Setenv("CCDIAL_CONFIG_DIR", filepath.Join(home, ".config/ccdial"))
	ts.Setenv("CCDIAL_STATE_DIR", filepath.Join(home, ".local/state/ccdial"))

	stored := os.DirFS(filepath.Join("testdata", "stored", version))
	ts.Check(fs.WalkDir(stored, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(stored, name)
		ts.Check(err)
		data = bytes.ReplaceAll(data, []byte(`"`+storedHome+"/."), []byte(`"`+home+"/."))
		path := filepath.Join(home, rename.Replace(name))
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
		return os.WriteFile(path, data, 0o600)
	}))
}
