package policy

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
	"ccdial/permit"
	"ccdial/permit/lint"
)

// links remembers where paths lead, so that each folder is looked at once.
type links map[string]link

type link struct {
	target string
	exists bool
}

const (
	mostLinks      = 40      // followed for one path, as in Linux
	longestPath    = 4096    // likewise
	mostRemembered = 100_000 // paths; a long batch starts afresh beyond that
)

// resolve follows the symbolic links in a path, whose end need not exist.
func (l links) resolve(path string) string {
	if len(path) > longestPath || !filepath.IsAbs(path) {
		return path
	}
	if len(l) > mostRemembered {
		clear(l)
	}
	budget := mostLinks
	return l.follow(path, &budget).target
}

func (l links) follow(path string, budget *int) link {
	if known, ok := l[path]; ok {
		return known
	}
	folder := filepath.Dir(path)
	if folder == path {
		return link{path, true}
	}
	parent := l.follow(folder, budget)
	found := link{target: filepath.Join(parent.target, filepath.Base(path))}
	if parent.exists {
		info, err := os.Lstat(found.target)
		found.exists = err == nil
		if found.exists && info.Mode()&fs.ModeSymlink != 0 && *budget > 0 {
			*budget--
			if to, err := os.Readlink(found.target); err == nil {
				if !filepath.IsAbs(to) {
					to = filepath.Join(parent.target, to)
				}
				found = l.follow(filepath.Clean(to), budget)
			}
		}
	}
	l[path] = found
	return found
}

// skillGrantsTools reports whether the front matter of a user's or project's
// skill has allowed-tools.
func skillGrantsTools(places config.Places, name string) bool {
	if !filepath.IsLocal(name) {
		return false
	}
	for _, folder := range [...]string{places.ClaudeDir, filepath.Join(places.Dir, ".claude")} {
		for _, file := range [...]string{"skills/" + name + "/SKILL.md", "commands/" + name + ".md"} {
			if data, err := safefile.Read(filepath.Join(folder, file), config.MaxFileSize); err == nil {
				text, hasFront := strings.CutPrefix(strings.TrimPrefix(string(data), "\ufeff"), "---")
				front, _, _ := strings.Cut(text, "\n---")
				return hasFront && strings.Contains(front, "\nallowed-tools:")
			}
		}
	}
	return false
}

// hookCaveats names the hooks that get a say on a tool's calls.
func (p *Policy) hookCaveats(tool string, decision permit.List) []string {
	key := decision.String() + " " + tool
	caveats, known := p.hooks[key]
	if known {
		return caveats
	}
	for _, layer := range p.config.Resolve(schema.Known("hooks")).Layers {
		if layer.Standing != config.InForce {
			continue
		}
		if hook := p.firstHook(layer.Value.Get("PreToolUse"), tool); hook != nil {
			caveats = append(caveats, "a PreToolUse hook runs first and may decide otherwise ("+p.at(layer.File.Path, hook.Line())+")")
		}
		if hook := p.firstHook(layer.Value.Get("PermissionRequest"), tool); hook != nil && decision == permit.Ask {
			caveats = append(caveats, "a PermissionRequest hook may answer in your place ("+p.at(layer.File.Path, hook.Line())+")")
		}
	}
	p.hooks[key] = caveats
	return caveats
}

// firstHook returns a handler, other than ccdial, that Claude Code waits for before a tool runs.
func (p *Policy) firstHook(groups *jsonedit.Value, tool string) *jsonedit.Value {
	for _, group := range groups.List() {
		handlers := group.Get("hooks").List()
		at := slices.IndexFunc(handlers, func(handler *jsonedit.Value) bool { return !handler.Get("async").True() && !p.isGate(handler) })
		if at >= 0 && lint.SelectsTool(group.Get("matcher").Str(), permit.CurrentName(tool)) {
			return handlers[at]
		}
	}
	return nil
}
