package cli

import (
	"os"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/doctor"
	"ccdial/report"
)

// doctorWork is what the doctor can do with one folder or file, or with several projects.
type doctorWork struct {
	subjects      doctor.Projects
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
			subject.Config = subject.Reloader()()
			return examine()
		},
		fix: func(grant bool) doctor.Plan { return doctor.Fix(subject, grant) },
	}
}

// severalProjects works on the folders that the operands name, or else on all that are known.
func severalProjects(a *app, opts *doctorOptions, here *config.Config) (doctorWork, error) {
	projects, err := loadProjects(a, here)
	examine := func() report.Problems {
		found, health := projects.Examine()
		return report.NewProblems(a.loaded, found, opts.view).Across(projects, health)
	}
	return doctorWork{
		subjects: projects,
		examine:  examine,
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
	places, err := a.places()
	if err != nil {
		return err
	}
	for _, operand := range a.args {
		if operand == "" {
			return usagef("doctor needs the name of a folder, not an empty one")
		}
		if info, err := os.Stat(places.Abs(operand)); err != nil || info.IsDir() {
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
	isNamed := map[store.Alarm]bool{}
	for _, subject := range work.subjects {
		store.Store{Config: subject.Config, Now: a.Now}.NoteOutside()
		for _, alarm := range store.Alarms(subject.Places) {
			if !isNamed[alarm] {
				isNamed[alarm] = true
				alarms = append(alarms, alarm)
			}
		}
	}
	return func() {
		if alarms != nil && !a.shared.json {
			a.warn("%s", report.AlarmCaution(alarms))
		}
	}
}
