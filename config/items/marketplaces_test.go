package items

import (
	"testing"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

func TestBlockedPathSpellings(t *testing.T) {
	source := func(kind, path string) *jsonedit.Value {
		v := jsonedit.NewObject().With(jsonedit.NewString(kind), "source")
		return v.With(jsonedit.NewString(path), "path")
	}
	for _, c := range []struct {
		release, kind, path string
		want                bool
	}{
		{"2.1.358", "directory", "/home/user/mk/", true},
		{"2.1.358", "directory", "/home/user/x/..//mk", true},
		{"2.1.358", "directory", "/home/user/MK", true},
		{"2.1.358", "directory", "~/mk", true},
		{"2.1.358", "directory", "/home/user", false},
		{"2.1.358", "file", "/home/user/mk", false},
		{"2.1.328", "directory", "/home/user/mk", true},
		{"2.1.328", "directory", "/home/user/mk/", false},
	} {
		places := config.Places{Home: "/home/user", Catalogue: schema.For(c.release)}
		got := blocks(&config.Config{Places: places}, source(c.kind, c.path), source("directory", "/home/user/mk"))
		if got != c.want {
			t.Errorf("%s: the %s %s blocks: %v", c.release, c.kind, c.path, got)
		}
	}
}
