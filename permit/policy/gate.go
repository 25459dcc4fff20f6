package policy

import (
	"maps"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
	"ccdial/permit/gate"
)

// isGate reports whether a hook handler runs ccdial, whose answer is known.
func (p *Policy) isGate(handler *jsonedit.Value) bool {
	return setup.Setup{Store: store.Store{Config: p.config}}.IsHook(handler)
}

func (p *Policy) gateIsSetUp() bool {
	for _, layer := range p.config.Resolve(schema.Known("hooks")).Layers {
		for _, group := range layer.Value.Get("PreToolUse").List() {
			if layer.Standing == config.InForce && slices.ContainsFunc(group.Get("hooks").List(), p.isGate) {
				return true
			}
		}
	}
	return false
}

// withGate lets ccdial's own auto-approval rules have their say, as far as
// Claude Code heeds a hook. It reports whether they decide.
func (p *Policy) withGate(call permit.Call, verdict permit.Verdict) (permit.Verdict, bool) {
	if p.gate.Rules == nil && p.gate.Err == nil {
		return verdict, false
	}
	answer := p.gate.Decide(p.gateCall(call))
	decision, decides := permit.ListNamed(string(answer.Decision))
	but := func(caveat string) (permit.Verdict, bool) {
		verdict.Caveats = append(verdict.Caveats, "ccdial's gate would "+decision.String()+" it ("+answer.Reason+"), "+caveat)
		return verdict, false
	}
	switch {
	case !decides:
		return verdict, false
	case !p.gateSetUp():
		return but("once its hook runs: see ccdial setup gate")
	case decision == permit.Allow && !verdict.YieldsToHook(), decision == permit.Ask && verdict.Decision == permit.Deny:
		return but("which cannot overrule this")
	case decision == permit.Ask && (p.Mode == permit.DontAsk || p.session.NeverAsk):
		decision = permit.Deny
	}

	part := permit.Part{Subject: call.Subject(), Decision: decision, Reason: "ccdial's gate decides: " + answer.Reason}
	if answer.Rules != nil {
		first := answer.Rules[0]
		part.Rule = &permit.Entry{
			Rule: permit.Rule{Text: first.Call(), List: first.Action, Tool: first.Tool},
			File: p.config.PreferencesFile().Path, Line: first.Saved.Line(),
		}
	}
	verdict.Part, verdict.Parts = part, []permit.Part{part}
	return verdict, true
}

func (p *Policy) gateCall(call permit.Call) gate.Call {
	input := jsonedit.NewObject()
	for _, name := range slices.Sorted(maps.Keys(call.Input)) {
		input = input.With(jsonedit.NewString(call.Input[name]), name)
	}
	return gate.NewCall(call.Tool, input, p.config.Dir, string(p.Mode))
}
