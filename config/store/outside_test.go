package store

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

// outsideTitles lists the entries by others, newest first.
func (f fixture) outsideTitles() (titles []string) {
	for e := range f.History() {
		if e.Outside {
			titles = append(titles, e.Title)
		}
	}
	return titles
}

func TestOutsideWords(t *testing.T) {
	const (
		user  = schema.User
		local = schema.Local
		stop  = `{"type": "command", "command": "a"}`
		other = `{"type": "command", "command": "b"}`
	)
	allow := func(rules string) string { return `{"permissions": {"allow": [` + rules + `]}}` }
	hooks := func(event, groups string) string { return `{"hooks": {"` + event + `": [` + groups + `]}}` }
	for _, c := range []struct {
		scope         schema.Scope
		before, after string
		words         string // "" for no entry
		isAlarm       bool
	}{
		// Claude Code's own doing, and layout.
		{user, `{"verbose": true, "model": "opus"}`, "\ufeff{\"model\":\"opus\",\r\n\"verbose\":true}", "", false},
		{user, allow(`"Bash(a)", "Bash(b)"`), allow(`"Bash(b)", "Bash(a)", "Bash(a)"`), "", false},
		{user, `{"effortLevel": "max", "permissions": {"deny": ["Bash("]}}`, `{"permissions": {"deny": []}}`, "", false},
		{user, `{}`, `{"permissions": {}, "hooks": {}, "env": {}}`, "", false},
		{user, `{"model": "claude-opus-4-1"}`, `{"model": "opus"}`, "", false},
		{user, `{"model": "claude-opus-4-20250514"}`, `{"model": "opus"}`, "", false},
		{user, `{}`, `{"env": {"DISABLE_AUTOUPDATER": "1"}}`, "", false},
		{user, `{}`, `{"theme": "light", "editorMode": "vim"}`, "", false},
		{local, `{}`, allow(`"Bash(npm test *)", "mcp__docs__search", "WebSearch"`), "", false},
		{local, `{}`, `{"permissions": {"allow": ["Bash(ls)"], "deny": [], "ask": []}}`, "", false},
		{user, hooks("Stop", `{"hooks": [`+stop+`]}, {"hooks": [`+other+`]}`),
			hooks("Stop", `{"hooks": [`+other+`, `+stop+`]}`), "", false},

		// Changes that need no attention.
		{user, `{"model": "sonnet"}`, `{"model": "opus"}`, "model set to opus", false},
		{user, `{}`, allow(`"Bash(ls)"`), "Bash(ls) allowed", false},
		{user, `{}`, `{"permissions": {"deny": ["Bash(rm *)"]}}`, "deny rule Bash(rm *) added", false},
		{user, hooks("Stop", `{"hooks": [`+stop+`]}`), `{}`, "a Stop hook removed", false},
		{local, allow(`"Bash(a)", "Bash(b)"`), `{}`, "2 allow rules removed", false},
		{user, `{"newerKey": 1}`, `{}`, "newerKey removed", false},
		{user, `{"model": "opus"}`, `{"model": "opus"`, "User settings are no longer JSON, model removed", false},

		// A protection goes, or something new runs.
		{local, `{}`, allow(`"Bash(a)", "Bash(b)", "Bash"`), "Bash and 2 more allowed", true},
		{local, `{}`, allow(`"mcp__github"`), "mcp__github allowed", true},
		{user, `{"sandbox": {"enabled": true}}`, `{}`, "sandbox.enabled removed", true},
		{user, `{}`, `{"disableAllHooks": true}`, "disableAllHooks set to true", true},
		{user, `{}`, `{"permissions": {"defaultMode": "bypassPermissions"}}`,
			"permissions.defaultMode set to bypassPermissions", true},
		{user, hooks("PreToolUse", `{"hooks": [`+stop+`]}`), `{}`, "a PreToolUse hook removed", true},
		{user, `{}`, `{"apiKeyHelper": "get-key"}`, "apiKeyHelper set to get-key", true},
		{user, `{}`, `{"env": {"ANTHROPIC_BASE_URL": "https://a.example", "MY_TOKEN": "hunter2hunter2"}}`,
			"env.ANTHROPIC_BASE_URL set to https://a.example, env.MY_TOKEN added", true},
		{user, `{"permissions": {"ask": ["Bash"]}}`, `{"permissions": {"ask": ["Bash"]}, "cleanupPeriodDays": "x"}`,
			"User settings stopped loading, ask rule Bash removed", true},
	} {
		f := newFixture(t, "{}")
		f.put(f.Config.GlobalFile, `{"theme": "light", "editorMode": "vim", "disableAllHooks": true}`)
		file := f.Config.File(c.scope).Path
		f.put(file, c.before)
		f.NoteOutside()
		f.put(file, c.after)
		f.NoteOutside()
		f.NoteOutside()
		titles := f.outsideTitles()
		isAlarm := len(Alarms(f.Config.Places)) > 0
		if fmt.Sprint(titles) != "["+c.words+"]" || isAlarm != c.isAlarm {
			t.Errorf("%s to %s gives %q, alarm %t; want %q, %t", c.before, c.after, titles, isAlarm, c.words, c.isAlarm)
		}
	}
}

func TestOwnSavesAreNeverOutside(t *testing.T) {
	f := newFixture(t, "{}")
	f.NoteOutside()
	var all sync.WaitGroup
	for i := range 20 {
		all.Go(func() { f.save(Add(f.user, path("permissions.deny"), jsonedit.NewString(fmt.Sprint("Tool", i)))) })
		all.Go(func() { f.NoteOutside() })
	}
	all.Wait()
	if titles := f.outsideTitles(); titles != nil {
		t.Errorf("recorded %q", titles)
	}
}

func TestRacingLooksRecordOnce(t *testing.T) {
	f := newFixture(t, `{"model": "opus"}`)
	f.NoteOutside()
	f.put(f.user.Path, "{}")
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { f.NoteOutside() })
	}
	all.Wait()
	if titles := f.outsideTitles(); len(titles) != 1 {
		t.Errorf("recorded %q", titles)
	}
}

func TestHalfWrittenFileIsNoChange(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells whether a file is open for writing")
	}
	const whole = `{"permissions": {"deny": ["Bash"]}}`
	f := newFixture(t, whole)
	f.NoteOutside()
	file, err := os.Create(f.user.Path)
	if err != nil {
		t.Fatal(err)
	}
	file.WriteString(whole[:20])
	f.NoteOutside()
	file.WriteString(whole[20:])
	file.Close()
	f.NoteOutside()
	if titles := f.outsideTitles(); titles != nil {
		t.Errorf("recorded %q", titles)
	}
}

func TestLinkedUserFileIsWatchedByItsName(t *testing.T) {
	f := newFixture(t, `{"permissions": {"deny": ["Bash"]}}`)
	target := filepath.Join(t.TempDir(), "dotfile.json")
	if os.Rename(f.user.Path, target) != nil || os.Symlink(target, f.user.Path) != nil {
		t.Skip("cannot make a link")
	}
	f.FollowSymlink = true
	f.save(Set(f.user, path("model"), value(`"opus"`)))
	os.Remove(f.user.Path)
	f.put(f.user.Path, `{"model": "opus"}`)
	f.NoteOutside()
	if titles := fmt.Sprint(f.outsideTitles()); titles != "[deny rule Bash removed]" {
		t.Errorf("recorded %s", titles)
	}
}

func TestOutsideEntriesPushOutNoneOfOurs(t *testing.T) {
	f := newFixture(t, "{}")
	f.save(Set(f.user, path("model"), value(`"opus"`)))
	var ids []int
	for id := maxEntries + 10; id > 1; id-- {
		ids = append(ids, id)
		safefile.WriteState(f.entryPath(id), nil)
		safefile.WriteState(f.outsidePath(id), nil)
	}
	f.prune(append(ids, 1))
	if kept := len(f.ids()); kept != maxOutsideEntries+1 {
		t.Errorf("%d entries are left", kept)
	}
	if err := f.undo(0); err != nil {
		t.Error(err)
	}
	f.want("{}")
}

func TestUndoOfAnAgentTakesAYes(t *testing.T) {
	f := newFixture(t, "{}")
	agent := config.Target{Scope: schema.User, Path: filepath.Join(f.Config.ClaudeDir, "agents", "dba.md")}
	f.put(agent.Path, "allowed-tools: Read")
	f.save(WriteFile(agent, []byte("allowed-tools: Read"), []byte("tools: Read"), 0))
	var asked []schema.Consequence
	f.Approve = func(r Result) error {
		asked = f.Consequences(r)
		return nil
	}
	if err := f.undo(0); err != nil || len(asked) != 1 || filepath.Base(asked[0].File) != "dba.md" {
		t.Errorf("got %v, after asking about %v", err, asked)
	}
}
