//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func measureCommands(b *bench) {
	w := b.withRules(20)
	b.compare("Two settings files, 20 rules", 300, w.floor(), w.command("get model").expecting("opus"))
	b.bySize("Each command", 9, b.ofEachSize(), (*world).commands)
}

// command returns a rival that is named for its command line.
func (w *world) command(line string) *rival { return w.ccdial("`"+line+"`", strings.Fields(line)...) }

// commands returns the floor, then each command that needs neither transcripts nor Claude Code.
func (w *world) commands() []*rival {
	const file = "home/.claude/settings.json"
	original, err := os.ReadFile(filepath.Join(w.dir, file))
	must(err)
	undo := w.command("undo")
	rivals := slices.Concat(w.readingCommands(), w.writingCommands(), []*rival{undo, w.command("history")})
	for _, r := range rivals {
		r.before = func() {
			w.write(file, string(original))
			if r == undo {
				w.command("set model haiku").once()
			}
		}
	}
	return rivals
}

func (w *world) readingCommands() []*rival {
	rivals := []*rival{w.floor()}
	for _, command := range [][2]string{
		{"get model", "opus"}, {"why model", "overridden"}, {"list", "opus"}, {"effective", "opus"},
		{"config", "settings.json"}, {"config show", "opus"}, {"config export", "opus"},
		{"doctor", "No problems"}, {"check make", "To allow it"}, {"tidy --dry-run", ""}, {"preset", "git-guard"},
		{"sets", ""}, {"hooks", ""}, {"hooks try --dry-run make", "selects"},
		{"status", "Trust"}, {"setup --status", "ooter"}, {"uninstall --dry-run", "To remove"},
		{"gate test ls", ""}, {"notify log", ""},
		{"completion bash", "ccdial"}, {"help", "Usage"}, {"version", "ccdial"},
	} {
		rivals = append(rivals, w.command(command[0]).expecting(command[1]))
	}
	return rivals
}

func (w *world) writingCommands() (rivals []*rival) {
	w.write("project/team.json", `{"model": "haiku", "permissions": {"deny": ["Read(./secrets/**)"]}}`)
	for _, line := range []string{
		"set cleanupPeriodDays 7", "unset model", "add permissions.allow WebSearch", "remove permissions.allow mcp__server__tool3",
		"apply team.json", "preset add git-guard", "setup footer --yes", "profile save work",
	} {
		r := w.command(line)
		r.name = fmt.Sprintf("`%s`, synced to disk", r.args[0])
		rivals = append(rivals, r)
	}
	return rivals
}
