package cli

import (
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"ccdial/claude/release"
	"ccdial/config"
	"ccdial/config/profile"
	"ccdial/config/sets"
	"ccdial/config/store"
	"ccdial/report"
)

var (
	profileFlag = flag{name: "profile", value: "NAME", help: "answer for a session of ccdial run --profile NAME",
		set: func(o *sharedOptions, name string) error { o.profile = name; return sets.CheckName(name) }}
	withLoginFlag = flag{name: "with-login",
		help: "let this machine's Claude sign-in go to the profile's gateway, if that has no key",
		set:  func(o *sharedOptions, _ string) error { o.withLogin = true; return nil }}
)

func profileCommands() []command {
	return []command{{
		name:    "profile",
		summary: "List your named set-ups, to switch between",
		details: `A profile is a whole User set-up under a name, such as work or home. One is in use at a time.
What you add later stays at a switch, until ccdial profile save takes it in.
To add some settings to what you have, use ccdial apply.`,
		lists: true,
		flags: []flag{jsonFlag},
		run:   listProfiles,
	}, {
		name:     "profile save",
		operands: "NAME",
		summary:  "Keep the User set-up under a name",
		details: `It keeps the settings, instructions, rules, skills, agents, commands, scripts and MCP
servers, which then belong to that profile. It changes none of them.`,
		flags:    []flag{dryRunFlag, yesFlag, jsonFlag},
		run:      saveProfile,
		complete: completeProfile,
	}, {
		name:     "profile use",
		operands: "NAME",
		summary:  "Switch this machine to a profile",
		details: `The last profile's entries go, except those edited since. Your own and ccdial's stay.
It asks before it drops an edit that no profile has; ccdial profile save keeps those.
To use a profile in one terminal only:

  ccdial run --profile NAME`,
		flags:    saveFlags(yesFlag, withLoginFlag),
		run:      useProfile,
		complete: completeProfile,
	}, {
		name:     "profile remove",
		operands: "NAME",
		summary:  "Delete a profile, and leave the set-up as it is",
		flags:    []flag{dryRunFlag, jsonFlag},
		run:      removeProfile,
		complete: completeProfile,
	}}
}

func completeProfile(a *app) []string {
	return profile.Names(a.places)
}

func listProfiles(a *app) error {
	return a.show(report.NewProfiles(a.configAsking(config.AskNothing)))
}

func saveProfile(a *app) error {
	settings := a.config()
	change, err := profile.Save(installerFor(a, settings), a.args[0])
	if err != nil {
		return err
	}
	s := saving{title: change.Title, edits: change.Edits, warnings: change.Warnings}
	return saveRecords(a, s, "Saved the User set-up as "+a.args[0]+", which is now in use.")
}

func removeProfile(a *app) error {
	settings := a.config()
	title, edits, err := profile.Remove(settings.Places, a.args[0])
	if err != nil {
		return err
	}
	if !a.shared.dryRun {
		profile.RemoveEndedLayers(settings.Places)
	}
	done := "Removed " + a.args[0] + "; ccdial undo brings it back."
	return saveRecords(a, saving{title: title, edits: edits}, done)
}

// saveRecords makes a change to ccdial's own records, which have no diff, and says so in words.
func saveRecords(a *app, s saving, done string) error {
	result, err := carryOut(a, s)
	if err != nil {
		return err
	}
	return a.show(announce(a, newSave(a, s, result, false), result, done))
}

// announce adds to a report what a save of records did.
func announce(a *app, save report.Save, result store.Result, done string) report.Save {
	save.Changed = !result.IsEmpty()
	if save.Changed && !a.shared.dryRun {
		save.Values = done
	} else if len(result.Changes) == 0 && save.Changed {
		save.Values = "This would be recorded as: " + save.Title
	}
	return save
}

func useProfile(a *app) error {
	writer := a.store()
	chosen, err := profile.Read(writer.Config.Places, a.args[0])
	if err != nil {
		return err
	}
	change, err := chosen.Use(installerFor(a, writer.Config), a.shared.withLogin)
	if err != nil {
		return err
	}
	s := saving{title: change.Title, warnings: change.Warnings, showDiff: a.shared.dryRun}
	s.settings = chosen.Source.Given(writer.Config.Catalogue)
	s.target = writer.Config.UserFile()
	asked, err := agreeToDropEdits(a, &s, change, chosen.Source)
	if err != nil {
		return chosen.Source.Locate(err)
	}
	applied, result, err := applyChange(a, s, change.Change, chosen.Source)
	if err != nil {
		return chosen.Source.Locate(err)
	}
	applied.OfProfile(chosen.Name, change.Change)
	applied.Agreed = asked
	done := "Now using " + chosen.Name + " (" + chosen.Provider().String() + "), from the next session on."
	applied.Save = announce(a, applied.Save, result, done)
	return a.show(applied)
}

// agreeToDropEdits takes a yes for a switch that drops edits which no profile has.
func agreeToDropEdits(a *app, s *saving, change profile.Change, source sets.Source) (asked bool, err error) {
	plan, err := a.store().Plan(change.Edits...)
	unsaved := change.Unsaved()
	if err != nil || unsaved.IsEmpty() {
		return false, err
	}
	lines := report.UnsavedLines(a.places, unsaved)
	switch {
	case a.shared.dryRun:
		a.narrate(lines...)
	case a.shared.yes:
		s.showDiff = true
		s.warnings = append(s.warnings, report.UnsavedCaution(a.places, unsaved))
	default:
		problems := report.ProblemLines(report.PlanProblems(a.loaded, plan, s.target, source), true)
		lines = slices.Concat(a.diff(plan), report.RiskLines(change.Risks(plan)), problems, lines)
		return true, a.propose("Switch anyway?", lines...)
	}
	return false, nil
}

// warnOfOldProfile says how to keep a saved repair, if the profile in use has the faulty version.
func warnOfOldProfile(a *app, before []string, saved store.Result) {
	edited := profile.Edited(saved.After(a.loaded))
	if slices.ContainsFunc(edited, func(name string) bool { return !slices.Contains(before, name) }) {
		a.warn("%s", report.OldProfileCaution(a.places))
	}
}

// readLayer returns the layer of the profile that --profile names.
func readLayer(a *app, settings *config.Config, withLogin bool) (profile.Layer, error) {
	chosen, err := profile.Read(settings.Places, a.shared.profile)
	if err != nil {
		return profile.Layer{}, err
	}
	return chosen.Layer(settings, withLogin)
}

// withProfile returns the settings as a session under --profile would have them.
func withProfile(a *app, settings *config.Config) (*config.Config, error) {
	if a.shared.file != "" || a.shared.managed != "" {
		return nil, usagef("--profile goes without --file and --managed")
	}
	layer, err := readLayer(a, settings, true) // nothing is sent
	if err != nil {
		return nil, err
	}
	settings = settings.WithFlag(layer.File)
	settings.Env = layer.Env
	return settings, nil
}

// takeProfileFlags takes run's own flags off the front of its arguments. The rest are claude's.
func takeProfileFlags(a *app) error {
	for len(a.args) > 0 {
		name, value, joined := strings.Cut(a.args[0], "=")
		switch {
		case a.args[0] == "--with-login":
			a.shared.withLogin = true
			a.args = a.args[1:]
			continue
		case name != "--profile":
			return nil
		case !joined && len(a.args) == 1:
			return usagef("--profile needs a value")
		case !joined:
			a.args = a.args[1:]
			value = a.args[0]
		}
		a.args = a.args[1:]
		if err := profileFlag.set(&a.shared, value); err != nil {
			return usagef("--profile: %v", err)
		}
	}
	return nil
}

// enterProfile gives run the arguments and the environment of --profile, until leave is called.
func enterProfile(a *app, self string) (leave func(), err error) {
	if err := takeProfileFlags(a); err != nil || a.shared.profile == "" {
		return func() {}, err
	}
	isSettings := func(arg string) bool { return arg == "--settings" || strings.HasPrefix(arg, "--settings=") }
	if slices.ContainsFunc(a.args, isSettings) {
		return nil, usagef("--profile goes without --settings, as claude takes only one such file")
	}
	layer, err := readLayer(a, loadForSession(a), a.shared.withLogin)
	if err != nil {
		return nil, err
	}
	path, err := layer.Write(a.places)
	if err != nil {
		return nil, err
	}
	// Without a terminal claude takes the place of this process, so another has to clear up.
	if !isTerminal(a.Stdin) || !isTerminal(a.Stdout) {
		remover := exec.Command(self, layerRemoverName, strconv.Itoa(os.Getpid()))
		remover.Env = a.Env
		remover.Start() // failing that, the next session does
	}
	for _, caution := range report.LayerCautions(layer) {
		a.warn("%s", caution)
	}
	a.args = append([]string{"--settings", path}, a.args...)
	a.Env = layer.Env
	return func() { os.Remove(path) }, nil
}

const layerRemoverName = "run-remove-layer"

// layerRemoverCommands has the process that removes a session's layer after it.
func layerRemoverCommands() []command {
	run := func(a *app) error {
		signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP) // which the whole group may get
		pid, err := strconv.Atoi(a.args[0])
		if err == nil {
			profile.RemoveWhenEnded(a.places, pid)
		}
		return err
	}
	return []command{{name: layerRemoverName, operands: "PID", run: run, hidden: true}}
}

// loadForSession has the installed release vouch for the layer: one that it dropped would leave
// the machine's own key and gateway in force.
func loadForSession(a *app) *config.Config {
	program := release.New(a.places, release.Options{Named: a.shared.release, Now: a.Now})
	return readSettings(a, a.places.WithProgram(program)).Asking(config.AskIfUnsure)
}
