package store

import (
	"path/filepath"
	"strings"

	"ccdial/config"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// An excludeLine is the line for one file in a repository's private ignore list.
type excludeLine struct {
	repository config.Repository
	list, line string // the list's path, and the line with its ending
}

func excludeLineOf(path string) (e excludeLine, isInRepository bool) {
	e.repository = config.FindRepository(filepath.Dir(path))
	rel, inside := paths.Inside(e.repository.Checkout, path)
	literal := strings.NewReplacer(
		`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "#", `\#`, "!", `\!`, "\n", "?")
	e.line = literal.Replace(filepath.ToSlash(rel)) + "\n"
	e.list = filepath.Join(e.repository.CommonDir, "info", "exclude")
	return e, inside && safefile.Exists(filepath.Join(e.repository.CommonDir, "HEAD"))
}

// keepOutOfGit adds a Local file to that list, unless git ignores it already.
func (s Store) keepOutOfGit(path string, result *Result) error {
	e, isInRepository := excludeLineOf(path)
	if !isInRepository {
		return nil
	}
	old, err := safefile.ReadForSave(e.list, config.MaxFileSize)
	if strings.Contains("\n"+string(old), "\n"+e.line) || e.repository.Ignores(s.Config.Env, path) {
		return nil
	}
	if err != nil {
		return err
	}
	if len(old) > 0 && old[len(old)-1] != '\n' {
		e.line = "\n" + e.line
	}
	if err := s.saveExcludes(e.list, old, string(old)+e.line); err != nil {
		return err
	}
	result.excluded = append(result.excluded, path)
	result.Notes = append(result.Notes, "Added it to "+s.Config.Short(e.list)+", so that git leaves it alone.")
	return nil
}

// stopExcluding takes the line out again if the file is gone. If that fails, it does no harm there.
func (s Store) stopExcluding(path string, result *Result) {
	e, isInRepository := excludeLineOf(path)
	old, _ := safefile.ReadForSave(e.list, config.MaxFileSize)
	rest := strings.Replace("\n"+string(old), "\n"+e.line, "\n", 1)[1:]
	if !isInRepository || safefile.Exists(path) || len(rest) == len(old) {
		return
	}
	if err := s.saveExcludes(e.list, old, rest); err == nil {
		result.Notes = append(result.Notes, "Took it out of "+s.Config.Short(e.list)+" again.")
	}
}

func (s Store) saveExcludes(list string, old []byte, text string) error {
	change := safefile.Change{Path: list, Old: old, New: []byte(text), Recovery: s.recoveryPath(list)}
	return safefile.Replace(change)
}
