package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func init() { register("commands", "The commands", measureCommands) }

func measureCommands(b *bench) {
	columns := b.bySize("Each command", 15, b.ofEachSize(), func(w *world) []*rival {
		return append(w.readingCommands(), w.writingCommands()...)
	})
	usual, large, huge := columns[0], columns[1], columns[2]
	floor, get := usual[0], usual[1]
	b.atMost("`get`, against the floor", get.wall()/floor.wall(), 3, "x")

	var growth float64
	for i := range large {
		growth = max(growth, huge[i].wall()/large[i].wall())
	}
	b.atMost("The command that grows most with ten times the rules", growth, 12, "x")
}

// command returns a rival that is named for its command line.
func (w *world) command(line string) *rival { return w.ccdial("`"+line+"`", strings.Fields(line)...) }

func (w *world) readingCommands() []*rival {
	rivals := []*rival{w.floor()}
	for _, command := range [][2]string{
		{"get model", "opus"}, {"why model", "overridden"}, {"list", "opus"}, {"effective", "opus"},
		{"config", "settings.json"}, {"config show", "opus"}, {"config export", "opus"},
		{"doctor", "No problems"}, {"check make", "To allow it"}, {"tidy --dry-run", ""}, {"preset", "git-guard"},
		{"status", "Trust"}, {"setup --status", "ooter"}, {"gate test ls", ""}, {"notify log", ""},
		{"completion bash", "ccdial"}, {"help", "Usage"}, {"version", "ccdial"},
	} {
		rivals = append(rivals, w.command(command[0]).expecting(command[1]))
	}
	return rivals
}

// writingCommands sync their change and its undo record to disk. Each starts from the same file.
func (w *world) writingCommands() (rivals []*rival) {
	const file = "home/.claude/settings.json"
	original, err := os.ReadFile(filepath.Join(w.dir, file))
	must(err)
	w.write("project/team.json", `{"model": "haiku", "permissions": {"deny": ["Read(./secrets/**)"]}}`)
	restore := func() { w.write(file, string(original)) }
	for _, line := range []string{
		"set cleanupPeriodDays 7", "unset model", "add permissions.allow WebSearch", "remove permissions.allow mcp__server__tool3",
		"apply team.json", "preset add git-guard", "setup footer --yes",
	} {
		r := w.command(line)
		r.name, r.before = fmt.Sprintf("`%s`, saved to disk", r.args[0]), restore
		rivals = append(rivals, r)
	}
	undo, history := w.command("undo"), w.command("history")
	undo.before = func() {
		restore()
		w.command("set cleanupPeriodDays 7").once()
	}
	return append(rivals, undo, history)
}
