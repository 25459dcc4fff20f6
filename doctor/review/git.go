package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/internal/paths"
	"ccdial/internal/proc"
	"ccdial/internal/safefile"
)

const (
	maxGitTime   = 30 * time.Second
	maxGitOutput = 256 << 20
)

// A repository is asked only for names and raw objects, to which git applies no filter.
type repository struct {
	ctx    context.Context
	config *config.Config
}

func (r repository) run(input string, args ...string) (string, error) {
	git := r.config.Git.Command(r.config.Env, args...)
	git.Stdin = strings.NewReader(input)
	result, err := proc.Run(r.ctx, git, proc.Options{MaxTime: maxGitTime, MaxOutput: maxGitOutput})
	if err != nil {
		err = fmt.Errorf("git %s: %w", args[0], err)
		if reason := strings.TrimSpace(result.Stderr); reason != "" {
			err = fmt.Errorf("%w: %s", err, reason)
		}
	}
	return result.Stdout, err
}

// saidNo reports whether git ended with 1, which is an answer and no failure.
func saidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// branchPoint returns the last commit that HEAD and ref share. Where the history is too shallow
// to tell, it returns that of ref.
func (r repository) branchPoint(ref string) (string, error) {
	commit, err := r.run("", "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if saidNo(err) && strings.Contains(ref, "..") {
		return "", fmt.Errorf("%q is a range; check out the branch, and give --since only its base", ref)
	}
	if saidNo(err) {
		return "", fmt.Errorf("git knows no commit %q here; in a shallow clone, fetch it first", ref)
	}
	if err != nil {
		return "", err
	}
	commit = strings.TrimSpace(commit)
	shared, _ := r.run("", "merge-base", "--end-of-options", commit, "HEAD")
	return cmp.Or(strings.TrimSpace(shared), commit), nil
}

// isAhead reports whether a revision has all that is checked out, and more.
func (r repository) isAhead(ref string) bool {
	counts, _ := r.run("", "rev-list", "--left-right", "--count", "--end-of-options", "HEAD..."+ref)
	behind, ahead, _ := strings.Cut(strings.TrimSpace(counts), "\t")
	return behind == "0" && ahead != "0"
}

// The modes that git gives to its entries.
const (
	linkMode       = "120000"
	executableMode = "100755"
)

// mayProtect reports whether a file of a commit can hold a rule or a guard.
func mayProtect(name string) bool {
	_, below, isInClaudeFolder := strings.Cut("/"+name, "/"+claudeFolder+"/")
	if isInClaudeFolder {
		return strings.HasPrefix(below, "settings") || path.Ext(name) == ".md" || path.Ext(name) == ".json"
	}
	return path.Base(name) == "hooks.json" || path.Base(path.Dir(name)) == pluginFolder
}

// A blob is a file or a link in a commit.
type blob struct {
	id, path string
	size     int
	mode     string
}

// copyFiles writes below dir, as a commit has them, the wanted files, all that may protect,
// and all links.
func (r repository) copyFiles(commit, dir string, wanted []string) error {
	blobs, err := r.blobs(commit, wanted)
	if err != nil {
		return err
	}
	var request strings.Builder
	for _, b := range blobs {
		request.WriteString(b.id + "\n")
	}
	rest, err := r.run(request.String(), "cat-file", "--batch")
	if err != nil {
		return err
	}
	// Whatever names and links the commit holds, nothing is written outside this folder.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, b := range blobs {
		_, rest, _ = strings.Cut(rest, "\n")
		if len(rest) <= b.size {
			return fmt.Errorf("git lacks the contents of %s", b.path)
		}
		contents := rest[:b.size]
		rest = rest[b.size+1:]
		// A file that cannot be copied counts as new, which is the safe side.
		root.MkdirAll(path.Dir(b.path), 0o700)
		switch b.mode {
		case linkMode:
			root.Symlink(contents, b.path)
		case executableMode:
			root.WriteFile(b.path, []byte(contents), 0o700)
		default:
			root.WriteFile(b.path, []byte(contents), 0o600)
		}
	}
	return nil
}

func (r repository) blobs(commit string, wanted []string) ([]blob, error) {
	isWanted := map[string]bool{}
	links := paths.Cache{}
	for _, file := range wanted {
		relative, _ := paths.Inside(r.config.Git.Checkout, links.Real(file))
		isWanted[filepath.ToSlash(relative)] = true
	}
	listing, err := r.run("", "ls-tree", "-r", "-z", "--long", "--full-tree", commit)
	var blobs []blob
	for entry := range strings.SplitSeq(listing, "\x00") {
		details, name, _ := strings.Cut(entry, "\t")
		if !strings.HasPrefix(details, linkMode) && !isWanted[name] && !mayProtect(name) {
			continue
		}
		fields := strings.Fields(details) // mode, type, ID, size
		if len(fields) != 4 {
			continue
		}
		if size, err := strconv.Atoi(fields[3]); err == nil && size <= maxScriptSize {
			blobs = append(blobs, blob{id: fields[2], path: name, size: size, mode: fields[0]})
		}
	}
	return blobs, err
}

// dropIgnored takes out of a report what lies in files that git ignores and does not track.
func (r repository) dropIgnored(report *Report) error {
	isIgnored := map[string]bool{}
	var request strings.Builder
	ask := func(file string) {
		_, isAsked := isIgnored[file]
		isIgnored[file] = false
		// git refuses a path behind a link or in a submodule.
		folder := filepath.Dir(file)
		if isAsked || paths.Real(folder) != folder {
			return
		}
		if config.FindRepository(folder).Checkout == r.config.Git.Checkout {
			request.WriteString(file + "\x00")
		}
	}
	for _, risk := range report.Risks {
		ask(risk.File)
		for _, script := range risk.Scripts {
			ask(script.Path)
		}
	}
	for _, unread := range report.Unread {
		ask(unread.File)
	}
	ignored, err := r.run(request.String(), "check-ignore", "--stdin", "-z")
	if err != nil && !saidNo(err) {
		return err
	}
	for file := range strings.SplitSeq(ignored, "\x00") {
		// A file that the branch has deleted is not tracked either.
		isIgnored[file] = safefile.Exists(file)
	}
	var kept []Risk
	for _, risk := range report.Risks {
		isNew := !risk.hasChangedScript()
		for i, script := range risk.Scripts {
			risk.Scripts[i].Changed = script.Changed && !isIgnored[script.Path]
		}
		if !isIgnored[risk.File] && (isNew || risk.hasChangedScript()) {
			kept = append(kept, risk)
		}
	}
	report.Risks = kept
	report.Unread = slices.DeleteFunc(report.Unread, func(unread Unread) bool { return isIgnored[unread.File] })
	return nil
}
