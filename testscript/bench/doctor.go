//go:build linux

package main

import (
	"encoding/json"
	"fmt"
)

func measureDoctor(b *bench) {
	w := b.withFaults(40)
	w.git("init -q", "add .claude/settings.json")
	ours := w.doctor("`ccdial doctor`")
	theirs := w.rival("`claude doctor`", b.peer("claude"), "doctor")
	theirs.env = []string{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
	theirs.want = "Invalid settings"
	b.compare("A repository with three files, 40 rules, a hook and three faults", 30, ours, w.floor(), theirs)

	w = b.withItems(20, 200)
	ours = w.ccdial("`ccdial doctor`", "doctor").expecting("No problems found")
	theirs = w.rival("`claude doctor`", b.peer("claude"), "doctor")
	theirs.env = []string{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
	b.compare("The doctor with 20 plugins and 200 skills", 15, ours, w.floor(), theirs)

	large := b.withFaults(3000).doctor("3,000 rules")
	huge := b.withFaults(30000).doctor("30,000 rules")
	b.compare("`doctor`, where half the rules might shadow the others", 7, large, huge)
}

func (w *world) doctor(name string) *rival {
	r := w.ccdial(name, "doctor")
	r.want = "3 problems"
	r.status = 1
	return r
}

// withFaults returns a world with that many sound rules, a value that voids a
// file, a rule that is never consulted and a shadowed one.
func (b *bench) withFaults(rules int) *world {
	forms := [][2]string{
		{"Bash(tool%d run *)", "Bash(tool%d drop *)"},
		{"Edit(src/part%d/**)", "Read(keys/part%d/*.pem)"},
		{"WebFetch(domain:docs%d.example.com)", "WebFetch(domain:ads%d.example.com)"},
		{"mcp__server__read%d", "mcp__server__drop%d"},
	}
	lists := map[string][]string{"allow": {"Bash(tool0 drop tables)"}, "deny": {"Write(.env)"}}
	for i := range rules / 2 {
		lists["allow"] = append(lists["allow"], fmt.Sprintf(forms[i%len(forms)][0], i))
		lists["deny"] = append(lists["deny"], fmt.Sprintf(forms[i%len(forms)][1], i))
	}
	permissions, err := json.MarshalIndent(lists, "  ", "  ")
	must(err)
	w := b.newWorld()
	w.write("home/.claude.json", fmt.Sprintf(`{"projects": {%q: {"hasTrustDialogAccepted": true}}}`, w.project))
	w.write("home/.claude/settings.json",
		`{"model": "sonnet", "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}]}}`)
	w.write("project/.claude/settings.json", `{"permissions": `+string(permissions)+"}\n")
	w.write("project/.claude/settings.local.json", `{"verbose": "true"}`)
	return w
}
