package session

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func said(text string) string {
	quoted, _ := json.Marshal(text)
	return `{"type":"user","message":{"content":` + string(quoted) + "}}\n"
}

func answered(block string) string {
	return `{"type":"assistant","message":{"model":"m","content":[` + block + "]}}\n"
}

func matching(dir, typed string) string {
	query := NewQuery(typed)
	hits, _ := Search(context.Background(), dir, query)
	list, _ := List(dir, math.MaxInt, nil)
	var ids []string
	for _, l := range list {
		if l.Matches(query, hits[l.ID]) {
			ids = append(ids, l.ID)
		}
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func TestSearch(t *testing.T) {
	dir := t.TempDir()
	add := func(name string, lines ...string) {
		write(t, filepath.Join(dir, "projects", "p", name+".jsonl"), strings.Join(lines, ""))
	}
	add("1", said("Opening"), said(`Привет "World" <b> a&&b`), answered(`{"type":"text","text":"Rounding"}`))
	add("2", said("Start"), answered(`{"type":"tool_use","name":"Bash","input":{"command":"kubectl get"}}`),
		`{"type":"user","message":{"content":[{"type":"tool_result","content":"crashloop"}]}}`+"\n",
		answered(`{"type":"thinking","thinking":"pondering"}`))
	add("2/subagents/agent-a", answered(`{"type":"text","text":"Delegated"}`))
	add("3", said("<command-name>/clear</command-name>"))
	add("4", said("<command-name>/review</command-name>"), answered(`{"type":"text","text":"Fine"}`))
	for typed, want := range map[string]string{
		"": "1 2 4", "ROUND": "1", "привет": "1", `"world"`: "1", "a&&b <B>": "1", "opening rounding": "1",
		"kubectl delegated": "2", "bash": "2", "/review": "4",
		"rounding kubectl": "", "crashloop": "", "pondering": "", "assistant": "", "clear": "",
	} {
		if got := matching(dir, typed); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

// The test that spares a line its decoding must pass whatever the line holds.
func FuzzSearchFindsWhatIsThere(f *testing.F) {
	f.Add("Plain words", "WORD")
	f.Add("a \"Quoted\\path\" <tag>\n", `"quoted\p`)
	f.Add("ÉCOLE 価格", "école 価")
	f.Fuzz(func(t *testing.T, text, typed string) {
		s := searcher{Query: NewQuery(typed)}
		if strings.ContainsAny(text, "İK") { // their lower case is ASCII
			t.Skip()
		}
		if missed := s.wordsIn(text) &^ s.wordsThatMayBeIn([]byte(said(text))); missed != 0 {
			t.Errorf("%q is ruled out of %q", typed, text)
		}
	})
}

func TestListerLooksOnlyAtWhatRuns(t *testing.T) {
	dir := t.TempDir()
	transcript := func(id, text string) { write(t, filepath.Join(dir, "projects", "p", id+".jsonl"), said(text)) }
	run := func(state string) {
		entry := fmt.Sprintf(`{"sessionId":"live","status":%q}`, state)
		write(t, filepath.Join(dir, "sessions", fmt.Sprint(os.Getpid(), ".json")), entry)
	}
	var lister Lister
	now := time.Now()
	want := func(want string, wantChanged bool) {
		t.Helper()
		var changed bool
		lister, changed = lister.Update(dir, 10, now)
		var got []string
		for _, l := range lister.Listings {
			got = append(got, l.State()+":"+l.Title())
		}
		slices.Sort(got)
		if strings.Join(got, " ") != want || changed != wantChanged {
			t.Errorf("got %v and %t, want %s and %t", got, changed, want, wantChanged)
		}
	}
	transcript("live", "a")
	transcript("past", "b")
	run("busy")
	want("busy:a ended:b", true)
	transcript("past", "bb")
	want("busy:a ended:b", false)
	transcript("live", "aa")
	run("waiting")
	want("ended:b waiting:aa", true)
	now = now.Add(maxListAge + time.Second)
	want("ended:bb waiting:aa", true)

	transcript("new", "c")
	os.Chtimes(filepath.Join(dir, "projects", "p"), now, now) // a coarse clock may not have moved
	want("ended:bb ended:c waiting:aa", true)
}
