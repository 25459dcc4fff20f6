package cli

import (
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/sets"
	"ccdial/config/store"
	"ccdial/doctor"
	"ccdial/permit/gate"
	"ccdial/report"
)

type applyOptions struct {
	name         *string
	check, exact bool
}

func (opts *applyOptions) flags() []flag {
	return []flag{
		optionalFlag(&opts.name, "as", "NAME",
			"remember the source under this name, so that what you later drop from it is removed too"),
		boolFlag(&opts.check, "check", "write nothing, and exit with 1 if anything would change or does not work"),
		boolFlag(&opts.exact, "exact", "also remove what the source lacks, after a yes; with --check, name it"),
	}
}

func (opts *applyOptions) validate() error {
	if opts.name == nil {
		return nil
	}
	if err := sets.CheckName(*opts.name); err != nil {
		return usagef("--as: %v", err)
	}
	return nil
}

func applyCommands() []command {
	opts := &applyOptions{}
	return []command{{
		name:     "apply",
		operands: "SOURCE",
		summary:  "Merge a settings file or a folder into your set-up",
		flags: saveFlags(append(opts.flags(), fileScopeFlag, fileFlag, forceFlag,
			yesFlag.withHelp("agree to what the source runs, grants, overwrites or shares"))...),
		run: with(opts, runApply),
		details: `SOURCE is a file with some settings, a folder shaped like .claude, what config export prints,
or - for standard input. Objects merge, lists gain the entries that they lack, and null unsets a key.

Either all of it is saved or none. Running it again changes nothing, and one undo takes it back.
With a folder or an export, it asks before anything that runs, grants or overwrites.

  ssh host ccdial apply - < team.json
  ccdial apply ~/dotfiles/claude --as dotfiles`,
	}}
}

func setsCommands() []command {
	return []command{{
		name:     "sets",
		operands: "[NAME]",
		summary:  "List what apply --as has put in place",
		flags:    []flag{jsonFlag},
		run:      runSets,
		details:  `To take a set out: echo '{}' | ccdial apply - --as NAME`,
	}}
}

func runSets(a *app) error {
	settings := a.configAsking(config.AskNothing)
	result, err := report.NewSets(settings, strings.Join(a.args, ""))
	if err != nil {
		return err
	}
	return a.show(result)
}

func runApply(a *app, opts *applyOptions) error {
	if err := opts.validate(); err != nil {
		return err
	}
	var set sets.Set
	if opts.name != nil {
		set.Name = *opts.name
	}
	if opts.check {
		a.shared.dryRun = true
	}
	file := a.file()
	source, err := readSource(a, file.Scope, a.args[0])
	if err != nil {
		return err
	}
	installer := installerFor(a, a.loaded)
	set.Source = source.Fitted(installer, file.Target)
	if opts.exact {
		set.Exact = &sets.Exact{Spares: installer.Owns, Removes: !opts.check}
	}
	change, err := sets.NewChange(installer.Store, file.Target, []sets.Set{set}, gate.Insertion())
	if err != nil {
		return set.Source.Locate(err)
	}

	s := saving{title: "apply " + source.Name, settings: source.Given(a.loaded.Catalogue), target: file.Target}
	if set.Name != "" {
		s.title += " --as " + set.Name
	}
	s.warnings = report.LeftOutCaution(source.LeftOut)
	if file.Scope == schema.Project {
		s.warnings = append(s.warnings, report.UserCopyCaution(set.Source.NamedInUserFolder(a.loaded))...)
	}
	s.confirm = source.Kind != sets.Partial || (opts.exact && !opts.check)
	s.showDiff = true
	applied, result, err := applyChange(a, s, change, set.Source)
	if err != nil {
		return set.Source.Locate(err)
	}
	applied.Set = set.Name
	applied.Agreed = applied.Agreed || !s.confirm
	if known := a.loaded.Release.Source; known == config.Installed || known == config.Named {
		applied.ClaudeCode = a.loaded.Release.Version
	}
	if opts.exact {
		applied.Extra = change.Extra()
		applied.Drift = applied.Drift || len(applied.Extra) > 0
	}
	if err := a.show(applied); err != nil {
		return err
	}
	if file.Scope == schema.Project && set.Name != "" && !opts.exact && change.IsUnrecorded(set.Name) {
		a.warn("this machine had no record of the set %s, so what it brought on another stays; "+
			"--check --exact names all that the source lacks", set.Name)
	}
	if opts.check && (applied.Drift || len(applied.Problems) > 0) {
		return failed
	}
	return offerWantedPart(a, s, result)
}

func readSource(a *app, scope schema.Scope, name string) (sets.Source, error) {
	if name == "-" {
		return sets.Read(scope, "standard input", a.Stdin)
	}
	return sets.Open(a.loaded.Places, scope, name)
}

// applyChange saves the change that brings a source. With s.confirm, its risks take a yes first.
func applyChange(
	a *app, s saving, change *sets.Change, source sets.Source,
) (report.Applied, store.Result, error) {
	s.edits = change.Edits
	needsYes := s.confirm
	s.confirm = false
	asked := false
	if needsYes && !a.shared.yes && !a.shared.dryRun {
		var err error
		asked, err = agreeToRisks(a, change, s.target, source)
		if err != nil {
			return report.Applied{}, store.Result{}, err
		}
	}

	// A connection that drops, or Ctrl+C, must not stop the save between two files.
	signals := make(chan os.Signal, 1)
	if !mayAsk(a) || asked {
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	}
	result, err := carryOut(a, s)
	signal.Stop(signals)
	if err != nil {
		return report.Applied{}, result, err
	}
	applied := report.NewApplied(newSave(a, s, result, s.showDiff && !asked), change, result)
	applied.Agreed = asked
	applied.Problems = report.SourceProblems(beforeSave(a, result), result.After(a.loaded), s.target, source)
	return applied, result, nil
}

func agreeToRisks(a *app, change *sets.Change, t config.Target, source sets.Source) (asked bool, err error) {
	writer := a.store()
	plan, err := writer.Plan(change.Edits...)
	if err != nil {
		return false, err
	}
	risks := change.Risks(plan)
	if len(risks) == 0 {
		return false, nil
	}
	before := doctor.Subject{Config: a.loaded, Alone: a.shared.file != "", Planned: plan.Overlay()}
	problems := report.SourceProblems(before, plan.After(a.loaded), t, source)
	lines := slices.Concat(a.diff(plan), report.RiskLines(risks), report.ProblemLines(problems, false))
	return true, a.propose(changeQuestion, lines...)
}
