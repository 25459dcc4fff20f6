package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A Source is partial settings that a file is to be brought in line with: objects merge, lists
// gain what they lack, and null unsets. A list that Claude Code takes whole from one file is replaced.
type Source struct {
	Name string
	Root *jsonedit.Value

	places config.Places
}

// ReadSource reads a source, and refuses one of which any part would be lost or misread.
func ReadSource(places config.Places, name string, input io.Reader) (Source, error) {
	data, err := io.ReadAll(io.LimitReader(input, config.MaxFileSize+1))
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", name, cmp.Or(errors.Unwrap(err), err))
	}
	if len(data) > config.MaxFileSize {
		return Source{}, errors.New(name + " is larger than 2 MiB")
	}
	doc, err := jsonedit.Parse(name, data)
	// The wrong encoding explains a syntax error better than the parser can.
	if err := cmp.Or(doc.Ambiguity(), err); err != nil {
		return Source{}, err
	}
	if !doc.Root.Is(jsonedit.Object) {
		return Source{}, errors.New(name + " does not hold a JSON object")
	}
	return Source{Name: name, Root: doc.Root, places: places}, nil
}

// Settings lists the settings that the source gives.
func (s Source) Settings() []schema.Setting {
	return slices.DeleteFunc(s.places.Catalogue.Settings(), func(setting schema.Setting) bool {
		return s.Root.Get(setting.Path...) == nil
	})
}

// Edits returns the edits that apply the source to a target. Any of ccdial's preferences in it go
// to their own file. The edits fail if a file would not load afterwards, as nothing would be in force.
func (s Source) Edits(t config.Target, insertions ...Insertion) []Edit {
	preferences := s.places.PreferencesFile()
	preferenceKeys := s.places.Catalogue.Root(schema.Preferences)
	rest := s.Root
	own := jsonedit.NewObject()
	for _, m := range s.Root.Fields() {
		if t.Scope != schema.Preferences && preferenceKeys.Child(m.Name) != nil {
			own = own.With(m.Value, m.Name)
			rest = rest.Without(m.Name)
		}
	}
	var edits []Edit
	if rest.Len() > 0 || own.Len() == 0 {
		edits = append(edits, s.merge(t, rest, insertions), RequireLoads(s.places, t))
	}
	if own.Len() > 0 {
		edits = append(edits, s.merge(preferences, own, insertions), RequireLoads(s.places, preferences))
	}
	return edits
}

// Locate adds the place in the source to an error about one of its values.
func (s Source) Locate(err error) error {
	var path []string
	var value *jsonedit.Value
	if refused, ok := errors.AsType[*RefusedError](err); ok {
		path = refused.Path
		value = refused.Value
	} else if wrong, ok := errors.AsType[*ValueError](err); ok {
		path = wrong.Path
		value = wrong.Value
	} else {
		return err
	}
	if value.Doc != s.Root.Doc { // it was merged with what the file holds
		for s.Root.Get(path...) == nil {
			path = path[:len(path)-1]
		}
		value = s.Root.Get(path...)
	}
	return fmt.Errorf("%s: %w", value.Position(), err)
}

func (s Source) merge(t config.Target, partial *jsonedit.Value, insertions []Insertion) Edit {
	return Transform(t, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		top := place{field: s.places.Catalogue.Root(t.Scope), insertions: insertions}
		merged, err := top.overlay(root, partial)
		return cmp.Or(merged, jsonedit.NewObject()), err
	})
}
