package sets

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/setup"
	"ccdial/internal/jsonedit"
)

// What stands before and after a path in a command, a rule or prose.
const (
	beforePath = " \t\r\n\"'`(=:@,[<>!;|&"
	afterPath  = " \t\r\n\"'`)/:,]<>;|&\\"
)

// guessOrigin finds the folder that a copy was taken from, by a path to one of its own files.
func (s Source) guessOrigin() Origin {
	text := s.Settings.String() + s.Servers.String()
	const marker = "/.claude/"
	for _, file := range s.Files {
		before, _, found := strings.Cut(text, marker+file.Path)
		home := before[strings.LastIndexAny(before, beforePath)+1:]
		if found && strings.HasPrefix(home, "/") && looksLikeHome(filepath.Clean(home)) {
			return originAt(filepath.Join(home, ".claude"))
		}
	}
	// ccdial's own hooks name the home folder.
	if _, after, found := strings.Cut(text, `"--home","`); found {
		home, _, _ := strings.Cut(after, `"`)
		return originAt(filepath.Join(home, ".claude"))
	}
	return Origin{}
}

// looksLikeHome tells /home/ana from a project such as /home/ana/shop.
func looksLikeHome(folder string) bool {
	parent := filepath.Base(filepath.Dir(folder))
	return folder == "/root" || parent == "home" || parent == "Users" || filepath.Base(folder) == "home"
}

// Fitted returns the source with the folders of its origin replaced by this machine's, and with
// ccdial's own entries running this ccdial. Partial settings stay as they are written.
func (s Source) Fitted(installer setup.Setup, target config.Target) Source {
	if s.Kind == Partial {
		return s
	}
	if target.Scope == schema.Project && filepath.Base(filepath.Dir(target.Path)) == ".claude" {
		s.Settings = s.aimedAtProject(installer.Store.Config.Places)
	}
	moves := s.moves(installer.Store.Config.Places, target)
	s.Settings = mapStrings(s.Settings, moves.apply)
	s.Servers = mapStrings(s.Servers, moves.apply)
	s.Files = slices.Clone(s.Files)
	for i, file := range s.Files {
		if len(moves) > 0 && utf8.Valid(file.Contents) {
			s.Files[i].Contents = []byte(moves.apply(string(file.Contents)))
		}
	}
	if target.Scope != schema.Project {
		s.Settings = installer.Fit(s.Settings)
		s.fittedTo = &installer
	}
	return s
}

type move struct{ from, to string }

// moves are tried in order at each place in a text.
type moves []move

func (s Source) moves(places config.Places, target config.Target) (all moves) {
	add := func(from, to string) {
		if len(from) > 1 && from != to {
			all = append(all, move{from, filepath.ToSlash(to)})
		}
	}
	if target.Scope == schema.User {
		add(s.Origin.ClaudeDir, places.ClaudeDir)
		if places.ClaudeDir != filepath.Join(places.Home, ".claude") {
			for _, home := range homeSpellings {
				add(home+"/.claude", places.ClaudeDir)
			}
		}
	}
	add(s.Origin.Home, places.Home)
	return all
}

// apply replaces each folder where a path starts with it: in /root/x and Read(//root/x), but not
// in /rooted or ./root.
func (all moves) apply(text string) string {
	if !slices.ContainsFunc(all, func(m move) bool { return strings.Contains(text, m.from) }) {
		return text
	}
	var out strings.Builder
	for at := 0; at < len(text); {
		i := slices.IndexFunc(all, func(m move) bool { return m.startsAt(text, at) })
		if i < 0 {
			out.WriteByte(text[at])
			at++
			continue
		}
		out.WriteString(all[i].to)
		at += len(all[i].from)
	}
	return out.String()
}

func (m move) startsAt(text string, at int) bool {
	rest, found := strings.CutPrefix(text[at:], m.from)
	if !found || (rest != "" && !strings.Contains(afterPath, rest[:1])) {
		return false
	}
	before := strings.TrimSuffix(text[:at], "/")
	isHost := strings.HasSuffix(text[:at], ":/") // https://root/
	return before == "" || (!isHost && strings.Contains(beforePath, before[len(before)-1:]))
}

// mapStrings changes each string in a value, and returns v itself if none differs.
func mapStrings(v *jsonedit.Value, change func(string) string) *jsonedit.Value {
	switch {
	case v.Is(jsonedit.String):
		if changed := change(v.Text); changed != v.Text {
			return jsonedit.NewString(changed).At(v)
		}
	case v.Is(jsonedit.Array):
		items := slices.Clone(v.Items)
		for i, item := range items {
			items[i] = mapStrings(item, change)
		}
		if !slices.Equal(items, v.Items) {
			return jsonedit.NewArray(items...)
		}
	case v.Is(jsonedit.Object):
		members := slices.Clone(v.Members)
		for i, m := range members {
			members[i].Value = mapStrings(m.Value, change)
		}
		if !slices.Equal(members, v.Members) {
			return jsonedit.NewObject(members...)
		}
	}
	return v
}
