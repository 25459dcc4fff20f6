package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"ccdial/footer"
)

func init() { register("outside", "All projects, and changes by others", measureOutside) }

func measureOutside(b *bench) {
	w := b.withProjects(200)
	ours := w.ccdial("`ccdial doctor --all`", "doctor", "--all").expecting("Checked 200 projects")
	theirs := w.rival("`claude doctor`, in one folder", b.peer("claude"), "doctor")
	theirs.env = []string{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
	tenfold := b.withProjects(2000).ccdial("`ccdial doctor --all`, 2,000 projects", "doctor", "--all")
	b.compare("200 repositories, each with two settings files, a CLAUDE.md and a server", 5, ours, theirs, tenfold)
	b.atMost("`doctor --all` over 200 projects, against one `claude doctor`", ours.wall()/theirs.wall(), 1, "x")
	b.atMost("`doctor --all` with ten times the projects", tenfold.wall()/ours.wall(), 12, "x")

	b.note("The peer `ccdial-earlier` is a build from before changes by others were noted.\n")
	w = footerWorld(b)
	const prompt = `{"hook_event_name": "UserPromptSubmit", "session_id": "s%d", "cwd": %q, "prompt": "hello"}`
	for _, hot := range []struct{ name, command, stdin string }{
		{"The footer", "footer", string(footer.SamplePayload(w.project, time.Now()))},
		{"The hook, at a later prompt", "hook", fmt.Sprintf(prompt, 0, w.project)},
	} {
		now := w.ccdial("Now", hot.command)
		earlier := w.rival("Earlier", b.peer("ccdial-earlier"), hot.command)
		now.stdin = hot.stdin
		earlier.stdin = hot.stdin
		b.compare(hot.name, 200, now, earlier)
		b.atMost(hot.name+", against the earlier build", now.wall()/earlier.wall(), 1.1, "x")
	}
	first := w.ccdial("The first prompt", "hook")
	session := 0
	first.before = func() {
		session++
		first.stdin = fmt.Sprintf(prompt, session, w.project)
	}
	b.compare("The hook, once in each session", 100, first, w.floor())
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
