package hooks

import (
	"slices"

	"ccdial/config/schema"
	"ccdial/permit/lint"
)

// An Occasion is one occurrence of an event.
type Occasion struct {
	Event   string
	Subject string // what matchers are tried on: the tool's name, or how the session began

	// Meets reports whether the call matches an "if". With nil, every "if" counts as met.
	Meets func(condition string) bool
}

// A Choice is a hook of an event, and whether an occasion selects it.
type Choice struct {
	*Hook
	Skipped Reason // the zero Reason if it is selected
}

// Choose goes through the hooks of an occasion's event. Of equal handlers that fit, only the
// last is selected, with its own timeout, async and onFailure.
func Choose(catalogue *schema.Catalogue, all []*Hook, o Occasion) []Choice {
	var choices []Choice
	last := map[string]*Hook{}
	for _, h := range slices.Backward(all) {
		if h.Event.Name != o.Event {
			continue
		}
		choice := Choice{Hook: h}
		switch {
		case !h.Runs() && h.Idle.Kind != Replaced && !h.Idle.Blocks:
			choice.Skipped = h.Idle
		case !lint.Selects(catalogue, h.Event, h.Matcher, o.Subject):
			choice.Skipped.Kind = MatcherMisses
		case h.Condition() != "" && o.Meets != nil && !o.Meets(h.Condition()):
			choice.Skipped.Kind = ConditionMisses
		case last[h.identity()] != nil:
			choice.Skipped = Reason{Kind: Replaced, By: last[h.identity()]}
		default:
			last[h.identity()] = h
		}
		choices = append(choices, choice)
	}
	slices.Reverse(choices)
	return choices
}

// Selected reports whether the hook runs on this occasion.
func (c Choice) Selected() bool { return c.Skipped.Kind == "" }
