//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ccdial/config/schema"
)

// measureRelease shows what it costs to know the release, and to ask a program of another one.
func measureRelease(b *bench) {
	const never = "#!/bin/sh\nexit 1\n" // a run that started it would say "Unverified"
	none := b.withRules(20)
	same := b.withRelease(schema.Newest().Release, never)
	for _, line := range []string{"get model", "doctor", "set cleanupPeriodDays 7"} {
		without := none.ccdial("No `claude` on the PATH", strings.Fields(line)...)
		with := same.ccdial("The catalogue's release", strings.Fields(line)...)
		without.before = none.resetCleanup
		with.before = same.resetCleanup
		b.compare("`"+line+"`", 30, without, with)
	}

	program := b.peer("claude")
	if program == "" {
		b.note("Other releases are not measured: that needs Claude Code.\n")
		return
	}
	older := b.withRelease("2.1.300", fmt.Sprintf("#!/bin/sh\nexec %s \"$@\"\n", program))
	save := older.ccdial("`set`, with nothing remembered", "set", "cleanupPeriodDays", "7")
	save.before = func() {
		older.resetCleanup()
		must(os.RemoveAll(filepath.Join(older.home, ".local/state/ccdial/answers")))
	}
	start := older.rival("One start of Claude Code, to its first answer", program,
		"-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
	start.stdin = `{"type": "control_request", "request_id": "1", "request": {"subtype": "get_settings"}}` + "\n"
	start.env = []string{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
	frame := older.ccdial("The first frame, with nothing remembered").toFirstFrame("Save to")
	frame.before = save.before
	b.compare("On an older release", 7, start, save)
	usual := same.ccdial("The first frame, on the catalogue's release").toFirstFrame("Save to")
	b.compare("The screen on an older release", 7, usual, frame)
	b.compare("`doctor` on an older release, asked before", 20,
		same.ccdial("The catalogue's release", "doctor"), older.ccdial("An older release", "doctor"))
}

// withRelease returns a world whose claude is a script, installed as npm would install that release.
func (b *bench) withRelease(version, script string) *world {
	w := b.withRules(20)
	w.write("npm/package.json", fmt.Sprintf(`{"name": "@anthropic-ai/claude-code", "version": %q}`, version))
	program := w.write("npm/bin/claude", script)
	must(os.Chmod(program, 0o755))
	w.env = append(w.env, "PATH="+b.program("")+":"+filepath.Dir(program))
	return w
}

// resetCleanup gives the next "set cleanupPeriodDays 7" something to change.
func (w *world) resetCleanup() {
	w.write("home/.claude/settings.json", `{"model": "sonnet", "cleanupPeriodDays": 30}`)
}
