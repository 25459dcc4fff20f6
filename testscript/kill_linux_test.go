package testscript_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"ccdial/claude/fake"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["killeach"] = positive(killAtEachStep) }

// killAtEachStep runs a command of ccdial, and keeps the files as they are after each system call
// that changes them, which is what a kill at that moment leaves. From each of those states, the
// next start of ccdial has to get to the one before the command or the one after it, and from
// there the command and undo have to work. The scenario goes on from the state after.
func killAtEachStep(ts *testscript.TestScript, args []string) {
	flags := flag.NewFlagSet("killeach", flag.ContinueOnError)
	resumes := flags.Bool("resume", false, "running it again finishes it, and there is no undo")
	args = operands(ts, flags, args, 1, -1, "killeach [-resume] ARG...")
	k := killing{ts, args}
	k.ccdial("history") // so that edits by the scenario are in it already

	first := k.snapshot()
	before := k.view()
	steps := k.states(args...)
	last := k.snapshot()
	defer k.restore(last)
	if len(steps) < 2 {
		ts.Fatalf("ccdial %s wrote nothing", strings.Join(args, " "))
	}
	if *resumes {
		k.checkResumes(steps, last)
		return
	}
	after := k.view()

	var lastTakenBack disk
	for i, state := range steps {
		if k.checkRecovers(fmt.Sprintf("step %d of %d", i+1, len(steps)), state, before, after) {
			lastTakenBack = state
		}
	}
	// The recovery that has the most to take back can be killed too.
	k.restore(lastTakenBack)
	for i, state := range k.states("history") {
		k.checkRecovers(fmt.Sprintf("step %d of the recovery", i+1), state, before, after)
	}
	k.ccdial(args...)
	k.expect("run again", k.snapshot().usersFiles(), last.usersFiles())
	if args[0] != "undo" {
		k.ccdial("undo")
		k.expect("undone", k.snapshot().usersFiles(), first.usersFiles())
	}
}

type killing struct {
	ts   *testscript.TestScript
	args []string
}

// checkRecovers reports whether the state was taken back, and not completed.
func (k killing) checkRecovers(step string, state disk, before, after []string) bool {
	k.restore(state)
	got := k.view()
	if slices.Equal(got, after) {
		return false
	}
	k.expect("killed at "+step, got, before)
	return true
}

func (k killing) checkResumes(steps []disk, last disk) {
	for i, state := range steps {
		k.restore(state)
		k.ccdial(k.args...)
		got := k.snapshot().lines(nil)
		k.expect(fmt.Sprintf("killed at step %d and run again", i+1), got, last.lines(nil))
	}
}

func (k killing) expect(when string, got, want []string) {
	var differences []string
	for _, line := range slices.Concat(got, want) {
		switch {
		case !slices.Contains(want, line):
			differences = append(differences, "+ "+line)
		case !slices.Contains(got, line):
			differences = append(differences, "- "+line)
		}
	}
	if differences != nil {
		k.ts.Fatalf("%s:\n%s", when, strings.Join(differences, "\n"))
	}
}

func (k killing) command(args ...string) *exec.Cmd {
	cmd := exec.Command(worldOf(k.ts).ccdial(), args...)
	cmd.Dir = k.ts.MkAbs(".")
	for _, name := range strings.Fields("HOME PATH CCDIAL_MANAGED_DIR CCDIAL_STATE_DIR CCDIAL_NO_UPDATE_CHECK GOCOVERDIR") {
		cmd.Env = append(cmd.Env, name+"="+k.ts.Getenv(name))
	}
	return cmd
}

func (k killing) ccdial(args ...string) string {
	output, err := k.command(args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		k.ts.Fatalf("ccdial %s: %v\n%s%s", strings.Join(args, " "), err, output, exit.Stderr)
	}
	k.ts.Check(err)
	return string(output)
}

// view starts ccdial, and returns all that has to be the same in two equivalent states.
func (k killing) view() []string {
	var listed struct {
		History []struct {
			ID, Undoes int
			Title, By  string
			Unfinished bool
		}
	}
	k.ts.Check(json.Unmarshal([]byte(k.ccdial("history", "--json")), &listed))
	lines := k.snapshot().lines(scratch)
	for _, entry := range listed.History {
		if entry.Undoes != 0 {
			entry.Unfinished = false // see the scenario settings-undo-killed
		}
		lines = append(lines, fmt.Sprintf("history %+v", entry))
	}
	if k.args[0] == "hooks" {
		lines = append(lines, k.ccdial("hooks"))
	}
	return lines
}

var (
	// scratch is what may differ between equivalent states. The history, and the hooks that are off,
	// are compared as they are listed. What git is told to ignore, and what setup remembers, is written
	// before it is needed, and kept. Stages in the state folder are swept up later.
	scratch = regexp.MustCompile(`/\.git/info/|^home/\.local/state/ccdial/` +
		`((history|known|locks|hooks|setup|answers|uses|summaries)/|(recovery/)?[^/]*\.ccdial-tmp$)`)
	stateFolder = regexp.MustCompile(`^home/\.local/state/|/\.git/`)
)

// A disk is the files of the home and the project, by their paths from $WORK.
type disk map[string]diskFile

type diskFile struct {
	mode     fs.FileMode
	contents string // or where a link leads
	linkOf   string // an earlier name of the same file
}

// lines describes the files. Of the folders, only those below a .claude mean something when empty.
func (d disk) lines(leftOut *regexp.Regexp) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(d)) {
		file := d[name]
		isLeftOut := leftOut != nil && leftOut.MatchString(name)
		if !isLeftOut && (!file.mode.IsDir() || strings.Contains(name, ".claude/")) {
			lines = append(lines, fmt.Sprintf("%s %v %q", name, file.mode, file.contents))
		}
	}
	return lines
}

func (d disk) usersFiles() []string { return d.lines(stateFolder) }

var snapshotFolders = []string{"home", "project"}

func (k killing) snapshot() disk {
	work := worldOf(k.ts).work
	d := make(disk)
	names := make(map[uint64]string)
	visit := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || strings.HasSuffix(name, fake.StageEnding) {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		file := diskFile{mode: info.Mode()}
		switch inode := info.Sys().(*syscall.Stat_t).Ino; {
		case info.Mode().IsRegular():
			file.contents = k.ts.ReadFile(filepath.Join(work, name))
			file.linkOf = names[inode]
			names[inode] = name
		case !info.IsDir():
			file.contents, err = os.Readlink(filepath.Join(work, name))
		}
		d[name] = file
		return err
	}
	for _, folder := range snapshotFolders {
		k.ts.Check(fs.WalkDir(os.DirFS(work), folder, visit))
	}
	return d
}

func (k killing) restore(d disk) {
	in := func(name string) string { return filepath.Join(worldOf(k.ts).work, name) }
	for _, folder := range snapshotFolders {
		k.ts.Check(os.RemoveAll(in(folder)))
	}
	var links []string
	for _, name := range slices.Sorted(maps.Keys(d)) {
		switch file := d[name]; {
		case file.mode.IsDir():
			k.ts.Check(os.Mkdir(in(name), file.mode.Perm()))
		case !file.mode.IsRegular():
			k.ts.Check(os.Symlink(file.contents, in(name)))
		case file.linkOf != "":
			links = append(links, name)
		default:
			err := os.WriteFile(in(name), []byte(file.contents), 0o600)
			k.ts.Check(errors.Join(err, os.Chmod(in(name), file.mode)))
		}
	}
	for _, name := range links {
		k.ts.Check(os.Link(in(d[name].linkOf), in(name)))
	}
}

// states runs ccdial, and returns each state that it takes the files through.
func (k killing) states(args ...string) []disk {
	states := []disk{k.snapshot()}
	described := states[0].lines(locks)
	k.ts.Check(traceWrites(k.command(args...), func() {
		state := k.snapshot()
		if lines := state.lines(locks); !slices.Equal(lines, described) {
			states = append(states, state)
			described = lines
		}
	}))
	return states
}

// locks are empty files whose being there changes nothing.
var locks = regexp.MustCompile(`/ccdial/locks/`)
