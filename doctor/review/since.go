package review

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// addedSince leaves out all that was there where the branch left ref. A command or an allow rule
// counts as new if a script that it names has changed, and a protection that has gone as a grant.
// Files that git ignores are no part of a branch, and are left out.
func addedSince(ctx context.Context, c *config.Config, ref string) (Report, error) {
	if c.Git.Checkout == "" {
		return Report{}, fmt.Errorf("%s is in no git repository, so it has no history", c.Tilde(c.Dir))
	}
	git := repository{ctx, c}
	commit, err := git.branchPoint(ref)
	if err != nil {
		return Report{}, err
	}
	changed, err := git.changedFiles(commit)
	if err != nil {
		return Report{}, err
	}
	if changed == nil && git.isAhead(ref) {
		return Report{}, fmt.Errorf("%s is ahead of what is checked out; check it out, and give --since its base", ref)
	}
	current, err := whole(ctx, c, rootOf(c), nil)
	if err != nil {
		return Report{}, err
	}

	now := current.Report

	copyDir, err := os.MkdirTemp("", "ccdial-review-")
	if err != nil {
		return Report{}, err
	}
	defer os.RemoveAll(copyDir)
	copyDir = paths.Real(copyDir)
	// The copy has the same folders above it, so that a path with .. in it leads to the same place.
	inCopy := func(path string) string { return filepath.Join(copyDir, path[len(filepath.VolumeName(path)):]) }
	if err := errors.Join(
		os.MkdirAll(inCopy(now.Root), 0o700),
		git.copyFiles(commit, inCopy(c.Git.Checkout), now.sources),
		copyOwnSettings(c, now.settings, inCopy(c.Git.Checkout)),
	); err != nil {
		return Report{}, err
	}
	found, err := search(ctx, inCopy(now.Root))
	if err != nil {
		return Report{}, err
	}
	earlier := newReviewer(c, inCopy(now.Root), inCopy(c.Dir))
	earlier.copyDir = copyDir
	earlier.review(found)

	added := newReviewer(c, now.Root, c.Dir)
	added.keepNew(now, earlier)
	added.lostSettings(earlier.Report)
	added.lostGuards(now, earlier.Report)
	slices.SortStableFunc(added.Risks, compareGravity)
	if err := git.dropIgnored(&added.Report); err != nil {
		return Report{}, err
	}
	// Local settings that git does not track are no part of the branch, so they are the user's.
	added.OwnRules = added.ownRules(schema.User | schema.Managed | schema.Local)
	added.IsPlugin = isPlugin(c.Dir) || isOnlySkill(c.Dir)
	added.Trust = c.Trust()
	added.Unfollowed = added.unfollowed(changed, now, earlier.Report)
	added.Instructions = changedInstructions(changed, now)
	return added.Report, nil
}

// copyOwnSettings gives the earlier version the user's ignored Local files, so that what they
// approve is not put down to the branch.
func copyOwnSettings(c *config.Config, files []*config.File, checkoutCopy string) error {
	root, err := os.OpenRoot(checkoutCopy)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files {
		name, isInside := paths.Inside(c.Git.Checkout, file.Path)
		if !isInside || file.Scope != schema.Local || file.Doc == nil {
			continue
		}
		_, err := root.Lstat(name)
		if err != nil && c.Git.Ignores(c.Env, file.Path) && !c.Git.Tracks(c.Env, file.Path) {
			// Failing this, more counts as new, which is the safe side.
			root.MkdirAll(filepath.Dir(name), 0o700)
			root.WriteFile(name, file.Doc.Bytes(), 0o600)
		}
	}
	return nil
}

// changedInstructions picks the files that the model gets. One that is gone is told by its place.
func changedInstructions(changed []string, now Report) (files []string) {
	slices.Sort(now.told)
	for _, file := range changed {
		_, isTold := slices.BinarySearch(now.told, file)
		inClaudeFolder := strings.Contains(filepath.ToSlash(now.relative(file)), "/"+claudeFolder+"/")
		fitsPlace := isNamed(filepath.Base(file), instructionFiles...) || (inClaudeFolder && filepath.Ext(file) == ".md")
		if isTold || (fitsPlace && !safefile.Exists(file)) || belongsToSkill(file, now) {
			files = append(files, file)
		}
	}
	return files
}

// belongsToSkill finds the scripts and references that a skill may have Claude run or read.
func belongsToSkill(file string, now Report) bool {
	for _, dir := range paths.Upward(filepath.Dir(file)) {
		if _, isSkill := slices.BinarySearch(now.told, filepath.Join(dir, items.SkillFile)); isSkill {
			return true
		}
	}
	return false
}

// identity is the same for a risk that has only moved within its file.
func (r Report) identity(risk Risk) string {
	parts := []string{string(risk.Kind), risk.Subject, risk.Value, risk.When, risk.terms, r.relative(risk.File)}
	return strings.ReplaceAll(strings.Join(parts, "\x00"), "\r\n", "\n")
}

func (r Report) identities() map[string]bool {
	all := map[string]bool{}
	for _, risk := range r.Risks {
		all[r.identity(risk)] = true
	}
	return all
}

// Fingerprint is the same for a risk that two versions of a plugin share, scripts included.
func (r Risk) Fingerprint() string {
	text := fmt.Sprintf("%q", []string{r.Part, r.Name, r.Value, r.terms})
	for _, script := range r.Scripts {
		text += fmt.Sprint(script.Size, script.digest)
	}
	return text
}

func (r Risk) hasChangedScript() bool {
	return slices.ContainsFunc(r.Scripts, func(s Script) bool { return s.Changed })
}

func (r Report) relative(path string) string { return strings.TrimPrefix(path, r.Root) }

// keepNew takes from a report what an earlier one does not have.
func (r *reviewer) keepNew(now Report, earlier *reviewer) {
	isUnchanged := func(script *Script) bool {
		if script == nil || script.digest == [sha256.Size]byte{} {
			return false
		}
		old := earlier.script(earlier.Root + now.relative(script.Path))
		if old == nil {
			return false
		}
		startsToRun := old.flawBeyond(*script) != ""
		return old.digest == script.digest && !startsToRun
	}
	known := earlier.identities()
	for _, risk := range now.Risks {
		isNew := !known[now.identity(risk)]
		for i := range risk.Scripts {
			script := &risk.Scripts[i]
			script.Changed = !isNew && !isUnchanged(script)
			if !script.Changed {
				continue
			}
			if old := earlier.script(earlier.Root + now.relative(script.Path)); old != nil {
				script.Earlier = old.Text
			}
		}
		if isNew || risk.hasChangedScript() {
			r.Risks = append(r.Risks, risk)
		}
	}
	for _, unread := range now.Unread {
		if !isUnchanged(r.script(unread.File)) {
			r.Unread = append(r.Unread, unread)
		}
	}
}
