// Package try runs the hooks that an event selects, as Claude Code would, and says what Claude
// Code makes of their answers. It never carries out the tool call itself.
//
// [New] only selects, so that the hooks can be shown first. Nothing from a project that is not
// trusted runs, and none of its variables reach a hook, unless [Options.Untrusted] says so.
package try

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
	"ccdial/permit/hooks"
	"ccdial/permit/policy"
)

// A Request is the event to try.
type Request struct {
	Event string
	Tool  string          // for an event about a call
	Input *jsonedit.Value // of the tool; what a call needs besides its subject is filled in
	Mode  permit.Mode     // empty for the one that the settings choose

	Subject string          // what matchers are tried on, for other events; empty for a usual one
	Fields  *jsonedit.Value // further fields of the payload, such as "prompt"; may be nil
}

// A Plan is an event with the hooks that it selects.
type Plan struct {
	Event   schema.Event
	Call    permit.Call
	Choices []hooks.Choice
	// Preempted is the verdict on a call that is settled before these hooks get a say, or nil.
	Preempted *permit.Verdict

	config  *config.Config
	rules   *policy.Policy
	payload *jsonedit.Value
}

// New selects the hooks for a request, and runs none.
func New(c *config.Config, request Request) (*Plan, error) {
	event := c.Catalogue.Event(request.Event)
	if err := request.validate(c.Catalogue, event); err != nil {
		return nil, err
	}
	p := &Plan{Event: event, config: c, rules: policy.New(c, policy.Trial{Mode: request.Mode})}
	p.payload = p.newPayload(request)
	occasion := hooks.Occasion{Event: event.Name, Subject: request.Subject}
	if field := event.Sample().Subject; field != "" {
		occasion.Subject = p.payload.Get(field).Str()
	}
	if event.AboutCall {
		p.Call = permit.CallOf(p.payload)
		if err := p.Call.Validate(); err != nil {
			return nil, err
		}
		occasion.Meets = func(condition string) bool {
			return p.rules.Rules().MeetsCondition(condition, p.Call)
		}
		p.Preempted = p.preemption()
	}
	p.Choices = hooks.Choose(c.Catalogue, hooks.List(c), occasion)
	return p, nil
}

func (r Request) validate(catalogue *schema.Catalogue, event schema.Event) error {
	field := permit.MainField(r.Tool)
	switch subject := r.Input.Get(field); {
	case subject != nil && !subject.Is(jsonedit.String):
		return fmt.Errorf("%s has to be text", field)
	case !event.Known():
		var names []string
		for _, known := range catalogue.Events {
			names = append(names, known.Name)
		}
		if meant := schema.Nearest(r.Event, names); meant != "" {
			return fmt.Errorf("there is no event %s; did you mean %s?", r.Event, meant)
		}
		return fmt.Errorf("there is no event %s; there are %s", r.Event, strings.Join(names, ", "))
	case event.AboutCall && r.Tool == "":
		return fmt.Errorf("%s is about a tool call, so name one, such as 'Bash(git push)'", event.Name)
	case !event.AboutCall && r.Tool != "":
		return fmt.Errorf("%s is not about a tool call", event.Name)
	case event.AboutCall:
		return policy.CheckToolName(catalogue, r.Tool)
	}
	return nil
}

func (p *Plan) preemption() *permit.Verdict {
	switch p.Event.Name {
	case preToolUse:
		if verdict := p.rules.Rules().Check(p.Call); verdict.PrecedesHooks(p.Call) {
			return &verdict
		}
	case permissionRequest:
		if verdict := p.rules.Check(p.Call); verdict.Decision != rule.Ask {
			return &verdict
		}
	}
	return nil
}

// Reaches reports whether the event gets as far as a hook. A call that a path rule denies still
// comes to the managed ones.
func (p *Plan) Reaches(h *hooks.Hook) bool {
	return p.Preempted == nil || (h.IsFirst && p.Event.Name == preToolUse && !p.Preempted.Rule.Bare())
}

// Selected returns the hooks that would run.
func (p *Plan) Selected() []*hooks.Hook {
	var selected []*hooks.Hook
	for _, choice := range p.Choices {
		if choice.Selected() && p.Reaches(choice.Hook) {
			selected = append(selected, choice.Hook)
		}
	}
	return selected
}

// isUntrusted reports whether a hook comes from a project that Claude Code does not trust.
func (p *Plan) isUntrusted(h *hooks.Hook) bool {
	return h.FromRepository() && p.config.Trust() != config.Trusted
}

// HasUntrusted reports whether [Options.Untrusted] makes any difference.
func (p *Plan) HasUntrusted() bool {
	selected := p.Selected()
	hasVariables := len(selected) > 0 && len(p.UntrustedVariables()) > 0
	return hasVariables || slices.ContainsFunc(selected, p.isUntrusted)
}

// DefaultMaxTime is how long a hook gets at most, unless the options say otherwise.
const DefaultMaxTime = 30 * time.Second

// Options bound a run.
type Options struct {
	Untrusted bool          // run the hooks of an untrusted project too, with its variables
	MaxTime   time.Duration // for each hook; its own timeout counts if that is shorter
}

// maxHooks bounds the processes that one run starts.
const maxHooks = 100

// Run runs the selected hooks, the managed ones first, and waits for them all.
func (p *Plan) Run(ctx context.Context, options Options) (Result, error) {
	selected := p.Selected()
	if len(selected) > maxHooks {
		return Result{}, fmt.Errorf("%d hooks are selected, and at most %d can be tried", len(selected), maxHooks)
	}
	folder, err := os.MkdirTemp("", "ccdial-hooks-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(folder)
	s, err := p.newSession(folder, options)
	if err != nil {
		return Result{}, err
	}

	var runs, first, others []*Run
	for _, h := range selected {
		run := &Run{Hook: h, End: HeldBack}
		runs = append(runs, run)
		if h.IsFirst {
			first = append(first, run)
		} else {
			others = append(others, run)
		}
	}
	p.runSideBySide(ctx, s, first, options)
	if slices.ContainsFunc(first, func(run *Run) bool { return run.objection&p.Event.Preempts != 0 }) {
		for _, run := range others {
			run.End = Preempted
			run.Answer = p.readAnswer(run)
		}
	} else {
		p.runSideBySide(ctx, s, others, options)
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	return p.conclude(runs, options), nil
}

func (p *Plan) runSideBySide(ctx context.Context, s *session, runs []*Run, options Options) {
	var group sync.WaitGroup
	for _, run := range runs {
		if options.Untrusted || !p.isUntrusted(run.Hook) {
			group.Go(func() { s.run(ctx, run) })
		}
	}
	group.Wait()
	for _, run := range runs {
		run.Answer = p.readAnswer(run)
	}
}
