package doctor

import (
	"fmt"
	"strings"
	"testing"
)

// The outcomes are those of Claude Code 2.1.358.
func TestWhetherAFailingHookBlocks(t *testing.T) {
	for _, c := range []struct {
		event, command, more string
		blocks               bool
	}{
		{"PreToolUse", "python3 gone.py", "", true},
		{"PreToolUse", "/usr/bin/env python3.12 -u gone.py", "", true},
		{"PreToolUse", "perl gone.pl", "", true},
		{"PreToolUse", "dash gone.sh", "", true},
		{"PreToolUse", "cat | python3 gone.py", "", true},
		{"PreToolUse", "python3 gone.py && true", "", true},
		{"PreToolUse", "python3", `, "args": ["gone.py"]`, true},
		{"PreToolUse", "echo 'open", "", true},
		{"PreToolUse", "node gone.js", `, "onFailure": "block"`, true},
		{"PreToolUse", "node gone.js", "", false},
		{"PreToolUse", "bash gone.sh", "", false},
		{"PreToolUse", "./gone.py", "", false},
		{"PreToolUse", "python3 gone.py; exit 0", "", false},
		{"PreToolUse", "python3 gone.py | cat", "", false},
		{"PreToolUse", "python3 gone.py", `, "async": true`, false},
		{"PreToolUse", "python3 ${CLAUDE_PLUGIN_ROOT}/gone.py", "", false},
		{"PermissionRequest", "python3 gone.py", "", false},
		{"PermissionRequest", "python3 gone.py", `, "onFailure": "block"`, true},
		{"UserPromptSubmit", "python3 gone.py", "", true},
		{"PostToolUse", "python3 gone.py", "", false},
		{"Stop", "python3 gone.py", "", false},
		{"Stop", "echo 'open", "", true},
	} {
		settings := fmt.Sprintf(`{"hooks": {%q: [{"hooks": [{"type": "command", "command": %q%s}]}]}}`,
			c.event, c.command, c.more)
		_, subject := build(t, map[string]string{"home/.claude/settings.json": settings})
		findings := Examine(subject).Findings
		if len(findings) != 1 || strings.Contains(findings[0].Loses, "blocks") != c.blocks {
			t.Errorf("%+v: found %+v", c, findings)
		}
	}
}
