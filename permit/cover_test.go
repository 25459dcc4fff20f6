package permit

import (
	"fmt"
	"testing"

	"ccdial/config/rule"
)

func entriesOf(t testing.TB, list rule.List, texts ...string) []Entry {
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
		list    rule.List
		rules   []string // is the last covered by the others?
		covered bool
	}{
		{rule.Allow, []string{"Bash(npm *)", "Bash(npm test)"}, true},
		{rule.Allow, []string{"Bash(npm:*)", "Bash(npm run *)"}, true},
		{rule.Allow, []string{"Bash(npm test *)", "Bash(npm test:*)"}, true},
		{rule.Allow, []string{"Bash(npm test*)", "Bash(npm test:*)"}, true},
		{rule.Allow, []string{"Bash(git *)", "Bash(git * main)"}, true},
		{rule.Allow, []string{"Bash(npm test:*)", "Bash(npm test:unit)"}, false},
		{rule.Allow, []string{"Bash(npm test *)", "Bash(npm test*)"}, false},
		{rule.Allow, []string{"Bash(make *)", "Bash(make a && deploy)"}, false},
		{rule.Allow, []string{"Bash(echo *)", "Bash(echo $X)"}, false},
		{rule.Allow, []string{"Bash(find *)", "Bash(find . -delete)"}, false},
		{rule.Allow, []string{"Bash", "Bash(ls)"}, false},
		{rule.Deny, []string{"Bash", "Bash(ls)"}, true},
		{rule.Deny, []string{"Bash(timeout*)", "Bash(timeout:5000)"}, false},
		{rule.Allow, []string{"Read", "Read(//tmp/**)"}, false},
		{rule.Allow, []string{"Read(//tmp/**)", "Read(//tmp/a/*.txt)"}, true},
		{rule.Allow, []string{"Read(//tmp/**)", "Edit(//tmp/a)"}, false},
		{rule.Allow, []string{"Edit(src/**)", "Edit(src)"}, false},
		{rule.Deny, []string{"Read(.env*)", "Read(./.env.*)"}, true},
		{rule.Deny, []string{"Read(//**/*.pem)", "Read(~/a/b.pem)"}, false}, // the sandbox leaves the first out
		{rule.Ask, []string{"Read(//**/*.pem)", "Read(~/a/b.pem)"}, true},
		{rule.Deny, []string{"Read(.env)", "Read(**/.env)"}, false},
		{rule.Deny, []string{"Read(**/.env)", "Read(.env)"}, true},
		{rule.Deny, []string{"Edit(*.lock)", "Edit(a.lock)"}, false},
		{rule.Deny, []string{"Edit(gen/**)", "Edit(./gen/a)"}, true},
		{rule.Deny, []string{"Read(/a/b)", "Read(a/b)"}, false}, // in an additional directory
		{rule.Allow, []string{"Read(*)", "Read"}, false},
		{rule.Allow, []string{"Read", "Read(*)"}, true},
		{rule.Deny, []string{"Read(**/*.pem)", "Read(~/b.pem)"}, false},
		{rule.Deny, []string{"Read(a/)", "Read(a)"}, false},
		{rule.Deny, []string{"Read(.env*)", "Read(!.env.a)", "Read(.env.a)"}, false},
		{rule.Allow, []string{"WebFetch(domain:*.a.example)", "WebFetch(domain:x.y.a.example)"}, true},
		{rule.Allow, []string{"WebFetch(domain:*.a.example)", "WebFetch(domain:a.example)"}, false},
		{rule.Allow, []string{"mcp__a", "mcp__a__b"}, true},
		{rule.Allow, []string{"mcp__a__*", "mcp__a"}, true},
		{rule.Allow, []string{"mcp__a", "mcp__ab__c"}, false},
		{rule.Deny, []string{"Task(x)", "Agent(x)"}, true},
		{rule.Deny, []string{"R*", "Read"}, false},
	} {
		entries := entriesOf(t, c.list, c.rules...)
		if got := isCovered(entries, &entries[len(entries)-1]); got != c.covered {
			t.Errorf("%s %q: covered = %t", c.list, c.rules, got)
		}
	}
}

func TestOnlyAStrongerListCovers(t *testing.T) {
	entries := append(entriesOf(t, rule.Allow, "Bash(git push)", "Bash(rm *)"), entriesOf(t, rule.Deny, "Bash(git *)", "Bash(rm a)")...)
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
	entries := entriesOf(t, rule.Allow, texts...)
	coverage := NewCoverage(entries)
	for i := range entries {
		looked := 0
		coverage.offerPatterns(&entries[i], func(*Entry, bool) bool { looked++; return true })
		if looked > 8 {
			t.Fatalf("%s is compared with %d rules", entries[i].Text, looked)
		}
	}
}
