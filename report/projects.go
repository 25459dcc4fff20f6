package report

import (
	"ccdial/doctor"
	"ccdial/internal/human"
	"ccdial/internal/rich"
)

// Across returns the problems as those of several projects.
func (p Problems) Across(projects doctor.Projects, health []doctor.Health) Problems {
	p.Release = NewRelease(projects.Unverified())
	p.Health = health
	return p
}

// projectLines counts the projects, and gives a row to each that has problems of its own.
func (p Problems) projectLines() []rich.Line {
	if p.Health == nil {
		return nil
	}
	var rows []rich.Line
	for _, h := range p.Health {
		if h.Findings > 0 {
			rows = append(rows, rich.Row(rich.Plain("  "+p.places.Tilde(h.Folder)), healthWords(h)))
		}
	}
	summary := human.Count(len(p.Health), "project")
	if len(rows) > 0 {
		summary += ", " + human.Number(len(rows)) + " with problems"
	}
	return append([]rich.Line{{rich.Plain("Checked " + summary + ".")}}, rows...)
}

// healthWords sums up one project: "3 problems, 1 dead protection".
func healthWords(h doctor.Health) rich.Span {
	words := human.Count(h.Findings, "problem")
	if h.Protections > 0 {
		words += ", " + human.Count(h.Protections, "dead protection")
	}
	return rich.Bad(words)
}
