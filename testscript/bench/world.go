//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A bench is the measuring run, which each area is given in turn.
type bench struct {
	dir  string
	made int // worlds so far
}

// program returns the path of "ccdial" or of another program built for the run.
func (b *bench) program(name string) string { return filepath.Join(b.dir, "bin", name) }

func (b *bench) worlds() string { return filepath.Join(b.dir, "worlds") }

// peer returns the path of a peer, or "" if the run has none of that name; a
// rival without a program is left out. The peer "claude" is Claude Code.
func (b *bench) peer(name string) string {
	if name == "claude" {
		return *claude
	}
	path := filepath.Join(*peers, "bin", name)
	if _, err := os.Stat(path); *peers == "" || err != nil {
		return ""
	}
	return path
}

// A world is a throwaway home and project, with an environment of its own.
type world struct {
	bench              *bench
	label              string // of its size, if it is one of [bench.ofEachSize]
	dir, home, project string
	env                []string
}

func (b *bench) newWorld() *world {
	b.made++
	dir := filepath.Join(b.worlds(), fmt.Sprint(b.made))
	w := &world{bench: b, dir: dir, home: filepath.Join(dir, "home"), project: filepath.Join(dir, "project")}
	must(os.MkdirAll(w.home, 0o755))
	must(os.MkdirAll(w.project, 0o755))
	w.env = []string{"HOME=" + w.home, "PATH=" + b.program(""), "LANG=C.UTF-8", "TERM=xterm-256color", "TZ=UTC",
		"GIT_CONFIG_NOSYSTEM=1", "CCDIAL_MANAGED_DIR=" + filepath.Join(dir, "managed"), "CCDIAL_NO_UPDATE_CHECK=1"}
	return w
}

// write makes a file, such as "home/.claude/settings.json", and returns its path.
func (w *world) write(name, contents string) string {
	path := filepath.Join(w.dir, name)
	must(os.MkdirAll(filepath.Dir(path), 0o755))
	must(os.WriteFile(path, []byte(contents), 0o644))
	return path
}

// git runs each command line in the project.
func (w *world) git(lines ...string) {
	for _, line := range lines {
		w.rival("git", w.bench.program("git"), strings.Fields(line)...).once()
	}
}

// rival returns a program to run in the world's project folder.
func (w *world) rival(name, program string, args ...string) *rival {
	return &rival{name: name, world: w, program: program, args: args}
}

func (w *world) ccdial(name string, args ...string) *rival {
	return w.rival(name, w.bench.program("ccdial"), args...)
}

func (w *world) floor() *rival {
	return w.rival("Floor: an empty Go program", w.bench.program("floor"))
}
