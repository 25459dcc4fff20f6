package paths

import (
	"os"
	"path/filepath"
	"testing"
)

func TestHomeIsReadAndWritten(t *testing.T) {
	home := filepath.FromSlash("/home/me")
	for written, path := range map[string]string{
		"~":          "/home/me",
		"~/a/b":      "/home/me/a/b",
		"~other/a":   "~other/a",
		"/home/meat": "/home/meat",
	} {
		written = filepath.FromSlash(written)
		path = filepath.FromSlash(path)
		if got := Expand(home, written); got != path {
			t.Errorf("Expand(%q) = %q, want %q", written, got, path)
		}
		if got := Tilde(home, path); got != written {
			t.Errorf("Tilde(%q) = %q, want %q", path, got, written)
		}
	}
}

func TestLinksAreFollowed(t *testing.T) {
	root := Real(t.TempDir())
	if err := os.Mkdir(filepath.Join(root, "real"), 0o700); err != nil {
		t.Fatal(err)
	}
	links := map[string]string{"link": "real", "chain": "link", "dangling": "gone", "loop": "loop"}
	for name, target := range links {
		if err := os.Symlink(target, filepath.Join(root, name)); err != nil {
			t.Skip(err)
		}
	}
	cache := Cache{}
	for path, want := range map[string]string{
		"real/x":     "real/x",
		"link/new/x": "real/new/x",
		"chain":      "real",
		"dangling":   "gone",
		"dangling/x": "gone/x",
		"loop/x":     "loop/x",
	} {
		path = filepath.Join(root, path)
		want = filepath.Join(root, want)
		if got := Real(path); got != want {
			t.Errorf("Real(%q) = %q, want %q", path, got, want)
		}
		if got := cache.Real(path); got != want {
			t.Errorf("Cache.Real(%q) = %q, want %q", path, got, want)
		}
	}
}
