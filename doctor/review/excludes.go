package review

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/items"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
)

// droppedInstructions lists the entries of claudeMdExcludes that reach the user's own instructions.
// Those that only leave out the repository's are its own business.
func (r *reviewer) droppedInstructions(from origin, settings *jsonedit.Value) {
	for _, pattern := range settings.Get(items.ExcludesKey).List() {
		isCovered := func(path string) bool { return items.Excludes(pattern.Str(), path) }
		if r.isOutsidePattern(pattern.Str()) || slices.ContainsFunc(r.ownInstructions(), isCovered) {
			r.add(from, pattern, Risk{
				Kind:    Grants,
				Subject: "leaves out instructions of yours",
				Value:   pattern.Text,
				Route:   r.config.Catalogue.Route(nil),
			})
		}
	}
}

// isOutsidePattern reports whether a pattern is meant for the files of a user on some machine.
func (r *reviewer) isOutsidePattern(pattern string) bool {
	return isPersonal(pattern) && !paths.IsInside(strings.TrimPrefix(r.Root, r.copyDir), pattern)
}

// findOwnInstructions returns the instruction files that the user has outside the repository, and
// the usual ones that another user may have.
func (r *reviewer) findOwnInstructions() []string {
	root := strings.TrimPrefix(r.Root, r.copyDir)
	own := []string{
		filepath.Join(r.config.ClaudeDir, "CLAUDE.md"),
		filepath.Join(r.config.ClaudeDir, "rules", "any.md"),
		filepath.Join(root, "CLAUDE.local.md"),
	}
	for _, item := range items.Read(r.config, items.Options{}).Of(items.Memory) {
		if item.Scope != items.Managed && !paths.IsInside(root, item.Path) {
			own = append(own, item.Path)
		}
	}
	return own
}
