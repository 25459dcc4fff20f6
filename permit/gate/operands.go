package gate

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/permit"
)

// commandPaths is what the words of a command turn out to be, if they are paths.
type commandPaths struct {
	own     bool
	unknown string // a word whose paths cannot be told
	detours []detour
}

// A detour is a word that goes through ".." or a link.
type detour struct {
	word   int
	linked bool
	lands  string // the word, spelled directly
	leaves bool   // it ends outside the folder, where a star that spans words must not excuse it
}

// mostDetours bounds the work, as each is matched again with the whole command.
const mostDetours = 64

// examine tries every word as a path, since it cannot know which ones are.
func (p *commandPart) examine() (paths commandPaths) {
	paths.own = p.files.mentionsOwn(p.text) || slices.ContainsFunc(p.forms(), changesCcdial)
	written := permit.WrittenPaths(p.Command)
	for _, folder := range p.folders {
		for _, word := range written {
			found, _ := p.files.expand(folder, word, word.Expand(p.files.home))
			for _, name := range found {
				target, _ := p.files.follow(folder, name)
				paths.own = paths.own || p.files.holdsOwn(target)
			}
		}
		for i, word := range p.Words {
			if i == 0 && !strings.Contains(word.Value, "/") {
				continue
			}
			option, value := cutOption(word.Expand(p.files.home))
			found, ok := p.files.expand(folder, word, value)
			if !ok {
				paths.unknown = word.Raw
				return paths
			}
			for _, name := range found {
				target, linked := p.files.follow(folder, name)
				paths.own = paths.own || p.files.isOwn(target) || p.files.surroundsOwn(target)
				if !linked && !climbs(name) {
					continue
				}
				inside, stays := config.Inside(folder, target)
				if stays && !isAbs(name) {
					target = inside
				}
				paths.detours = append(paths.detours, detour{i, linked, option + filepath.ToSlash(target), !stays})
			}
		}
	}
	return paths
}

// cutOption finds the path in --output=path, of=path, -opath and @path.
func cutOption(word string) (option, value string) {
	at := 0
	if name, _, ok := strings.Cut(word, "="); ok && !strings.Contains(name, "/") {
		at = len(name) + 1
	} else if strings.HasPrefix(word, "@") {
		at = 1
	} else if len(word) > 2 && word[0] == '-' && word[1] != '-' {
		at = 2
	}
	return word[:at], word[at:]
}
