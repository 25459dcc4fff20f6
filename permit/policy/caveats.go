package policy

import (
	"fmt"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
	"ccdial/permit/lint"
)

// A situation is all of a call and its verdict that the settings' caveats depend on.
type situation struct {
	tool     string
	mode     permit.Mode
	decision permit.List
	byRule   bool
}

// caveatsIn names what in the settings could make a real session decide otherwise.
func (p *Policy) caveatsIn(s situation) []string {
	if caveats, known := p.caveats[s]; known {
		return caveats
	}
	caveats := loadingCaveats(p.config)
	if ban := modeBan(p.config, s.mode); ban != "" {
		caveats = append(caveats, fmt.Sprintf("%s keeps a real session out of %s mode", ban, s.mode))
	}
	if s.decision != permit.Deny || !s.byRule { // no hook lifts a deny rule
		caveats = append(caveats, p.hookCaveats(s)...)
	}
	p.caveats[s] = caveats
	return caveats
}

func loadingCaveats(c *config.Config) []string {
	var caveats []string
	if err := c.Refusal(); err != nil {
		caveats = append(caveats, "Claude Code would not start: "+c.Shorten(err))
	}
	for _, f := range c.Distinct() {
		if problem := f.Problem(); problem != nil {
			const notLoaded = "no rule of this file counts, as Claude Code does not load it: "
			caveats = append(caveats, notLoaded+c.Shorten(problem))
		}
	}
	return caveats
}

// hookCaveats names the hooks that get a say on a call.
func (p *Policy) hookCaveats(s situation) []string {
	var caveats []string
	for _, layer := range p.config.Resolve(p.config.Catalogue.Known("hooks")).Layers {
		if layer.Standing != config.InForce {
			continue
		}
		add := func(event, effect string) {
			if hook := p.firstHook(layer.Value.Get(event), s.tool); hook != nil {
				file := p.config.Short(layer.File.Path)
				caveats = append(caveats, fmt.Sprintf("a %s hook %s (%s:%d)", event, effect, file, hook.Line()))
			}
		}
		add("PreToolUse", "runs first and may decide otherwise")
		if s.decision == permit.Ask {
			add("PermissionRequest", "may answer in your place")
		}
	}
	return caveats
}

// firstHook returns a handler, other than ccdial, that Claude Code waits for before a tool runs.
func (p *Policy) firstHook(groups *jsonedit.Value, tool string) *jsonedit.Value {
	for _, group := range groups.List() {
		if !lint.SelectsTool(p.config.Catalogue, group.Get("matcher").Str(), tool) {
			continue
		}
		for _, handler := range group.Get("hooks").List() {
			if !handler.Get("async").True() && !p.isGate(handler) {
				return handler
			}
		}
	}
	return nil
}
