package preset

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"ccdial/permit"
	"ccdial/permit/lint"
)

func TestRulesAreSoundAndDistinct(t *testing.T) {
	var entries []permit.Entry
	folders := &lint.Folders{Home: "/home/user", Claude: "/home/user/.claude", Start: "/project", Anchor: "/project"}
	for _, p := range All {
		for _, r := range p.Rules() {
			rule, err := permit.Parse(r.Text, r.List)
			if flaw := lint.Rule(r.Text, r.List, folders); err != nil || flaw != nil || strings.HasPrefix(rule.Specifier, "!") {
				t.Errorf("%s: %s: %v %+v", p.Name, r.Text, err, flaw)
			}
			entries = append(entries, permit.Entry{Rule: rule})
		}
	}
	coverage := permit.NewCoverage(entries)
	for i, entry := range entries {
		for cover := range coverage.Of(&entries[i]) {
			t.Errorf("%s covers %s", cover.Text, entry.Text)
		}
	}
}

// The recordings hold one call for each rule, made without its preset and with it.
func TestEachRuleChangedADecisionOfClaudeCode(t *testing.T) {
	type recording struct {
		Name  string
		Files map[string]string
		Calls []struct{ Expect string }
	}
	data, err := os.ReadFile("../policy/testdata/presets.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	recordings := map[string]recording{}
	for line := range strings.Lines(string(data)) {
		var r recording
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		recordings[r.Name] = r
	}
	for _, p := range All {
		off, on := recordings["presets/"+p.Name+"-off"], recordings["presets/"+p.Name+"-on"]
		var settings struct{ Permissions map[string][]string }
		if err := json.Unmarshal([]byte(on.Files["home/.claude/settings.json"]), &settings); err != nil {
			t.Fatalf("%s has not been recorded: %v", p.Name, err)
		}
		for i, rule := range p.Rules() {
			list := rule.List.String()
			if !slices.Contains(settings.Permissions[list], rule.Text) || on.Calls[i].Expect != list || off.Calls[i].Expect == list {
				t.Errorf("%s: no recording shows %s at work", p.Name, rule.Text)
			}
		}
	}
}
