package cli

import (
	"cmp"
	"errors"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/doctor"
	"ccdial/report"
)

// A saving is a change that a command wants made.
type saving struct {
	title    string // for the history: "set model"
	edits    []store.Edit
	settings []schema.Setting // to warn about, if what is saved turns out not to be in force
	target   config.Target    // where those are saved, if not in the file of the first edit
	warnings []string         // to give in any case
	confirm  bool             // show the diff and ask, unless --yes is given
	showDiff bool
	values   string // what changed, where the command line does not say

	warnedOfHooks bool
}

// save carries out a change and reports it, as the flags of [saveFlags] ask. The result has no
// changes if there was nothing to do; a "no" from the user is the error [failed].
func (a *app) save(s saving) (store.Result, error) {
	if err := agreeToStopGuards(a, &s); err != nil {
		return store.Result{}, err
	}
	result, err := carryOut(a, s)
	if err != nil {
		return result, err
	}
	unasked := s.confirm && a.shared.yes
	if err := reportSave(a, s, result, s.showDiff || a.shared.dryRun || unasked); err != nil {
		return result, err
	}
	return result, offerWantedPart(a, s, result)
}

// agreeToStopGuards asks a person first if a setting would, as a side effect, stop hooks that guard calls.
func agreeToStopGuards(a *app, s *saving) error {
	if s.confirm || len(s.settings) == 0 || !mayAsk(a) {
		return nil
	}
	writer := a.store()
	plan, _ := writer.Plan(s.edits...) // the save itself reports a failure
	warning, stopsGuard := plan.After(a.loaded).HooksStoppedSince(a.loaded)
	if !stopsGuard {
		return nil
	}
	s.warnedOfHooks = true
	a.warn("%s", warning)
	return a.propose(changeQuestion)
}

// offerWantedPart offers to set up the part of ccdial without which the new values do nothing.
func offerWantedPart(a *app, s saving, result store.Result) error {
	if part := wantedPart(a, s.settings, result); part != nil && mayAsk(a) {
		return offerSetup(a, part)
	}
	return nil
}

// saveFirst is [app.save] for a command that has a result of its own to show afterwards. With
// --json it prints nothing, and that result holds [app.saved].
func (a *app) saveFirst(s saving) (store.Result, error) {
	if a.shared.json {
		return carryOut(a, s)
	}
	return a.save(s)
}

func (a *app) saved(result store.Result) report.Saved {
	return report.NewSaved(a.loaded.Places, result, a.shared.dryRun, a.secrets())
}

func carryOut(a *app, s saving) (store.Result, error) {
	writer := a.store()
	if a.shared.dryRun {
		return writer.Plan(s.edits...)
	}
	if s.confirm && !a.shared.yes {
		plan, err := writer.Plan(s.edits...)
		if err != nil || len(plan.Changes) == 0 {
			return plan, err
		}
		if err := a.propose(changeQuestion, a.diff(plan)...); err != nil {
			return store.Result{}, err
		}
	}
	return commit(a, writer, func(writer store.Store) (store.Result, error) {
		return writer.Commit(s.title, s.edits...)
	})
}

// commit runs a save, and runs it again if the user agrees to the secret that it would share.
func commit(a *app, writer store.Store, save func(store.Store) (store.Result, error)) (store.Result, error) {
	result, err := save(writer)
	if _, exposes := errors.AsType[*store.ExposureError](err); !exposes || !mayAsk(a) {
		return result, err
	}
	a.warn("%s", a.loaded.Shorten(err))
	if err := a.propose("Share the secret?"); err != nil {
		return store.Result{}, err
	}
	writer.ShareSecrets = true
	return save(writer)
}

// reportSave prints what a save did, and warns of what will not work as saved.
func reportSave(a *app, s saving, result store.Result, showDiff bool) error {
	return a.show(newSave(a, s, result, showDiff))
}

func newSave(a *app, s saving, result store.Result, showDiff bool) report.Save {
	answer := report.NewSave(a.saved(result), result.Notes, saveCautions(a, s, result))
	answer.Title = s.title
	answer.Values = s.values
	answer.ShowDiff = showDiff
	return answer
}

func saveCautions(a *app, s saving, result store.Result) []string {
	cautions := slices.Clone(s.warnings)
	if a.shared.dryRun {
		if exposure := (store.Store{Config: a.loaded}).Exposure(result); exposure != nil {
			cautions = append(cautions, a.loaded.Shorten(exposure))
		}
	}
	if len(s.settings) == 0 || len(s.edits) == 0 {
		return cautions
	}
	after := result.After(a.loaded)
	if warning, _ := after.HooksStoppedSince(a.loaded); warning != "" && !s.warnedOfHooks {
		cautions = append(cautions, warning)
	}
	target := cmp.Or(s.target, s.edits[0].Target())
	cautions = append(cautions, report.Caveats(beforeSave(a, result), after, target, s.settings)...)
	if a.shared.file != "" {
		return cautions
	}
	return append(cautions, report.SetupCaveats(installerFor(a, after), s.settings)...)
}

// beforeSave returns the settings for the doctor to compare a result with.
func beforeSave(a *app, result store.Result) doctor.Subject {
	before := doctor.Subject{Config: a.loaded, Alone: a.shared.file != ""}
	if a.shared.dryRun { // or else the files are on disk
		before.Planned = result.Overlay()
	}
	return before
}
