package items_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccdial/config"
	"ccdial/config/items"
)

// A recording is what Claude Code 2.1.358 made of some files.
type recording struct {
	Name     string
	Files    map[string]string
	Base64   map[string][]byte
	Symlinks map[string]string
	Git      bool
	Cwd      string
	Env      map[string]string
	Reads    []string
	Want     []string
	Expect   struct{ Items []recordedItem }
}

// load lays the files out below a temporary folder, which stands for the root.
func (r recording) load(t *testing.T) *config.Config {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	prefix := `"` + filepath.ToSlash(root)
	move := strings.NewReplacer(`"/project`, prefix+"/project", `"/home/user`, prefix+"/home")
	files := map[string]string{}
	maps.Copy(files, r.Files)
	for name, data := range r.Base64 {
		files[name] = string(data)
	}
	for name, text := range files {
		path := filepath.Join(root, name)
		os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(move.Replace(text)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	dir := filepath.Join(root, "project", r.Cwd)
	os.MkdirAll(dir, 0o700)
	if r.Git {
		os.Mkdir(filepath.Join(root, "project", ".git"), 0o700)
	}
	for link, target := range r.Symlinks {
		os.MkdirAll(filepath.Dir(filepath.Join(root, link)), 0o700)
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skip(err)
		}
	}
	home := filepath.Join(root, "home")
	env := config.Env{
		"HOME=" + home, "USERPROFILE=" + home, "APPDATA=" + home, "LOCALAPPDATA=" + home,
		"CCDIAL_MANAGED_DIR=" + filepath.Join(root, "etc", "claude-code"),
	}
	for name, value := range r.Env {
		env = append(env, name+"="+value)
	}
	places, err := config.Locate(env, dir)
	if err != nil {
		t.Fatal(err)
	}
	return config.Load(places)
}

func TestRecordedServers(t *testing.T) {
	for _, r := range recordings(t, "servers.jsonl") {
		var got []string
		for _, s := range items.ReadServers(r.load(t)).All {
			if s.State != items.NotLoaded && s.State != items.Shadowed {
				got = append(got, fmt.Sprint(s.Name, " ", s.Scope, " ", s.State))
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, r.Want) {
			t.Errorf("%s: got %q, want %q", r.Name, got, r.Want)
		}
	}
}

func TestAServerKnowsItsPlaceAndItsFlaw(t *testing.T) {
	c := recording{Files: map[string]string{
		"project/.mcp.json": "{\"mcpServers\": {\n\"a\": {\"url\": \"https://example.com\"}}}",
	}}.load(t)
	s := items.ReadServers(c).All[0]
	if s.File != filepath.Join(c.Dir, ".mcp.json") || s.Line() != 2 || s.Reason != items.MissingType {
		t.Errorf("got %+v", s)
	}
}
