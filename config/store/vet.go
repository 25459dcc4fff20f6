package store

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
)

// A RefusedError says that Claude Code would reject or ignore a new value.
type RefusedError struct {
	schema.Issue
	release     string // of an older Claude Code, which may be the reason
	Unverified  error  // why the installed release has not had its say, if it should have
	isDottedKey bool   // the file has "a.b" as one name, where a.b is a setting
}

func (s Store) refuse(issue schema.Issue, unverified error) *RefusedError {
	_, err := s.Config.Catalogue.Lookup(issue.Key())
	name := issue.Path[len(issue.Path)-1]
	refusal := &RefusedError{Issue: issue, Unverified: unverified}
	refusal.isDottedKey = err == nil && strings.Contains(name, ".")
	if s.Config.Catalogue.IsOlder() && issue.Kind != schema.Overruled {
		refusal.release = s.Config.Catalogue.Release
	}
	return refusal
}

func (e *RefusedError) Error() string {
	switch {
	case e.release != "":
		return e.problem() + " (this is for Claude Code " + e.release + ")"
	case e.Unverified != nil:
		return e.problem() + " (unverified: " + e.Unverified.Error() + ")"
	}
	return e.problem()
}

func (e *RefusedError) problem() string {
	last := len(e.Path) - 1
	if e.Kind == schema.UnknownKey {
		name := e.Path[last]
		if e.isDottedKey {
			return e.Key() + " is one name here; in a file, each dot has to be a nested object"
		}
		nearest := schema.Nearest(name, schema.Names(e.Field.Fields))
		return "unknown setting " + e.Key() + schema.DidYouMean(nearest)
	}
	if schema.IsIndex(e.Path[last]) && e.Value.Is(jsonedit.String) {
		return fmt.Sprintf("%s: %s: %s", schema.PathKey(e.Path[:last]), e.Value, e.Cause)
	}
	return e.Issue.Error()
}

// A ValueError says that a new value would not do its job, although its file would load.
type ValueError struct {
	Path  []string
	Value *jsonedit.Value
	Err   error
}

func (e *ValueError) Error() string { return schema.PathKey(e.Path) + ": " + e.Err.Error() }
func (e *ValueError) Unwrap() error { return e.Err }

// vet judges only what the edits bring: a fault that the file already has does not block a save.
func (s Store) vet(before *config.File, root *jsonedit.Value) error {
	after := s.Config.Check(root, before.Scope)
	issues := schema.NewIssues(before.Issues, after.Issues)
	if i := slices.IndexFunc(issues, beyondForce); i >= 0 {
		return s.refuse(issues[i], after.Unverified)
	}
	if len(issues) > 0 && !s.Force {
		return s.refuse(issues[0], after.Unverified)
	}
	if path := newlyMasked(before.Saved(), root, nil); path != nil {
		return fmt.Errorf("%s holds %s, which stands for a masked secret and is never saved",
			schema.PathKey(path), secret.Placeholder)
	}
	if s.Force {
		return nil
	}
	if err := s.findSlip(s.Config.Catalogue.Root(before.Scope), before.Saved(), root, nil); err != nil {
		return err
	}
	return s.vetLocks(before, root)
}

// beyondForce reports whether not even [Store.Force] lets the value through.
func beyondForce(i schema.Issue) bool {
	return i.Effect != schema.Loads && i.Kind != schema.UnknownKey && i.Cause.Kind != schema.TooNew
}

// vetLocks refuses to add to a setting that managed policy keeps to itself. Taking away is fine.
func (s Store) vetLocks(before *config.File, root *jsonedit.Value) error {
	if before.Scope&schema.Writable == 0 {
		return nil
	}
	for _, setting := range s.Config.Catalogue.Settings() {
		if setting.LockedBy == "" && !setting.RunsAsHook {
			continue
		}
		value := root.Get(setting.Path...)
		lock := s.Config.Lock(setting)
		if lock != "" && len(value.String()) > len(before.Saved(setting.Path...).String()) {
			return &RefusedError{Issue: schema.Issue{
				Kind:  schema.OutOfScope,
				Path:  setting.Path,
				Value: value,
				Cause: schema.Cause{Kind: schema.LockedByPolicy, Name: lock},
			}}
		}
	}
	return nil
}

// newlyMasked returns the path of a value or name that came from a redacted export, or nil.
func newlyMasked(old, v *jsonedit.Value, path []string) []string {
	switch {
	case old == v:
	case v.Kind == jsonedit.Object:
		olds := old.Index()
		for _, m := range v.Members {
			inner := append(slices.Clip(path), m.Name)
			if secret.Masked(m.Name) && olds[m.Name] == nil {
				return inner
			}
			if found := newlyMasked(olds[m.Name], m.Value, inner); found != nil {
				return found
			}
		}
	case secret.Masked(v.String()) && !secret.Masked(old.String()):
		return path
	}
	return nil
}
