package doctor

import (
	"fmt"
	"strings"
	"testing"

	"ccdial/permit/hooks"
)

// findingsOn words what the doctor says of one handler, among some other files.
func findingsOn(t *testing.T, event, fields string, files map[string]string) string {
	t.Helper()
	files["home/.claude/settings.json"] = fmt.Sprintf(
		`{"hooks": {%q: [{"hooks": [{"type": "command", %s}]}]}}`, event, fields)
	_, subject := build(t, files)
	report := Examine(subject)
	var said []string
	for _, f := range report.Findings {
		said = append(said, "problem: "+f.Message+"; "+f.Loses+"; "+f.Fix)
	}
	for _, f := range report.Notes {
		said = append(said, "note: "+f.Message)
	}
	return strings.Join(said, "\n")
}

func says(got, want string) bool {
	return strings.Contains(got, want) && (got == "") == (want == "")
}

func TestHooksThatFailAfterCd(t *testing.T) {
	const verifiesHere = `grep -q '"stop_hook_active":true' || (sh t.sh) >&2 || { echo failed; exit 2; }`
	for _, c := range []struct{ event, command, condition, want string }{
		{"PreToolUse", "exit 2", "Edit(db/**)", `unchecked; write "Edit(/db/**)"`},
		{"PreToolUse", "exit 2", "Read(.env)", `unchecked; write "Read(/**/.env)"`},
		{"PreToolUse", "exit 2", "Edit(//db/**)", `unchecked; write "Edit(/db/**)"`},
		{"PreToolUse", "exit 2", "Edit(/etc/hosts)", `unchecked; write "Edit(//etc/hosts)"`},
		{"PreToolUse", "exit 2", "Edit($CLAUDE_PROJECT_DIR/db/**)", `unchecked; write "Edit(/db/**)"`},
		{"PostToolUse", "true", "Edit(db/**)", "note: a relative path"},
		{"PreToolUse", "exit 2", "Edit(/db/**)", ""},
		{"PreToolUse", "exit 2", "Edit(*.sql)", ""},
		{"PreToolUse", "exit 2", "Bash(make db)", ""},
		{"Stop", verifiesHere, "", "problem: sh t.sh runs in whatever folder"},
		{"Stop", hooks.VerifyingLine("sh t.sh"), "", ""},
		{"Stop", hooks.VerifyingLine("sh gone.sh"), "", "does not exist; the check fails"},
	} {
		fields := fmt.Sprintf(`"command": %q`, c.command)
		if c.condition != "" {
			fields += fmt.Sprintf(`, "if": %q`, c.condition)
		}
		got := findingsOn(t, c.event, fields, map[string]string{"project/db/a": "", "project/t.sh": ""})
		if !says(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
