package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/internal/jsonedit"
)

// A Setting is a field at one path of a file, with what it inherits from the objects around it.
type Setting struct {
	*Field
	Path   []string
	Scopes Scope
	Pane   Pane
	Live   bool

	Needs     string
	StoppedBy []string
	System    string
	Since     string

	unlisted bool
}

// Key is the setting's name in commands.
func (s Setting) Key() string { return strings.Join(s.Path, ".") }

// Own reports whether it is one of ccdial's preferences.
func (s Setting) Own() bool { return s.Scopes == Preferences }

// Unlisted reports whether the catalogue lacks it.
func (s Setting) Unlisted() bool { return s.unlisted }

// Applies says when a change starts to count.
func (s Setting) Applies() string {
	if s.Live {
		return "Applies immediately"
	}
	return "Applies to new sessions"
}

func (s Setting) child(name string, f *Field) Setting {
	return Setting{
		Field:  f,
		Path:   append(slices.Clip(s.Path), name),
		Scopes: cmp.Or(f.Scopes, s.Scopes),
		Pane:   cmp.Or(f.Pane, s.Pane),
		Live:   f.Live || s.Live,

		Needs:     cmp.Or(f.Needs, s.Needs),
		StoppedBy: slices.Concat(s.StoppedBy, f.StoppedBy),
		System:    cmp.Or(f.System, s.System),
		Since:     cmp.Or(f.Since, s.Since),
	}
}

func (c *Catalogue) roots() [2]Setting {
	return [2]Setting{
		{Field: &c.root, Scopes: AllLayers},
		{Field: &preferences, Scopes: Preferences, Live: true},
	}
}

// At returns the setting at a path, which may be Claude Code's or ccdial's.
func (c *Catalogue) At(path ...string) (Setting, bool) {
	for _, s := range c.roots() {
		found := len(path) > 0
		for _, name := range path {
			f := s.Child(name)
			found = f != nil
			if !found {
				break
			}
			s = s.child(name, f)
		}
		if found {
			return s, true
		}
	}
	return Setting{}, false
}

// Known returns the setting at a path that the caller knows to be in the catalogue.
func (c *Catalogue) Known(path ...string) Setting {
	s, ok := c.At(path...)
	if !ok {
		panic("schema: no setting " + strings.Join(path, "."))
	}
	return s
}

// Unlisted describes a key that the catalogue lacks: it may hold anything, in any scope.
func Unlisted(path ...string) Setting {
	field := &Field{Name: path[len(path)-1], Label: strings.Join(path, ".")}
	return Setting{Field: field, Path: path, Scopes: AllLayers, unlisted: true}
}

// Settings lists what can be shown and set as a row: everything but sections and the insides of
// structures.
func (c *Catalogue) Settings() []Setting {
	settings := make([]Setting, 0, 320)
	for _, root := range c.roots() {
		settings = root.appendInside(settings, func(f *Field) bool { return f.Section })
	}
	return slices.DeleteFunc(settings, func(s Setting) bool { return s.Section })
}

// Everything lists every key that has a fixed name, sections and the insides of structures included.
func (c *Catalogue) Everything() []Setting {
	var settings []Setting
	for _, root := range c.roots() {
		settings = root.appendInside(settings, func(*Field) bool { return true })
	}
	return settings
}

func (s Setting) appendInside(settings []Setting, enter func(*Field) bool) []Setting {
	for f := range All(s.Fields) {
		child := s.child(f.Name, f)
		settings = append(settings, child)
		if enter(child.Field) {
			settings = child.appendInside(settings, enter)
		}
	}
	return settings
}

// An UnknownKeyError says that a key is not in the catalogue.
type UnknownKeyError struct{ Key, Nearest string }

func (e *UnknownKeyError) Error() string {
	return fmt.Sprintf("unknown setting %q%s", e.Key, DidYouMean(e.Nearest))
}

// Lookup finds a setting by its key. A free name, as in env.NAME, may itself hold dots.
func (c *Catalogue) Lookup(key string) (Setting, error) {
	for _, root := range c.roots() {
		if s, ok := root.lookup(key); ok {
			return s, nil
		}
	}
	return Setting{}, &UnknownKeyError{key, c.nearestKey(key)}
}

func (s Setting) lookup(key string) (Setting, bool) {
	free := s.Each != nil && s.Type.Allows(jsonedit.Object)
	for end := range len(key) + 1 {
		if end == 0 || (end < len(key) && key[end] != '.') {
			continue
		}
		f := s.Child(key[:end])
		if f == nil || (f == s.Each && !free) {
			continue
		}
		child := s.child(key[:end], f)
		if end == len(key) {
			// In modelSettings.opus.efortLevel the last part is a slip, not the end of a model's
			// name.
			_, last, dotted := strings.Cut(key, ".")
			return child, !dotted || Nearest(last, Names(f.Fields)) == ""
		}
		if found, ok := child.lookup(key[end+1:]); ok {
			return found, true
		}
	}
	return Setting{}, false
}

// nearestKey also matches a key's last part alone, since people leave its section out.
func (c *Catalogue) nearestKey(key string) string {
	var keys, names []string
	for _, s := range c.Everything() {
		keys = append(keys, s.Key())
		names = append(names, s.Name)
	}
	if nearest := Nearest(key, keys); nearest != "" {
		return nearest
	}
	if i := slices.Index(names, Nearest(key[strings.LastIndexByte(key, '.')+1:], names)); i >= 0 {
		return keys[i]
	}
	return ""
}

// Parse reads a value as a user types it: on or off, a number, plain text, or JSON for a structure.
// It goes by the field's type alone; [Field.Validate] says whether the value is right.
func (f *Field) Parse(typed string) (*jsonedit.Value, error) {
	if f.respell != nil {
		value, err := f.original.Parse(typed)
		return f.Respell(nil, value), err
	}
	word := strings.TrimSpace(typed)
	if on, ok := parseSwitch(word); ok && f.Type&Switch != 0 && (f.Type&Number == 0 || len(word) > 1) {
		return jsonedit.NewBool(on), nil
	}
	value, err := jsonedit.ParseValue(word)
	switch {
	case err == nil && value.Kind != jsonedit.String && f.Type.Allows(value.Kind):
		return value, nil
	case f.Structured() && (strings.HasPrefix(word, "{") || strings.HasPrefix(word, "[")) && err != nil:
		return nil, fmt.Errorf("invalid JSON at %w", err)
	case f.Type.Allows(jsonedit.String):
		return jsonedit.NewString(f.spell(typed)), nil
	case f.Structured():
		return nil, fmt.Errorf("expected %s, in JSON", f.Expects())
	}
	if n, err := strconv.ParseFloat(word, 64); err == nil && f.Type&Number != 0 && (Range{}).Contains(n) {
		return jsonedit.NewNumber(n), nil
	}
	return nil, fmt.Errorf("expected %s, not %q", f.Expects(), typed)
}

func parseSwitch(word string) (on, ok bool) {
	switch strings.ToLower(word) {
	case "true", "on", "yes", "1":
		return true, true
	case "false", "off", "no", "0":
		return false, true
	}
	return false, false
}

// spell turns a choice typed in another case, or by its label, into the choice.
func (f *Field) spell(typed string) string {
	for _, choice := range f.Choices {
		if strings.EqualFold(typed, choice) || strings.EqualFold(typed, f.ChoiceLabel(choice)) {
			return choice
		}
	}
	return typed
}

// DefaultValue returns the built-in value, or nil when there is no fixed one.
func (f *Field) DefaultValue() *jsonedit.Value {
	if f.Default == "" {
		return nil
	}
	value, _ := f.Parse(f.Default)
	return value
}

// ChoosesSessionModel reports whether the setting is the one for the model that a session starts on.
func (s Setting) ChoosesSessionModel() bool { return s.Holds == ModelChoice && s.Key() == "model" }
