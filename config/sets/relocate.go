package sets

import (
	"path"
	"path/filepath"
	"strings"

	"ccdial/config"
	"ccdial/internal/paths"
)

// Relocated returns a source for another machine, where its own folder is not. A setting or server
// that names one of its files where that lies here, as in ~/dotfiles/claude/hooks/guard.sh, then
// names the copy in .claude.
func (s Source) Relocated(places config.Places, folder string) Source {
	mentions := s.Settings.String() + s.Servers.String()
	var all moves
	add := func(from, to string) {
		if from != to {
			all = append(all, move{from, to})
		}
	}
	for _, file := range s.Files {
		if !strings.Contains(mentions, path.Base(file.Path)) {
			continue
		}
		named := filepath.Join(folder, file.Path)
		for _, here := range []string{named, paths.Real(named)} {
			add(filepath.ToSlash(here), path.Join(s.Origin.ClaudeDir, file.Path))
			if inHome, ok := paths.Inside(places.Home, here); ok {
				for _, home := range homeSpellings {
					add(path.Join(home, filepath.ToSlash(inHome)), path.Join(home, ".claude", file.Path))
				}
			}
		}
	}
	s.Settings = mapStrings(s.Settings, all.apply)
	s.Servers = mapStrings(s.Servers, all.apply)
	return s
}
