package permit

import (
	"slices"

	"ccdial/config/rule"
	"ccdial/config/schema"
)

// A Verdict is what Claude Code will do with a call.
type Verdict struct {
	Part             // the part that decides
	Parts   []Part   // every part: one for each command of a line, else one in all
	Caveats []string // why the real answer may differ
}

// YieldsToHook reports whether a PreToolUse hook's allow lets the call run. It
// lifts neither a deny or ask rule nor the guard on a protected path.
func (v Verdict) YieldsToHook() bool { return v.grade <= open }

// PrecedesHooks reports whether a call is denied before any hook sees it. A deny rule for a
// command is tried only afterwards, on what the hooks have made of the input.
func (v Verdict) PrecedesHooks(call Call) bool {
	return v.Cause == DenyRuleMatches && (v.Rule.Bare() || schema.ToolNamed(call.Tool).TakesPath())
}

// OnlyPathRulesStop reports whether a call is held up by nothing firmer than rules for files.
func (v Verdict) OnlyPathRulesStop() bool {
	return !slices.ContainsFunc(v.Parts, func(p Part) bool {
		return p.grade > open && (p.Rule == nil || !schema.ToolNamed(p.Rule.Tool).TakesPath())
	})
}

// AsksForHook reports whether a PreToolUse hook's ask opens a prompt. In dontAsk mode it does
// wherever the hook's allow would count, and under denyInsteadOfPrompting it never does.
func (c *Checker) AsksForHook(verdict Verdict) bool {
	return !c.session.NeverAsk && (verdict.YieldsToHook() || verdict.Decision == rule.Ask)
}

// YieldsToRule reports whether the call is allowed, or would be by a rule for
// just its file, host or tool.
func (v Verdict) YieldsToRule() bool { return v.grade == allowed || v.Missing() != "" }

// A Part is the decision on one thing that a call does.
type Part struct {
	Subject  string // a command, path, host or name; empty for the call as a whole
	Decision rule.List
	Cause    Cause
	Reason   string // the cause in words
	Rule     *Entry // the rule that decides, if one does

	grade   grade
	missing string
}

// Missing returns the narrowest allow rule that could let the part through, or
// "" if the part is allowed or no such rule helps.
func (p Part) Missing() string {
	if p.grade != open {
		return ""
	}
	return p.missing
}

// about returns the part with a subject.
func (p Part) about(subject string) Part {
	p.Subject = subject
	return p
}

// lacking returns the part with the allow rule that it lacks.
func (p Part) lacking(text string) Part {
	p.missing = text
	return p
}

// worsen lets a stricter finding decide the part.
func (p *Part) worsen(finding Part) {
	if finding.grade > p.grade {
		*p = finding.about(p.Subject)
	}
}

// strictest returns the part that decides. Of equal ones it prefers one that names a rule.
func strictest(parts []Part) Part {
	worst := parts[0]
	for _, part := range parts[1:] {
		saysMore := part.grade == worst.grade && worst.Rule == nil && part.Rule != nil
		if part.grade > worst.grade || saysMore {
			worst = part
		}
	}
	return worst
}
