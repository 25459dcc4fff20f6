//go:build linux || darwin

package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const nobody = 65534

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect checks a file's contents; "" stands for a missing file.
func expect(t *testing.T, path, want string) {
	t.Helper()
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Fatalf("%s holds %q, want %q", path, got, want)
	}
}

func expectNoLitter(t *testing.T, change Change) {
	t.Helper()
	stages, _ := filepath.Glob(filepath.Join(filepath.Dir(change.Path), "*"+stageSuffix))
	if _, err := os.Stat(change.Recovery); err == nil || len(stages) > 0 {
		t.Fatalf("left behind: stages %v, recovery copy %t", stages, err == nil)
	}
}

func stat(t *testing.T, path string) (fs.FileMode, *syscall.Stat_t) {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	return info.Mode().Perm(), info.Sys().(*syscall.Stat_t)
}

// A kind is one of the ways that a save can go.
type kind struct {
	name, old, new string
	hardLinked     bool
	steps          string
}

var kinds = []kind{
	{"create", "", "first contents", false, "stage write own sync close commit"},
	{"swap", "old contents", "the new contents", false, "stage write own sync close commit"},
	{"grow", "old contents", "the new, longer contents", true, "copy grow overwrite shrink flush"},
	{"shrink", "the old, longer contents", "new contents", true, "copy grow overwrite shrink flush"},
}

func (k kind) change(dir string) Change {
	change := Change{
		Path: filepath.Join(dir, "claude", "settings.json"), New: []byte(k.new), Recovery: filepath.Join(dir, "state", "copy"),
	}
	if k.old != "" {
		change.Old = []byte(k.old)
	}
	return change
}

func (k kind) prepare(t *testing.T) (dir string, change Change) {
	// Not t.TempDir, whose parent is closed to the user nobody.
	dir, err := os.MkdirTemp("", "safefile")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	change = k.change(dir)
	if change.Old != nil {
		must(t, os.Mkdir(filepath.Dir(change.Path), 0o755))
		must(t, os.WriteFile(change.Path, change.Old, 0o644))
	}
	if k.hardLinked {
		must(t, os.Link(change.Path, filepath.Join(dir, "link")))
	}
	return dir, change
}

func eachStep(t *testing.T, test func(t *testing.T, k kind, step string)) {
	for _, k := range kinds {
		for step := range strings.FieldsSeq(k.steps) {
			t.Run(k.name+"/"+step, func(t *testing.T) { test(t, k, step) })
		}
	}
}

// TestMain lets the test binary act as a writer in a process of its own.
func TestMain(m *testing.M) {
	if len(os.Args) == 5 && os.Args[1] == "writer" {
		if err := writer(os.Args[2], os.Args[3], os.Args[4]); err != nil {
			fmt.Print(err)
		}
		return
	}
	os.Exit(m.Run())
}

func writer(dir, kindName, trouble string) error {
	var s save
	for _, k := range kinds {
		if k.name == kindName {
			s.Change = k.change(dir)
		}
	}
	if trouble == "plain user" && os.Geteuid() == 0 {
		if err := errors.Join(syscall.Setgroups(nil), syscall.Setgid(nobody), syscall.Setuid(nobody)); err != nil {
			return err
		}
	}
	if _, err := Acquire(filepath.Join(dir, "state"), s.Path, 0); err != nil {
		return err
	}
	s.before = func(step string) error {
		switch trouble {
		case "kill at " + step:
			syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		case "full at " + step:
			size := uint64(len(s.Old) + 1)
			return syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size})
		}
		return nil
	}
	return s.run()
}

// runWriter returns the writer's error, or how it died.
func runWriter(dir string, k kind, trouble string, wrapper ...string) string {
	args := append(wrapper, os.Args[0], "writer", dir, k.name, trouble)
	output, err := exec.Command(args[0], args[1:]...).Output()
	if err != nil {
		return err.Error()
	}
	return string(output)
}

func TestReplace(t *testing.T) {
	for _, k := range kinds {
		dir, change := k.prepare(t)
		var steps []string
		must(t, save{change, func(step string) error { steps = append(steps, step); return nil }}.run())
		if got := strings.Join(steps, " "); got != k.steps {
			t.Errorf("%s took the steps %q, want %q", k.name, got, k.steps)
		}
		expect(t, change.Path, k.new)
		expectNoLitter(t, change)
		if k.hardLinked {
			expect(t, filepath.Join(dir, "link"), k.new)
		}
	}
}

func TestFailureAtEachStepKeepsTheOldFile(t *testing.T) {
	eachStep(t, func(t *testing.T, k kind, failing string) {
		_, change := k.prepare(t)
		err := save{change, func(step string) error {
			if step == failing {
				return syscall.EIO
			}
			return nil
		}}.run()
		if !errors.Is(err, syscall.EIO) || !strings.HasPrefix(err.Error(), change.Path+": ") {
			t.Errorf("got %v, want an I/O error that names the file", err)
		}
		expect(t, change.Path, k.old)
		expectNoLitter(t, change)
	})
}

func TestKillAtEachStepLeavesOldOrNew(t *testing.T) {
	eachStep(t, func(t *testing.T, k kind, step string) {
		dir, change := k.prepare(t)
		if got := runWriter(dir, k, "kill at "+step); got != "signal: killed" {
			t.Fatalf("the writer gave %q", got)
		}
		lock, err := Acquire(filepath.Join(dir, "state"), change.Path, 0)
		must(t, err)
		defer lock.Release()
		recovered, err := Recover(change.Path, change.Recovery)
		must(t, err)
		if torn := k.name+" "+step == "grow overwrite" || k.name+" "+step == "shrink shrink"; recovered != torn {
			t.Errorf("recovered is %t, want %t", recovered, torn)
		}
		change.Old, err = ReadForSave(change.Path, 100)
		must(t, err)
		if got := string(change.Old); got != k.old && got != k.new {
			t.Fatalf("the file holds %q", got)
		}
		must(t, Replace(change))
		expect(t, change.Path, k.new)
		expectNoLitter(t, change)
	})
}

func TestFullDisk(t *testing.T) {
	for step, k := range map[string]kind{"write": kinds[1], "grow": kinds[2], "copy": kinds[3]} {
		dir, change := k.prepare(t)
		if got := runWriter(dir, k, "full at "+step); !strings.Contains(got, "file too large") {
			t.Errorf("%s: the writer gave %q", step, got)
		}
		expect(t, change.Path, k.old)
		expectNoLitter(t, change)
	}
}

func TestAnotherWriterIsNeverOverwritten(t *testing.T) {
	for _, k := range kinds {
		for _, theirs := range []string{"x", strings.ToUpper(k.old), k.old + " and more"} {
			_, change := k.prepare(t)
			err := save{change, func(step string) error {
				if step == "close" || step == "copy" {
					return os.WriteFile(change.Path, []byte(theirs), 0o644)
				}
				return nil
			}}.run()
			if !errors.Is(err, ErrMoved) {
				t.Errorf("%s: got %v, want ErrMoved", k.name, err)
			}
			expect(t, change.Path, theirs)
			expectNoLitter(t, change)
		}
	}
}

func TestRecoverLeavesALaterEdit(t *testing.T) {
	dir, change := kinds[2].prepare(t)
	runWriter(dir, kinds[2], "kill at overwrite")
	must(t, os.WriteFile(change.Path, []byte("mended by hand"), 0o644))
	if recovered, err := Recover(change.Path, change.Recovery); recovered || err != nil {
		t.Errorf("got %t, %v", recovered, err)
	}
	expect(t, change.Path, "mended by hand")
	expectNoLitter(t, change)
}

func TestRecoverKeepsACopyThatItCannotRead(t *testing.T) {
	_, change := kinds[2].prepare(t)
	for saved, want := range map[string]string{
		"ccdial recovery 2 new form": "newer ccdial",
		"ccdial recovery 1 9\nab":    "not a recovery copy",
	} {
		must(t, WriteState(change.Recovery, []byte(saved)))
		if _, err := Recover(change.Path, change.Recovery); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		expect(t, change.Recovery, saved)
	}
}

func TestModeAndAttributesAreKept(t *testing.T) {
	_, change := kinds[1].prepare(t)
	must(t, os.Chmod(change.Path, 0o664))
	hasAttributes := unix.Setxattr(change.Path, "user.note", []byte("kept"), 0) == nil
	must(t, Replace(change))
	if mode, _ := stat(t, change.Path); mode != 0o664 {
		t.Errorf("the mode is %o", mode)
	}
	value, _ := sized(func(b []byte) (int, error) { return unix.Getxattr(change.Path, "user.note", b) })
	if hasAttributes && string(value) != "kept" {
		t.Errorf("the attribute is %q", value)
	}
}

func TestModeOfANewFile(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	for private, want := range map[bool]fs.FileMode{true: 0o600, false: 0o640} {
		_, change := kinds[0].prepare(t)
		change.Private = private
		must(t, Replace(change))
		if mode, _ := stat(t, change.Path); mode != want {
			t.Errorf("private %t: the mode is %o, want %o", private, mode, want)
		}
	}
}

func TestRootLeavesFilesWithTheirUser(t *testing.T) {
	for _, k := range kinds[:2] {
		dir, change := k.prepare(t)
		if filepath.Walk(dir, func(path string, _ fs.FileInfo, _ error) error { return os.Chown(path, nobody, nobody) }) != nil {
			t.Skip("needs root")
		}
		must(t, Replace(change))
		must(t, WriteState(filepath.Join(dir, "a", "b", "cache"), nil))
		lock, err := Acquire(filepath.Join(dir, "locks"), change.Path, 0)
		must(t, err)
		lock.Release()
		filepath.Walk(dir, func(path string, _ fs.FileInfo, _ error) error {
			if _, owner := stat(t, path); owner.Uid != nobody || owner.Gid != nobody {
				t.Errorf("%s belongs to %d:%d", path, owner.Uid, owner.Gid)
			}
			return nil
		})
	}
}

// Under root, the writer also meets a file whose owner it cannot restore.
func TestPlainUserWritesInPlace(t *testing.T) {
	for _, folderMode := range []fs.FileMode{0o555, 0o777} {
		dir, change := kinds[1].prepare(t)
		folder := filepath.Dir(change.Path)
		must(t, errors.Join(os.Chmod(dir, 0o777), os.Chmod(change.Path, 0o666), os.Chmod(folder, folderMode)))
		defer os.Chmod(folder, 0o755)
		if got := runWriter(dir, kinds[1], "plain user"); got != "" {
			t.Fatal(got)
		}
		expect(t, change.Path, kinds[1].new)
		expectNoLitter(t, change)
		if _, owner := stat(t, change.Path); int(owner.Uid) != os.Geteuid() {
			t.Errorf("the file now belongs to %d", owner.Uid)
		}
	}
}

func TestBindMountedFile(t *testing.T) {
	dir, change := kinds[1].prepare(t)
	source := filepath.Join(dir, "source")
	must(t, os.WriteFile(source, change.Old, 0o644))
	mount := []string{"bwrap", "--dev-bind", "/", "/", "--bind", source, change.Path}
	if err := exec.Command(mount[0], append(mount[1:], "true")...).Run(); err != nil {
		t.Skipf("needs bubblewrap: %v", err)
	}
	if got := runWriter(dir, kinds[1], "", mount...); got != "" {
		t.Fatal(got)
	}
	expect(t, source, kinds[1].new)
	expectNoLitter(t, change)
}

func TestRemove(t *testing.T) {
	_, change := kinds[1].prepare(t)
	if err := Remove(change.Path, change.New); !errors.Is(err, ErrMoved) {
		t.Errorf("got %v, want ErrMoved", err)
	}
	expect(t, change.Path, kinds[1].old)
	must(t, Remove(change.Path, change.Old))
	expect(t, change.Path, "")
}
