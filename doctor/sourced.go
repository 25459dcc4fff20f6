package doctor

import (
	"io/fs"
	"path/filepath"
	"strings"

	"ccdial/internal/text"
)

// judgeSourced returns the failure of a shell script that begins by sourcing a missing file, or nil.
// It stops at the first line after which the rest may not run, or may be data.
func (e *exam) judgeSourced(path, contents string) *failure {
	for line := range strings.Lines(strings.ReplaceAll(contents, `$(dirname "$0")`, filepath.Dir(path))) {
		words := strings.Fields(line)
		switch {
		case len(words) == 0 || strings.HasPrefix(words[0], "#") || words[0] == "set":
		case len(words) == 2 && (words[0] == "." || words[0] == "source"):
			if failed := e.judgeSourcedWord(words[1], line); failed != nil {
				failed.Message += ", and " + e.Short(path) + " sources it"
				return failed
			}
		case !strings.Contains(words[0], "=") || text.ContainsAny(line, "<<", ";", "&", "|", ">", "HOME="):
			return nil
		}
	}
	return nil
}

func (e *exam) judgeSourcedWord(word, line string) *failure {
	s, ok := e.expand(word, line)
	if !ok || s.hint != "" || !filepath.IsAbs(s.path) || text.ContainsAny(word, "*", "?", ";", "&", "|") {
		return nil
	}
	path := e.brought(filepath.Clean(s.path))
	if _, err := e.Planned.Stat(path); err == nil {
		return nil
	}
	return e.judgeUnopened(script{written: word, path: s.path}, path, fs.ErrNotExist)
}
