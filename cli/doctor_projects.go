package cli

import (
	"os"
	"runtime/debug"
	"slices"
	"sync"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/doctor"
	"ccdial/report"
)

// doctorWork is what the doctor can do with one folder or file, or with several projects.
type doctorWork struct {
	subjects      doctor.Projects
	onlyReads     bool // so changes by others can be noted meanwhile
	examine       func() report.Problems
	examineAfresh func() report.Problems // after a repair has been saved
	fix           func(grant bool) doctor.Plan
}

func oneSubject(a *app, opts *doctorOptions, subject doctor.Subject) doctorWork {
	examine := func() report.Problems {
		return report.NewProblems(a.loaded, doctor.Examine(subject), opts.view)
	}
	return doctorWork{
		subjects: doctor.Projects{subject},
		examine:  examine,
		examineAfresh: func() report.Problems {
			if subject.Alone {
				var targets []config.Target
				for _, file := range subject.Files {
					targets = append(targets, file.Target)
				}
				subject.Config = config.LoadOnly(subject.Places, targets...)
			} else {
				subject.Config = subject.Reloader()()
			}
			return examine()
		},
		fix: func(grant bool) doctor.Plan { return doctor.Fix(subject, grant) },
	}
}

// severalProjects works on the folders that the operands name, or else on all that are known.
func severalProjects(a *app, opts *doctorOptions, here *config.Config) (doctorWork, error) {
	// Each examination leaves little behind, so collecting less often costs a few megabytes.
	debug.SetGCPercent(300)
	projects, err := loadProjects(a, here)
	examine := func() report.Problems {
		found, health := projects.Examine()
		return report.NewProblems(a.loaded, found, opts.view).Across(projects, health)
	}
	return doctorWork{
		subjects:  projects,
		onlyReads: !opts.fix,
		examine:   examine,
		examineAfresh: func() report.Problems {
			if fresh, err := loadProjects(a, here.Reloader()()); err == nil {
				projects = fresh
			}
			return examine()
		},
		fix: projects.Fix,
	}, err
}

func loadProjects(a *app, here *config.Config) (doctor.Projects, error) {
	if len(a.args) == 0 {
		// A start of Claude Code for each sound file would take minutes.
		return doctor.KnownProjects(here, config.AskIfUnsure), nil
	}
	var folders []string
	for _, folder := range a.args {
		folders = append(folders, here.Abs(folder))
	}
	return doctor.LoadProjects(here, folders, config.AskAlways)
}

// takeFileOperand makes doctor FILE mean doctor --file FILE.
func takeFileOperand(a *app) error {
	for _, operand := range a.args {
		if operand == "" {
			return usagef("doctor needs the name of a folder, not an empty one")
		}
		if info, err := os.Stat(a.places.Abs(operand)); err != nil || info.IsDir() {
			continue
		}
		if len(a.args) > 1 || a.shared.file != "" {
			return usagef("%s is a file, and a file is examined alone; run doctor once for each", operand)
		}
		a.shared.file = operand
		a.args = nil
	}
	return nil
}

// warnOfOutside records what other programs have changed in the projects. It returns a function
// that names what the user has yet to see of that, for the end of the report.
func warnOfOutside(a *app, work doctorWork) func() {
	var alarms []store.Alarm
	var noting sync.WaitGroup
	noting.Go(func() { alarms = noteOutside(a, work.subjects) })
	if !work.onlyReads {
		noting.Wait()
	}
	return func() {
		noting.Wait()
		if alarms != nil {
			a.remark("warning", report.AlarmCaution(alarms))
		}
	}
}

// noteOutside returns the alarms of all the projects, each once.
func noteOutside(a *app, projects doctor.Projects) (alarms []store.Alarm) {
	for _, project := range projects {
		store.Store{Config: project.Config, Now: a.Now}.NoteOutside()
		for _, alarm := range store.Alarms(project.Places) {
			if !slices.Contains(alarms, alarm) {
				alarms = append(alarms, alarm)
			}
		}
	}
	return alarms
}
