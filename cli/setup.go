package cli

import (
	"cmp"
	"os"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/report"
)

type setupOptions struct {
	remove, status bool
}

func setupCommands() []command {
	opts := &setupOptions{}
	return []command{{
		name:     "setup",
		operands: "[PART...]",
		summary:  "Install ccdial's footer, alerts and gate",
		run:      with(opts, runSetup),
		complete: func(*app) []string { return partNames() },
		details: `A PART is footer, alerts or gate; with none, all three. Setup changes only your User
settings, shows the diff and asks. It keeps your own hooks, remembers what it replaces,
and can be repeated, as after moving ccdial.`,
		flags: saveFlags(
			boolFlag(&opts.remove, "remove", "take ccdial's entries out, and put back what they replaced"),
			boolFlag(&opts.status, "status", "show what is installed, and change nothing"),
			yesFlag,
		),
	}}
}

func partNames() (names []string) {
	for _, part := range setup.Parts {
		names = append(names, part.Name)
	}
	return names
}

// parseParts returns the parts that are named, or with no names, all.
func parseParts(names []string) ([]*setup.Part, error) {
	for _, name := range names {
		if !slices.Contains(partNames(), name) {
			return nil, usagef("setup has no part %q%s", name, didYouMean(name, partNames()))
		}
	}
	return slices.DeleteFunc(slices.Clone(setup.Parts), func(part *setup.Part) bool {
		return len(names) > 0 && !slices.Contains(names, part.Name)
	}), nil
}

// programPath returns the path under which settings should name this binary.
func programPath(a *app) string {
	executable, _ := os.Executable() // without it, the name that was typed will do
	return setup.StablePath(a.Env, cmp.Or(executable, os.Args[0]), os.Args[0])
}

// installerFor returns what sets this binary up in the settings.
func installerFor(a *app, settings *config.Config) setup.Setup {
	writer := a.store()
	writer.Config = settings
	return setup.Setup{Store: writer, Program: programPath(a)}
}

func runSetup(a *app, opts *setupOptions) error {
	if opts.status && opts.remove {
		return usagef("give only one of --status and --remove")
	}
	parts, err := parseParts(a.args)
	if err != nil {
		return err
	}
	settings := a.config()
	installer := installerFor(a, settings)
	if opts.status {
		if err := settings.Files[0].Err; err != nil {
			return err
		}
		return a.show(report.NewSetup(installer, parts...))
	}
	makePlan := installer.Install
	if opts.remove {
		makePlan = installer.Remove
	}
	plan, err := makePlan(parts...)
	if err != nil {
		return err
	}
	save, err := saveSetup(a, installer, plan)
	if err != nil {
		return err
	}
	return a.show(save)
}

// saveSetup carries a plan out, after a yes.
func saveSetup(a *app, installer setup.Setup, plan *setup.Plan) (report.Save, error) {
	warnings := plan.Warnings
	result := plan.Result
	asked := len(plan.Changes) > 0 && !a.shared.yes && !a.shared.dryRun
	if asked {
		warnings = nil
		if err := confirmSetup(a, plan); err != nil {
			return report.Save{}, err
		}
	}
	if !a.shared.dryRun {
		var err error
		result, err = commit(a, installer.Store, plan.Commit)
		if err != nil {
			return report.Save{}, err
		}
	}
	return newSave(a, saving{title: plan.Title, warnings: warnings}, result, !asked), nil
}

// confirmSetup shows a plan and asks. A diff that would not fit a screen, as that of ccdial's
// hooks does not, is summed up.
func confirmSetup(a *app, plan *setup.Plan) error {
	const screenHeight = 24
	diff := a.diff(plan.Result)
	if len(diff) > screenHeight && mayAsk(a) {
		a.out.print(report.SetupPlanSummary(a.loaded, plan)...)
		return a.propose(changeQuestion, rich.Textf("--dry-run prints the whole diff."))
	}
	for _, warning := range plan.Warnings {
		a.warn("%s", warning)
	}
	return a.propose(changeQuestion, diff...)
}

// wantedPart returns a part without which a saved preference does nothing, or nil.
func wantedPart(a *app, saved []schema.Setting, result store.Result) *setup.Part {
	if a.shared.file != "" || !slices.ContainsFunc(saved, schema.Setting.Own) {
		return nil
	}
	installer := installerFor(a, result.After(a.loaded))
	for _, setting := range saved {
		if part, wanted := installer.Wanted(setting); wanted {
			return part
		}
	}
	return nil
}

// offerSetup asks a person whether to set a part up now. A no is no failure, since the command's
// own work is done.
func offerSetup(a *app, part *setup.Part) error {
	if !mayAsk(a) {
		return nil
	}
	a.loaded = config.Load(a.loaded.Places)
	installer := installerFor(a, a.loaded)
	plan, err := installer.Install(part)
	if err != nil || len(plan.Changes) == 0 {
		return err
	}
	a.out.print(report.SetupPlanLines(a.loaded.Places, plan, a.secrets())...)
	yes, err := a.ask("Run " + part.Command() + " now?")
	if err != nil || !yes {
		return err
	}
	result, err := commit(a, installer.Store, plan.Commit)
	if err != nil {
		return err
	}
	return reportSave(a, saving{title: plan.Title}, result, false)
}

// setupObstacles says what keeps Claude Code from running a part's hooks.
func setupObstacles(a *app, part *setup.Part) []string {
	return installerFor(a, a.config()).Status(part).Obstacles()
}
