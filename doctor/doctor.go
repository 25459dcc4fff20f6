// Package doctor finds what in Claude Code's settings and other files does not load,
// is ignored, never matches or leaks, and works out the repairs.
//
// checks.go has the table of all that it looks for. [Examine] runs that table
// over loaded settings, and [Preview] over a change that has not been saved.
// [Fix] turns findings into new file contents, for the caller to show and
// save. Nothing here writes, and nothing that the settings name is run.
//
// A finding is a certain fault. What is only likely to be one is a note.
package doctor

import (
	"cmp"
	"slices"
	"sync"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
	"ccdial/permit/lint"
)

// A Subject is what is examined.
type Subject struct {
	*config.Config
	// Alone says that the settings are one file that the user has named, perhaps
	// from another machine. What depends on this machine is then a note at most.
	Alone bool
	// Folder, for a subject that is alone, is shaped like .claude and examined with its settings.
	Folder string
	// Planned holds the files, other than settings, that a change is yet to write or remove.
	Planned safefile.Overlay
	// ViewedFrom is the folder from which findings name paths, if that is not the settings' own.
	ViewedFrom string

	shared       *sharedWork // by the subjects of one examination of several projects, or nil
	onlyItem     string      // the one file of the Folder that is reported on, or ""
	namesServers bool        // that is a .mcp.json, which then counts wherever it lies
	settingsOnly bool        // leave out the faults of other files, which no change to a setting brings
	// repaired holds, by path, the findings that a plan has repaired in files other than
	// settings. Those files are read from the disk, where the repairs have not been made.
	repaired map[string][]Finding
}

// sharedWork is what has the same outcome in every project.
type sharedWork struct {
	disk          items.Disk
	sandboxTrials sync.Map // from enableWeakerNestedSandbox to a func() error
}

// viewer returns the places as the person who reads the report has them.
func (s Subject) viewer() config.Places {
	places := s.Places
	places.Dir = cmp.Or(s.ViewedFrom, s.Dir)
	return places
}

// Short writes a path for the person who reads the report.
func (s Subject) Short(path string) string { return s.viewer().Short(path) }

// A Report is the outcome of an examination. Each list has dead protections first.
type Report struct {
	Findings []Finding `json:"findings"`
	Notes    []Finding `json:"notes"`
	// Silenced holds the findings and notes that their own files ask to leave out.
	// Whatever shows a report has to say that there are some.
	Silenced []Finding `json:"silenced"`
}

// Examine runs every check. It looks at the file system, and may ask git and try bubblewrap.
func Examine(subject Subject) Report { return examine(subject).folded() }

// examine reports each place of a fault by itself.
func examine(subject Subject) Report {
	s := newSurvey(subject)
	for _, check := range checks() {
		s.run(check)
	}
	return s.report()
}

// Cause returns the first finding that keeps the file at path from loading.
func (r Report) Cause(path string) (Finding, bool) {
	if causes := r.causes(path); len(causes) > 0 {
		return causes[0], true
	}
	return Finding{}, false
}

func (r Report) causes(path string) []Finding {
	var causes []Finding
	for _, f := range r.Findings {
		if f.File == path && f.Effect == FileNotLoaded {
			causes = append(causes, f)
		}
	}
	return causes
}

// A survey is one run of the checks over a subject.
type survey struct {
	Subject
	exams   []*exam
	running string // the ID of the check under way

	inventory    func() *items.Inventory
	plugins      func() *items.Plugins
	examsByPath  map[string]*exam
	servers      *items.Servers              // nil if the subject is alone
	serverNames  []string                    // of the MCP servers that are set up, as rules spell them
	nestedByName map[string][]schema.Setting // made when the first unknown key needs it
}

// An exam collects the findings on one file.
type exam struct {
	*survey
	file   *config.File
	kind   fileKind
	owner  items.Scope     // of a file other than settings
	root   *jsonedit.Value // as written; nil unless the file is a JSON object
	index  pathIndex
	linter *lint.Linter
	found  []Finding

	pluginRoot string // what CLAUDE_PLUGIN_ROOT holds for its hooks: the folder of a skill or plugin, or ""

	// What several checks read is worked out once.
	loadFaults func() []loadFault
	resolved   func() []resolvedLayer
	saveAs     func() schema.Scope // under which the store may change an owner's file, or 0
}

// newSurvey starts an exam of each file that the subject is known to have.
func newSurvey(subject Subject) *survey {
	s := &survey{Subject: subject, examsByPath: map[string]*exam{}}
	s.shared = cmp.Or(s.shared, &sharedWork{disk: items.Disk{Planned: s.Planned}})
	s.inventory = sync.OnceValue(s.readItems)
	s.plugins = sync.OnceValue(s.readPlugins)
	for _, file := range s.Distinct() {
		s.include(settingsFile, file, file.Saved())
	}
	if !s.Alone || len(s.Files) == 0 {
		s.include(preferencesFile, s.Preferences(), s.Preferences().Saved())
	}
	if !s.Alone {
		s.includeStateFile()
	}
	if !s.Alone || s.isPolicyFolder() || s.hasOwnServers() {
		s.includeServerFiles()
	}
	return s
}

// include adds a file to those that are reported on.
func (s *survey) include(kind fileKind, file *config.File, root *jsonedit.Value) *exam {
	e := s.newExam(kind, file, root)
	s.exams = append(s.exams, e)
	s.examsByPath[file.Path] = e
	return e
}

func (s *survey) newExam(kind fileKind, file *config.File, root *jsonedit.Value) *exam {
	e := &exam{survey: s, file: file, kind: kind, root: root, index: pathIndex{}}
	e.linter = lint.New(s.Places, file.Scope)
	e.loadFaults = sync.OnceValue(e.findLoadFaults)
	e.resolved = sync.OnceValue(e.resolveLayers)
	e.saveAs = sync.OnceValue(func() schema.Scope { return s.scopeToSave(e.owner, file.Path) })
	return e
}

func (s *survey) run(check check) {
	s.running = check.id
	if check.once != nil {
		check.once(s)
	}
	for _, e := range s.exams {
		if e.kind&check.files != 0 {
			check.each(e)
		}
	}
}

func (s *survey) report() Report {
	report := Report{Findings: []Finding{}, Notes: []Finding{}, Silenced: []Finding{}}
	for _, e := range s.exams {
		if s.onlyItem != "" && paths.Real(e.file.Path) != s.onlyItem {
			continue
		}
		silenced := e.silencedChecks()
		for _, f := range e.finish() {
			switch {
			case s.isRepaired(f):
			case slices.Contains(silenced, f.Check) && e.maySilence(f):
				f.Fixable = false
				f.Grants = nil
				report.Silenced = append(report.Silenced, f)
			case f.note:
				report.Notes = append(report.Notes, f)
			default:
				report.Findings = append(report.Findings, f)
			}
		}
	}
	byUrgency := func(a, b Finding) int { return cmp.Compare(a.urgency(), b.urgency()) }
	slices.SortStableFunc(report.Findings, byUrgency)
	slices.SortStableFunc(report.Notes, byUrgency)
	slices.SortStableFunc(report.Silenced, byUrgency)
	return report
}

// add reports a fault under the check that is running.
func (e *exam) add(f Finding) {
	f.Check = e.running
	e.found = append(e.found, f)
}

// note adds something that may be meant as it is.
func (e *exam) note(f Finding) {
	f.note = true
	e.add(f)
}

// offsetsWithFindings lets a check pass over what an earlier one has found a certain fault in.
func (e *exam) offsetsWithFindings() map[int]bool {
	offsets := map[int]bool{}
	for _, f := range e.found {
		if !f.note {
			offsets[f.offset] = true
		}
	}
	return offsets
}

// writable reports whether ccdial may save a repair to the file.
func (e *exam) writable() bool {
	if e.kind != settingsFile && e.kind != preferencesFile {
		return e.saveAs() != 0 && e.repaired[e.file.Path] == nil
	}
	if e.file.Scope == schema.Local {
		return !e.Shared(e.file)
	}
	return e.file.Channel == config.OnDisk && !paths.IsInside(e.ManagedDir, e.file.Path)
}

// otherFile wraps a document that is not one of the settings files.
func otherFile(path string, doc *jsonedit.Document) *config.File {
	return &config.File{Target: config.Target{Path: path}, Doc: doc}
}
