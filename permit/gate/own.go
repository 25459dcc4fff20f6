package gate

import (
	"os"
	"slices"
	"strings"

	"ccdial/internal/glob"
	"ccdial/internal/paths"
	"ccdial/internal/shell"
)

// Claude Code guards its own files but not ccdial's, so the gate approves
// nothing that could change its rules, its log or its program.

// ownPaths returns ccdial's folders and program, as named and as they really
// are. They are in lower case, since some file systems ignore case.
func (f *folders) ownPaths() []string {
	if f.own != nil || f.links == nil {
		return f.own
	}
	program, _ := os.Executable()
	preferences := f.places.PreferencesFile().Path
	for _, name := range []string{f.places.ConfigDir, f.places.StateDir, preferences, program} {
		if name != "" {
			path := f.platform.Join("", name)
			f.own = append(f.own, strings.ToLower(path), strings.ToLower(f.follow(path)))
		}
	}
	f.own = slices.Compact(f.own)
	return f.own
}

func (f *folders) isOwn(path string) bool {
	path = strings.ToLower(path)
	return slices.ContainsFunc(f.ownPaths(), func(own string) bool { return paths.IsBelow(own, path) })
}

// surroundsOwn reports whether a path or a glob names a folder around ccdial's,
// such as ~/.config. Home and the folders above the shell's are named too often to count.
func (f *folders) surroundsOwn(path string) bool {
	if paths.IsBelow(path, f.home) || paths.IsBelow(path, f.cwd) {
		return false
	}
	pattern := strings.ToLower(path)
	return slices.ContainsFunc(f.ownPaths(), func(own string) bool {
		if !glob.Has(pattern) {
			return paths.IsBelow(pattern, own)
		}
		depth := len(paths.Names(own))
		names := paths.Names(pattern)
		return glob.Match(strings.Join(names[:min(depth, len(names))], "/"), own)
	})
}

// mentionsOwn finds one of ccdial's folders inside a script or a JSON text.
func (f *folders) mentionsOwn(text string) bool {
	text = strings.ToLower(f.platform.Portable(strings.ReplaceAll(text, `\\`, `\`)))
	// As in %APPDATA%\ccdial and $env:LOCALAPPDATA\ccdial.
	for _, variable := range [...]string{"appdata%", "appdata}", "appdata"} {
		if f.platform.IsWindows() && strings.Contains(text, variable+"/ccdial") {
			return true
		}
	}
	home := strings.ToLower(f.home) + "/"
	return slices.ContainsFunc(f.ownPaths(), func(own string) bool {
		// From home, as in .config/ccdial, is enough, but a single name is not.
		if fromHome := strings.TrimPrefix(own, home); strings.Contains(fromHome, "/") {
			own = fromHome
		}
		return strings.Contains(text, own) || strings.Contains(text, strings.ToLower(f.platform.Spell(own)))
	})
}

// reachesCcdial tries every word as a path, since it cannot know which ones are.
func (p *commandPart) reachesCcdial() bool {
	if p.folders.mentionsOwn(p.Text) {
		return true
	}
	isOwn := func(path string) bool { return p.folders.isOwn(path) || p.folders.surroundsOwn(path) }
	for _, command := range p.commands {
		if changesCcdial(command.Command) {
			return true
		}
		words := slices.Clone(command.Words[min(1, len(command.Words)):])
		for _, redirection := range command.Redirections {
			words = append(words, redirection.Target)
		}
		for _, word := range words {
			name := word.Expand(p.folders.home)
			name = name[strings.IndexByte(name, '=')+1:] // as in of=path
			if slices.ContainsFunc(p.locate(command, name), isOwn) {
				return true
			}
		}
	}
	return false
}

// changesCcdial reports whether a command runs ccdial in a way that may write.
func changesCcdial(command shell.Command) bool {
	if shell.Name(command.Program()) != "ccdial" {
		return false
	}
	return len(command.Words) == 1 || !onlyReads(command.Words[1].Value)
}

// onlyReads reports whether one of ccdial's commands never writes.
func onlyReads(subcommand string) bool {
	readOnly := strings.Fields("list get why effective check usage status history version help")
	return slices.Contains(readOnly, subcommand)
}
