package gate

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"ccdial/config/rule"
	"ccdial/internal/paths"
	"ccdial/internal/secret"
	"ccdial/permit"
	"ccdial/permit/gate/approvals"
)

// Log returns the gate log.
func (g *Gate) Log() approvals.Log { return approvals.Log{StateDir: g.places.StateDir} }

// Record adds a call and its verdict to the gate log, unless the gate is off.
func (g *Gate) Record(call permit.Call, verdict Verdict, sessionID string, now time.Time) error {
	if g.Off {
		return nil
	}
	entry := approvals.Entry{
		Time:     now,
		Session:  sessionID,
		Cwd:      call.Cwd,
		Tool:     call.Tool,
		Subject:  patternText(call),
		Decision: string(verdict.Decision),
		Reason:   verdict.explain(),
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

// explain returns the reason, and what a dry run would have decided.
func (v Verdict) explain() string {
	if v.DryRun == nil {
		return v.Reason
	}
	would := "dry run: would " + string(v.DryRun.Decision) + " by " + v.DryRun.Reason
	if v.Rules == nil {
		return would
	}
	return v.Reason + "; " + would
}

// Promote returns a dry-run rule that allows exactly a logged call, in the
// folder where it was made. Where the log has lost a part of the call, the
// error comes with a rule to start from.
func (g *Gate) Promote(entry approvals.Entry) (Rule, error) {
	r := Rule{
		Tool:    entry.Tool,
		Kind:    Literal,
		Pattern: entry.Subject,
		Cwd:     filepath.ToSlash(permit.EscapeGlob(paths.Tilde(g.places.Home, entry.Cwd))),
		Action:  rule.Allow,
		DryRun:  true,
	}
	switch {
	case entry.Subject == "":
		return r, fmt.Errorf("call %d had no input to match", entry.Number)
	case entry.Cut:
		return r, fmt.Errorf("the log holds only the start of call %d", entry.Number)
	case secret.Masked(entry.Subject):
		return r, fmt.Errorf("call %d held a secret, which the log does not keep", entry.Number)
	}
	return r, nil
}
