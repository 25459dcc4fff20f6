package preset

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/permit"
	"ccdial/permit/lint"
)

func TestRulesAreSoundAndDistinct(t *testing.T) {
	places := config.Places{Catalogue: schema.Newest(), Home: "/home/user", Dir: "/project"}
	linter := lint.New(places, schema.Project)
	var entries []permit.Entry
	for _, p := range All {
		for _, r := range p.withTwins().Rules() {
			parsed, err := rule.Parse(r.Text, r.List)
			flaw := linter.Rules([]string{r.Text}, r.List)[0]
			if err != nil || flaw != nil || strings.HasPrefix(parsed.Specifier, "!") {
				t.Errorf("%s: %s: %v %+v", p.Name, r.Text, err, flaw)
			}
			entries = append(entries, permit.Entry{Rule: parsed})
		}
	}
	coverage := permit.NewCoverage(entries)
	for i, entry := range entries {
		for cover := range coverage.Of(&entries[i]) {
			if cover.Caveat == "" {
				t.Errorf("tidy would drop %s for %s", entry.Text, cover.Text)
			}
		}
	}
}

// A recording is what Claude Code decided for some calls. Each preset has one with it and one
// without it. Package policy holds the engine to the same file.
type recording struct {
	Name  string
	Files map[string]string
	Calls []struct {
		Expect string
	}
}

func readRecordings(t *testing.T) map[string]recording {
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
	return recordings
}

// The first calls of a preset's recordings are one for each of its rules, in their order.
func TestEachRuleChangedADecisionOfClaudeCode(t *testing.T) {
	recordings := readRecordings(t)
	for _, p := range All {
		off := recordings["presets/"+p.Name+"-off"]
		on := recordings["presets/"+p.Name+"-on"]
		for i, r := range p.Rules() {
			list := r.List.String()
			recorded := strings.Contains(on.Files["home/.claude/settings.json"], strconv.Quote(r.Text))
			if !recorded || on.Calls[i].Expect != list || off.Calls[i].Expect == list {
				t.Errorf("%s: no recording shows %s at work", p.Name, r.Text)
			}
		}
	}
}
