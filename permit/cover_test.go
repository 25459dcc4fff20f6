package permit

import (
	"fmt"
	"testing"

	"ccdial/config/rule"
)

func entriesOf(t testing.TB, list List, texts ...string) []Entry {
	t.Helper()
	var entries []Entry
	for i, text := range texts {
		parsed, err := rule.Parse(text, list)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		entries = append(entries, Entry{Rule: parsed, File: "settings.json", Line: i + 1})
	}
	return entries
}

func isCovered(entries []Entry, entry *Entry) bool {
	for cover := range NewCoverage(entries).Of(entry) {
		if cover.Caveat == "" {
			return true
		}
	}
	return false
}

func TestCoverage(t *testing.T) {
	for _, c := range []struct {
		list    List
		rules   []string // is the last covered by the others?
		covered bool
	}{
		{Allow, []string{"Bash(npm *)", "Bash(npm test)"}, true},
		{Allow, []string{"Bash(npm:*)", "Bash(npm run *)"}, true},
		{Allow, []string{"Bash(npm test *)", "Bash(npm test:*)"}, true},
		{Allow, []string{"Bash(npm test*)", "Bash(npm test:*)"}, true},
		{Allow, []string{"Bash(git *)", "Bash(git * main)"}, true},
		{Allow, []string{"Bash(npm test:*)", "Bash(npm test:unit)"}, false},
		{Allow, []string{"Bash(npm test *)", "Bash(npm test*)"}, false},
		{Allow, []string{"Bash(make *)", "Bash(make a && deploy)"}, false},
		{Allow, []string{"Bash(echo *)", "Bash(echo $X)"}, false},
		{Allow, []string{"Bash(find *)", "Bash(find . -delete)"}, false},
		{Allow, []string{"Bash", "Bash(ls)"}, false},
		{Deny, []string{"Bash", "Bash(ls)"}, true},
		{Deny, []string{"Bash(timeout*)", "Bash(timeout:5000)"}, false},
		{Allow, []string{"Read", "Read(//tmp/**)"}, false},
		{Allow, []string{"Read(//tmp/**)", "Read(//tmp/a/*.txt)"}, true},
		{Allow, []string{"Read(//tmp/**)", "Edit(//tmp/a)"}, false},
		{Allow, []string{"Edit(src/**)", "Edit(src)"}, false},
		{Deny, []string{"Read(.env*)", "Read(./.env.*)"}, true},
		{Deny, []string{"Read(//**/*.pem)", "Read(~/a/b.pem)"}, false}, // the sandbox leaves the first out
		{Ask, []string{"Read(//**/*.pem)", "Read(~/a/b.pem)"}, true},
		{Deny, []string{"Read(.env)", "Read(**/.env)"}, false},
		{Deny, []string{"Read(**/.env)", "Read(.env)"}, true},
		{Deny, []string{"Edit(*.lock)", "Edit(a.lock)"}, false},
		{Deny, []string{"Edit(gen/**)", "Edit(./gen/a)"}, true},
		{Deny, []string{"Read(/a/b)", "Read(a/b)"}, false}, // in an additional directory
		{Allow, []string{"Read(*)", "Read"}, false},
		{Allow, []string{"Read", "Read(*)"}, true},
		{Deny, []string{"Read(**/*.pem)", "Read(~/b.pem)"}, false},
		{Deny, []string{"Read(a/)", "Read(a)"}, false},
		{Deny, []string{"Read(.env*)", "Read(!.env.a)", "Read(.env.a)"}, false},
		{Allow, []string{"WebFetch(domain:*.a.example)", "WebFetch(domain:x.y.a.example)"}, true},
		{Allow, []string{"WebFetch(domain:*.a.example)", "WebFetch(domain:a.example)"}, false},
		{Allow, []string{"mcp__a", "mcp__a__b"}, true},
		{Allow, []string{"mcp__a__*", "mcp__a"}, true},
		{Allow, []string{"mcp__a", "mcp__ab__c"}, false},
		{Deny, []string{"Task(x)", "Agent(x)"}, true},
		{Deny, []string{"R*", "Read"}, false},
	} {
		entries := entriesOf(t, c.list, c.rules...)
		if got := isCovered(entries, &entries[len(entries)-1]); got != c.covered {
			t.Errorf("%s %q: covered = %t", c.list, c.rules, got)
		}
	}
}

func TestOnlyAStrongerListCovers(t *testing.T) {
	entries := append(entriesOf(t, Allow, "Bash(git push)", "Bash(rm *)"), entriesOf(t, Deny, "Bash(git *)", "Bash(rm a)")...)
	if !isCovered(entries, &entries[0]) || isCovered(entries, &entries[3]) {
		t.Error("deny has to cover allow, and allow must not cover deny")
	}
}

func TestCoverageLooksAtFewRules(t *testing.T) {
	var texts []string
	for i := range 2000 {
		texts = append(texts, fmt.Sprintf("Bash(git c%d *)", i), fmt.Sprintf("Bash(git * t%d)", i), fmt.Sprintf("Read(*.k%d)", i),
			fmt.Sprintf("Read(//home/me/%d/**)", i), fmt.Sprintf("WebFetch(domain:h%d.example)", i))
	}
	entries := entriesOf(t, Allow, texts...)
	coverage := NewCoverage(entries)
	for i := range entries {
		looked := 0
		coverage.offerPatterns(&entries[i], func(*Entry, bool) bool { looked++; return true })
		if looked > 8 {
			t.Fatalf("%s is compared with %d rules", entries[i].Text, looked)
		}
	}
}
