// Package policy joins the loaded settings to package permit: it finds the
// rules and the mode in force, explains the verdict on a call, and finds the
// rules that a file could do without.
package policy

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sync"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/permit"
)

// A Trial is a change to try without saving it.
type Trial struct {
	Mode    permit.Mode // empty for the one that the settings choose
	Rules   []permit.Rule
	Trusted bool // count what waits for the folder to be trusted
}

// A Policy decides calls as a new session would. It remembers what it has
// looked up on disk, so it is not safe for concurrent use.
type Policy struct {
	Mode permit.Mode

	config  *config.Config
	trial   Trial
	session permit.Session
	checker *permit.Checker
	notes   []string            // caveats that hold for every call
	hooks   map[string][]string // caveats by tool
	repairs func() repairs

	gate gateView
}

// New reads the rules and the mode from the settings.
func New(c *config.Config, trial Trial) *Policy {
	p := &Policy{config: c, trial: trial, session: sessionOf(c, trial), hooks: map[string][]string{}}
	p.Mode, p.checker = p.session.Mode, permit.New(p.session)
	p.gate = newGateView(c)
	p.repairs = sync.OnceValue(p.findRepairs)
	if err := c.Refusal(); err != nil {
		p.notes = append(p.notes, "Claude Code would not start: "+c.Shorten(err))
	}
	for _, f := range c.Distinct() {
		if problem := f.Problem(); problem != nil {
			p.notes = append(p.notes, "no rule of this file counts, as Claude Code does not load it: "+c.Shorten(problem))
		}
	}
	return p
}

// Check decides a call.
func (p *Policy) Check(call permit.Call) permit.Verdict {
	verdict, _ := p.check(call)
	return verdict
}

func (p *Policy) check(call permit.Call) (verdict permit.Verdict, byGate bool) {
	call.Mode = cmp.Or(call.Mode, p.Mode)
	verdict, byGate = p.withGate(call, p.checker.Check(call))
	verdict.Caveats = append(verdict.Caveats, p.notes...)
	if ban := modeBan(p.config, call.Mode); ban != "" {
		verdict.Caveats = append(verdict.Caveats, fmt.Sprintf("%s keeps a real session out of %s mode", ban, call.Mode))
	}
	if verdict.Decision != permit.Deny || verdict.Rule == nil {
		verdict.Caveats = append(verdict.Caveats, p.hookCaveats(call.Tool, verdict.Decision)...)
	}
	return verdict, byGate
}

func sessionOf(c *config.Config, trial Trial) permit.Session {
	permission := func(key string) *jsonedit.Value { return c.InForce("permissions", key) }
	session := permit.Session{
		Rules:     trial.savedRules(c),
		Mode:      cmp.Or(trial.Mode, permit.Mode(permission("defaultMode").Str()), permit.Default),
		Start:     c.Dir,
		Home:      c.Home,
		ClaudeDir: c.ClaudeDir,

		NeverAsk:    permission("denyInsteadOfPrompting").True(),
		BlockReads:  permission("blockReadsOutsideWorkingDirectories").True(),
		BlockWrites: permission("blockWritesOutsideWorkingDirectories").True(),
		Sandboxed:   c.InForce("sandbox", "enabled").True() && !c.InForce("sandbox", "autoAllowBashIfSandboxed").False(),

		Resolve:          paths.Cache{}.Real,
		SkillGrantsTools: func(name string) bool { return skillGrantsTools(c.Places, name) },
	}
	if setting, ok := c.Catalogue.At("permissions", "webFetchAllowRulesSkipAsk"); ok {
		session.FetchAllowSkipsAsk = c.Resolve(setting).Value.True()
	}
	session.ClassifiesPlan = !c.InForce("useAutoModeDuringPlan").False() && modeBan(c, permit.Auto) == ""
	for _, layer := range c.Resolve(c.Catalogue.Known("permissions", "additionalDirectories")).Layers {
		if trial.counts(layer) {
			session.Directories = append(session.Directories, layer.Value.Strings()...)
		}
	}
	for _, tried := range trial.Rules {
		session.Rules = append(session.Rules, permit.Entry{Rule: tried})
	}
	return session
}

// modeBan returns the setting that rules a mode out, or "".
func modeBan(c *config.Config, mode permit.Mode) string {
	switch {
	case mode == permit.Bypass && c.InForce("permissions", "disableBypassPermissionsMode") != nil:
		return "disableBypassPermissionsMode"
	case mode == permit.Auto && cmp.Or(c.InForce("permissions", "disableAutoMode"), c.InForce("disableAutoMode")) != nil:
		return "disableAutoMode"
	}
	return ""
}

// ListPath returns where a list of rules stands in a settings file.
func ListPath(list permit.List) []string { return []string{"permissions", list.String()} }

// Rules returns the rules in force: those of loaded files that neither wait
// for trust nor are set aside by a managed lock.
func Rules(c *config.Config) []permit.Entry { return Trial{}.savedRules(c) }

func (t Trial) counts(layer config.Layer) bool {
	return layer.Standing == config.InForce || t.Trusted && layer.Standing == config.WaitsForTrust
}

func (t Trial) savedRules(c *config.Config) []permit.Entry {
	var entries []permit.Entry
	for list, layer := range ruleLayers(c) {
		if t.counts(layer) {
			entries = appendRules(entries, c, layer.File, list, layer.Value.List())
		}
	}
	return entries
}

// ruleLayers yields what each file has for each list of rules, in force or not.
func ruleLayers(c *config.Config) iter.Seq2[permit.List, config.Layer] {
	return func(yield func(permit.List, config.Layer) bool) {
		for list := permit.Allow; list <= permit.Deny; list++ {
			for _, layer := range c.Resolve(c.Catalogue.Known(ListPath(list)...)).Layers {
				if !yield(list, layer) {
					return
				}
			}
		}
	}
}

func appendRules(entries []permit.Entry, c *config.Config, f *config.File, list permit.List, items []*jsonedit.Value) []permit.Entry {
	entries = slices.Grow(entries, len(items))
	for _, item := range items {
		if parsed, err := rule.Parse(item.Str(), list); err == nil {
			entries = append(entries, entryAt(c, f, item, parsed))
		}
	}
	return entries
}

// Base returns the folder that a leading / stands for in the path rules of a file.
func Base(c *config.Config, file config.Target) string {
	if file.Scope == schema.User {
		return c.ClaudeDir
	}
	return c.Dir
}

// entryAt places a rule where an item of a file stands.
func entryAt(c *config.Config, f *config.File, item *jsonedit.Value, parsed permit.Rule) permit.Entry {
	entry := permit.Entry{Rule: parsed, File: f.Path, Line: item.Line(), Managed: f.Scope == schema.Managed}
	if base := Base(c, f.Target); base != c.Dir {
		entry.Base = base
	}
	return entry
}
