package store

import (
	"path/filepath"
	"strings"

	"ccdial/config"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// keepOutOfGit adds a Local file to the repository's private ignore list, unless git ignores it already.
func (s Store) keepOutOfGit(path string, result *Result) error {
	repository := config.FindRepository(filepath.Dir(path))
	rel, inside := paths.Inside(repository.Checkout, path)
	if !inside || !safefile.Exists(filepath.Join(repository.CommonDir, "HEAD")) {
		return nil
	}
	literal := strings.NewReplacer(
		`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "#", `\#`, "!", `\!`, "\n", "?")
	pattern := literal.Replace(filepath.ToSlash(rel))
	exclude := filepath.Join(repository.CommonDir, "info", "exclude")
	old, err := safefile.ReadForSave(exclude, config.MaxFileSize)
	listed := strings.Contains("\n"+string(old), "\n"+pattern+"\n")
	if listed || repository.Ignores(s.Config.Env, path) {
		return nil
	}
	if err != nil {
		return err
	}
	if len(old) > 0 && old[len(old)-1] != '\n' {
		pattern = "\n" + pattern
	}
	err = safefile.Replace(safefile.Change{
		Path:     exclude,
		Old:      old,
		New:      []byte(string(old) + pattern + "\n"),
		Recovery: s.recoveryPath(exclude),
	})
	if err != nil {
		return err
	}
	note := "Added it to " + s.Config.Short(exclude) + ", so that git leaves it alone."
	result.Notes = append(result.Notes, note)
	return nil
}
