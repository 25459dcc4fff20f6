package store

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/diff"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
	"ccdial/internal/secret"
)

// A Change is one file before and after a save. Nil contents stand for no file.
type Change struct {
	Scope  schema.Scope `json:"scope"`
	Path   string       `json:"path"` // of the file that is written: a followed link's target
	Before []byte       `json:"before"`
	After  []byte       `json:"after"`
}

// Diff shows the change as a unified diff, with secrets masked unless they are to be revealed.
func (c Change) Diff(p config.Places, reveal bool) string {
	show := config.RedactText
	if reveal {
		show = func(text string) string { return text }
	}
	name := func(contents []byte) string {
		if contents == nil {
			return "/dev/null"
		}
		return p.Short(c.Path)
	}
	return "--- " + name(c.Before) + "\n+++ " + name(c.After) + "\n" +
		diff.Hunks(jsonedit.Decode("", c.Before).Text, jsonedit.Decode("", c.After).Text, show)
}

// plan applies the edits of one file to its present contents.
func (s Store) plan(t config.Target, edits []Edit) (Change, error) {
	path, err := s.writablePath(t)
	if err != nil {
		return Change{}, err
	}
	change := Change{Scope: t.Scope, Path: path}
	// A file that cannot be written is no obstacle to edits that change nothing.
	before, unwritable := safefile.ReadForSave(path, config.MaxFileSize)
	if unwritable != nil {
		if before, err = safefile.Read(path, config.MaxFileSize); err != nil {
			return Change{}, unwritable
		}
	}
	change.Before, change.After = before, before

	edits = slices.DeleteFunc(slices.Clone(edits), func(e Edit) bool { return e.target.Path != t.Path })
	for len(edits) > 0 && err == nil {
		if edits[0].bytes != nil {
			change.After, err = edits[0].bytes(change.After)
			edits = edits[1:]
			continue
		}
		trees := slices.IndexFunc(edits, func(e Edit) bool { return e.tree == nil })
		if trees < 0 {
			trees = len(edits)
		}
		change.After, err = s.patch(t, change.After, edits[:trees])
		edits = edits[trees:]
	}
	switch {
	case err != nil || sameContents(change.Before, change.After):
		return change, err
	case len(change.After) > config.MaxFileSize:
		return change, fmt.Errorf("%s would grow past 2 MiB, and Claude Code would drop it", t.Path)
	case t.Scope == schema.Local && change.After != nil && config.FindRepository(filepath.Dir(path)).Tracks(s.Config.Env, path):
		return change, errTracked(t.Path)
	}
	return change, unwritable
}

func errTracked(path string) error {
	return fmt.Errorf("%s is tracked by git, so it is not private; untrack it with git rm --cached, or use another scope", path)
}

// Obstacle says why a file would refuse any change, as far as can be told beforehand.
func (s Store) Obstacle(f *config.File) error {
	path, err := s.writablePath(f.Target)
	if err == nil {
		_, err = safefile.ReadForSave(path, config.MaxFileSize)
	}
	if err == nil && f.Scope == schema.Local && s.Config.Shared(f) {
		return errTracked(f.Path)
	}
	return err
}

// writablePath returns the path to write for a target, unless its place forbids writing.
func (s Store) writablePath(t config.Target) (string, error) {
	c := s.Config
	real := safefile.RealPath(t.Path)
	if _, inside := config.Inside(safefile.RealPath(c.ManagedDir), real); inside {
		return "", fmt.Errorf("%s is managed policy, which ccdial only reads", t.Path)
	}
	if real == safefile.RealPath(c.GlobalFile) {
		return "", fmt.Errorf("%s is Claude Code's own state, which ccdial only reads", t.Path)
	}
	// A repository chooses its own links, and must not steer a save to somewhere else.
	if folder := filepath.Dir(t.Path); t.Scope&schema.Repository != 0 && filepath.Base(folder) == ".claude" && folder != c.ClaudeDir {
		project := safefile.RealPath(filepath.Dir(folder))
		if _, inside := config.Inside(cmp.Or(config.FindRepository(project).Checkout, project), safefile.RealPath(folder)); !inside {
			return "", fmt.Errorf("%s is a link that leads out of the project, to %s", folder, safefile.RealPath(folder))
		}
	}
	// The preferences are ccdial's own, and as likely as the User file to be kept among dotfiles.
	follows := s.FollowSymlink || c.Preferences().Preference("editing", "followSymlink").True()
	if t.Scope == schema.Preferences || t.Scope == schema.User && follows {
		if _, err := safefile.ReadForSave(t.Path, config.MaxFileSize); IsSymlink(err) {
			return real, nil
		}
	}
	return t.Path, nil
}

// IsSymlink reports whether a save was refused because its file is a symbolic link.
func IsSymlink(err error) bool {
	_, ok := errors.AsType[*safefile.SymlinkError](err)
	return ok
}

func (s Store) patch(t config.Target, contents []byte, edits []Edit) ([]byte, error) {
	before := config.ParseFile(t, contents)
	if before.Err != nil {
		return nil, &BrokenFileError{before.Err}
	}
	old := cmp.Or(before.Saved(), jsonedit.NewObject())
	root := old
	for _, e := range edits {
		var err error
		if root, err = e.tree(root); err != nil {
			return nil, err
		}
	}
	if root == old || before.Saved() == nil && root.Len() == 0 {
		return contents, nil
	}
	if err := s.vet(before, root); err != nil {
		return nil, err
	}
	doc, err := cmp.Or(before.Doc, jsonedit.Decode(t.Path, nil)).Patch(root)
	if err != nil {
		return nil, err
	}
	return doc.Bytes(), nil
}

// A BrokenFileError says that a file is not a JSON object. A save never repairs or replaces such a file.
type BrokenFileError struct{ Cause error }

func (e *BrokenFileError) Error() string { return e.Cause.Error() }
func (e *BrokenFileError) Unwrap() error { return e.Cause }

// A RefusedError says that Claude Code would reject or ignore a new value.
type RefusedError struct{ schema.Issue }

func (e *RefusedError) Error() string {
	if e.Kind == schema.UnknownKey {
		name := e.Path[len(e.Path)-1]
		if _, err := schema.Lookup(e.Key()); err == nil && strings.Contains(name, ".") {
			return e.Key() + " is one name here; in a file, each dot has to be a nested object"
		}
		return "unknown setting " + e.Key() + schema.DidYouMean(schema.Nearest(name, schema.Names(e.Field.Fields)))
	}
	if isItem := strings.HasSuffix(e.Key(), "]"); isItem && e.Value.Is(jsonedit.String) {
		return secret.Mask(fmt.Sprintf("%s: %s: %s", schema.PathKey(e.Path[:len(e.Path)-1]), e.Value, e.Cause))
	}
	return secret.Mask(e.Issue.Error())
}

// PositionIn locates the refused value in the partial settings that it came from.
func (e *RefusedError) PositionIn(partial *jsonedit.Value) jsonedit.Position {
	if e.Value.Doc == partial.Doc {
		return e.Value.Position()
	}
	path := e.Path
	for partial.Get(path...) == nil {
		path = path[:len(path)-1]
	}
	return partial.Get(path...).Position()
}

// beyondForce reports whether not even [Store.Force] lets the value through.
func beyondForce(i schema.Issue) bool { return i.Effect != schema.Loads && i.Kind != schema.UnknownKey }

// vet judges only what the edits bring: a fault that the file already has does not block a save.
func (s Store) vet(before *config.File, root *jsonedit.Value) error {
	issues := schema.NewIssues(before.Issues, schema.Check(root, before.Scope).Issues)
	if i := slices.IndexFunc(issues, beyondForce); i >= 0 {
		return &RefusedError{issues[i]}
	}
	if len(issues) > 0 && !s.Force {
		return &RefusedError{issues[0]}
	}
	if path := newlyMasked(before.Saved(), root, nil); path != nil {
		return fmt.Errorf("%s holds %s, which stands for a masked secret and is never saved", schema.PathKey(path), secret.Placeholder)
	}
	if s.Force || before.Scope&schema.Writable == 0 {
		return nil
	}
	for _, setting := range schema.Settings() {
		if setting.LockedBy == "" && !setting.RunsAsHook {
			continue
		}
		old, value := before.Saved(setting.Path...), root.Get(setting.Path...)
		if lock := s.Config.Lock(setting); lock != "" && len(value.String()) > len(old.String()) {
			return &RefusedError{schema.Issue{Kind: schema.OutOfScope, Path: setting.Path, Value: value,
				Cause: "works only in managed settings, which set " + lock}}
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
			if secret.Masked(m.Name) && olds[m.Name] == nil {
				return append(path, m.Name)
			}
			if found := newlyMasked(olds[m.Name], m.Value, append(slices.Clip(path), m.Name)); found != nil {
				return found
			}
		}
	case secret.Masked(v.String()) && !secret.Masked(old.String()):
		return path
	}
	return nil
}
