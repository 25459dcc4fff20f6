package report

import (
	"slices"

	"ccdial/config"
	"ccdial/doctor"
	"ccdial/internal/human"
	"ccdial/internal/rich"
)

// Projects is the health of several projects.
type Projects struct {
	Health []doctor.Health `json:"projects,omitempty"`

	places config.Places
}

// KnownProjects examines every folder that Claude Code knows, which is too slow for the screen's
// loop. It starts no claude.
func KnownProjects(settings *config.Config) Projects {
	_, health := doctor.KnownProjects(settings, config.AskNothing).Examine()
	return Projects{Health: health, places: settings.Places}
}

// Faulty returns the projects that have problems of their own.
func (p Projects) Faulty() []doctor.Health {
	return slices.DeleteFunc(slices.Clone(p.Health), func(h doctor.Health) bool { return h.Findings == 0 })
}

// Summary counts them: "12 projects, 2 with problems".
func (p Projects) Summary() string {
	summary := human.Count(len(p.Health), "project")
	if faulty := len(p.Faulty()); faulty > 0 {
		summary += ", " + human.Number(faulty) + " with problems"
	}
	return summary
}

// Lines gives a row to each project that has problems.
func (p Projects) Lines() []rich.Line {
	if p.Health == nil {
		return nil
	}
	lines := []rich.Line{{rich.Plain("Checked " + p.Summary() + ".")}}
	for _, h := range p.Faulty() {
		lines = append(lines, rich.Row(rich.Plain("  "+p.places.Tilde(h.Folder)), healthWords(h)))
	}
	return lines
}

// healthWords sums up one project: "3 problems, 1 dead protection".
func healthWords(h doctor.Health) rich.Span {
	switch {
	case h.Findings == 0:
		return rich.Good("no problems")
	case h.Protections == 0:
		return rich.Bad(human.Count(h.Findings, "problem"))
	}
	return rich.Bad(human.Count(h.Findings, "problem") + ", " + human.Count(h.Protections, "dead protection"))
}

// Across returns the problems as those of several projects.
func (p Problems) Across(projects doctor.Projects, health []doctor.Health) Problems {
	p.Release = NewRelease(projects.Unverified())
	p.Health = health
	return p
}
