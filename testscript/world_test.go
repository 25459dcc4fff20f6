//go:build linux || darwin

package testscript_test

import (
	"crypto/rand"
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ccdial/update/release/compile"
)

// tools are the only programs of this machine that a scenario can run. The
// system's folders stay off its PATH, since they may hold a real claude, or a
// notifier that would reach the developer's desktop.
var tools = strings.Fields(`
	sh bash env test true false echo printf cat head tail tr cut sed awk grep sort uniq wc diff cmp tee xargs seq
	ls find stat touch mkdir rmdir mktemp mkfifo cp mv rm ln readlink dirname basename chmod chown dd od
	id uname date sleep kill ps stty tty
	git tmux zsh fish ssh sshd ssh-keygen bwrap strace curl sha256sum shasum openssl base64`)

// shared is what all scenarios have in common, made once for a run.
type shared struct {
	root string // holds every $WORK
	bin  string // ccdial and the tools
	self string // a copy of the test binary that any user can run
}

// madeRoot is the folder to delete at the end, if any test needed one.
var madeRoot string

func sharedFiles(t *testing.T) *shared {
	t.Helper()
	s, err := makeShared()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

var makeShared = sync.OnceValues(func() (*shared, error) {
	root, err := makeRoot()
	if err != nil {
		return nil, err
	}
	madeRoot = root
	s := &shared{root: root, bin: filepath.Join(root, "bin"), self: filepath.Join(root, "programs")}
	if err := s.build(); err != nil {
		return nil, err
	}
	return s, errors.Join(dependOnSource(), s.copySelf(), s.linkTools())
})

// coverageFolder is set to run the scenarios on a binary that writes its coverage there.
func coverageFolder() string { return os.Getenv("CCDIAL_COVERAGE") }

func (s *shared) build() error {
	if coverageFolder() == "" {
		return compile.Program{Output: s.ccdial()}.Build()
	}
	build := exec.Command("go", "build", "-cover", "-covermode=atomic", "-trimpath", "-buildvcs=false",
		"-o", s.ccdial(), compile.Module())
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	return build.Run()
}

func (s *shared) ccdial() string { return filepath.Join(s.bin, "ccdial") }

// The root's path always has the same length and ends in a few random letters,
// so that a screen which shows a path has the same layout in every run.
const (
	rootLength   = 18
	randomLength = 5
)

// makeRoot makes a folder with no repository and no Claude Code files above it.
// It ignores TMPDIR, which often lies inside the home folder.
func makeRoot() (string, error) {
	for _, parent := range []string{"/tmp", "/var/tmp", "/dev/shm"} {
		parent, err := filepath.EvalSymlinks(parent)
		if err != nil || len(parent)+1+randomLength > rootLength || wouldLeak(parent) {
			continue
		}
		root := (parent + "/ccdial-test-")[:rootLength-randomLength] + strings.ToLower(rand.Text()[:randomLength])
		if os.Mkdir(root, 0o755) == nil {
			return root, os.Chmod(root, 0o755)
		}
	}
	return "", errors.New("scenarios need a writable /tmp or /var/tmp with no .git, .claude or .mcp.json in or above it")
}

func wouldLeak(folder string) bool {
	for _, name := range []string{".git", ".claude", ".mcp.json"} {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			return true
		}
	}
	return folder != "/" && wouldLeak(filepath.Dir(folder))
}

// removeWork deletes every $WORK, so that -count can run the scenarios again.
func (s *shared) removeWork() {
	folders, _ := filepath.Glob(filepath.Join(s.root, "script-*"))
	for _, folder := range folders {
		remove(folder)
	}
}

// remove deletes a folder, unless -testwork asks to keep it.
func remove(folder string) {
	if folder == "" || flag.Lookup("testwork").Value.String() == "true" {
		return
	}
	filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			os.Chmod(path, 0o700) // scenarios make read-only folders
		}
		return nil
	})
	os.RemoveAll(folder)
}

// dependOnSource lists the module's folders, which tells go test that a cached
// result is out of date once any file of the binary has changed.
func dependOnSource() error {
	return filepath.WalkDir("..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
}

func (s *shared) copySelf() error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	return copyProgram(s.self, path)
}

// copyProgram copies in another process: a child forked while this one had the
// copy open for writing would make it "text file busy".
func copyProgram(to, from string) error {
	return exec.Command("cp", from, to).Run()
}

func (s *shared) linkTools() error {
	for _, name := range tools {
		for _, candidate := range []string{name, "/usr/sbin/" + name} {
			if path, err := exec.LookPath(candidate); err == nil {
				if err := os.Symlink(path, filepath.Join(s.bin, name)); err != nil {
					return err
				}
				break
			}
		}
	}
	return errors.Join(
		os.Symlink(s.self, filepath.Join(s.bin, "plainuser")),
		os.Symlink(s.self, filepath.Join(s.bin, "saveenv")))
}

// A world is the state of one scenario.
type world struct {
	*shared
	test    testscript.T
	work    string
	program *program          // what "start" last ran
	damaged map[string]string // the settings files that were so before the first "monkey"
}

type worldKey struct{}

func worldOf(ts *testscript.TestScript) *world { return ts.Value(worldKey{}).(*world) }

// setup gives a scenario its folders, and an environment that takes nothing
// from this machine's.
func (s *shared) setup(env *testscript.Env) error {
	in := func(name string) string { return filepath.Join(env.WorkDir, name) }
	for _, name := range []string{"home", "project", "bin"} {
		if err := os.MkdirAll(in(name), 0o755); err != nil {
			return err
		}
	}
	env.Cd = in("project")
	env.Values[worldKey{}] = &world{shared: s, test: env.T(), work: env.WorkDir}
	env.Vars = []string{
		"WORK=" + env.WorkDir,
		"HOME=" + in("home"),
		"PATH=" + in("bin") + ":" + s.bin,
		"TMPDIR=" + in(".tmp"),
		"USER=user",
		"SHELL=/bin/sh",
		"LANG=C.UTF-8",
		"TERM=xterm-256color",
		"TZ=UTC",
		"CCDIAL_MANAGED_DIR=" + in("managed"),
		"CCDIAL_NO_UPDATE_CHECK=1",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=user",
		"GIT_AUTHOR_EMAIL=user@example.com",
		"GIT_COMMITTER_NAME=user",
		"GIT_COMMITTER_EMAIL=user@example.com",
		"$=$",
	}
	if folder := coverageFolder(); folder != "" {
		env.Vars = append(env.Vars, "GOCOVERDIR="+folder)
	}
	return nil
}

// stable hides the parts of a text that differ from run to run.
func (w *world) stable(text string) string {
	text = strings.ReplaceAll(text, w.work, "$WORK")
	return strings.ReplaceAll(text, w.root[rootLength-randomLength:], strings.Repeat("x", randomLength))
}
