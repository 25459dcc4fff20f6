package gate

import (
	"slices"
	"time"

	"ccdial/internal/jsonedit"
	"ccdial/permit/gate/audit"
)

// Answer is what a PreToolUse hook prints for a verdict, or "" for None.
func (v Verdict) Answer() string {
	if v.Decision == None {
		return ""
	}
	return `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"` + string(v.Decision) +
		`","permissionDecisionReason":` + jsonedit.Quote("ccdial gate: "+v.Reason) + "}}\n"
}

// Log returns the approval log.
func (g *Gate) Log() audit.Log { return audit.Log{StateDir: g.places.StateDir} }

// Record adds a call and its verdict to the approval log.
func (g *Gate) Record(call Call, verdict Verdict, session string, now time.Time) error {
	entry := audit.Entry{
		Time: now, Session: session, Cwd: call.Cwd, Tool: call.Tool, Subject: call.Subject,
		Decision: string(verdict.Decision), Reason: verdict.Explain(),
	}
	if verdict.DryRun != nil {
		entry.DryRun = string(verdict.DryRun.Decision)
	}
	for _, r := range verdict.Matched() {
		entry.Rules = append(entry.Rules, r.ID())
	}
	return g.Log().Append(entry)
}

// Matched returns the rules that decided, and the dry-run rules that would have.
func (v Verdict) Matched() []*Rule {
	matched := slices.Clone(v.Rules)
	if v.DryRun != nil {
		for _, r := range v.DryRun.Rules {
			if r.DryRun {
				matched = append(matched, r)
			}
		}
	}
	return matched
}

// Explain returns the reason, and what a dry run would have decided.
func (v Verdict) Explain() string {
	if v.DryRun == nil {
		return v.Reason
	}
	would := "dry run: would " + string(v.DryRun.Decision) + " by " + v.DryRun.Reason
	if v.Rules == nil {
		return would
	}
	return v.Reason + "; " + would
}
