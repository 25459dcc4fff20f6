package config

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccdial/config/schema"
)

// withPolicies reads a managed file beside device policies, given as pairs of a name and contents.
func withPolicies(file string, pairs ...string) *Config {
	var policies []devicePolicy
	for i := 0; i < len(pairs); i += 2 {
		policy := devicePolicy{channel: Device, path: pairs[i], read: func() ([]byte, error) {
			if pairs[i+1] == "" {
				return nil, fs.ErrNotExist
			}
			return []byte(pairs[i+1]), nil
		}}
		if policy.path == "HKCU" {
			policy.channel = UserRegistry
		}
		policies = append(policies, policy)
	}
	places := Places{Catalogue: schema.Newest()}
	files := []*File{places.ParseFile(Target{schema.Managed, "file"}, []byte(file))}
	return newConfig(places, places.rank(places.withDevicePolicy(files, policies)))
}

func TestDevicePolicies(t *testing.T) {
	const file, opus = `{"model": "haiku", "language": "French"}`, `{"model": "opus"}`
	const merging = `{"model": "opus", "managedSourcesBehavior": "merge"}`
	for _, c := range []struct {
		name         string
		settings     *Config
		states, want string // the files' states; the model and language in force
		refused      bool
	}{
		{"none", withPolicies(file, "user", "", "device", "{}"), "file:loaded", "haiku French", false},
		{"outranks", withPolicies(file, "user", "", "device", opus), "file:outranked device:loaded", "opus ", false},
		{"first wins", withPolicies("{}", "user", opus, "device", file), "file:empty user:loaded", "opus ", false},
		{"merges", withPolicies(file, "device", merging), "file:loaded device:loaded", "opus French", false},
		{"only the highest merges", withPolicies(merging, "HKLM", file), "file:outranked HKLM:loaded", "haiku French", false},
		{"broken", withPolicies(file, "HKLM", "{"), "file:loaded HKLM:not-loaded", "haiku French", true},
		{"user's unused", withPolicies(file, "HKCU", opus), "file:loaded", "haiku French", false},
		{"user's used", withPolicies("{}", "HKCU", opus), "file:empty HKCU:loaded", "opus ", false},
		{"user's broken", withPolicies("{}", "HKCU", "{"), "file:empty HKCU:not-loaded", " ", false},
	} {
		var states []string
		for _, f := range c.settings.Files {
			states = append(states, f.Path+":"+string(f.State))
		}
		merged := c.settings.Merged()
		got := merged.Get("model").Str() + " " + merged.Get("language").Str()
		if strings.Join(states, " ") != c.states || got != c.want {
			t.Errorf("%s: got %s and %q, want %s and %q", c.name, states, got, c.states, c.want)
		}
		if refusal := c.settings.Refusal(); (refusal != nil) != c.refused {
			t.Errorf("%s: the refusal is %v", c.name, refusal)
		}
	}
}

func TestKeysOfAnOutrankedFile(t *testing.T) {
	const domains = `{"sandbox": {"enabled": true, "network": {"allowedDomains": ["b"]}}}`
	for _, c := range []struct{ key, file, device, want string }{
		{"env", `{"env": {"A": "file", "B": "file"}}`, `{"env": {"A": "device"}}`, `{"A":"device","B":"file"}`},
		{"permissions.deny", `{"permissions": {"deny": ["Bash"]}}`, `{"model": "opus"}`, ""},
		{"allowAllClaudeAiMcps", `{"allowAllClaudeAiMcps": true}`, `{"allowAllClaudeAiMcps": false}`, "true"},
		{"useAutoModeDuringPlan", `{"useAutoModeDuringPlan": false}`, `{"useAutoModeDuringPlan": true}`, "false"},
		{"enableArtifact", `{"enableArtifact": false}`, `{"enableArtifact": true}`, "false"},
		{"syncClaudeAiSkills", `{"syncClaudeAiSkills": false}`, `{"syncClaudeAiSkills": true}`, "false"},
		{"maxEffortLevel", `{"maxEffortLevel": "low"}`, `{"maxEffortLevel": "high"}`, `"low"`},
		{"sandbox.network.allowedDomains", `{"sandbox": {"network": {"allowedDomains": ["a"]}}}`, domains, `["b"]`},
		{"sandbox.network.allowedDomains",
			`{"sandbox": {"network": {"allowedDomains": ["a"], "allowManagedDomainsOnly": true}}}`, domains, `["a","b"]`},
	} {
		got := ""
		if value := withPolicies(c.file, "HKLM", c.device).resolveKey(c.key).Value; value != nil {
			got = value.String()
		}
		if got != c.want {
			t.Errorf("%s of %s under %s is %s, want %s", c.key, c.file, c.device, got, c.want)
		}
	}

	locked := withPolicies(`{"sandbox": {"network": {"allowManagedDomainsOnly": true}}}`,
		"HKLM", `{"sandbox": {"network": {"allowManagedDomainsOnly": false}}}`)
	if locked.Lock(locked.Catalogue.Known("sandbox", "network", "allowedDomains")) == "" {
		t.Error("a higher source has lifted the lock on domains")
	}
	for _, common := range schema.Newest().CommonKeys() {
		if _, known := schema.Newest().At(strings.Split(common.Key, ".")...); !known {
			t.Errorf("the catalogue has no %s", common.Key)
		}
	}
}

func TestOnlyTheChosenSourceHasAHelper(t *testing.T) {
	const helper = `{"policyHelper": {"path": "/bin/policy"}}`
	for name, c := range map[string]struct {
		settings *Config
		want     bool
	}{
		"file":      {withPolicies(helper), true},
		"device":    {withPolicies("{}", "HKLM", helper), true},
		"outranked": {withPolicies(helper, "HKLM", `{"model": "opus"}`), false},
		"user's":    {withPolicies("{}", "HKCU", helper), false},
	} {
		if _, got := c.settings.HiddenPolicy(); got != c.want {
			t.Errorf("%s: hidden is %v", name, got)
		}
	}
}

func TestAFlagForAnotherProviderLosesTheServersPolicy(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"remote-settings.json":  `{"model": "opus"}`,
		"managed-settings.json": `{"model": "haiku"}`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	settings := Load(Places{
		Catalogue: schema.Newest(), Dir: folder, ClaudeDir: folder, ManagedDir: folder,
		Env: Env{"ANTHROPIC_API_KEY=made-up", "CCDIAL_MANAGED_DIR=" + folder},
	})
	flag := settings.ParseFile(Target{schema.Flag, "flag"}, []byte(`{"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}`))
	got := settings.InForce("model").Str() + " " + settings.WithFlag(flag).InForce("model").Str()
	if got != "opus haiku" {
		t.Errorf("without and with the flag, the model is %s", got)
	}
}
