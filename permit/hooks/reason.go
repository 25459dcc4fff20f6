package hooks

import (
	"fmt"

	"ccdial/config"
)

// A Reason is why a hook does not run. Logic goes by its kind; only Words words it.
type Reason struct {
	Kind    ReasonKind
	Setting config.Reason // for NotInForce
	By      *Hook         // for Replaced
	Blocks  bool          // for ForbiddenURL: that counts as a failure, and the hook blocks on one
}

// A ReasonKind tells reasons apart. Its value is the name in JSON.
type ReasonKind string

// The hook never runs.
const (
	NotInForce   ReasonKind = "not-in-force" // its file is dropped, or a setting stops its hooks
	Malformed    ReasonKind = "malformed"
	TypeSkipped  ReasonKind = "type-skipped"
	NoCallToTest ReasonKind = "no-call-to-test"
	NoPluginRoot ReasonKind = "no-plugin-root"
	ForbiddenURL ReasonKind = "forbidden-url"
	Replaced     ReasonKind = "replaced"
	SwitchedOff  ReasonKind = "switched-off" // ccdial keeps it, and the file does not have it
)

// The hook does not run for one occasion.
const (
	MatcherMisses   ReasonKind = "matcher"
	ConditionMisses ReasonKind = "condition"
	Preempted       ReasonKind = "preempted"
)

func notInForce(cause config.Reason) Reason { return Reason{Kind: NotInForce, Setting: cause} }

// Words words the reason.
func (r Reason) Words(places config.Places) string {
	switch r.Kind {
	case NotInForce:
		return r.Setting.String()
	case Malformed:
		return "Claude Code leaves it out; ccdial doctor says why"
	case TypeSkipped:
		return "this event does not run hooks of its type"
	case NoCallToTest:
		return `its "if" is tested against a tool call, and this event has none`
	case NoPluginRoot:
		return "it uses " + RootPlaceholder + ", and is not a plugin's"
	case ForbiddenURL:
		if r.Blocks {
			return `allowedHttpHookUrls leaves out its address, so its "onFailure" blocks every time`
		}
		return "allowedHttpHookUrls leaves out its address"
	case Replaced:
		return "the copy at " + r.By.Place(places) + " runs in its place"
	case SwitchedOff:
		return "it is switched off"
	case Preempted:
		return "the call is settled before it gets a say"
	case MatcherMisses:
		return "its matcher does not fit"
	case ConditionMisses:
		return `its "if" does not fit`
	}
	return ""
}

// Place returns the hook's file and line, as a person would write them.
func (h *Hook) Place(places config.Places) string {
	if h.Idle.Kind == SwitchedOff {
		return places.Short(h.File)
	}
	return fmt.Sprintf("%s:%d", places.Short(h.File), h.Handler.Line())
}
