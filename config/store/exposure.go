package store

import (
	"fmt"
	"path/filepath"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/internal/secret"
)

// An ExposureError says that a save would put a secret into a file that others get. The save goes
// through with [Store.ShareSecrets].
type ExposureError struct {
	Path   string
	Secret string // what it is, as in "a GitHub token"
}

func (e *ExposureError) Error() string {
	return fmt.Sprintf("this would put %s into %s, which is shared through git", e.Secret, e.Path)
}

// Exposure returns the first secret that the result brings into a shared file, or nil.
func (s Store) Exposure(result Result) *ExposureError {
	for _, change := range result.Changes {
		if change.isMove() {
			continue // it was as shared where it came from
		}
		isProject := change.Scope == schema.Project
		real := paths.Real(change.Path)
		if !isProject && config.FindRepository(filepath.Dir(real)).Checkout == "" {
			continue
		}
		// Any other file is shared if git tracks it, as among dotfiles.
		kind := newSecret(textOf(change.Before), textOf(change.After))
		if kind != "" && (isProject || s.tracked(real)) {
			return &ExposureError{Path: change.Path, Secret: kind}
		}
	}
	return nil
}

// newSecret returns the kind of a secret that is in after and not in before, or "". All that
// would be masked counts, since a needless question costs less than a shared key.
func newSecret(before, after string) string {
	spans := secret.Suspects(after)
	if len(spans) == 0 {
		return ""
	}
	old := make(map[string]bool)
	for _, span := range secret.Suspects(before) {
		old[before[span.Start:span.End]] = true
	}
	for _, span := range spans {
		text := after[span.Start:span.End]
		if !old[text] && !strings.Contains(before, text) {
			return span.Kind
		}
	}
	return ""
}
