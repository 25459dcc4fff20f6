//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
)

func measureProjects(b *bench) {
	w := b.withProjects(200)
	ours := w.ccdial("`ccdial doctor --all`", "doctor", "--all").expecting("Checked 200 projects")
	theirs := w.rival("`claude doctor`, in one folder", b.peer("claude"), "doctor")
	theirs.env = []string{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
	tenfold := b.withProjects(2000).ccdial("`ccdial doctor --all`, 2,000 projects", "doctor", "--all")
	b.compare("200 repositories, each with two settings files, a CLAUDE.md and a server", 5, ours, theirs, tenfold)

}

// withProjects returns a world in which Claude Code knows that many repositories.
func (b *bench) withProjects(count int) *world {
	w := b.withRules(20)
	known := map[string]map[string]bool{}
	for i := range count {
		dir := fmt.Sprintf("home/src/project%d/", i)
		w.write(dir+".git/HEAD", "ref: refs/heads/main\n")
		w.write(dir+"CLAUDE.md", "Run make test before a commit.\n")
		w.write(dir+".mcp.json", `{"mcpServers": {"docs": {"type": "http", "url": "https://docs.example.com/mcp"}}}`)
		w.write(dir+".claude/settings.json", `{"permissions": {"deny": ["Read(.env)", "Bash(git push --force *)"]}}`)
		w.write(dir+".claude/settings.local.json", fmt.Sprintf(`{"permissions": {"allow": ["Bash(make part%d *)"]}}`, i))
		known[filepath.Join(w.dir, dir)] = map[string]bool{"hasTrustDialogAccepted": true}
	}
	projects, err := json.Marshal(known)
	must(err)
	w.write("home/.claude.json", `{"projects": `+string(projects)+"}")
	return w
}
