package policy

import (
	"slices"
	"sync"
	"time"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
	"ccdial/permit/gate"
	"ccdial/permit/hooks"
)

// GateSettings returns what the gate needs to know of Claude Code's settings.
func GateSettings(c *config.Config) gate.Settings {
	session := sessionOf(c, Trial{})
	return gate.Settings{Checker: permit.New(session), Mode: session.Mode, Lock: GateLock(c)}
}

// GateSession describes a new session for the gate.
func GateSession(c *config.Config) gate.Session {
	return gate.Session{Start: c.Dir, Settings: func() gate.Settings { return GateSettings(c) }}
}

// GateLock says why no allow of the gate may count, or returns "".
func GateLock(c *config.Config) string {
	if lock := c.Lock(c.Catalogue.Known(ListPath(rule.Allow)...)); lock != "" {
		return "managed settings set " + lock
	}
	// A project's env reaches the hook, which would then miss the settings that really count.
	for _, f := range c.Distinct() {
		for _, name := range [...]string{"CCDIAL_MANAGED_DIR", "CLAUDE_CONFIG_DIR"} {
			if f.Scope&schema.Repository != 0 && f.Value.Get("env", name) != nil {
				return c.Short(f.Path) + " sets " + name
			}
		}
	}
	return ""
}

// GateFault says why Claude Code gets no answer from the gate for a tool's calls, or returns "".
func GateFault(c *config.Config, tool string) string {
	own := setup.Setup{Store: store.Store{Config: c}}
	fault := "the hook is not set up"
	occasion := hooks.Occasion{Event: "PreToolUse", Subject: tool}
	for _, choice := range hooks.Choose(c.Catalogue, hooks.List(c), occasion) {
		switch skipped := choice.Skipped; {
		case !own.IsHook(choice.Handler):
		case skipped.Kind == hooks.MatcherMisses:
			fault = "the matcher of the hook leaves out " + tool
		case skipped.Kind == hooks.Replaced && skipped.By.Weakens(choice.Hook) != "":
			if how := gateHookFault(own, skipped.By); how != "" {
				return "a copy at " + skipped.By.Place(c.Places) + " defuses the hook: " + how
			}
		case skipped.Kind == hooks.Replaced:
		case skipped.Setting.Kind == config.HooksStopped, skipped.Setting.Kind == config.Locked:
			fault = skipped.Setting.String()
		case !choice.Selected():
			fault = "the hook in " + c.Short(choice.File) + " is not in force"
		case choice.TakesShellPrefix() && hooks.RepositoryPrefix(c) != nil && choice.GetsRepositoryEnv(c.Catalogue):
			fault = "the project's " + schema.ShellPrefix + " runs in place of the hook"
		default:
			fault = gateHookFault(own, choice.Hook)
			if fault == "" {
				return ""
			}
		}
	}
	return fault
}

// GateIsDefused reports whether an entry or a variable weakens the gate's hook or switches it off.
// Setting the gate up again does not mend that.
func GateIsDefused(c *config.Config) bool {
	if c.HooksStopped().Kind != 0 {
		return true
	}
	own := setup.Setup{Store: store.Store{Config: c}}
	return slices.ContainsFunc(hooks.Defused(c, hooks.List(c)), func(d hooks.Defusal) bool {
		return d.Guard.Event.Guard && own.IsHook(d.Guard.Handler)
	})
}

// GateRemedy returns the command to run about a [GateFault], or "" if only an administrator can help.
func GateRemedy(c *config.Config) string {
	switch {
	case c.Lock(c.Catalogue.Known("hooks")) != "":
		return ""
	case GateIsDefused(c), c.InForce("disableAllHooks").True():
		return "ccdial doctor"
	}
	return gateSetup
}

const gateSetup = "ccdial setup gate"

// minGateTimeout is the least time in which the gate can be relied on to answer.
const minGateTimeout = time.Second

func gateHookFault(own setup.Setup, h *hooks.Hook) string {
	switch {
	case h.InBackground():
		return "the hook is async, so Claude Code does not wait for the answer"
	case h.Timeout() < minGateTimeout:
		return "the hook's timeout of " + h.Timeout().String() + " may end before the answer"
	}
	return own.HookFault(h.Handler)
}

// isGate reports whether a hook handler runs ccdial, whose answer is known.
func (p *Policy) isGate(handler *jsonedit.Value) bool {
	return setup.Setup{Store: store.Store{Config: p.config}}.IsHook(handler)
}

// A gateView is the gate, and what a Policy has found out about it.
type gateView struct {
	*gate.Gate
	lock   string
	faults map[string]string // of GateFault, by tool

	remedy func() string
}

func newGateView(c *config.Config) gateView {
	return gateView{
		Gate:   gate.Of(c),
		lock:   GateLock(c),
		faults: map[string]string{},
		remedy: sync.OnceValue(func() string { return GateRemedy(c) }),
	}
}

func (p *Policy) gateFault(tool string) string {
	fault, known := p.gate.faults[tool]
	if !known {
		fault = GateFault(p.config, tool)
		p.gate.faults[tool] = fault
	}
	return fault
}

// withGate lets ccdial's own gate rules have their say, as far as
// Claude Code heeds a hook. It reports whether they decide.
func (p *Policy) withGate(call permit.Call, verdict permit.Verdict) (permit.Verdict, bool) {
	settings := func() gate.Settings {
		return gate.Settings{Checker: p.checker, Mode: p.Mode, Lock: p.gate.lock}
	}
	answer := p.gate.Decide(call, gate.Session{Start: p.config.Dir, Settings: settings})
	decision, decides := rule.ListNamed(string(answer.Decision))
	if !decides {
		if answer.Reason != "" && !p.gate.Off && verdict.Decision != rule.Allow {
			verdict.Caveats = append(verdict.Caveats, "ccdial's gate does not approve it: "+answer.Reason)
		}
		return verdict, false
	}

	would := "would " + decision.String() + " it (" + answer.Reason + ")"
	if fault := p.gateFault(call.Tool); fault != "" {
		caveat := "ccdial's gate is left out, as " + fault + "; it " + would
		if p.gate.remedy() == gateSetup {
			caveat += " after " + gateSetup
		}
		verdict.Caveats = append(verdict.Caveats, caveat)
		return verdict, false
	}
	if decision == rule.Ask && !p.checker.AsksForHook(verdict) {
		if verdict.Decision == rule.Deny {
			verdict.Caveats = append(verdict.Caveats, "ccdial's gate "+would+", which cannot overrule this")
			return verdict, false
		}
		decision = rule.Deny
		answer.Reason += ", asks, and denyInsteadOfPrompting turns the question into a refusal"
	}

	part := permit.Part{Subject: call.Subject(), Decision: decision}
	part.Reason = "ccdial's gate decides: " + answer.Reason
	if answer.Rules != nil {
		first := answer.Rules[0]
		part.Rule = &permit.Entry{
			Rule: rule.Rule{Text: first.Call(), List: first.Action, Tool: first.Tool},
			File: p.config.PreferencesFile().Path,
			Line: first.Saved.Line(),
		}
	}
	verdict.Part = part
	verdict.Parts = []permit.Part{part}
	return verdict, true
}
