package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccdial/internal/jsonedit"
)

func TestResolve(t *testing.T) {
	const trusted = `{"projects": {"/project": {"hasTrustDialogAccepted": true}}}`
	const hook = `"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}`
	for _, c := range []struct {
		name, key                             string
		user, project, local, managed, global string
		env                                   map[string]string
		value, source, standings              string
	}{
		{name: "the higher file wins", key: "model", user: `{"model": "a"}`, project: `{"model": "b"}`,
			value: `"b"`, source: "Project", standings: "overridden in-force"},
		{name: "a dropped file gives nothing", key: "model", user: `{"model": "a"}`, local: `{"model": "b", "verbose": 1}`,
			value: `"a"`, source: "User", standings: "in-force not-loaded"},
		{name: "an ignored value gives nothing", key: "theme", user: `{"theme": "light"}`, local: `{"theme": 7}`,
			value: `"light"`, source: "User", standings: "in-force not-loaded"},
		{name: "a variable beats policy", key: "model", managed: `{"model": "a"}`, env: map[string]string{"ANTHROPIC_MODEL": "b"},
			value: `"b"`, source: "$ANTHROPIC_MODEL", standings: "overridden"},
		{name: "env beats the shell", key: "model", user: `{"env": {"ANTHROPIC_MODEL": "a"}}`, env: map[string]string{"ANTHROPIC_MODEL": "b"},
			value: `"a"`, source: "$ANTHROPIC_MODEL"},
		{name: "a variable switches off", key: "fastMode", user: `{"fastMode": true}`, env: map[string]string{"CLAUDE_CODE_DISABLE_FAST_MODE": "1"},
			value: "false", source: "$CLAUDE_CODE_DISABLE_FAST_MODE", standings: "overridden"},
		{name: "but not when it is 0", key: "fastMode", user: `{"fastMode": true}`, env: map[string]string{"CLAUDE_CODE_DISABLE_FAST_MODE": "0"},
			value: "true", source: "User", standings: "in-force"},
		{name: "out of scope", key: "dialogExpiry", user: `{"dialogExpiry": "60s"}`, project: `{"dialogExpiry": "never"}`,
			value: `"60s"`, source: "User", standings: "in-force ignored"},
		{name: "a reserved variable", key: "env", project: `{"env": {"HOME": "/x", "A": 1}}`,
			value: `{"A":"1"}`, source: "Project", standings: "in-force"},
		{name: "allow waits for trust", key: "permissions.allow", project: `{"permissions": {"allow": ["Read"]}}`, local: `{"permissions": {"allow": ["Edit"]}}`,
			value: `["Edit"]`, source: "Local", standings: "waits-for-trust in-force"},
		{name: "trusted lists add up", key: "permissions.allow", project: `{"permissions": {"allow": ["Read"]}}`, local: `{"permissions": {"allow": ["Edit"]}}`, global: trusted,
			value: `["Read","Edit"]`, source: "Project + Local", standings: "in-force in-force"},
		{name: "a section obeys its parts' rules", key: "permissions", project: `{"permissions": {"allow": ["Read"], "deny": ["Edit"]}}`,
			value: `{"deny":["Edit"]}`, source: "Project", standings: "in-force"},
		{name: "the rules lock voids deny too", key: "permissions.deny", user: `{"permissions": {"deny": ["Read"]}}`, managed: `{"allowManagedPermissionRulesOnly": true}`,
			source: "Default", standings: "ignored"},
		{name: "the lock works only as policy", key: "permissions.deny", user: `{"allowManagedPermissionRulesOnly": true, "permissions": {"deny": ["Read"]}}`,
			value: `["Read"]`, source: "User", standings: "in-force"},
		{name: "true wins", key: "permissions.blockReadsOutsideWorkingDirectories",
			user: `{"permissions": {"blockReadsOutsideWorkingDirectories": true}}`, managed: `{"permissions": {"blockReadsOutsideWorkingDirectories": false}}`,
			value: "true", source: "User", standings: "in-force overridden"},
		{name: "the lowest ceiling holds", key: "maxEffortLevel", user: `{"maxEffortLevel": "low"}`, local: `{"maxEffortLevel": "high"}`,
			value: `"low"`, source: "User", standings: "in-force overridden"},
		{name: "a repository only restricts", key: "remoteControlAtStartup", user: `{"remoteControlAtStartup": false}`, project: `{"remoteControlAtStartup": true}`,
			value: "false", source: "User", standings: "in-force ignored"},
		{name: "a refused mode leaves the user's", key: "permissions.defaultMode",
			user: `{"permissions": {"defaultMode": "plan"}}`, project: `{"permissions": {"defaultMode": "auto"}}`,
			value: `"plan"`, source: "User", standings: "in-force ignored"},
		{name: "a refused mode passes over the project's", key: "permissions.defaultMode",
			user: `{"permissions": {"defaultMode": "plan"}}`, project: `{"permissions": {"defaultMode": "acceptEdits"}}`,
			local: `{"permissions": {"defaultMode": "bypassPermissions"}}`,
			value: `"plan"`, source: "User", standings: "in-force overridden ignored"},
		{name: "a project cannot bring hooks back", key: "disableAllHooks",
			user: `{"disableAllHooks": true}`, project: `{"disableAllHooks": false}`,
			value: "true", source: "User", standings: "in-force overridden"},
		{name: "a local file can", key: "disableAllHooks",
			user: `{"disableAllHooks": true}`, local: `{"disableAllHooks": false}`,
			value: "false", source: "Local", standings: "overridden in-force"},
		{name: "an ID beats its alias", key: "modelSettings.opus.effortLevel",
			user:  `{"modelSettings": {"opus": {"effortLevel": "low"}, "claude-opus-5-6": {"effortLevel": "high"}}}`,
			value: `"high"`, source: "modelSettings.claude-opus-5-6.effortLevel", standings: "overridden"},
		{name: "locked effort beats the variable", key: "effortLevel",
			managed: `{"lockedEffortLevel": "low"}`, env: map[string]string{"CLAUDE_CODE_EFFORT_LEVEL": "high"},
			value: `"low"`, source: "lockedEffortLevel"},
		{name: "a family makes its versions available", key: "model",
			user: `{"model": "claude-sonnet-4-5"}`, managed: `{"availableModels": ["sonnet"]}`,
			value: `"claude-sonnet-4-5"`, source: "User", standings: "in-force"},
		{name: "one version does not make its alias available", key: "model",
			user: `{"model": "sonnet"}`, managed: `{"availableModels": ["claude-sonnet-4-5"]}`,
			value: `"sonnet"`, source: "User", standings: "inactive"},
		{name: "a version makes later ones available", key: "model",
			user: `{"model": "claude-sonnet-5-5"}`, managed: `{"availableModels": ["claude-sonnet-5"]}`,
			value: `"claude-sonnet-5-5"`, source: "User", standings: "in-force"},
		{name: "a deny rule joins the plain list", key: "sandbox.network.deniedDomains",
			user:  `{"sandbox": {"enabled": true, "network": {"deny": ["a.example"]}}}`,
			value: `["a.example"]`, source: "User", standings: "in-force"},
		{name: "disableAllHooks spares policy", key: "hooks", user: `{"disableAllHooks": true, ` + hook + `}`, managed: `{` + hook + `}`,
			value: `{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}`, source: "Managed", standings: "ignored in-force"},
		{name: "a higher effortLevel beats a model's", key: "modelSettings.opus.effortLevel",
			user: `{"modelSettings": {"opus": {"effortLevel": "low"}}}`, project: `{"effortLevel": "high"}`,
			value: `"high"`, source: "effortLevel in Project", standings: "overridden"},
		{name: "the user's effortLevel misses new models", key: "modelSettings.opus.effortLevel", user: `{"effortLevel": "high"}`, source: "Default"},
		{name: ".claude.json stands in", key: "respectGitignore", global: `{"respectGitignore": false}`, value: "false", source: ".claude.json"},
	} {
		t.Run(c.name, func(t *testing.T) {
			settings := world{Env: c.env, Files: map[string]string{
				"home/.claude/settings.json": c.user + " ", "project/.claude/settings.json": c.project + " ",
				"project/.claude/settings.local.json": c.local + " ", "etc/claude-code/managed-settings.json": c.managed + " ",
				"home/.claude.json": c.global,
			}}.load(t)
			s, err := settings.Catalogue.Lookup(c.key)
			must(t, err)
			r := settings.Resolve(s)
			var standings []string
			for _, l := range r.Layers {
				standings = append(standings, string(l.Standing))
			}
			if got := strings.Join(standings, " "); r.Value.String() != c.value || r.Source() != c.source || got != c.standings {
				t.Errorf("got %s from %s (%s), want %s from %s (%s)", r.Value, r.Source(), got, c.value, c.source, c.standings)
			}
		})
	}
}

func TestAForgedWorktreeGainsNoTrust(t *testing.T) {
	settings := world{Git: true, Worktrees: []string{"real"}, Cwd: "../stranger", Files: map[string]string{
		"home/.claude.json": `{"projects": {"/project": {"hasTrustDialogAccepted": true}}}`,
		"stranger/.git":     "gitdir: ../project/.git/worktrees/real\n",
	}}.load(t)
	if trust := settings.Trust(); trust != Untrusted {
		t.Errorf("the folder is %s", trust)
	}
}

func TestRedact(t *testing.T) {
	value, err := jsonedit.ParseValue(`{"env": {"DB_PASSWORD": "hunter22", "DB_PASSWORD": 123456789, "MAX_THINKING_TOKENS": "9"}, "args": ["--token", "abcdef123", "x"]}`)
	must(t, err)
	const want = `{"env":{"DB_PASSWORD":"[redacted-secret]","DB_PASSWORD":"[redacted-secret]","MAX_THINKING_TOKENS":"9"},"args":["--token","[redacted-secret]","x"]}`
	if got := Redact("", value).String(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestEscapedNamesAreNotMissed(t *testing.T) {
	mayHold := func(data, name string) bool {
		g := globalState{path: filepath.Join(t.TempDir(), ".claude.json")}
		must(t, os.WriteFile(g.path, []byte(data), 0o600))
		return g.mayHold(name)
	}
	acrossBlocks := strings.Repeat(" ", 16<<10-3) + `"block"`
	for name, data := range map[string]string{
		"/café": `"/caf\u00e9"`, "/a/b": `"\/a\/b"`, "/R&D": `"/R\u0026D"`, "a": `"a"`, "block": acrossBlocks,
	} {
		if !mayHold(data, name) {
			t.Errorf("the file is said to lack %s", name)
		}
	}
	if mayHold(`"ab"`, "a") {
		t.Error("ab is taken for a")
	}
}
