package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/profile"
	"ccdial/config/store"
	"ccdial/doctor"
	"ccdial/doctor/review"
	"ccdial/internal/paths"
	"ccdial/internal/rich"
	"ccdial/report"
)

type doctorOptions struct {
	fix, grant, all bool
	platform        string
	view            report.ProblemsView
}

func doctorCommands() []command {
	opts := &doctorOptions{}
	readAs := fileScopeFlag.withHelp("with --file, read it as user, project, local or managed settings")
	return []command{{
		name:     "doctor",
		operands: "[DIR...]",
		summary:  "Find what is broken, ignored or leaking, and repair it",
		run:      with(opts, runDoctor),
		details: `An error is a certain fault, and makes the exit status 1. A note is only advice. Each ends
with the ID of its check. To silence one, list that ID in its file under "` + doctor.SilenceKey + `".
The doctor runs nothing that the settings name.

With folders, or with --all, it examines each of them, and lists shared problems once.

--fix makes the repairs that have one right answer, as one change that undo takes back. A repair
that would run, allow or delete something, or turn on a key that ccdial does not know, needs --grant
or a yes of its own.

  ccdial doctor --fix --dry-run
  ccdial doctor --all
  ccdial doctor --file draft-policy.json --scope managed
  ccdial doctor --file .claude/settings.json --github`,
		flags: []flag{
			boolFlag(&opts.all, "all", "examine every folder that Claude Code knows"),
			boolFlag(&opts.fix, "fix", "make the repairs that have one right answer"),
			boolFlag(&opts.grant, "grant", "with --fix, also make the repairs that run, allow or delete"),
			fileFlag.withHelp("examine this file, a folder shaped like .claude or a policy folder, alone"),
			readAs,
			stringFlag(&opts.platform, "platform", "SYSTEM", "judge the files for linux, macos or windows",
				"linux", "macos", "windows"),
			boolFlag(&opts.view.GitHub, "github", "also print GitHub annotations (the default in GitHub Actions)"),
			boolFlag(&opts.view.NoNotes, "no-notes", "leave out the notes"),
			boolFlag(&opts.view.Silenced, "silenced", "also list what the files silence"),
			managedFlag.withHelp("try this file as the managed settings, and list what it would stop"),
			profileFlag, yesFlag, dryRunFlag, followFlag, jsonFlag,
		},
	}}
}

func runDoctor(a *app, opts *doctorOptions) error {
	if err := takeFileOperand(a); err != nil {
		return err
	}
	isAcross := opts.all || len(a.args) > 0
	switch {
	case opts.all && len(a.args) > 0:
		return usagef("--all examines every known folder, so it goes without naming any")
	case isAcross && a.shared.file != "":
		return usagef("--file examines one thing alone, so it goes without --all or a folder")
	case opts.grant && !opts.fix:
		return usagef("--grant goes with --fix")
	case a.shared.yes && !opts.fix:
		return usagef("--yes goes with --fix")
	case a.shared.dryRun && !opts.fix:
		return usagef("--dry-run goes with --fix")
	case a.shared.profile != "" && opts.fix:
		return usagef("--profile goes without --fix; switch to the profile, fix it, and save it")
	case a.shared.managed != "" && opts.fix:
		return usagef("--managed only tries a policy, so it goes without --fix")
	case a.shared.scope != 0 && a.shared.file == "":
		return usagef("--scope goes with --file; without it, every scope is examined")
	}
	subject, err := doctorSubject(a)
	if err != nil {
		return err
	}
	if platform, ok := paths.PlatformNamed(opts.platform); ok {
		subject.Config = subject.On(platform)
	}
	if !subject.Platform.IsNative() {
		const judged = "judged for %s, without looking for its scripts and folders"
		defer a.remark("note", fmt.Sprintf(judged, subject.Platform))
	}
	opts.view.Width = a.out.width()
	opts.view.GitHub = opts.view.GitHub || a.Env.Get("GITHUB_ACTIONS") == "true"
	work := oneSubject(a, opts, subject)
	if isAcross {
		work, err = severalProjects(a, opts, subject.Config)
		if err != nil {
			return err
		}
	}
	if !subject.Alone && a.shared.managed == "" {
		defer warnOfOutside(a, work)()
	}
	if opts.fix {
		return runFix(a, opts, work)
	}
	problems := work.examine()
	if a.shared.managed != "" {
		return showRollout(a, problems, work.subjects)
	}
	err = a.show(problems)
	if !subject.Alone && !isAcross && review.IsDue(context.Background(), a.loaded) {
		a.remark("hint", "this folder is not trusted; ccdial review lists what it would run, send and grant")
	}
	return cmp.Or(err, failedIf(len(problems.Findings) > 0))
}

// showRollout adds to the problems what the policy on trial would stop, if it loads at all.
func showRollout(a *app, problems report.Problems, projects doctor.Projects) error {
	if fault := a.loaded.TrialFault(); fault != nil {
		if len(problems.Findings) == 0 {
			return fault
		}
		return cmp.Or(a.show(problems), fault)
	}
	rollout := report.Rollout{Problems: problems, Losses: report.List(projects.Losses())}
	return cmp.Or(a.show(rollout), failedIf(len(problems.Findings)+len(rollout.Losses) > 0))
}

func failedIf(faulty bool) error {
	if faulty {
		return failed
	}
	return nil
}

// doctorSubject returns all the settings, or with --file that file or folder alone.
func doctorSubject(a *app) (doctor.Subject, error) {
	named := a.places.Abs(a.shared.file)
	folder := ""
	if a.shared.file != "" {
		var err error
		folder, err = doctor.FolderOf(named)
		if err != nil {
			return doctor.Subject{}, err
		}
	}
	var targets []config.Target
	if folder != "" {
		var err error
		if named == folder && doctor.IsProject(folder) {
			return doctor.Subject{}, usagef("%[1]s is a project; run doctor %[1]s, or give --file its .claude folder", a.shared.file)
		}
		targets, err = doctor.SettingsIn(a.places, folder)
		if err != nil {
			return doctor.Subject{}, err
		}
		a.shared.file = targets[0].Path
	}
	if err := a.loadTrial(config.AskAlways); err != nil || a.shared.file == "" {
		return doctor.Subject{Config: a.loaded}, err
	}
	if len(targets) > 1 {
		targets[0] = a.file().Target // as --scope has it
		a.loaded = config.LoadOnly(a.loaded.Places, targets...).Verified(config.AskAlways)
	}
	file := a.file()
	if folder != "" {
		return doctor.OneFolder(a.loaded, file, named), nil
	}
	if file.State == config.Missing {
		return doctor.Subject{}, fmt.Errorf("%s does not exist", file.Path)
	}
	return doctor.OneFile(a.loaded, file), nil
}

// runFix makes the doctor's repairs, and reports what is left.
func runFix(a *app, opts *doctorOptions, work doctorWork) error {
	const title = "doctor --fix"
	plan, err := chooseRepairs(a, opts.grant, work.fix)
	if err != nil {
		return err
	}
	result := report.Repairs{
		Problems: report.NewProblems(a.loaded, plan.Left, opts.view),
		Repaired: plan.Repaired,
	}
	result.Saved = a.saved(store.Result{})
	if len(plan.Repaired) > 0 {
		edited := profile.Edited(a.loaded)
		saved, err := a.saveFirst(saving{title: title, edits: plan.Edits(), confirm: true})
		if err != nil {
			return err
		}
		result.Saved = a.saved(saved)
		a.narrate(nil)
		if a.shared.dryRun {
			a.narrate(rich.Textf("Nothing was changed. After this repair:"))
		} else {
			warnOfOldProfile(a, edited, saved)
		}
	}
	if plan.IsForecast() && !a.shared.dryRun {
		result.Problems = work.examineAfresh()
	}
	// A dry run leaves every fault in place.
	isUnrepaired := a.shared.dryRun && len(plan.Repaired) > 0
	return cmp.Or(a.show(result), failedIf(isUnrepaired || len(result.Findings) > 0))
}

// chooseRepairs works out the repairs, names those that grant, and asks about them if it can.
func chooseRepairs(a *app, grant bool, fix func(grant bool) doctor.Plan) (doctor.Plan, error) {
	const granting = "run, allow or delete what nothing does today:"
	list := func(heading string, plan doctor.Plan) {
		a.narrate(report.GrantingRepairs(a.loaded.Places, heading, plan)...)
	}
	plan := fix(grant)
	switch {
	case grant:
		list("These repairs may "+granting, plan)
		return plan, nil
	case !slices.ContainsFunc(plan.Left.Findings, doctor.Finding.NeedsGrant):
		return plan, nil
	}
	whole := fix(true)
	if !mayAsk(a) {
		list("These repairs need --grant, as they may "+granting, whole)
		return plan, nil
	}
	list("These repairs may "+granting, whole)
	yes, err := a.ask("Include them?")
	a.out.print(nil)
	if yes {
		return whole, err
	}
	return plan, err
}
