package report

import (
	"slices"
	"strings"

	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/update/push"
)

// A Push is what became of each host.
type Push struct {
	Check bool         `json:"check"`
	Hosts []*push.Host `json:"hosts"`

	LeftOut     []string `json:"leftOut"` // in the source's folder, and no part of a set-up
	SendSecrets bool     `json:"-"`
	Shown       bool     `json:"-"` // the plan has been, by [Push.PlanLines]
}

// NewPush describes the hosts of a job.
func NewPush(hosts []*push.Host, leftOut []string) Push {
	for _, h := range hosts {
		h.Files = List(h.Files)
		lists := []*[]string{&h.Consequences, &h.Replaced, &h.Kept, &h.Skipped, &h.Extra, &h.Warnings}
		for _, list := range lists {
			*list = List(*list)
		}
	}
	return Push{Hosts: hosts, LeftOut: List(leftOut)}
}

// OK reports whether every host is in line with the source now.
func (p Push) OK() bool {
	return !slices.ContainsFunc(p.Hosts, func(h *push.Host) bool {
		return h.State != push.InLine && h.State != push.Applied
	})
}

// Lines ends with a line a host.
func (p Push) Lines() []rich.Line {
	var lines []rich.Line
	if !p.Shown {
		lines = p.grouped(p.details)
	}
	return append(lines, p.table()...)
}

// PlanLines shows what a person is asked to agree to.
func (p Push) PlanLines() []rich.Line {
	p.Check = true
	lines := p.grouped(func(h *push.Host) [][]rich.Line {
		return append(p.details(h), installation(h))
	})
	return append(lines, p.table()...)
}

// details returns all that there is to say of a host besides its line, in parts that other hosts
// may have too.
func (p Push) details(h *push.Host) (parts [][]rich.Line) {
	if p.Check {
		for _, file := range h.Files {
			parts = append(parts, rich.Diff(file.Diff))
		}
	}
	skipped := "Left out as secret, unless you pass --secrets"
	if p.SendSecrets {
		skipped = "Left out, as masked in the source:"
	}
	parts = append(parts,
		namedLines("Replaces the host's own:", h.Replaced),
		namedLines("Kept, as it was edited since:", h.Kept),
		namedLines(skipped, h.Skipped),
		namedLines("Beyond the source:", h.Extra))
	for _, warning := range h.Warnings {
		parts = append(parts, []rich.Line{rich.Warning(warning)})
	}
	for _, line := range ConsequenceLines(h.Consequences) {
		parts = append(parts, []rich.Line{line})
	}
	return parts
}

func installation(h *push.Host) []rich.Line {
	if !h.Brought || h.State == push.Failed {
		return nil
	}
	what := "It installs ccdial " + h.Ccdial + " as " + push.InstallPath
	if h.Replaces {
		what += ", and keeps the file that is there as " + push.PreviousPath
	}
	return []rich.Line{rich.Warning(what)}
}

// grouped shows each part once, under the names of the hosts that have it.
func (p Push) grouped(partsOf func(*push.Host) [][]rich.Line) (lines []rich.Line) {
	type shared struct {
		lines []rich.Line
		hosts []string
	}
	var all []*shared
	byText := make(map[string]*shared)
	for _, h := range p.Hosts {
		for _, part := range partsOf(h) {
			var text strings.Builder
			for _, line := range part {
				text.WriteString(line.String() + "\n")
			}
			same := byText[text.String()]
			if same == nil {
				same = &shared{lines: part}
				byText[text.String()] = same
				all = append(all, same)
			}
			if !slices.Contains(same.hosts, h.Name) {
				same.hosts = append(same.hosts, h.Name)
			}
		}
	}
	var headings []string
	byHeading := make(map[string][]rich.Line)
	for _, part := range all {
		heading := "On " + strings.Join(part.hosts, ", ")
		if byHeading[heading] == nil && len(part.lines) > 0 {
			headings = append(headings, heading)
		}
		byHeading[heading] = append(byHeading[heading], part.lines...)
	}
	for _, heading := range headings {
		lines = append(lines, rich.Line{rich.Accent(heading)})
		lines = append(lines, byHeading[heading]...)
		lines = append(lines, nil)
	}
	return lines
}

func (p Push) table() []rich.Line {
	var rows []rich.Line
	for _, h := range p.Hosts {
		rows = append(rows, rich.Row(rich.Strong(h.Name), hostState(h.State), rich.Plain(p.summary(h))))
	}
	return rich.Table(rows...)
}

func hostState(state push.State) rich.Span {
	switch state {
	case push.InLine:
		return rich.Good("in line")
	case push.Applied:
		return rich.Good("applied")
	case push.Drifted:
		return rich.Warn("differs")
	}
	return rich.Bad(string(state))
}

func (p Push) summary(h *push.Host) string {
	switch h.State {
	case push.Failed:
		return h.Error
	case push.Unknown:
		return "as it was or fully applied, which --check tells: " + h.Error
	}
	var facts []string
	if len(h.Files) > 0 {
		facts = append(facts, human.Count(len(h.Files), "file"))
	}
	if len(h.Extra) > 0 {
		facts = append(facts, human.Number(len(h.Extra))+" beyond the source")
	}
	if h.Brought && !p.Check {
		facts = append(facts, "installed ccdial "+h.Ccdial)
	}
	if h.ClaudeCode == "" {
		return strings.Join(append(facts, "no Claude Code found"), ", ")
	}
	return strings.Join(append(facts, "Claude Code "+h.ClaudeCode), ", ")
}

func (p Push) Cautions() []string {
	if len(p.LeftOut) == 0 {
		return nil
	}
	return []string{"left out, as no part of a set-up: " + FewNames(p.LeftOut)}
}
