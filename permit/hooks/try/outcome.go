package try

import (
	"cmp"
	"os"
	"slices"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
	"ccdial/permit/hooks"
)

// An Outcome is what becomes of the call, the prompt or the turn.
type Outcome string

const (
	Allowed   Outcome = "allow"
	Asked     Outcome = "ask"
	Denied    Outcome = "deny"
	Blocked   Outcome = "blocked"
	Continues Outcome = "continues"
)

// A Result is what Claude Code makes of all the answers together.
type Result struct {
	Runs    []*Run
	Outcome Outcome
	Reason  string
	By      *hooks.Hook   // the hook that decides, if one does
	Rule    *permit.Entry // the rule that decides, if one does
	Told    []string      // the hooks' own texts that reach the model
	Caveats []string      // why a real session may come out otherwise

	// Complete means that every hook which could decide has given its real answer.
	Complete bool
}

func (p *Plan) conclude(runs []*Run, options Options) Result {
	result := Result{Runs: runs, Complete: true}
	// Answers arrive in the order in which the hooks end.
	arrivals := slices.Clone(runs)
	slices.SortStableFunc(arrivals, func(a, b *Run) int {
		switch {
		case a.IsFirst == b.IsFirst:
			return cmp.Compare(a.Took, b.Took)
		case a.IsFirst:
			return -1
		}
		return 1
	})
	heard := arrivals
	switch {
	case p.Preempted != nil:
		result.follow(*p.Preempted)
		if len(runs) == 0 {
			result.Reason += ", before these hooks get a say"
		}
	case p.Event.Name == preToolUse:
		p.decideCall(&result, arrivals)
	case p.Event.Name == permissionRequest:
		heard = p.answerPrompt(&result, arrivals)
	default:
		p.decideEvent(&result, arrivals)
	}
	for _, run := range heard {
		for _, offered := range run.texts {
			if p.tells(result, offered.kind) {
				result.Told = append(result.Told, offered.text)
			}
		}
	}
	p.addCaveats(&result, options)
	return result
}

// tells reports whether a kind of text reaches the model, given the outcome.
func (p *Plan) tells(result Result, kind schema.HookText) bool {
	switch {
	case p.Event.Name == promptSubmit && result.Outcome == Blocked:
		return false
	case p.Event.Name == preToolUse && kind == schema.StopReason:
		return result.Outcome == Allowed || (result.Outcome == Denied && result.By != nil)
	}
	return p.Event.Tells&kind != 0
}

func (r *Result) follow(verdict permit.Verdict) {
	r.Outcome = Outcome(verdict.Decision.String())
	r.Reason = verdict.Reason
	r.Rule = verdict.Rule
	r.Caveats = verdict.Caveats
}

func (r *Result) decide(outcome Outcome, by *Run, reason string) {
	r.Outcome = outcome
	r.By = by.Hook
	r.Reason = reason
}

// strongest returns the first run with the greatest decision, or an empty one.
func strongest(runs []*Run) *Run {
	best := &Run{}
	for _, run := range runs {
		if run.Decision > best.Decision {
			best = run
		}
	}
	return best
}

func (p *Plan) decideCall(result *Result, arrivals []*Run) {
	best := strongest(arrivals)
	if best.Decision == Block {
		result.decide(Denied, best, "a hook blocks the call")
		return
	}
	call := p.Call
	for _, run := range slices.Backward(arrivals) {
		if run.updatedInput == nil {
			continue
		}
		if !p.isComplete(run.updatedInput) {
			result.decide(Denied, run, "updatedInput replaces the whole input, and lacks a field that the tool needs")
			return
		}
		call = p.withInput(run.updatedInput)
		break
	}
	verdict := p.rules.Rules().Check(call)
	switch {
	case best.Decision == Ask && p.rules.Rules().AsksForHook(verdict):
		result.decide(Asked, best, "a hook has you asked")
	case best.Decision == Ask && verdict.YieldsToHook():
		result.decide(Denied, best, "a hook asks, and denyInsteadOfPrompting turns the question into a refusal")
	case best.Decision == Allow && verdict.YieldsToHook():
		result.decide(Allowed, best, "a hook allows the call")
	case best.Decision != NoDecision:
		result.follow(verdict)
		result.Reason += ", which a hook's " + best.Decision.String() + " does not lift"
	default:
		result.follow(verdict)
		result.Reason = "no hook decides, and " + result.Reason
	}
	before := p.rules.Rules().Check(p.Call)
	if before.Cause == permit.DenyRuleMatches && result.Outcome != Denied {
		result.Caveats = append(result.Caveats, "the changed input gets past the deny rule "+before.Rule.Text)
	}
}

func (p *Plan) withInput(input *jsonedit.Value) permit.Call {
	return permit.CallOf(p.payload.With(input, "tool_input"))
}

// isComplete reports whether an input has the fields that the tool cannot do without.
func (p *Plan) isComplete(input *jsonedit.Value) bool {
	tool := p.config.Catalogue.Tool(p.Call.Tool)
	for _, field := range sample(tool.Sample().Required).Fields() {
		if !input.Get(field.Name).Is(field.Value.Kind) {
			return false
		}
	}
	return !tool.NeedsSubject || input.Get(tool.Subject).Is(jsonedit.String)
}

// answerPrompt lets the first answer win. It returns the run whose text the model gets, if any.
func (p *Plan) answerPrompt(result *Result, arrivals []*Run) []*Run {
	for _, run := range arrivals {
		switch {
		case run.Decision == Block && run.halts:
			result.decide(Denied, run, "the first hook to answer denies the call, and ends the turn")
			return nil
		case run.Decision == Block:
			result.decide(Denied, run, "the first hook to answer denies the call")
			return []*Run{run}
		case run.Decision != Allow:
			continue
		}
		verdict := p.rules.Rules().Check(p.withInput(cmp.Or(run.updatedInput, p.payload.Get("tool_input"))))
		if verdict.Decision == rule.Deny {
			result.follow(verdict)
			result.Reason += " the changed input"
		} else {
			result.decide(Allowed, run, "the first hook to answer allows the call")
		}
		return nil
	}
	result.Outcome = Asked
	result.Reason = "no hook answers, so the prompt stays open"
	return nil
}

func (p *Plan) decideEvent(result *Result, arrivals []*Run) {
	best := strongest(arrivals)
	halting := slices.IndexFunc(arrivals, func(run *Run) bool { return run.halts })
	switch {
	case halting >= 0 && p.Event.Name == promptSubmit:
		result.decide(Blocked, arrivals[halting], "a hook ends the turn before the model gets the prompt")
	case halting >= 0:
		result.decide(Continues, arrivals[halting], "a hook ends the turn, which beats any block")
	case best.Decision == Block && p.Event.Blocks != "":
		result.decide(Blocked, best, "a hook blocks "+p.Event.Blocks)
	case p.Event.Blocks != "":
		result.Outcome = Continues
		result.Reason = "no hook blocks " + p.Event.Blocks
	default:
		result.Outcome = Continues
		result.Reason = "the session goes on"
	}
}

func (p *Plan) addCaveats(result *Result, options Options) {
	add := func(applies bool, caveat string) {
		if applies {
			result.Caveats = append(result.Caveats, caveat)
		}
	}
	isUnknown := func(run *Run) bool { return !run.End.isKnown() && !run.InBackground() }
	lacksVariables := !options.Untrusted && len(result.Runs) > 0 && len(p.UntrustedVariables()) > 0
	hasUnknown := slices.ContainsFunc(result.Runs, isUnknown)
	result.Complete = !hasUnknown && !lacksVariables
	add(hasUnknown, "not every hook has answered, so a real session may come out otherwise")
	add(lacksVariables, "the env of this untrusted project was left out")
	add(p.Event.Tells == 0, "ccdial does not know all that Claude Code does with an answer to "+p.Event.Name)
	add(p.Event.Sample().Event == "", "the payload has only the fields that all events share, and those given")
	if p.Event.Name == postToolUse && p.config.Catalogue.Tool(p.Call.Tool).Kind == schema.EditsFiles {
		_, err := os.Stat(p.Call.Subject())
		add(err != nil, "the call was not carried out, so the hooks found no such file")
	}
	if p.Event.Name == preToolUse && result.Outcome == Asked {
		occasion := hooks.Occasion{Event: permissionRequest, Subject: p.Call.Tool}
		next := hooks.Choose(p.config.Catalogue, hooks.List(p.config), occasion)
		add(slices.ContainsFunc(next, hooks.Choice.Selected), "a PermissionRequest hook may answer in your place")
	}
}
