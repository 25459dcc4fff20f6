package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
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

// setting looks up a key. One that the catalogue lacks is accepted with --force, or if a file has it.
func (c *call) setting(key string) (schema.Setting, error) {
	settings, err := c.config()
	if err != nil {
		return schema.Setting{}, err
	}
	key = indexAsStep(key)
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

// indexAsStep takes a key as messages write it: hooks.Stop[0].matcher. The [1m] of a model is no index.
func indexAsStep(key string) string {
	parts := strings.Split(key, "[")
	for i, part := range parts[1:] {
		index, rest, _ := strings.Cut(part, "]")
		if _, err := strconv.Atoi(index); err == nil {
			parts[i+1] = "." + index + rest
		} else {
			parts[i+1] = "[" + part
		}
	}
	return strings.Join(parts, "")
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
	value, err := s.Parse(c.args[1])
	switch {
	case err != nil && s.Type == schema.List:
		return fmt.Errorf("%s: %w; for one entry, use ccdial add", s.Key(), err)
	case err != nil:
		return fmt.Errorf("%s: %w", s.Key(), err)
	}
	// The first field of a structure brings along those that can have only one value, like statusLine.type.
	outer, ok := schema.At(s.Path[:len(s.Path)-1]...)
	if ok && file.Saved(outer.Path...) == nil && outer.Fixed() != nil {
		return c.change(s, store.Apply(file.Target, jsonedit.NewObject().With(outer.Fixed().With(value, s.Name), outer.Path...)))
	}
	return c.change(s, store.Set(file.Target, s.Path, value))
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
	items, err := parseItems(s, file, c.args[1:])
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

// parseItems reads each word as an entry, or as a JSON list of them. The blanks around an entry, such as
// a CR from a script's input, are dropped unless the file has it with them.
func parseItems(s schema.Setting, file *config.File, words []string) (items []*jsonedit.Value, err error) {
	if !s.Type.Allows(jsonedit.Array) {
		return nil, errors.New(s.Key() + " is not a list; use ccdial set or unset")
	}
	field := cmp.Or(s.Each, &schema.Field{})
	for _, word := range words {
		if asIs := jsonedit.NewString(word); holds(file.Saved(s.Path...), asIs) {
			items = append(items, asIs)
			continue
		}
		list, _ := jsonedit.ParseValue(word)
		if list.Len() > 0 && list.Is(jsonedit.Array) && !field.Type.Allows(jsonedit.Array) && field.Type.Allows(list.Items[0].Kind) {
			items = append(items, list.Items...)
			continue
		}
		item, err := field.Parse(strings.TrimSpace(word))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Key(), err)
		}
		items = append(items, item)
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
		c.shared.dryRun = true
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

// readPartial reads pipes too, as in apply <(curl …).
func (c *call) readPartial(name string) (*jsonedit.Value, error) {
	input := c.Stdin
	if name == "-" {
		name = "standard input"
	} else {
		file, err := os.Open(c.loaded.Abs(name))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
		}
		defer file.Close()
		input = file
	}
	data, err := io.ReadAll(io.LimitReader(input, config.MaxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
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
