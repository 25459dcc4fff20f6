package main

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A place is where a field stands in a file.
type place struct {
	key  string   // as the catalogue's history writes it
	path []string // in the file
	// isRewritten means that loading moves the value, so only the fate of the file can be told.
	isRewritten bool
	// fill returns a file that has the value there, and all that the objects around it require.
	fill func(*jsonedit.Value) *jsonedit.Value
}

// marker is in every probed file, so that one which loads never comes back empty.
const marker = "ccdialProbe"

func topLevel() place {
	return place{fill: func(v *jsonedit.Value) *jsonedit.Value { return v.With(jsonedit.NewBool(true), marker) }}
}

// member is the place of a name in an object of the field.
func (p place) member(object *schema.Field, name string) place {
	return place{
		key:         strings.TrimPrefix(p.key+"."+name, "."),
		path:        append(slices.Clip(p.path), name),
		isRewritten: p.isRewritten,
		fill:        func(v *jsonedit.Value) *jsonedit.Value { return p.fill(sampleObject(object).With(v, name)) },
	}
}

// each is the place of an item of a list, or of a free name in an object.
func (p place) each(f *schema.Field) place {
	if f.Type&schema.List == 0 {
		inner := p.member(f, "a")
		inner.key = p.key + ".*"
		return inner
	}
	return place{
		key:         p.key + "[]",
		path:        append(slices.Clip(p.path), "0"),
		isRewritten: p.isRewritten,
		fill:        func(v *jsonedit.Value) *jsonedit.Value { return p.fill(jsonedit.NewArray(v)) },
	}
}

// variant is the place itself, holding an object of one kind.
func (p place) variant(f *schema.Field, name string) place {
	inner := p
	inner.key = strings.TrimSuffix(p.key, "[]") + "[" + name + "]"
	inner.fill = func(v *jsonedit.Value) *jsonedit.Value {
		return p.fill(v.With(jsonedit.NewString(name), f.Tag))
	}
	return inner
}

func parseAll(texts ...string) []*jsonedit.Value {
	values := make([]*jsonedit.Value, len(texts))
	for i, text := range texts {
		values[i], _ = jsonedit.ParseValue(text)
	}
	return values
}

// sample returns a value that the field accepts, if one is easily found.
func sample(f *schema.Field) *jsonedit.Value {
	switch {
	case f.Choices != nil:
		return jsonedit.NewString(f.Choices[0])
	case f.Variants != nil:
		return sampleObject(&f.Variants[0]).With(jsonedit.NewString(f.Variants[0].Name), f.Tag)
	case f.Type == schema.Object:
		return sampleObject(f)
	case f.Type == schema.List && f.Each != nil:
		return jsonedit.NewArray(sample(f.Each))
	}
	candidates := parseAll(`"a"`, `"/a"`, `"https://example.com"`, `"Read"`, `true`, `1`, `100000`, `[]`, `{}`)
	for _, v := range candidates {
		isWrong := func(i schema.Issue) bool { return i.Kind != schema.OutOfScope }
		if !slices.ContainsFunc(f.Issues(v, schema.User), isWrong) {
			return v
		}
	}
	return candidates[0]
}

func sampleObject(f *schema.Field) *jsonedit.Value {
	object := jsonedit.NewObject()
	for inner := range schema.All(f.Fields) {
		if inner.Required {
			object = object.With(sample(inner), inner.Name)
		}
	}
	return object
}

// trials returns right and wrong values for a field: one of each kind, and each choice.
func trials(f *schema.Field) []*jsonedit.Value {
	values := append(parseAll(`null`, `true`, `false`, `7`, `-1.5`, `"zz"`, `""`, `[]`, `{}`), sample(f))
	for _, choice := range f.Choices {
		values = append(values, jsonedit.NewString(choice))
	}
	var distinct []*jsonedit.Value
	for _, v := range values {
		if !slices.ContainsFunc(distinct, func(seen *jsonedit.Value) bool { return jsonedit.Equal(seen, v) }) {
			distinct = append(distinct, v)
		}
	}
	return distinct
}

// wrongValue returns a value of a kind that the field does not allow, or nil.
func wrongValue(f *schema.Field) *jsonedit.Value {
	for _, v := range parseAll(`7`, `"zz"`, `true`) {
		if !f.Type.Allows(v.Kind) {
			return v
		}
	}
	return nil
}

// A fate is what becomes of a value.
type fate string

const (
	dropsFile   fate = "drops the file"
	losesParent fate = "takes what holds it along"
	leftOut     fate = "is left out"
	loads       fate = "loads"
)

// fateOf judges by what was loaded from a file that has a value at the place.
func (p place) fateOf(loaded *jsonedit.Value) fate {
	switch {
	case loaded == nil:
		return dropsFile
	case loaded.Get(p.path...) != nil:
		return loads
	case len(p.path) > 2 && loaded.Get(p.path[:len(p.path)-1]...) == nil:
		return losesParent
	}
	return leftOut
}

// try asks the program what becomes of a value. Its first error is kept for the end.
func (k *keyComparison) try(p place, v *jsonedit.Value) (fate, *jsonedit.Value) {
	if k.err != nil {
		return "", nil
	}
	answer, err := k.session.settingsFrom(map[string]string{"home/.claude/settings.json": p.fill(v).String()})
	k.err = err
	k.probes++
	loaded := source(answer, "userSettings")
	return p.fateOf(loaded), loaded.Get(p.path...)
}

// compareFates notes the values whose fate is not what the catalogue foretells.
func (k *keyComparison) compareFates(p place, values []*jsonedit.Value) {
	var differences []string
	valuesOf := map[string][]string{}
	for _, v := range values {
		got, _ := k.try(p, v)
		want := p.fateOf(k.catalogue.Check(p.fill(v), schema.User).Value)
		switch {
		case got == want:
			continue
		case k.isOlderRelease() && got != dropsFile: // its catalogue may err on the safe side
			continue
		case p.isRewritten && got != dropsFile && want != dropsFile:
			continue
		}
		difference := fmt.Sprintf("%s; by the catalogue it %s", got, want)
		if valuesOf[difference] == nil {
			differences = append(differences, difference)
		}
		valuesOf[difference] = append(valuesOf[difference], v.String())
	}
	for _, difference := range differences {
		line := fmt.Sprintf("%s: %s %s", p.key, strings.Join(valuesOf[difference], " or "), difference)
		k.fates = append(k.fates, line)
	}
}
