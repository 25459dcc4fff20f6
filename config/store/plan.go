package store

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
	"ccdial/internal/shell"
)

// plan applies the edits of one file to its present contents.
func (s Store) plan(t config.Target, edits []Edit) (Change, error) {
	for _, edit := range edits {
		if edit.plain != nil {
			return s.planPlain(t, edit.plain, edits)
		}
	}
	path, err := s.writablePath(t)
	if err != nil {
		return Change{}, err
	}
	before, unwritable := safefile.ReadSettled(path, config.MaxFileSize, looksComplete)
	if errors.Is(unwritable, safefile.ErrBeingWritten) {
		return Change{}, unwritable
	}
	if unwritable != nil {
		// A file that cannot be written is no obstacle to edits that change nothing.
		before, err = safefile.Read(path, config.MaxFileSize)
		if err != nil {
			return Change{}, unwritable
		}
	}
	after, err := s.edit(t, before, edits)
	if err != nil {
		return Change{}, err
	}

	change := Change{Scope: t.Scope, Path: path, Before: before, After: after}
	switch {
	case sameContents(before, after):
		return change, nil
	case len(after) > config.MaxFileSize:
		return change, fmt.Errorf("%s would grow past 2 MiB, and Claude Code would drop it", t.Path)
	case t.Scope == schema.Local && after != nil && s.tracked(path):
		return change, errTracked(t.Path)
	}
	return change, unwritable
}

// looksComplete is a quick test that a writer has got to the end. What passes it and is not JSON
// is refused later.
func looksComplete(contents []byte) bool {
	text := textOf(contents)
	for i := len(text) - 1; i >= 0; i-- {
		if text[i] > ' ' {
			return text[i] == '}'
		}
	}
	return false
}

// edit applies the edits of one file. A run of tree edits is vetted as one.
func (s Store) edit(t config.Target, contents []byte, edits []Edit) ([]byte, error) {
	for len(edits) > 0 {
		trees := 0
		for trees < len(edits) && edits[trees].tree != nil {
			trees++
		}
		var err error
		if trees > 0 {
			contents, err = s.patch(t, contents, edits[:trees])
		} else {
			contents, err = edits[0].bytes(contents)
		}
		if err != nil {
			return nil, err
		}
		edits = edits[max(trees, 1):]
	}
	return contents, nil
}

func (s Store) patch(t config.Target, contents []byte, edits []Edit) ([]byte, error) {
	before := s.Config.ParseFile(t, contents)
	if before.Err != nil {
		return nil, &BrokenFileError{before.Err}
	}
	old := cmp.Or(before.Saved(), jsonedit.NewObject())
	root := old
	for _, edit := range edits {
		var err error
		root, err = edit.tree(root)
		if err != nil {
			return nil, err
		}
	}
	root = s.Config.Catalogue.Root(t.Scope).Respell(old, root)
	if root == old || (before.Saved() == nil && root.Len() == 0) {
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

// A BrokenFileError says that a file is not a JSON object, or does not load where it has to.
// A save never repairs or replaces such a file.
type BrokenFileError struct{ Cause error }

func (e *BrokenFileError) Error() string { return e.Cause.Error() }
func (e *BrokenFileError) Unwrap() error { return e.Cause }

func (s Store) tracked(path string) bool {
	return config.FindRepository(filepath.Dir(path)).Tracks(s.Config.Env, path)
}

func errTracked(path string) error {
	return fmt.Errorf("%s is tracked by git, so it is not private; "+
		"use another scope, or untrack it: git -C %s rm --cached %s",
		path, shell.Quote(filepath.Dir(path)), shell.Quote(filepath.Base(path)))
}

// Obstacle says why a file would refuse any change, as far as can be told beforehand.
func (s Store) Obstacle(f *config.File) error {
	path, err := s.writablePath(f.Target)
	if err != nil {
		return err
	}
	if _, err := safefile.ReadForSave(path, config.MaxFileSize); err != nil {
		return err
	}
	if f.Scope == schema.Local && s.Config.Shared(f) {
		return errTracked(f.Path)
	}
	return nil
}

// writablePath returns the path to write for a target, unless its place forbids writing.
func (s Store) writablePath(t config.Target) (string, error) {
	real := paths.Real(t.Path)
	if paths.IsInside(paths.Real(s.Config.ManagedDir), real) {
		return "", fmt.Errorf("%s is managed policy, which ccdial only reads", t.Path)
	}
	if real == paths.Real(s.Config.GlobalFile) {
		return "", fmt.Errorf("%s is Claude Code's own state, which ccdial only reads", t.Path)
	}
	if err := s.staysInProject(t); err != nil {
		return "", err
	}
	if s.followsLink(t.Scope) {
		if _, err := safefile.ReadForSave(t.Path, config.MaxFileSize); IsSymlink(err) {
			return real, nil
		}
	}
	return t.Path, nil
}

// staysInProject keeps a repository, which chooses its own links, from steering a save elsewhere.
func (s Store) staysInProject(t config.Target) error {
	top := s.claudeFolderAbove(t.Path)
	if t.Scope&schema.Repository == 0 || top == "" || top == s.Config.ClaudeDir {
		return nil
	}
	project := paths.Real(filepath.Dir(top))
	checkout := cmp.Or(config.FindRepository(project).Checkout, project)
	folder := filepath.Dir(t.Path)
	if real := paths.Real(folder); !paths.IsInside(checkout, real) {
		return fmt.Errorf("%s is a link that leads out of the project, to %s", folder, real)
	}
	return nil
}

func (s Store) followsLink(scope schema.Scope) bool {
	if scope == schema.User {
		return s.FollowSymlink || s.Config.Preferences().Preference("editing", "followSymlink").True()
	}
	// The preferences are ccdial's own, and as likely as the User file to be kept among dotfiles.
	return scope == schema.Preferences
}

// IsSymlink reports whether a save was refused because its file is a symbolic link.
func IsSymlink(err error) bool {
	_, ok := errors.AsType[*safefile.SymlinkError](err)
	return ok
}
