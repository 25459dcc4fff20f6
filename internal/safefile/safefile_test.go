//go:build linux || darwin

package safefile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"ccdial/internal/paths"
)

func TestRead(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(
		os.WriteFile("file", []byte("12345"), 0o644),
		os.WriteFile("large", []byte("123456"), 0o644),
		os.WriteFile("empty", nil, 0o644),
		os.WriteFile("frozen", []byte("x"), 0o444),
		os.Mkdir("folder", 0o755),
		syscall.Mkfifo("fifo", 0o644),
		os.Symlink("file", "link"),
		os.Symlink("nowhere", "dangling"),
		os.Symlink("loop", "loop"),
	))
	describe := func(data []byte, err error) string {
		if err != nil {
			return strings.Replace(err.Error(), paths.Real("."), ".", 1)
		}
		if data == nil {
			return "nil"
		}
		return string(data)
	}
	for _, c := range []struct{ path, read, forSave string }{
		{"file", "12345", "12345"},
		{"empty", "", ""},
		{"missing", "missing: no such file or directory", "nil"},
		{"large", "large: is larger than 5 bytes", "large: is larger than 5 bytes"},
		{"frozen", "x", "frozen: is read-only"},
		{"folder", "folder: is a folder, not a file", "folder: is a folder, not a file"},
		{"fifo", "fifo: is not a regular file", "fifo: is not a regular file"},
		{"/dev/zero", "/dev/zero: is not a regular file", "/dev/zero: is not a regular file"},
		{"link", "12345", "link: is a symbolic link to ./file"},
		{"dangling", "dangling: no such file or directory", "dangling: is a symbolic link to ./nowhere"},
		{"loop", "loop: too many levels of symbolic links", "loop: is a symbolic link to ./loop"},
	} {
		if got := describe(Read(c.path, 5)); got != c.read {
			t.Errorf("Read(%s) gives %q, want %q", c.path, got, c.read)
		}
		if got := describe(ReadForSave(c.path, 5)); got != c.forSave {
			t.Errorf("ReadForSave(%s) gives %q, want %q", c.path, got, c.forSave)
		}
	}
}

func TestEverySpellingOfAPathSharesOneLock(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.Mkdir("real", 0o755), os.Symlink("real", "alias"), os.Symlink("real/new/file", "link")))
	lock, err := Acquire("locks", "real/new/file", 0)
	must(t, err)
	for _, path := range []string{"alias/new/file", "./real//new/file", "link"} {
		if _, err := Acquire("locks", path, time.Millisecond); !errors.Is(err, ErrLocked) {
			t.Errorf("%s: got %v, want ErrLocked", path, err)
		}
	}
	lock.Release()
	lock, err = Acquire("locks", "link", 0)
	must(t, err)
	lock.Release()
}

// race runs 40 writers at once, and checks that each left its line in path.
func race(t *testing.T, path string, write func(line string) error) {
	var writers sync.WaitGroup
	line := func(i int) string { return fmt.Sprintf("<%d %s>", i, strings.Repeat("x", 5000)) }
	for i := range 40 {
		writers.Go(func() {
			if err := write(line(i)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	data, err := os.ReadFile(path)
	must(t, err)
	for i := range 40 {
		if strings.Count("\n"+string(data), "\n"+line(i)+"\n") != 1 {
			t.Errorf("line %d is lost or damaged", i)
		}
	}
}

func TestRacingSavesAllLand(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "new", "file")
	race(t, path, func(line string) error {
		lock, err := Acquire(dir, path, time.Minute)
		if err != nil {
			return err
		}
		defer lock.Release()
		old, err := ReadForSave(path, 1<<20)
		if err != nil {
			return err
		}
		return Replace(Change{Path: path, Old: old, New: []byte(string(old) + line + "\n")})
	})
}

func TestRacingAppendsAllLand(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "log")
	race(t, path, func(line string) error {
		_, err := AppendLine(path, []byte(line))
		return err
	})
}

func TestAppendAfterATornLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	must(t, WriteState(path, []byte("tor")))
	for _, want := range []int64{9, 14} {
		if size, err := AppendLine(path, []byte("line")); size != want || err != nil {
			t.Errorf("got %d, %v, want %d", size, err, want)
		}
	}
	expect(t, path, "tor\nline\nline\n")
}

func TestStateIsPrivateAndSwept(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "state")
	path := filepath.Join(folder, "cache")
	must(t, WriteState(path, []byte("first")))
	folderMode, _ := stat(t, folder)
	if mode, _ := stat(t, path); mode != 0o600 || folderMode != 0o700 {
		t.Errorf("the modes are %o in %o", mode, folderMode)
	}

	stale, live := filepath.Join(folder, ".a.1"+stageSuffix), filepath.Join(folder, ".a.2"+stageSuffix)
	must(t, errors.Join(os.WriteFile(stale, []byte("x"), 0o600), os.WriteFile(live, []byte("x"), 0o600),
		os.Chtimes(stale, time.Time{}, time.Now().Add(-2*time.Hour))))
	for range 5000 {
		must(t, WriteState(path, []byte("second")))
		if _, err := os.Stat(stale); err != nil {
			break
		}
	}
	expect(t, path, "second")
	expect(t, stale, "")
	expect(t, live, "x")
}

func FuzzParseRecovery(f *testing.F) {
	f.Add("ccdial recovery 1 3\noldnew")
	f.Fuzz(func(t *testing.T, saved string) {
		before, after, err := parseRecovery([]byte(saved))
		if err == nil && !strings.HasSuffix(saved, string(before)+string(after)) {
			t.Errorf("%q gives %q and %q", saved, before, after)
		}
	})
}
