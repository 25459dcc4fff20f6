package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

func TestRestoreKeepsAllButTheRealChange(t *testing.T) {
	for name, c := range map[string]struct{ before, rewritten, want string }{
		"layout and ignored entries": {
			"\ufeff{\r\n\t\"x\": 1.0,\r\n\t\"permissions\": {\"allow\": [\"Bash(\", \"Read\"]}\r\n}",
			`{"permissions":{"allow":["Read"]},"x":1,"enabledPlugins":{"a@m":true}}`,
			"\ufeff{\r\n\t\"x\": 1.0,\r\n\t\"permissions\": {\"allow\": [\"Bash(\", \"Read\"]},\r\n\t\"enabledPlugins\": {\r\n\t\t\"a@m\": true\r\n\t}\r\n}"},
		"an edit made meanwhile": {
			`{"model": "opus", "permissions": {"deny": ["Bash(", "Read", "Edit"]}}`,
			`{"permissions":{"deny":["Edit","Write"]}}`,
			`{"permissions": {"deny": ["Bash(", "Edit", "Write"]}}`},
		"an alias": {
			`{"additionalMarketplaces": {"a": {"source": {"source": "github", "repo": "a/a"}}}}`,
			`{"extraKnownMarketplaces":{}}`,
			`{"additionalMarketplaces": {}}`},
		"a beaten alias in a void file": {
			`{"model": 3, "additionalMarketplaces": {"a": 1}, "extraKnownMarketplaces": {"b": 1}}`,
			`{"model":3,"extraKnownMarketplaces":{"b":1}}`,
			`{"model": 3, "additionalMarketplaces": {"a": 1}, "extraKnownMarketplaces": {"b": 1}}`},
		"the last plugin":       {`{"a": 1, "enabledPlugins": {"a@m": true}}`, `{"a":1,"enabledPlugins":{}}`, `{"a": 1}`},
		"no change":             {`{ "enabledPlugins": { } }`, `{"enabledPlugins":{}}`, `{ "enabledPlugins": { } }`},
		"a file that is void":   {`{"model": 3, "a": 1}`, `{"model":3,"a":2}`, `{"model": 3, "a": 2}`},
		"a rewrite cut short":   {`{"a": 1}`, ``, `{"a": 1}`},
		"a file being typed in": {`{}`, `{"model":`, `{"model":`},
	} {
		got, err := restore(schema.Newest(), Change{Scope: schema.User, Before: []byte(c.before), After: []byte(c.rewritten)})
		if err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestSnapshotTellsARewriteFromAnEdit(t *testing.T) {
	const (
		mine      = `{"model": "claude-opus-4-1", "permissions": {"allow": ["Bash("]}}`
		migrated  = "{\n  \"permissions\": {\n    \"allow\": []\n  },\n  \"model\": \"opus\"\n}\n"
		repaired  = `{"model": "opus", "permissions": {"allow": ["Bash("]}}`
		tidied    = "{\n  \"model\": \"claude-opus-4-1\",\n  \"permissions\": {\n    \"allow\": []\n  }\n}\n"
		mistyped  = "{\n  \"model\": \"opus\",\n  \"permissions\": {\n    \"allow\": [\n      \"Read(\"\n    ]\n  }\n}\n"
		reworded  = `{ "model": "haiku" }`
		saveFirst = `{"model": "opus", "permissions": {"allow": ["Read"]}}`
	)
	for name, c := range map[string]struct {
		save, killed bool
		written      string
		want         string
		entries      int
	}{
		"a migration":             {written: migrated, want: repaired, entries: 1},
		"ccdial killed":           {killed: true, written: migrated, want: repaired, entries: 1},
		"nothing":                 {written: mine, want: mine},
		"an edit by hand":         {written: reworded, want: reworded},
		"an ignored entry cut":    {written: tidied, want: tidied},
		"an ignored entry typed":  {killed: true, written: mistyped, want: mistyped},
		"a save before a rewrite": {save: true, written: strings.Replace(migrated, "[]", "[\n      \"Read\"\n    ]", 1), want: saveFirst, entries: 2},
	} {
		home := t.TempDir()
		places := config.Places{Catalogue: schema.Newest(), Dir: home, ClaudeDir: home, ManagedDir: filepath.Join(home, "etc"), StateDir: filepath.Join(home, "state")}
		s := Store{Config: config.Load(places), Now: time.Now}
		user := s.Config.UserFile()
		os.WriteFile(user.Path, []byte(mine), 0o600)
		snapshot, err := s.takeSnapshot("migration", 0, []config.Target{user})
		if err != nil {
			t.Fatal(err)
		}
		if c.save {
			if _, err := s.Commit("set", Set(user, []string{"permissions", "allow"}, jsonedit.NewStrings("Read"))); err != nil {
				t.Fatal(err)
			}
		}
		os.WriteFile(user.Path, []byte(c.written), 0o600)
		if s.recoverSnapshot() {
			t.Errorf("%s: a snapshot was taken from its living holder", name)
		}
		if c.killed {
			snapshot.lock.Release()
			s.recoverSnapshot()
		} else {
			snapshot.Restore()
		}
		if got, _ := os.ReadFile(user.Path); string(got) != c.want || len(s.ids()) != c.entries || safefile.Exists(s.snapshotPath()) {
			t.Errorf("%s: got %s, with %d history entries", name, got, len(s.ids()))
		}
	}
}
