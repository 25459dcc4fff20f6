package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/jsonedit"
	"ccdial/config/safefile"
	"ccdial/config/schema"
	"ccdial/config/store"
)

func changeCommands() []command {
	flags := saveFlags(scopeFlag, fileFlag, forceFlag)
	return []command{
		{name: "set", operands: "KEY VALUE", summary: "Set one value", flags: flags, run: set, complete: completeKeyThenValue,
			details: `The key's type says how the value is read: on or off, a number, text, or JSON for a
list or structure. Nothing else in the file changes.

  ccdial set model opus
  ccdial set sandbox.enabled on --scope project
  ccdial set env.AWS_PROFILE dev --scope local`},
		{name: "unset", operands: "KEY", summary: "Remove one value from a scope", flags: flags, run: unset, complete: completeKey},
		{name: "add", operands: "KEY ITEM...", summary: "Add the entries that a list lacks", flags: flags, run: add, complete: completeListThenItem,
			details: `  ccdial add permissions.allow 'Bash(npm test *)' 'Bash(npm run lint)'`},
		{name: "remove", operands: "KEY ITEM...", summary: "Take entries out of a list", flags: flags, run: remove, complete: completeListThenItem},
		{name: "apply", operands: "FILE", summary: "Bring a scope in line with a partial settings file", run: apply,
			flags: append(slices.Clip(flags), flag{name: "check", help: "write nothing, and exit with 1 if anything would change"}),
			details: `Objects merge, lists gain what they lack, and null unsets. It is all or nothing, and
running it again changes nothing. A FILE of - is standard input.

  ssh host ccdial apply - < team.json`},
	}
}

// setting looks up a key. One that the catalogue lacks is accepted with --force, or if a file has it.
func (c *call) setting(key string) (schema.Setting, error) {
	settings, err := c.config()
	if err != nil {
		return schema.Setting{}, err
	}
	s, err := schema.Lookup(key)
	if err == nil {
		return s, nil
	}
	for _, path := range [][]string{{key}, strings.Split(key, ".")} {
		if slices.ContainsFunc(settings.Files, func(f *config.File) bool { return f.Saved(path...) != nil }) {
			return schema.Unlisted(path...), nil
		}
	}
	if path := strings.Split(key, "."); c.has("force") && !slices.Contains(path, "") {
		return schema.Unlisted(path...), nil
	}
	return s, err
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

// change saves one edit of the setting that the first operand names.
func (c *call) change(edit func(schema.Setting, *config.File) (store.Edit, error)) error {
	s, err := c.setting(c.args[0])
	if err != nil {
		return err
	}
	file, err := c.fileOf(s)
	if err != nil {
		return err
	}
	e, err := edit(s, file)
	if err != nil {
		return fmt.Errorf("%s: %w", s.Key(), err)
	}
	_, err = c.save(saving{title: c.command.name + " " + s.Key(), edits: []store.Edit{e}, settings: []schema.Setting{s}})
	return err
}

func set(c *call) error {
	return c.change(func(s schema.Setting, file *config.File) (store.Edit, error) {
		value, err := s.Parse(c.args[1])
		if err != nil && s.Type == schema.List {
			err = fmt.Errorf("%w; for one entry, use ccdial add", err)
		}
		return store.Set(file.Target, s.Path, value), err
	})
}

func unset(c *call) error {
	return c.change(func(s schema.Setting, file *config.File) (store.Edit, error) {
		return store.Unset(file.Target, s.Path), nil
	})
}

func add(c *call) error {
	return c.change(func(s schema.Setting, file *config.File) (store.Edit, error) {
		items, err := parseItems(s, c.args[1:])
		return store.Add(file.Target, s.Path, items...), err
	})
}

func remove(c *call) error {
	return c.change(func(s schema.Setting, file *config.File) (store.Edit, error) {
		items, err := parseItems(s, c.args[1:])
		return store.Remove(file.Target, s.Path, items...), err
	})
}

func parseItems(s schema.Setting, words []string) ([]*jsonedit.Value, error) {
	if !s.Type.Allows(jsonedit.Array) {
		return nil, errors.New("is not a list; use ccdial set or unset")
	}
	field := s.Each
	if field == nil {
		field = &schema.Field{}
	}
	items := make([]*jsonedit.Value, len(words))
	for i, word := range words {
		var err error
		if items[i], err = field.Parse(word); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func apply(c *call) error {
	file, err := c.file()
	if err != nil {
		return err
	}
	partial, err := c.readPartial(c.args[0])
	if err != nil {
		return err
	}
	s := saving{title: "apply " + partial.Doc.Name, showDiff: true}
	s.edits, s.settings = store.ApplyAll(file.Target, c.loaded.PreferencesFile(), partial)
	if c.has("check") {
		c.given = append(c.given, givenFlag{name: "dry-run"})
	}
	result, err := c.save(s)
	if refused, ok := errors.AsType[*store.RefusedError](err); ok {
		return fmt.Errorf("%s: %w", refused.PositionIn(partial), err)
	}
	if err == nil && c.has("check") && len(result.Changes) > 0 {
		return failed
	}
	return err
}

func (c *call) readPartial(name string) (*jsonedit.Value, error) {
	var data []byte
	var err error
	if name == "-" {
		name = "standard input"
		data, err = io.ReadAll(io.LimitReader(c.Stdin, config.MaxFileSize+1))
	} else {
		data, err = safefile.Read(c.loaded.Abs(name), config.MaxFileSize)
	}
	if err != nil {
		return nil, err
	}
	if len(data) > config.MaxFileSize {
		return nil, errors.New(name + " is larger than 2 MiB")
	}
	doc, err := jsonedit.Parse(name, data)
	if err == nil && !doc.Root.Is(jsonedit.Object) {
		err = errors.New(name + " does not hold a JSON object")
	}
	return doc.Root, err
}
