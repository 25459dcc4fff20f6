package config

import (
	"strings"
	"testing"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

func describeAll(consequences []schema.Consequence) string {
	var words []string
	for _, q := range consequences {
		words = append(words, DescribeConsequence(q))
	}
	return strings.Join(words, "; ")
}

func TestConsequences(t *testing.T) {
	const guard = `[{"matcher": "Bash", "hooks": [{"type": "command", "command": "./guard"}]}]`
	edited := func(old, new string) string { return strings.Replace(guard, old, new, 1) }
	for _, c := range []struct{ key, from, to, want string }{
		{"verbose", ``, `true`, ""},
		{"respondToBashCommands", ``, `true`, ""},
		{"customHeadersHelper", ``, `"./h"`, "runs customHeadersHelper: ./h"},
		{"customHeadersHelper", `"./h"`, ``, ""},
		{"statusLine", `{"command": "a"}`, `{"command": "a", "padding": 1}`, ""},
		{"permissions.allow", `["Read"]`, `["Edit", "Read"]`, "loosens permissions.allow: Edit"},
		{"permissions.allow", `["Read"]`, `[]`, ""},
		{"permissions", `{"deny": ["Read"]}`, ``, "removes permissions.deny: Read"},
		{"permissions.deny", ``, `["Read"]`, ""},
		{"permissions.defaultMode", `"plan"`, `"default"`, ""},
		{"permissions.defaultMode", `"bypassPermissions"`, `"acceptEdits"`, ""},
		{"permissions.defaultMode", `"auto"`, `"bypassPermissions"`,
			"loosens permissions.defaultMode: bypassPermissions"},
		{"permissions.disableAutoMode", `"disable"`, ``, "removes permissions.disableAutoMode: disable"},
		{"disableAllHooks", ``, `true`, "loosens disableAllHooks: true"},
		{"disableAllHooks", `true`, ``, "runs hooks again, with disableAllHooks: back to its default (Off)"},
		{"sandbox.enabled", ``, `true`, ""},
		{"sandbox.enabled", `true`, ``, "loosens sandbox.enabled: back to its default (Off)"},
		{"sandbox.allowUnsandboxedCommands", `false`, ``,
			"loosens sandbox.allowUnsandboxedCommands: back to its default (On)"},
		{"sandbox.credentials.preset", ``, `"none"`, "loosens sandbox.credentials.preset: none"},
		{"allowedHttpHookUrls", ``, `["https://a"]`, ""},
		{"allowedHttpHookUrls", `[]`, ``, "loosens allowedHttpHookUrls: back to its default (No limit)"},
		{"cleanupPeriodDays", ``, `7`, "deletes data through cleanupPeriodDays: 7"},
		{"cleanupPeriodDays", ``, `90`, ""},
		{"desktopSessionCleanupPeriodDays", ``, `90`, "deletes data through desktopSessionCleanupPeriodDays: 90"},
		{"env.MAX_THINKING_TOKENS", ``, `"9"`, ""},
		{"env.ANTHROPIC_BASE_URL", ``, `"https://a"`, "sends data through env.ANTHROPIC_BASE_URL: https://a"},
		{"env.DB_PASSWORD", ``, `"hunter22"`, "sets env.DB_PASSWORD: [redacted-secret]"},
		{"hooks.PreToolUse", ``, guard, "runs PreToolUse hook: ./guard"},
		{"hooks.PreToolUse", guard, ``, "removes PreToolUse hook: ./guard"},
		{"hooks.PreToolUse", guard, edited(`"type"`, `"timeout": 9, "type"`),
			"runs PreToolUse hook with another timeout: ./guard; " +
				"removes PreToolUse hook as it was (timeout from unset to 9): ./guard"},
		{"hooks.PreToolUse", edited(`"type"`, `"timeout": 9, "type"`), guard,
			"runs PreToolUse hook with another timeout: ./guard"},
		{"hooks.PreToolUse", guard, edited(`"type"`, `"once": true, "type"`),
			"runs PreToolUse hook with another once: ./guard; " +
				"removes PreToolUse hook as it was (once from unset to true): ./guard"},
		{"hooks.PreToolUse", guard, edited(`"type"`, `"onFailure": "block", "type"`), ""},
		{"hooks.PreToolUse", edited(`"type"`, `"onFailure": "block", "type"`), guard,
			"runs PreToolUse hook with another onFailure: ./guard; " +
				"removes PreToolUse hook as it was (onFailure from block to unset): ./guard"},
		{"hooks.PreToolUse", guard, edited(`"type"`, `"async": true, "type"`),
			"runs PreToolUse hook with another async: ./guard; " +
				"removes PreToolUse hook as it was (async from unset to true): ./guard"},
		{"hooks.PreToolUse", guard, edited("Bash", "Edit"),
			"runs PreToolUse hook with another matcher (Edit): ./guard; removes PreToolUse hook for Bash: ./guard"},
		{"hooks.PostToolUse", guard, ``, ""},
		{"enabledPlugins.a@b", ``, `false`, ""},
		{"enabledPlugins.a@b", `false`, `true`, "runs enabledPlugins.a@b: true"},
		{"laterKey", ``, `1`, "sets laterKey: 1"},
	} {
		from, _ := jsonedit.ParseValue(c.from)
		to, _ := jsonedit.ParseValue(c.to)
		got := describeAll(schema.Newest().Consequences(strings.Split(c.key, "."), from, to))
		if got != c.want {
			t.Errorf("%s from %s to %s: %q, want %q", c.key, c.from, c.to, got, c.want)
		}
	}
}
