package config

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"ccdial/internal/paths"
	"ccdial/internal/proc"
	"ccdial/internal/safefile"
)

const maxSearchedIndex = 4 << 20 // some 40,000 files

// A Repository is where git keeps a folder. Outside one, all its fields are "".
type Repository struct {
	Checkout  string // the nearest folder upward that has a .git
	Root      string // the main checkout; for a worktree of a bare repository, that repository
	Dir       string // this checkout's git folder, with its HEAD
	CommonDir string // the git folder that all worktrees share
}

// FindRepository looks upward from dir, by reading git's files and starting no process.
func FindRepository(dir string) Repository {
	for {
		dotGit := filepath.Join(dir, ".git")
		if info, err := os.Stat(dotGit); err == nil {
			r := Repository{Checkout: dir, Root: dir, Dir: dotGit, CommonDir: dotGit}
			if !info.IsDir() {
				r.followLink(dotGit)
			}
			return r
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return Repository{}
		}
		dir = parent
	}
}

// IsBare reports whether Root is a git folder, and no checkout.
func (r Repository) IsBare() bool { return r.Root != "" && r.Root == r.CommonDir }

// followLink reads the .git file of a worktree or a submodule.
func (r *Repository) followLink(dotGit string) {
	dir := pathIn(dotGit, "gitdir:")
	if dir == "" {
		return
	}
	r.Dir = dir
	r.CommonDir = dir
	// Anyone can write a .git file that points into a trusted repository.
	// A real worktree is pointed back at.
	common := pathIn(filepath.Join(dir, "commondir"), "")
	back := pathIn(filepath.Join(dir, "gitdir"), "")
	pointsBack := back != "" && paths.Real(back) == paths.Real(dotGit)
	if !pointsBack || filepath.Dir(filepath.Dir(dir)) != common {
		return
	}
	r.CommonDir = common
	r.Root = common
	if filepath.Base(common) == ".git" {
		r.Root = filepath.Dir(common)
	}
}

// pathIn returns the path that one of git's one-line files holds after a prefix, or "".
func pathIn(file, prefix string) string {
	data, err := safefile.Read(file, 64<<10)
	path, ok := strings.CutPrefix(string(data), prefix)
	path = strings.TrimSpace(path)
	if err != nil || !ok || path == "" {
		return ""
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(file), path)
}

// Tracks reports whether git has the file in its index. It is false where git cannot be asked.
func (r Repository) Tracks(env Env, path string) bool {
	if !r.mayTrack(filepath.Base(path)) {
		return false
	}
	return r.confirms(env, path, "--literal-pathspecs", "ls-files", "--error-unmatch")
}

// mayTrack is false only if the index has no file of that name. This spares most commands the
// start of git, which takes longer than all else that they do.
func (r Repository) mayTrack(name string) bool {
	if r.Dir == "" {
		return false
	}
	index, err := safefile.ReadText(filepath.Join(r.Dir, "index"), maxSearchedIndex)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	// Version 4 abbreviates paths, a split ("link") or sparse ("sdir") index leaves some out,
	// and macOS has two spellings of accents.
	const signature = "DIRC\x00\x00\x00"
	spellsPaths := strings.HasPrefix(index, signature+"\x02") || strings.HasPrefix(index, signature+"\x03")
	isPartial := strings.Contains(index, "link\x00") || strings.Contains(index, "sdir\x00")
	hasAccents := utf8.RuneCountInString(name) < len(name)
	return !spellsPaths || isPartial || hasAccents || strings.Contains(index, name)
}

// Ignores reports whether git's ignore rules cover the file. It is false where git cannot be asked.
func (r Repository) Ignores(env Env, path string) bool {
	return r.confirms(env, path, "check-ignore", "--quiet", "--no-index")
}

func (r Repository) confirms(env Env, path string, question ...string) bool {
	rel, ok := paths.Inside(r.Checkout, path)
	if !ok {
		return false
	}
	git := r.Command(env, append(question, "--", rel)...)
	_, err := proc.Run(context.Background(), git, proc.Options{})
	return err == nil
}

// Command prepares git so that the repository's own configuration can start nothing: no file
// system monitor, no hook, and no fetch of missing objects. That makes it safe in another user's
// repository too. It is for subcommands that apply no filter and no diff driver.
func (r Repository) Command(env Env, args ...string) *exec.Cmd {
	git := exec.Command("git", slices.Concat([]string{
		"--no-optional-locks", "--no-replace-objects", "--git-dir=" + r.Dir, "--work-tree=" + r.Checkout,
		"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull,
	}, args)...)
	git.Dir = r.Checkout
	otherIndex := func(entry string) bool { return strings.HasPrefix(entry, "GIT_INDEX_FILE=") }
	git.Env = slices.DeleteFunc(slices.Clone(env), otherIndex)
	git.Env = append(git.Env, "GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1")
	return git
}
