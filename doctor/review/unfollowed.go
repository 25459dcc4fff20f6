package review

// This file finds what a comparison cannot rule out: a command that was there before can load any
// file, as through an import, an npm script or a linter's configuration.

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/internal/paths"
	"ccdial/internal/safefile"
	"ccdial/internal/text"
)

// Unfollowed holds the files that a branch changes, and the earlier commands and allow rules that
// may load them. It has both or neither.
type Unfollowed struct {
	Files    []string // Markdown last
	Commands []Risk   // gravest first
}

// unfollowed is called on the report of what is new. Any file can run, even Markdown as a
// doctest, so it leaves out only those that the comparison itself has dealt with.
func (r *reviewer) unfollowed(changed []string, now, earlier Report) Unfollowed {
	known := earlier.identities()
	var commands []Risk
	for _, risk := range now.Risks {
		if risk.mayLoad && known[now.identity(risk)] {
			commands = append(commands, risk)
		}
	}
	outer := newReviewer(r.config, r.Root, r.start)
	outer.inherited()
	for _, risk := range outer.Risks {
		if risk.mayLoad {
			commands = append(commands, risk)
		}
	}
	if commands == nil {
		return Unfollowed{}
	}
	slices.SortStableFunc(commands, compareGravity)
	isCompared := r.comparedFiles(now, earlier)
	var files, markdown []string
	for _, file := range changed {
		switch {
		case !paths.IsInside(r.Root, file) || isCompared[r.relative(file)]:
		case filepath.Ext(file) == ".md":
			markdown = append(markdown, file)
		default:
			files = append(files, file)
		}
	}
	files = append(files, markdown...)
	if files == nil {
		return Unfollowed{}
	}
	return Unfollowed{Files: files, Commands: commands}
}

// comparedFiles has, by their paths below the root, the files of settings and servers, and those
// that the report of what is new names.
func (r *reviewer) comparedFiles(reports ...Report) map[string]bool {
	files := map[string]bool{}
	for _, report := range reports {
		for _, file := range report.settings {
			files[report.relative(file.Path)] = true
		}
		for _, risk := range report.Risks {
			if filepath.Ext(risk.File) == ".json" {
				files[report.relative(risk.File)] = true
			}
		}
	}
	for _, risk := range r.Risks {
		files[r.relative(risk.File)] = true
		for _, script := range risk.Scripts {
			files[r.relative(script.Path)] = true
		}
	}
	return files
}

// changedFiles returns the files on disk that differ from a commit's, but for ignored ones.
// git diff would run the repository's filters to tell.
func (r repository) changedFiles(commit string) ([]string, error) {
	staged, err := r.run("", "diff-index", "--cached", "--name-only", "-z", "--ignore-submodules=none", commit)
	if err != nil {
		return nil, err
	}
	untracked, err := r.run("", "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	files, err := r.unstagedFiles()
	for name := range strings.SplitSeq(staged+untracked, "\x00") {
		if name != "" {
			files = append(files, filepath.Join(r.config.Git.Checkout, name))
		}
	}
	slices.Sort(files)
	return slices.Compact(files), err
}

// unstagedFiles returns the files that are not as git's index has them.
func (r repository) unstagedFiles() ([]string, error) {
	// An entry is "MODE ID STAGE\tNAME\x00", and then the lines of its record.
	const recordLines = 5
	rest, err := r.run("", "ls-files", "-z", "--stage", "--debug")
	var files []string
	for rest != "" {
		entry, after, _ := strings.Cut(rest, "\x00")
		details, name, _ := strings.Cut(entry, "\t")
		lines := strings.SplitN(after, "\n", recordLines+1)
		rest = lines[len(lines)-1]
		record := after[:len(after)-len(rest)]
		file := filepath.Join(r.config.Git.Checkout, name)
		info, err := os.Lstat(file)
		if err != nil || info.IsDir() {
			continue // a sparse checkout leaves files out, and a folder is a submodule
		}
		if !matchesRecord(info, record) && !hasID(file, details) {
			files = append(files, file)
		}
	}
	return files, err
}

// matchesRecord reports whether a file has the time and size that the index has on record, in lines
// such as "  mtime: 1700000000:25" and "  size: 6\tflags: 0". That spares reading it.
func matchesRecord(info fs.FileInfo, record string) bool {
	seconds := fmt.Sprintf("mtime: %d:", info.ModTime().Unix())
	exact := fmt.Sprintf("%s%d\n", seconds, info.ModTime().Nanosecond())
	hasTime := text.ContainsAny(record, exact, seconds+"0\n") // some builds of git keep only seconds
	return hasTime && strings.Contains(record, fmt.Sprintf("size: %d\t", uint32(info.Size())))
}

// hasID reports whether the details of an entry hold the ID that git would give to a file.
// A checkout that was copied or unpacked has other times, but the same contents.
func hasID(file, details string) bool {
	contents, err := os.Readlink(file)
	if err != nil {
		data, err := safefile.Read(file, maxScriptSize)
		if err != nil {
			return false
		}
		contents = string(data)
	}
	object := fmt.Appendf(nil, "blob %d\x00%s", len(contents), contents)
	return strings.Contains(details, fmt.Sprintf(" %x ", sha1.Sum(object))) ||
		strings.Contains(details, fmt.Sprintf(" %x ", sha256.Sum256(object)))
}
