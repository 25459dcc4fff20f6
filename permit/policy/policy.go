// Package policy joins the loaded settings to package permit: it finds the
// rules and the mode in force, explains the verdict on a call, and finds the
// rules that a file could do without.
package policy

import (
	"cmp"
	"fmt"
	"sync"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/rule"
	"ccdial/permit"
	"ccdial/permit/hooks"
)

// A Trial is a change to try without saving it.
type Trial struct {
	Mode    permit.Mode // empty for the one that the settings choose
	Rules   []rule.Rule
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
	caveats map[situation][]string
	repairs func() repairs
	hooks   func() []*hooks.Hook
	agent   func() *items.Item // that the session runs as, or nil

	gate gateView
}

// New reads the rules and the mode from the settings.
func New(c *config.Config, trial Trial) *Policy {
	p := &Policy{config: c, trial: trial, session: sessionOf(c, trial)}
	p.caveats = map[situation][]string{}
	p.Mode = p.session.Mode
	p.checker = permit.New(p.session)
	p.gate = newGateView(c)
	p.repairs = sync.OnceValue(p.findRepairs)
	p.hooks = sync.OnceValue(func() []*hooks.Hook { return hooks.List(c) })
	p.agent = sync.OnceValue(func() *items.Item { return items.SessionAgent(c) })
	return p
}

// Rules returns what decides calls by the rules and the mode alone, without the gate.
func (p *Policy) Rules() *permit.Checker { return p.checker }

// Check decides a call.
func (p *Policy) Check(call permit.Call) permit.Verdict {
	verdict, _ := p.check(call)
	return verdict
}

// check also reports whether something other than Claude Code's rules and mode decides.
func (p *Policy) check(call permit.Call) (verdict permit.Verdict, beyondRules bool) {
	if reason := p.whyNoTool(call.Tool); reason != "" {
		part := permit.Part{Subject: call.Subject(), Decision: rule.Deny, Reason: reason}
		return permit.Verdict{Part: part, Parts: []permit.Part{part}}, true
	}
	call.Mode = cmp.Or(call.Mode, p.Mode)
	verdict, beyondRules = p.withGate(call, p.checker.Check(call))
	isFinal := verdict.PrecedesHooks(call) || (beyondRules && verdict.Decision == rule.Deny)
	now := situation{call.Tool, call.Mode, verdict.Decision, verdict.Rule != nil, isFinal}
	verdict.Caveats = append(verdict.Caveats, p.caveatsIn(now)...)
	return verdict, beyondRules
}

// whyNoTool says how the session's agent takes a tool away, or returns "".
func (p *Policy) whyNoTool(tool string) string {
	agent := p.agent()
	if agent == nil {
		return ""
	}
	field := agent.Withholds(p.config, permit.CurrentName(tool))
	if field == "" {
		return ""
	}
	return fmt.Sprintf("the session has no %s tool: it runs as the agent %s, whose %s list rules it out (%s:%d)",
		tool, agent.Name, field, p.config.Short(agent.Path), agent.FieldLine(field))
}
