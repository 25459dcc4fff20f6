package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
	"ccdial/permit"
	"ccdial/permit/lint"
)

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
	for _, layer := range p.config.Resolve(p.config.Catalogue.Known("hooks")).Layers {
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
		if at >= 0 && lint.SelectsTool(p.config.Catalogue, group.Get("matcher").Str(), tool) {
			return handlers[at]
		}
	}
	return nil
}
