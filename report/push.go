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
	Held        []string `json:"-"`       // the addresses that stay with their keys
	Doubtful    []string `json:"-"`       // the files that are sent, and may hold a secret
	DryRun      bool     `json:"-"`       // a check in which a difference is no failure
	SendSecrets bool     `json:"-"`
	Shown       bool     `json:"-"` // the plan has been, by [Push.PlanLines]
}

// NewPush describes the hosts of a job.
func NewPush(hosts []*push.Host, leftOut []string) Push {
	for _, h := range hosts {
		h.Files = List(h.Files)
		h.Risks = List(h.Risks)
		lists := []*[]string{
			&h.Problems, &h.Consequences, &h.Replaced, &h.Kept, &h.Needed, &h.Skipped, &h.Extra, &h.Warnings,
		}
		for _, list := range lists {
			*list = List(*list)
		}
	}
	return Push{Hosts: hosts, LeftOut: List(leftOut)}
}

// OK reports whether every host is in line with the source now.
func (p Push) OK() bool {
	return !slices.ContainsFunc(p.Hosts, func(h *push.Host) bool {
		return h.State != push.InLine && h.State != push.Applied && !(p.DryRun && h.State == push.Drifted)
	})
}

// Lines ends with a line for each host. After a check, it has the diffs too.
func (p Push) Lines() []rich.Line {
	if p.Shown {
		return p.table()
	}
	lines := p.grouped(func(h *push.Host) [][]rich.Line {
		if p.Check {
			return append(hostDiffs(h), p.details(h)...)
		}
		return p.details(h)
	})
	return slices.Concat(lines, p.heldLines(), p.table())
}

// PlanLines shows what a person is asked to agree to. Diffs that would push the risks off the
// screen are summed up.
func (p Push) PlanLines() []rich.Line {
	const maxDiffLines = 40
	p.Check = true
	changes := hostDiffs
	if len(p.grouped(hostDiffs)) > maxDiffLines {
		changes = hostFiles
	}
	lines := p.grouped(func(h *push.Host) [][]rich.Line {
		return slices.Concat(changes(h), p.details(h), [][]rich.Line{installation(h)})
	})
	return slices.Concat(lines, p.heldLines(), p.table())
}

func (p Push) heldLines() (lines []rich.Line) {
	for _, key := range p.Held {
		const why = " stays here with its key, since the gateway would get each host's own key instead."
		lines = append(lines, rich.Warning(key+why), nil)
	}
	return lines
}

func hostDiffs(h *push.Host) (parts [][]rich.Line) {
	for _, file := range h.Files {
		parts = append(parts, rich.Diff(file.Diff))
	}
	return parts
}

func hostFiles(h *push.Host) [][]rich.Line {
	var names []string
	for _, file := range h.Files {
		names = append(names, h.Tilde(file.Path))
	}
	return [][]rich.Line{namedLines("Files that change (--check prints the diffs):", slices.Compact(names))}
}

// details returns all that there is to say of a host besides its line and its files, in parts that
// other hosts may have too.
func (p Push) details(h *push.Host) [][]rich.Line {
	skipped := "Left out as secret, unless you pass --secrets:"
	if p.SendSecrets {
		skipped = "Left out, as it is masked in the source:"
	}
	parts := [][]rich.Line{
		namedLines("Replaces the host's own:", h.Replaced),
		namedLines(keptHeading, h.Kept),
		namedLines(neededHeading, h.Needed),
		namedLines(skipped, without(h.Skipped, p.Held)),
		namedLines("Sent as it is, though it may hold a secret:", p.doubtfulFor(h)),
		namedLines(extraHeading, h.Extra),
		namedLines("Does not work there:", h.Problems),
	}
	for _, warning := range without(h.Warnings, h.Problems) {
		parts = append(parts, []rich.Line{rich.Warning(warning)})
	}
	return append(parts, riskSections(h.Risks)...)
}

func (p Push) doubtfulFor(h *push.Host) []string {
	return slices.DeleteFunc(slices.Clone(p.Doubtful), func(name string) bool {
		return !slices.ContainsFunc(h.Files, func(f push.File) bool { return strings.HasSuffix(f.Path, "/"+name) })
	})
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
	case push.Faulty:
		return rich.Warn("faulty")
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
		return h.Error + "; it is either unchanged or fully applied, and --check says which"
	}
	changed := " changed"
	if p.Check {
		changed = " to change"
	}
	var facts []string
	if len(h.Files) > 0 {
		facts = append(facts, human.Count(len(h.Files), "file")+changed)
	}
	if len(h.Problems) > 0 {
		facts = append(facts, human.Count(len(h.Problems), "problem"))
	}
	if len(h.Extra) > 0 {
		facts = append(facts, human.Number(len(h.Extra))+" not in the source")
	}
	if h.Brought && !p.Check {
		facts = append(facts, "installed ccdial "+h.Ccdial)
	}
	if h.ClaudeCode == "" {
		return strings.Join(append(facts, "no Claude Code found"), ", ")
	}
	return strings.Join(append(facts, "Claude Code "+h.ClaudeCode), ", ")
}

func (p Push) Cautions() []string { return LeftOutCaution(p.LeftOut) }
