package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

type fixture struct {
	*testing.T
	Store
	user config.Target
}

func newFixture(t *testing.T, user string) fixture {
	root := t.TempDir()
	env := config.Env{"HOME=" + root + "/home", "USERPROFILE=" + root + "/home", "CCDIAL_MANAGED_DIR=" + root + "/managed",
		"CCDIAL_CONFIG_DIR=" + root + "/config", "CCDIAL_STATE_DIR=" + root + "/state"}
	places, err := config.Locate(env, root)
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{t, Store{Config: config.Load(places), Now: time.Now}, places.UserFile()}
	f.put(f.user.Path, user)
	return f
}

func (f fixture) put(path, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		f.Fatal(err)
	}
}

func (f fixture) want(text string) {
	f.Helper()
	if got, _ := os.ReadFile(f.user.Path); string(got) != text {
		f.Errorf("the file holds %s, want %s", got, text)
	}
}

func (f fixture) save(edits ...Edit) {
	f.Helper()
	if _, err := f.Commit("test", edits...); err != nil {
		f.Error(err)
	}
}

func (f fixture) undo(id int) error {
	entry, err := f.Undoable(id)
	if err == nil {
		_, err = f.Undo(entry)
	}
	return err
}

func value(text string) *jsonedit.Value {
	v, err := jsonedit.ParseValue(text)
	if err != nil {
		panic(err)
	}
	return v
}

func path(key string) []string { return strings.Split(key, ".") }

func TestRacingSavesAllLand(t *testing.T) {
	f := newFixture(t, "{}")
	var saves sync.WaitGroup
	for i := range 40 {
		saves.Go(func() { f.save(Set(f.user, []string{"env", fmt.Sprint("V", i)}, jsonedit.NewString("x"))) })
	}
	saves.Wait()
	if saved, entries := (config.Places{Catalogue: schema.Newest()}).ReadFile(f.user).Saved("env").Len(), len(f.ids()); saved != 40 || entries != 40 {
		t.Errorf("%d values and %d history entries", saved, entries)
	}
}

func TestOnlyTheEditedSettingConflicts(t *testing.T) {
	f := newFixture(t, `{"model": "theirs", "verbose": true}`)
	_, err := f.Commit("test", Expect(f.user, path("model"), value(`"seen"`)), Set(f.user, path("model"), value(`"mine"`)))
	if _, ok := errors.AsType[*ConflictError](err); !ok {
		t.Errorf("got %v, want a conflict", err)
	}
	f.save(Expect(f.user, path("verbose"), value("true")), Unset(f.user, path("verbose")))
	f.want(`{"model": "theirs"}`)
}

func TestAnEditIsRedoneOverAWriteThatBeatsIt(t *testing.T) {
	f := newFixture(t, `{"a": 1}`)
	var once sync.Once
	f.save(Transform(f.user, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		once.Do(func() { f.put(f.user.Path, `{"a": 2}`) })
		return root.With(value(`"opus"`), "model"), nil
	}))
	f.want(`{"a": 2, "model": "opus"}`)
}

func TestAFailedFilePutsTheOthersBack(t *testing.T) {
	f := newFixture(t, `{"a": 1}`)
	project := f.Config.File(schema.Project).Target
	writes := 0
	_, err := f.Commit("test", Set(f.user, path("model"), value(`"opus"`)), Transform(project, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		writes++
		f.put(project.Path, fmt.Sprintf(`{"a": %d}`, writes))
		return root.With(value(`"opus"`), "model"), nil
	}))
	if f.want(`{"a": 1}`); err == nil || len(f.ids()) > len(f.outsideTitles()) {
		t.Errorf("got %v, want an error and no entry of ccdial's own", err)
	}
}

func TestApply(t *testing.T) {
	for _, c := range []struct{ have, partial, want string }{
		{`{"env": {"A": "1"}}`, `{"env": {"B": "2"}}`, `{"env": {"A": "1", "B": "2"}}`},
		{`{"permissions": {"deny": ["Read"]}}`, `{"permissions": {"deny": ["Edit", "Read"]}}`, `{"permissions": {"deny": ["Read", "Edit"]}}`},
		{`{"fallbackModel": ["a"]}`, `{"fallbackModel": ["b"]}`, `{"fallbackModel": ["b"]}`},
		{`{"env": {"A": "1"}, "model": "a"}`, `{"env": {"A": null}, "voice": {"mode": null}}`, `{"model": "a"}`},
		{`{"hooks": {"Stop": [{"hooks": [], "matcher": ""}]}}`, `{"hooks": {"Stop": [{"matcher": "", "hooks": []}]}}`, `{"hooks": {"Stop": [{"hooks": [], "matcher": ""}]}}`},
	} {
		f := newFixture(t, c.have)
		for range 2 {
			f.save(Transform(f.user, func(root *jsonedit.Value) (*jsonedit.Value, error) {
				return Overlay(f.Config.Catalogue.Root(f.user.Scope), root, value(c.partial))
			}))
			f.want(c.want)
		}
	}
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	for _, c := range []struct{ before, after, now, want string }{
		{`{"a": 1}`, `{"a": 2}`, `{"b": 3, "a": 2}`, `{"b": 3, "a": 1}`},
		{`{"a": 1}`, `{"a": 1, "o": {"x": 1}}`, `{"a": 1, "o": {"x": 1, "y": 2}}`, `{"a": 1, "o": {"y": 2}}`},
		{`{"l": [1]}`, `{"l": [1, 2]}`, `{"l": [1, 2, 3]}`, `{"l": [1, 3]}`},
		{`{"l": [1, 2, 3]}`, `{"l": [1, 3]}`, `{"l": [0, 1, 3, 4]}`, `{"l": [0, 1, 2, 3, 4]}`},
		{`{"a": 1}`, `{"a": 2}`, `{"a": 3}`, ""},
		{`{"l": [1]}`, `{"l": [1, 2]}`, `{"l": [1, 5]}`, ""},
		{`{"a": 1,}`, `{"a": 1}`, `{"a": 1, "b": 2}`, ""},
	} {
		f := newFixture(t, c.before)
		f.save(Rewrite(f.user, []byte(c.before), []byte(c.after)))
		f.put(f.user.Path, c.now)
		err := f.undo(0)
		if c.want == "" {
			if f.want(c.now); err == nil || !strings.Contains(err.Error(), "has changed since") {
				t.Errorf("undoing %s in %s: %v", c.after, c.now, err)
			}
			continue
		}
		if f.want(c.want); err != nil {
			t.Error(err)
		}
	}
}

func TestUndoingEverythingRestoresTheBytes(t *testing.T) {
	const original = "\ufeff{\r\n\t\"x\" : 1.50,\r\n\t\"env\": { \"A\": \"\\u0041\" }\r\n}"
	r := rand.New(rand.NewPCG(1, 2))
	f := newFixture(t, original)
	for range 40 {
		word := jsonedit.NewString(string(rune('A' + r.IntN(3))))
		f.save([]Edit{
			Set(f.user, []string{"env", word.Text}, word), Unset(f.user, []string{"env", word.Text}),
			Add(f.user, path("permissions.deny"), word), Remove(f.user, path("permissions.deny"), word),
		}[r.IntN(4)])
	}
	for f.undo(0) == nil {
	}
	f.want(original)
}

// The first format of the history has to open in every later release.
func TestHistoryVersion1(t *testing.T) {
	f := newFixture(t, `{"a": 2}`)
	f.put(f.entryPath(7), `{"version":1,"time":"2027-01-02T03:04:05Z","title":"set a","changes":[{"scope":"user","path":`+
		jsonedit.Quote(f.user.Path)+`,"before":"eyJhIjogMX0=","after":"eyJhIjogMn0="}]}`)
	f.put(f.entryPath(3), "{cut off")
	f.put(f.entryPath(2), `{"version":99}`)
	if err := f.undo(0); err != nil {
		t.Fatal(err)
	}
	f.want(`{"a": 1}`)
	var got []string
	for e := range f.History() {
		got = append(got, fmt.Sprint(e.ID, " ", e.Title, " ", e.Undone, " ", e.Err != nil))
	}
	if want := []string{"8 undo 7: set a false false", "7 set a true false", "3  false true", "2  false true"}; !slices.Equal(got, want) {
		t.Errorf("the history is %q", got)
	}
}

func TestRemovingAValueCanUncoverALaxOne(t *testing.T) {
	f := newFixture(t, `{"skipWebFetchPreflight": true}`)
	local := f.Config.File(schema.Local).Target
	f.put(local.Path, `{"skipWebFetchPreflight": false}`)
	f.Config = f.Config.Reloader()()
	plan, err := f.Plan(Unset(local, path("skipWebFetchPreflight")))
	found := f.Consequences(plan)
	if err != nil || len(found) != 1 || config.DescribeConsequence(found[0]) != "loosens skipWebFetchPreflight: true" {
		t.Errorf("got %v, %v", found, err)
	}
}

// A damaged entry is listed, and undone or refused, without a crash.
func FuzzEntry(f *testing.F) {
	f.Add(`{"version":1,"title":"set a","changes":[{"scope":"user","path":"a","before":"eyJhIjogMX0=","after":null}]}`)
	f.Add(`{"version":1,"changes":[{"scope":"local","server":{"name":"a"},"plain":{"counterpart":"b"}}],"only":["a"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		s := Store{Config: &config.Config{}}
		e := s.decode(1, []byte(text)).Summarized()
		if e.Err != nil && e.Changes != nil {
			t.Errorf("a damaged entry has changes: %v", e.Err)
		}
		e.Part([]string{"a"})
		s.reversal(e)
		for _, change := range e.Changes {
			change.Diff(config.Places{}, false)
		}
	})
}
