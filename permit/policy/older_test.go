package policy

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/permit"
)

func checkerFor(t *testing.T, release string, files map[string]string) *permit.Checker {
	places := load(t, files).Places
	places.Catalogue = schema.For(release)
	return asRecorded(paths.Linux, sessionOf(config.Load(places), Trial{}))
}

// Each file of testdata/older holds calls that its release lets through, and the newest denies.
func TestNoFalseDenyOnOlderReleases(t *testing.T) {
	names, _ := filepath.Glob("testdata/older/*.jsonl")
	if len(names) == 0 {
		t.Fatal("no recordings")
	}
	for _, name := range names {
		release := strings.TrimSuffix(filepath.Base(name), ".jsonl")
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			var r recording
			if err := json.Unmarshal([]byte(line), &r); err != nil {
				t.Fatal(err)
			}
			checker := checkerFor(t, release, r.Files)
			for _, recorded := range r.Calls {
				call := permit.NewCall(recorded.Get("tool").Str(), recorded.Get("input"))
				if got := checker.Check(call); got.Decision == rule.Deny && recorded.Get("expect").Str() != "deny" {
					t.Errorf("%s, %s: %q is said to be denied: %s", release, r.Name, call, got.Reason)
				}
			}
		}
	}
}

func TestPlainDenialsHoldOnOlderReleases(t *testing.T) {
	checker := checkerFor(t, "2.1.198", map[string]string{"home/.claude/settings.json": `{"permissions":{
		"defaultMode":"dontAsk","allow":["Bash(rm *)"],"deny":["Bash(rm -rf *)","Read(./.env)","Read(~/.ssh/**)","WebSearch"]}}`})
	for _, call := range []permit.Call{
		permit.CallAbout("Bash", "ls && rm -rf build"),
		permit.CallAbout("Bash", "cat .env | head"),
		permit.CallAbout("Bash", "make deploy"),
		permit.CallAbout("Read", "/home/user/.ssh/id_rsa"),
		{Tool: "WebSearch"},
	} {
		if got := checker.Check(call); got.Decision != rule.Deny || got.Caveats != nil {
			t.Errorf("%q gets %s, with the caveats %q", call, got.Decision, got.Caveats)
		}
	}
}
