package sets

import (
	"path/filepath"
	"strings"
	"testing"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// Whatever is read names no file outside its folder, and arrives the same when it is sent on.
func FuzzRead(f *testing.F) {
	f.Add(`{"model": "opus", "permissions": {"deny": ["Read(./.env)"]}}`)
	f.Add(`{"files": [{"scope": "user", "path": "/home/a/.claude/settings.json", "settings": {"verbose": true}}]}`)
	f.Add(streamStart + `1,"folder":true,"settings":"{}","servers":{"db":{"command":"x"}},` +
		`"files":[{"path":"rules/a.md","contents":"YQ=="}]}`)
	f.Fuzz(func(t *testing.T, input string) {
		source, err := Read(schema.User, "source", strings.NewReader(input))
		if err != nil {
			return
		}
		for _, file := range source.Files {
			if !filepath.IsLocal(file.Path) {
				t.Fatalf("%q lies outside", file.Path)
			}
		}
		sent, err := source.Stream()
		if err != nil {
			t.Fatal(err)
		}
		arrived, err := Read(schema.User, "stream", strings.NewReader(string(sent)))
		if err != nil || !jsonedit.Equal(arrived.Settings, source.Settings) || len(arrived.Files) != len(source.Files) {
			t.Fatalf("%s arrives as %s, %v", source.Settings, arrived.Settings, err)
		}
	})
}
