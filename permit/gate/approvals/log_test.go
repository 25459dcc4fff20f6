package approvals

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func add(t *testing.T, log Log, entries ...Entry) {
	t.Helper()
	for _, entry := range entries {
		if err := log.Append(entry); err != nil {
			t.Error(err)
		}
	}
}

func numbers(t *testing.T, log Log, query Query) (found []int) {
	t.Helper()
	result, err := log.Find(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range result.Entries {
		found = append(found, entry.Number)
	}
	return found
}

func TestFind(t *testing.T) {
	log := Log{t.TempDir()}
	add(t, log,
		Entry{Tool: "Bash", Subject: `echo "Größe"`, Decision: "allow"},
		Entry{Tool: "Read", Subject: `C:\Notes`, Decision: "none", DryRun: "deny"},
	)
	file, _ := os.OpenFile(log.Path(), os.O_WRONLY|os.O_APPEND, 0)
	file.WriteString(`{"version":1,"decision":"deny","subj`)
	file.Close()
	add(t, log, Entry{Tool: "Bash", Subject: "git push", Decision: "deny"})

	for _, test := range []struct {
		query Query
		want  []int
	}{
		{Query{}, []int{4, 2, 1}},
		{Query{Limit: 2}, []int{4, 2}},
		{Query{Number: 2}, []int{2}},
		{Query{After: 1}, []int{4, 2}},
		{Query{Number: 3}, nil},
		{Query{Decision: "deny"}, []int{4}},
		{Query{Decision: "dry-run"}, []int{2}},
		{Query{Words: []string{"BASH", "push"}}, []int{4}},
		{Query{Words: []string{`"GRÖ`}}, []int{1}},
		{Query{Words: []string{`c:\n`}}, []int{2}},
		{Query{Words: []string{"subject"}}, nil},
	} {
		if got := numbers(t, log, test.query); !slices.Equal(got, test.want) {
			t.Errorf("%+v: got %v, want %v", test.query, got, test.want)
		}
	}
}

func TestSecretsAreMaskedBeforeTheSubjectIsCut(t *testing.T) {
	log := Log{t.TempDir()}
	token := "ghp_" + strings.Repeat("aB3x", 9)
	add(t, log, Entry{Subject: strings.Repeat("x ", maxSubject/2-6) + token + " and more", Decision: "none"})
	data, _ := os.ReadFile(log.Path())
	if strings.Contains(string(data), "ghp_aB") || !strings.Contains(string(data), `"cut":true`) {
		t.Errorf("the log ends in %s", data[len(data)-80:])
	}
}

func TestRacingHooksAreAllCountedAndANewLogStartsAgain(t *testing.T) {
	log := Log{t.TempDir()}
	last := time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC)
	check := func(id string, want int) {
		t.Helper()
		if summary, err := log.Summarise(); err != nil || summary.Rules[id].Count != want {
			t.Errorf("rule %s: got %+v, %v; want %d matches", id, summary.Rules, err, want)
		}
	}
	var group sync.WaitGroup
	for range 40 {
		group.Go(func() {
			add(t, log, Entry{Time: last, Decision: "allow", Rules: []string{"a"}})
			log.Summarise()
		})
	}
	group.Wait()
	check("a", 40)

	os.Remove(log.Path())
	for range 50 {
		add(t, log, Entry{Time: last.Add(time.Hour), Decision: "allow", Rules: []string{"b"}})
	}
	check("a", 0)
	check("b", 50)
}
