package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

func changeCommands() []command {
	flags := saveFlags(scopeFlag, fileFlag, forceFlag, yesFlag)
	return []command{
		{name: "set", operands: "KEY VALUE", summary: "Set one value", flags: flags, run: set, complete: completeKeyThenValue,
			details: `The key's type says how the value is read: on or off, a number, text, or JSON for a
list or structure. Nothing else in the file changes.

  ccdial set model opus
  ccdial set sandbox.enabled on --scope project
  ccdial set env.AWS_PROFILE dev --scope local`},
		{name: "unset", operands: "KEY", summary: "Remove one value from a scope", flags: flags, run: unset, complete: completeKey},
		{name: "add", operands: "KEY ITEM...", summary: "Add the entries that a list lacks", flags: flags, run: add,
			complete: completeListThenItem,
			details:  `  ccdial add permissions.allow 'Bash(npm test *)' 'Bash(npm run lint)'`},
		{name: "remove", operands: "KEY ITEM...", summary: "Take entries out of a list", flags: flags, run: remove,
			complete: completeListThenItem},
		{name: "apply", operands: "FILE", summary: "Bring a scope in line with a partial settings file", run: apply,
			flags: append(slices.Clip(flags), flag{name: "check", help: "write nothing, and exit with 1 if anything would change"}),
			details: `Objects merge, lists gain what they lack, and null unsets. It is all or nothing, and
running it again changes nothing. A FILE of - is standard input.

  ssh host ccdial apply - < team.json`},
	}
}

// setting looks up a key.
func (c *call) setting(key string) (schema.Setting, error) {
	writer, err := c.store()
	if err != nil {
		return schema.Setting{}, err
	}
	return writer.ParseKey(key)
}

// fileOf returns the file in which the flags say to read or change a setting.
func (c *call) fileOf(s schema.Setting) (*config.File, error) {
	switch {
	case !s.Own() || c.has("file"):
		return c.file(s.Path...)
	case c.has("scope") && c.value("scope") != "user":
		return nil, fmt.Errorf("%s is one of ccdial's own preferences, which are kept for the user alone", s.Key())
	}
	return c.loaded.Preferences(), nil
}

// subject returns the setting that the first operand names, and the file to change it in.
func (c *call) subject() (schema.Setting, *config.File, error) {
	s, err := c.setting(c.args[0])
	if err != nil {
		return s, nil, err
	}
	file, err := c.fileOf(s)
	return s, file, err
}

// change saves one edit of a setting.
func (c *call) change(s schema.Setting, edit store.Edit, warnings ...string) error {
	title := c.command.name + " " + s.Key()
	_, err := c.save(saving{title: title, edits: []store.Edit{edit}, settings: []schema.Setting{s}, warnings: warnings})
	return err
}

func set(c *call) error {
	s, file, err := c.subject()
	if err != nil {
		return err
	}
	value, err := store.ParseValue(s, c.args[1])
	switch {
	case err != nil && s.Type == schema.List:
		return fmt.Errorf("%s: %w; for one entry, use ccdial add", s.Key(), err)
	case err != nil:
		return fmt.Errorf("%s: %w", s.Key(), err)
	}
	return c.change(s, store.Assign(file.Target, s, value))
}

func unset(c *call) error {
	s, file, err := c.subject()
	if err != nil {
		return err
	}
	return c.change(s, store.Unset(file.Target, s.Path))
}

// subjectAndItems is [call.subject] for a list, with the entries that the other operands give.
func (c *call) subjectAndItems() (schema.Setting, *config.File, []*jsonedit.Value, error) {
	s, file, err := c.subject()
	if err != nil {
		return s, nil, nil, err
	}
	items, err := store.ParseItems(s, file.Saved(s.Path...), c.args[1:])
	return s, file, items, err
}

func add(c *call) error {
	s, file, items, err := c.subjectAndItems()
	if err != nil {
		return err
	}
	return c.change(s, store.Add(file.Target, s.Path, items...))
}

func remove(c *call) error {
	s, file, items, err := c.subjectAndItems()
	if err != nil {
		return err
	}
	var warnings []string
	for _, l := range c.loaded.Resolve(s).Layers {
		for _, item := range items {
			if l.File.Path != file.Path && holds(l.Saved, item) {
				warnings = append(warnings, fmt.Sprintf("%s: %s has %s too", s.Key(), c.loaded.Short(l.File.Path), bare(item)))
			}
		}
	}
	return c.change(s, store.Remove(file.Target, s.Path, items...), warnings...)
}

func holds(list, item *jsonedit.Value) bool {
	return slices.ContainsFunc(list.List(), func(other *jsonedit.Value) bool { return jsonedit.Equal(other, item) })
}

func apply(c *call) error {
	file, err := c.file()
	if err != nil {
		return err
	}
	source, err := readSource(c, c.args[0])
	if err != nil {
		return err
	}
	s := saving{title: "apply " + source.Name, showDiff: true, settings: source.Settings()}
	s.edits = source.Edits(file.Target, c.loaded.PreferencesFile())
	if c.has("check") {
		c.given = append(c.given, givenFlag{name: "dry-run"})
		c.shared.dryRun = true
	}
	result, err := c.save(s)
	if err == nil && c.has("check") && len(result.Changes) > 0 {
		return failed
	}
	return source.Locate(err)
}

// readSource reads pipes too, as in apply <(curl …).
func readSource(a *app, name string) (store.Source, error) {
	if name == "-" {
		return store.ReadSource("standard input", a.Stdin)
	}
	file, err := os.Open(a.loaded.Abs(name))
	if err != nil {
		return store.Source{}, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	defer file.Close()
	return store.ReadSource(name, file)
}
