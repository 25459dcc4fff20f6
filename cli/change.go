package cli

import (
	"cmp"
	"fmt"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/permit/gate"
	"ccdial/permit/policy"
	"ccdial/report"
)

func setCommands() []command {
	return []command{{
		name:     "set",
		operands: "KEY VALUE",
		summary:  "Set one value",
		details: `Write the value as its key needs it: on or off, a number, text, or JSON for a list or a
structure. The words default and null unset the key. Nothing else in the file changes.

  ccdial set model opus
  ccdial set sandbox.enabled on --scope project
  ccdial set env.AWS_PROFILE dev --scope local

ccdial list WORD finds keys, and ccdial undo takes the change back.`,
		flags:    changeFlags(),
		run:      runSet,
		complete: completeKeyThenValue,
	}}
}

func unsetCommands() []command {
	return []command{{
		name:     "unset",
		operands: "KEY",
		summary:  "Remove one value from a file",
		details: `Another file's value, or else the default, then applies.

  ccdial unset model --scope local`,
		flags:    changeFlags(),
		run:      runUnset,
		complete: completeKey,
	}}
}

func addCommands() []command {
	return []command{{
		name:     "add",
		operands: "KEY ITEM...",
		summary:  "Add entries to a list",
		details: `An entry that the list already has is not added again.

  ccdial add permissions.allow 'Bash(npm test *)' 'Bash(npm run lint)'`,
		flags:    changeFlags(),
		run:      runAdd,
		complete: completeListThenItem,
	}}
}

func removeCommands() []command {
	return []command{{
		name:     "remove",
		operands: "KEY ITEM...",
		summary:  "Take entries out of a list",
		details:  `  ccdial remove permissions.allow 'Bash(curl *)' --scope local`,
		flags:    changeFlags(),
		run:      runRemove,
		complete: completeListThenItem,
	}}
}

func changeFlags() []flag {
	yes := yesFlag.withHelp("do not ask before sharing a secret, or stopping the hooks that guard calls")
	return saveFlags(fileScopeFlag, fileFlag, forceFlag, yes)
}

// fileOf returns the file in which the flags say to read or change a setting.
func (a *app) fileOf(s schema.Setting) (*config.File, error) {
	switch {
	case !s.Own() || a.shared.file != "":
		return a.file(s.Path...), nil
	case a.shared.scope != 0 && a.shared.scope != schema.User:
		return nil, fmt.Errorf("%s is one of ccdial's own preferences, which are kept for the user alone", s.Key())
	}
	return a.loaded.Preferences(), nil
}

// A changeSubject is the setting that the first operand names, and the file to change it in.
type changeSubject struct {
	schema.Setting
	file *config.File
}

// readSubject takes ParseNewKey for a command that brings a value, which the save then vets.
func readSubject(a *app, parse func(store.Store, string) (schema.Setting, error)) (changeSubject, error) {
	setting, err := parse(a.store(), a.args[0])
	if err != nil {
		return changeSubject{}, err
	}
	file, err := a.fileOf(setting)
	return changeSubject{setting, file}, err
}

// items reads the other operands as entries of the list.
func (s changeSubject) items(a *app) ([]*jsonedit.Value, error) {
	return store.ParseItems(s.Setting, s.file.Saved(s.Path...), a.args[1:])
}

// saving is one edit of the setting, under the verb's name in the history.
func (s changeSubject) saving(verb string, edit store.Edit) saving {
	return saving{title: verb + " " + s.Key(), edits: []store.Edit{edit}, settings: []schema.Setting{s.Setting}}
}

// replace saves an edit that puts a value, or nil for none, in the place of the whole setting.
func (s changeSubject) replace(a *app, verb string, edit store.Edit, value *jsonedit.Value) error {
	change := s.saving(verb, edit)
	change.warnings = report.LostProtections(a.loaded, s.Setting, s.file, value)
	_, err := a.save(change)
	return err
}

func runSet(a *app) error {
	s, err := readSubject(a, store.Store.ParseNewKey)
	if err != nil {
		return err
	}
	value, err := store.Store{Config: a.loaded}.ParseNewValue(s.Setting, a.args[1])
	switch {
	case err != nil && s.Type == schema.List:
		return fmt.Errorf("%s: %w; for one entry, use ccdial add", s.Key(), err)
	case err != nil:
		return fmt.Errorf("%s: %w", s.Key(), err)
	case value == nil:
		return runUnset(a)
	}
	if err := gate.ValidateSetting(s.Path, value); err != nil {
		return err
	}
	return s.replace(a, "set", store.Assign(a.loaded.Catalogue, s.file.Target, s.Setting, value), value)
}

func runUnset(a *app) error {
	s, err := readSubject(a, store.Store.ParseKey)
	if err != nil {
		return err
	}
	return s.replace(a, "unset", store.Unset(s.file.Target, s.Path), nil)
}

func runAdd(a *app) error {
	s, err := readSubject(a, store.Store.ParseNewKey)
	if err != nil {
		return err
	}
	items, err := s.items(a)
	if err != nil {
		return err
	}
	_, err = a.save(s.saving("add", store.AddInOrder(s.file.Target, s.Path, items, gate.Insertion())))
	if err != nil && !a.shared.force {
		return cmp.Or(policy.ExplainSkipped(a.loaded.Places, s.file.Scope, s.Path, items), err)
	}
	return err
}

func runRemove(a *app) error {
	s, err := readSubject(a, store.Store.ParseKey)
	if err != nil {
		return err
	}
	items, err := s.items(a)
	if err != nil {
		return err
	}
	removal := s.saving("remove", store.Remove(s.file.Target, s.Path, items...))
	removal.warnings = report.HeldElsewhere(a.loaded, s.Setting, s.file, items)
	removal.values = report.NotHeld(a.loaded, s.Setting, s.file, items)
	_, err = a.save(removal)
	return err
}
