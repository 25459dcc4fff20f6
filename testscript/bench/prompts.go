//go:build linux

package main

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"ccdial/claude/session/sessiontest"
)

var promptsSize = flag.Int64("prompts-megabytes", 500, "the `size` of the history that prompts is measured on")

func measurePrompts(b *bench) {
	w := b.newWorld()
	_, err := sessiontest.Write(filepath.Join(w.home, ".claude"), *promptsSize*1e6, 1, time.Now())
	must(err)
	w.write("home/.claude/settings.json", `{"permissions": {"allow": ["Bash(go test *)", "Bash(npm ci)"]}}`)
	ours := w.ccdial("`prompts`", "prompts")
	ours.want = "Keep asking"
	theirs := w.rival("`ccusage daily --offline`", b.peer("ccusage"), "daily", "--offline")
	name := fmt.Sprintf("%d MB", *promptsSize)
	b.compare(name+" of transcripts", 5, ours, w.ccdial("`prompts rules`", "prompts", "rules"), theirs)

	w = b.newWorld()
	call := sessiontest.Call("c", "Write", `{"content":"`+strings.Repeat(`a line\n`, 100e6/8)+`","file_path":"/a"}`)
	w.write("home/.claude/projects/-long/s.jsonl", "{"+call+"}\n{"+sessiontest.Result("c", "")+"}\n")
	long := w.ccdial("`prompts`", "prompts")
	long.want = "asked 1 time"
	b.compare("A call on a line of 100 MB", 3, long)

	w = b.newWorld()
	for i := range 50_000 {
		w.write(fmt.Sprintf("project/%d/%d.go", i/50, i), "")
	}
	project := filepath.Join(w.dir, "project")
	b.compare("A project of 50,000 files", 5,
		w.ccdial("`audit`", "audit", "-C", project), w.rival("`find`", "/usr/bin/find", project, "-name", ".env*"))
}
