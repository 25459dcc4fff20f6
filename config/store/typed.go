package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// ParseKey finds the setting that a user names. One that the catalogue lacks is accepted if a
// file has it, or with [Store.Force]. A variable's name stands for env.NAME.
func (s Store) ParseKey(key string) (schema.Setting, error) {
	key = indexAsStep(strings.TrimSpace(key))
	setting, err := s.Config.Catalogue.Lookup(key)
	if err == nil {
		return setting, nil
	}
	steps := strings.Split(key, ".")
	for _, path := range [][]string{{key}, steps} {
		hasIt := func(f *config.File) bool { return f.Saved(path...) != nil }
		if slices.ContainsFunc(s.Config.Files, hasIt) {
			return schema.Unlisted(path...), nil
		}
	}
	// An entry of a list can gain a field. The check before the save refuses an unknown one.
	entry := steps[:len(steps)-1]
	hasEntry := func(f *config.File) bool { return f.Saved(entry...).Is(jsonedit.Object) }
	if slices.ContainsFunc(entry, schema.IsIndex) && slices.ContainsFunc(s.Config.Files, hasEntry) {
		return schema.Unlisted(steps...), nil
	}
	if s.isVariable(key) {
		return s.Config.Catalogue.Lookup("env." + key)
	}
	if meant := s.keyMeant(key); meant != "" && !s.Force {
		return setting, &schema.UnknownKeyError{Key: key, Nearest: meant}
	}
	if s.Force && !slices.Contains(steps, "") {
		return schema.Unlisted(steps...), nil
	}
	return setting, err
}

// isVariable reports whether a key is the bare name of an environment variable, such as
// ANTHROPIC_BASE_URL. A name that nothing here knows has to have an underscore, and be no
// setting's name in capitals, as CLEANUP_PERIOD_DAYS is.
func (s Store) isVariable(key string) bool {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	if key == "" || strings.Trim(key, letters) != "" {
		return false
	}
	hasIt := func(f *config.File) bool { return f.Saved("env", key) != nil }
	isKnown := s.Config.Catalogue.Variable(key).Stake != schema.Unknown
	if isKnown || slices.ContainsFunc(s.Config.Files, hasIt) {
		return true
	}
	isSpelling := func(setting schema.Setting) bool {
		return strings.EqualFold(setting.Name, strings.ReplaceAll(key, "_", ""))
	}
	return strings.Contains(key, "_") && !slices.ContainsFunc(s.Config.Catalogue.Everything(), isSpelling)
}

// keyMeant returns the key of the setting that has a word or words as its label, or "".
// Effort is saved by model, so that leads to the key for the model in force.
func (s Store) keyMeant(label string) string {
	catalogue := s.Config.Catalogue
	effort := s.Config.Effort(cmp.Or(s.Config.Model(), catalogue.DefaultModel().Alias))
	if strings.EqualFold(label, "effort") {
		return effort.Key()
	}
	label = strings.NewReplacer("-", " ", "_", " ").Replace(label)
	for _, setting := range catalogue.Settings() {
		if strings.EqualFold(label, setting.Label) {
			return setting.Key()
		}
	}
	return ""
}

// ParseNewKey is [Store.ParseKey] for a key that is about to get a value. On a release that is
// newer than the catalogue any key may be right, so that is left for the save to find out.
func (s Store) ParseNewKey(key string) (schema.Setting, error) {
	s.Force = s.Force || (s.Config.Release.IsNewer() && s.keyMeant(key) == "")
	return s.ParseKey(key)
}

// ParseNewValue is [ParseValue] for the installed release. A newer one may take a type that the
// catalogue lacks, and only it can tell whether "off" is a word of a new key, or false.
func (s Store) ParseNewValue(setting schema.Setting, typed string) (*jsonedit.Value, error) {
	value, err := ParseValue(setting, typed)
	if !s.Config.Release.IsNewer() || setting.Own() {
		return value, err
	}
	isSwitchWord := typed == "on" || typed == "off"
	if isSwitchWord && (err != nil || setting.Unlisted()) {
		asSwitch := jsonedit.NewBool(typed == "on")
		if s.isTaken(jsonedit.NewObject().With(asSwitch, setting.Path...)) {
			return asSwitch, nil
		}
	}
	if other, invalid := jsonedit.ParseValue(typed); err != nil && invalid == nil {
		return other, other.Doc.Ambiguity()
	}
	return value, err
}

// isTaken reports whether the installed release finds no fault with the values of some settings.
func (s Store) isTaken(root *jsonedit.Value) bool {
	issues := s.Config.Asking(config.AskIfUnsure).Check(root, schema.User).Issues
	return !slices.ContainsFunc(issues, beyondForce)
}

// indexAsStep takes a key as messages write it: hooks.Stop[0].matcher. The [1m] of a model is no index.
func indexAsStep(key string) string {
	parts := strings.Split(key, "[")
	for i := 1; i < len(parts); i++ {
		index, rest, _ := strings.Cut(parts[i], "]")
		if _, err := strconv.Atoi(index); err == nil {
			parts[i] = "." + index + rest
		} else {
			parts[i] = "[" + parts[i]
		}
	}
	return strings.Join(parts, "")
}

// ParseValue reads what a user typed or picked as the value of a setting. A nil value means
// unset: that is what null says, and "default" too, unless the setting has a value of that name
// or is an entry such as env.AWS_PROFILE. In quotes, either word is just text.
func ParseValue(s schema.Setting, typed string) (*jsonedit.Value, error) {
	word := strings.TrimSpace(typed)
	if word == "null" || (strings.EqualFold(word, "default") && defaultMeansUnset(s)) {
		return nil, nil
	}
	return parseField(s.Field, typed)
}

func defaultMeansUnset(s schema.Setting) bool {
	if slices.Contains(s.Choices, "default") || slices.Contains(s.Suggestions, "default") {
		return false
	}
	isEntry := s.Name == "" || s.Unlisted()
	return !isEntry || !s.Type.Allows(jsonedit.String)
}

// parseField drops what shells and scripts leave around a value: a line ending, or a second
// layer of quotes.
func parseField(field *schema.Field, typed string) (*jsonedit.Value, error) {
	if !utf8.ValidString(typed) {
		return nil, errors.New("the value is not UTF-8")
	}
	typed = strings.TrimRight(typed, "\r\n")
	if field.Choices != nil || field.Suggestions != nil || holdsName(field) {
		typed = strings.TrimSpace(typed)
	}
	if inner, quoted := unquote(strings.TrimSpace(typed)); quoted && !quotesAreForShell(field, inner) {
		if field.Type == 0 {
			return jsonedit.NewString(inner), nil
		}
		typed = inner
	}
	for _, name := range field.Suggestions {
		if strings.EqualFold(typed, name) {
			typed = name
		}
	}
	value, err := field.Parse(typed)
	if err == nil && value.Doc != nil {
		err = value.Doc.Ambiguity()
	}
	return value, err
}

// unquote returns what is inside one pair of quotes that encloses the whole word.
func unquote(word string) (inner string, quoted bool) {
	if value, err := jsonedit.ParseValue(word); err == nil && value.Is(jsonedit.String) {
		return value.Text, true
	}
	// cmd.exe passes single quotes on, and word processors curl both kinds.
	for _, pair := range [...][2]string{{"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		rest, opens := strings.CutPrefix(word, pair[0])
		inner, closes := strings.CutSuffix(rest, pair[1])
		if opens && closes && !strings.Contains(inner, pair[1]) {
			return inner, true
		}
	}
	return "", false
}

// quotesAreForShell reports whether quotes guard a command's path, as in "$HOME/my tools/line.sh".
func quotesAreForShell(field *schema.Field, inner string) bool {
	program, _, _ := strings.Cut(inner, " ")
	return field.Holds == schema.ShellCommand && strings.ContainsAny(program, `/\$`)
}

// ParseItems reads each word as an entry of a list, or as a JSON list of entries. The blanks and
// quotes around an entry are dropped, unless the saved list has it with them.
func ParseItems(s schema.Setting, saved *jsonedit.Value, words []string) ([]*jsonedit.Value, error) {
	if !s.Type.Allows(jsonedit.Array) {
		return nil, errors.New(s.Key() + " is not a list; use ccdial set or unset")
	}
	field := cmp.Or(s.Each, &schema.Field{})
	present := newSet(saved.List())
	var items []*jsonedit.Value
	for _, word := range words {
		if asTyped := jsonedit.NewString(word); present.has(asTyped) {
			items = append(items, asTyped)
			continue
		}
		parsed, err := parseItem(field, strings.TrimSpace(word))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Key(), err)
		}
		items = append(items, parsed...)
	}
	return items, nil
}

func parseItem(field *schema.Field, word string) ([]*jsonedit.Value, error) {
	list, _ := jsonedit.ParseValue(word)
	if entries := list.List(); len(entries) > 0 {
		if !field.Type.Allows(jsonedit.Array) && field.Type.Allows(entries[0].Kind) {
			return entries, list.Doc.Ambiguity()
		}
	}
	item, err := parseField(field, word)
	return []*jsonedit.Value{item}, err
}
