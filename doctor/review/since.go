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
	"ccdial/config/schema"
	"ccdial/internal/paths"
)

// addedSince leaves out all that was there where the branch left ref. A command counts as new
// if a script that it names has changed, and a protection that has gone counts as a grant.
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
	now, err := whole(ctx, c)
	if err != nil {
		return Report{}, err
	}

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
	added.lostProtections(earlier.Report)
	slices.SortStableFunc(added.Risks, compareGravity)
	err = git.dropIgnored(&added.Report)
	return added.Report, err
}

// identity is the same for a risk that has only moved within its file.
func (r Report) identity(risk Risk) string {
	parts := []string{string(risk.Kind), risk.Subject, risk.Value, risk.When, risk.terms, r.relative(risk.File)}
	return strings.ReplaceAll(strings.Join(parts, "\x00"), "\r\n", "\n")
}

func (r Report) relative(path string) string { return strings.TrimPrefix(path, r.Root) }

// keepNew takes from a report what an earlier one does not have.
func (r *reviewer) keepNew(now Report, earlier *reviewer) {
	isUnchanged := func(script *Script) bool {
		if script == nil || script.digest == [sha256.Size]byte{} {
			return false
		}
		old := earlier.script(earlier.Root + now.relative(script.Path))
		return old != nil && old.digest == script.digest
	}
	known := map[string]bool{}
	for _, risk := range earlier.Risks {
		known[earlier.identity(risk)] = true
	}
	for _, risk := range now.Risks {
		isNew := !known[now.identity(risk)]
		for i := range risk.Scripts {
			risk.Scripts[i].Changed = !isNew && !isUnchanged(&risk.Scripts[i])
		}
		if isNew || slices.ContainsFunc(risk.Scripts, func(s Script) bool { return s.Changed }) {
			r.Risks = append(r.Risks, risk)
		}
	}
	for _, unread := range now.Unread {
		if !isUnchanged(r.script(unread.File)) {
			r.Unread = append(r.Unread, unread)
		}
	}
}

// lostProtections lists the deny rules, guards and switches that earlier settings files had.
func (r *reviewer) lostProtections(earlier Report) {
	catalogue := r.config.Catalogue
	for _, old := range earlier.settings {
		file := r.config.ReadFile(config.Target{Scope: old.Scope, Path: r.Root + earlier.relative(old.Path)})
		// What the file states itself has been listed already.
		for _, q := range catalogue.Consequences(nil, old.Value, file.Value) {
			isGone := q.Stake == schema.Protects || (q.Stake == schema.Grants && q.Value == nil)
			if !isGone {
				continue
			}
			risk := Risk{
				Kind:    Grants,
				Subject: "no longer has " + schema.PathKey(q.Path),
				Value:   textOf(old.Value.Get(q.Path...)),
				Route:   catalogue.Route(nil),
			}
			if q.Event != "" {
				risk.Value = config.HandlerAction(q.Value)
			} else if q.Value != nil {
				risk.Value = textOf(q.Value)
			}
			r.add(r.originIn(filepath.Dir(filepath.Dir(file.Path)), file.Path), file.Saved(q.Path...), risk)
		}
	}
}
