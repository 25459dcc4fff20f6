package doctor

// This file examines and repairs many projects at once.

import (
	"cmp"
	"errors"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/parallel"
	"ccdial/internal/paths"
)

// Projects are the subjects of several folders. There is at least one.
type Projects []Subject

// A Health sums up a project. What the user's own files have wrong everywhere is not counted.
type Health struct {
	Folder      string `json:"folder"`
	Findings    int    `json:"findings"`
	Protections int    `json:"protections"` // those of the findings that are dead protections
	Notes       int    `json:"notes"`
}

// LoadProjects reads the settings of each folder, and leaves out a second name for the same one.
// The inquiry says how much the installed release is asked about them.
func LoadProjects(c *config.Config, folders []string, inquiry config.Inquiry) (Projects, error) {
	all := make(Projects, len(folders))
	failures := make([]error, len(folders))
	inParallel(len(folders), func(i int) {
		all[i].ViewedFrom = c.Dir
		all[i].Config, failures[i] = c.LoadAt(folders[i])
		if failures[i] == nil && inquiry != config.AskNothing {
			all[i].Config = all[i].Verified(inquiry)
		}
	})
	isLoaded := map[string]bool{}
	all = slices.DeleteFunc(all, func(s Subject) bool {
		if s.Config == nil || isLoaded[s.Dir] {
			return true
		}
		isLoaded[s.Dir] = true
		return false
	})
	return all, errors.Join(failures...)
}

// KnownProjects is [LoadProjects] for every folder that Claude Code knows and that can still be
// entered. Where there is none, the starting folder stands in, so that the user's files are examined.
func KnownProjects(c *config.Config, inquiry config.Inquiry) Projects {
	folders, _ := c.Projects() // what is wrong with .claude.json becomes a finding
	projects, _ := LoadProjects(c, folders, inquiry)
	if len(projects) == 0 {
		return Projects{{Config: c}}
	}
	return projects
}

// Examine returns one report, in which a fault that projects share stands once, and each one's health.
func (p Projects) Examine() (Report, []Health) {
	reports := p.examineEach()
	health := make([]Health, len(p))
	for i, subject := range p {
		health[i] = subject.health(reports[i].folded())
	}
	return p.merge(reports).folded(), health
}

func (p Projects) examineEach() []Report {
	reports := make([]Report, len(p))
	shared := &sharedWork{}
	inParallel(len(p), func(i int) {
		subject := p[i]
		subject.shared = shared
		reports[i] = examine(subject)
		shared.disk.Forget(subject.Dir)
	})
	return reports
}

func inParallel(count int, job func(i int)) {
	parallel.Spread(count, func() func(int) { return job })
}

func (s Subject) health(r Report) Health {
	h := Health{Folder: s.Dir}
	for _, f := range slices.Concat(r.Findings, r.Notes) {
		switch {
		case s.isEveryProjects(f):
		case f.note:
			h.Notes++
		case f.Protection:
			h.Protections++
			h.Findings++
		default:
			h.Findings++
		}
	}
	return h
}

// isEveryProjects reports whether a finding is in what the user has for all projects.
func (s Subject) isEveryProjects(f Finding) bool {
	if f.File == s.GlobalFile {
		global, _ := s.Global()
		holdsIt := func(entry jsonedit.Member) bool { return entry.Start <= f.offset && f.offset < entry.Value.End }
		return !slices.ContainsFunc(global.Get("projects").Fields(), holdsIt)
	}
	isAround := func(folder string) bool { return paths.IsInside(folder, f.File) }
	return slices.ContainsFunc([]string{s.ClaudeDir, s.ConfigDir, s.ManagedDir}, isAround)
}

// A faultPlace is the same for one fault, from whichever project it is seen.
type faultPlace struct {
	file, check, message string
	offset               int
}

func (s Subject) placeOf(f Finding) faultPlace {
	place := faultPlace{file: f.File, check: f.Check, offset: f.offset}
	if !s.isEveryProjects(f) { // whose words may name the project
		place.message = f.Message
	}
	return place
}

// unlisted returns the findings that are not among those listed, and then lists them.
func (s Subject) unlisted(listed map[faultPlace]bool, findings []Finding) []Finding {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return listed[s.placeOf(f)] })
	for _, f := range findings {
		listed[s.placeOf(f)] = true
	}
	return findings
}

// merge has the user's own findings first, and then those of each project.
func (p Projects) merge(reports []Report) Report {
	join := func(list func(Report) []Finding) []Finding {
		listed := map[faultPlace]bool{}
		users := []Finding{}
		var others []Finding
		for i, subject := range p {
			for _, f := range subject.unlisted(listed, list(reports[i])) {
				if subject.isEveryProjects(f) {
					users = append(users, f)
				} else {
					others = append(others, f)
				}
			}
		}
		return append(users, others...)
	}
	return Report{
		Findings: join(func(r Report) []Finding { return r.Findings }),
		Notes:    join(func(r Report) []Finding { return r.Notes }),
		Silenced: join(func(r Report) []Finding { return r.Silenced }),
	}
}

// Fix is [Fix] for all the projects, as one plan. Each project starts from the repairs of those
// before it, so that a file which they share is repaired once.
func (p Projects) Fix(grant bool) Plan {
	whole := Plan{Repaired: []Finding{}, before: p[0], after: p[0]}
	var files []*config.File
	listed := map[faultPlace]bool{}
	reports := p.examineEach()
	for i, subject := range p {
		isFixable := func(f Finding) bool { return f.Fixable && (grant || !f.NeedsGrant()) }
		if !slices.ContainsFunc(subject.unlisted(listed, reports[i].Findings), isFixable) {
			continue
		}
		plan := Fix(subject.after(files, whole.after.repaired), grant)
		whole.Repaired = append(whole.Repaired, plan.Repaired...)
		whole.fileEdits = append(whole.fileEdits, plan.Edits()...)
		whole.after.repaired = plan.after.repaired
		files = append(files, plan.files...)
	}
	if whole.fileEdits != nil {
		p = slices.Clone(p)
		for i := range p {
			p[i] = p[i].after(files, whole.after.repaired)
		}
		reports = p.examineEach()
	}
	whole.Left = p.merge(reports).folded()
	return whole
}

// after returns the subject as the repairs of other projects leave it.
func (s Subject) after(files []*config.File, repaired map[string][]Finding) Subject {
	s.repaired = repaired
	s.Config = s.With(files...)
	for _, file := range files {
		// In the home folder the User file is the project's as well.
		asProject := config.Target{Scope: schema.Project, Path: file.Path}
		isIt := func(other *config.File) bool { return other.Target == asProject }
		if file.Scope == schema.User && slices.ContainsFunc(s.Files, isIt) {
			s.Config = s.With(s.CheckFile(asProject, file.Doc))
		}
	}
	return s
}

// Unverified returns the settings that least can be promised of, for naming the release.
func (p Projects) Unverified() *config.Config {
	var unverified *config.Config
	for _, subject := range p {
		if subject.Config.Unverified() != nil {
			unverified = subject.Config
		}
	}
	return cmp.Or(unverified, p[0].Config)
}
