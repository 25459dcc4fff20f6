package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A keyComparison walks the catalogue and the release's types together, and probes each key.
type keyComparison struct {
	comparison
	session *session
	err     error
	probes  int

	newKeys []string
	entries []string
	events  []string
	choices []string
	lacking []string
	fates   []string
}

func (c comparison) keys() ([]section, error) {
	var declared *schema.Field
	declarations, err := os.ReadFile(declarationsOf(c.program))
	if err == nil {
		declared, err = parseSettings(string(declarations))
	}
	if errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintln(os.Stderr, "the program comes without the SDK's types, so new keys go unnoticed")
	} else if err != nil {
		return nil, err
	}
	s, err := c.start()
	if err != nil {
		return nil, err
	}
	defer s.close()

	k := keyComparison{comparison: c, session: s}
	k.compareInside(topLevel(), c.catalogue.Root(schema.User), declared)
	k.compareEvents(declaredEvents(string(declarations)))
	fmt.Fprintf(os.Stderr, "probed %d values\n", k.probes)
	var history []string
	if k.newKeys != nil {
		const row = "{after: %q, by: %q, keys: `%s`},"
		history = []string{fmt.Sprintf(row, c.catalogue.Release, c.release, strings.Join(k.newKeys, " "))}
	}
	return []section{
		{"Keys to add to keys_*.go", k.entries},
		{"Events to add to events.go", k.events},
		{"To add to history.go", history},
		{"Choices to add", k.choices},
		{"Keys that the release lacks", k.lacking},
		{"Values that fare otherwise", k.fates},
	}, k.err
}

// compare takes a field of the catalogue, and the same as declared, which may be nil.
func (k *keyComparison) compare(p place, known, declared *schema.Field) {
	if declared == nil && k.isOlderRelease() && known.Since == "" && k.lacks(p, known) {
		k.lacking = append(k.lacking, p.key)
		return
	}
	if declared != nil && known.Choices != nil {
		for _, choice := range declared.Choices {
			if !slices.Contains(known.Choices, choice) {
				k.choices = append(k.choices, fmt.Sprintf("%s: %q", p.key, choice))
			}
		}
	}
	k.compareFates(p, trials(known))
	if known.Since == "" {
		k.compareInside(p, known, declared)
	}
}

// lacks reports whether the release takes a key for an unknown one: it keeps any value, or none.
func (k *keyComparison) lacks(p place, f *schema.Field) bool {
	wrong := wrongValue(f)
	if wrong == nil || f.Unchecked || f.Name == "" {
		return false
	}
	ofWrong, kept := k.try(p, wrong)
	if ofWrong != leftOut {
		return jsonedit.Equal(kept, wrong)
	}
	ofRight, _ := k.try(p, sample(f))
	ofURL, _ := k.try(p, jsonedit.NewString("https://example.com"))
	foretold := p.fateOf(k.catalogue.Check(p.fill(sample(f)), schema.User).Value)
	return ofRight == leftOut && ofURL == leftOut && foretold == loads
}

func (k *keyComparison) compareInside(p place, known, declared *schema.Field) {
	declared = cmp.Or(declared, &schema.Field{})
	p.isRewritten = p.isRewritten || known.Expand != nil
	if known.Holds == schema.HookDefinitions {
		k.compareHooks(p, known, declared)
		return
	}
	for f := range schema.All(known.Fields) {
		twin := named(declared.Fields, f.Name)
		isNew := f.Since != "" && twin != nil
		if !isNew && !isTag(known, f) {
			k.compare(p.member(known, f.Name), f, twin)
		}
	}
	for f := range schema.All(declared.Fields) {
		twin := named(known.Fields, f.Name)
		if known.Fields != nil && (twin == nil || twin.Since != "") {
			k.add(p.member(known, f.Name), f)
		}
	}
	for f := range schema.All(known.Variants) {
		k.compareInside(p.variant(known, f.Name), f, named(declared.Variants, f.Name))
	}
	for f := range schema.All(declared.Variants) {
		if known.Variants != nil && named(known.Variants, f.Name) == nil {
			k.add(p.variant(known, f.Name), f)
		}
	}
	if known.Each != nil {
		k.compare(p.each(known), known.Each, declared.Each)
	}
}

// isTag reports whether a field of a variant is the one that names it.
func isTag(variant, f *schema.Field) bool {
	return f == &variant.Fields[0] && f.Required && (f.Name == "type" || f.Name == "source") &&
		f.Type == schema.Text && len(f.Choices) < 2 && f.Cost == schema.VoidsParent
}

func named(fields []schema.Field, name string) *schema.Field {
	return (&schema.Field{Fields: fields}).Child(name)
}

// compareHooks goes inside one guard event and one other, since all events hold the same.
func (k *keyComparison) compareHooks(p place, known, declared *schema.Field) {
	for event := range schema.All(known.Fields) {
		inner := p.member(known, event.Name)
		switch {
		case event.Since != "":
		case event.Name == "PreToolUse":
			k.compare(inner, event, nil)
		case event.Name == "Stop":
			inner.key = p.key + ".*"
			k.compare(inner, event, declared.Each)
		default:
			k.compareFates(inner, parseAll(`7`, `[7]`))
		}
	}
}

// declaredEvents reads the list of hook events in the SDK's declarations.
func declaredEvents(declarations string) []string {
	_, list, _ := strings.Cut(declarations, "export declare type HookEvent =")
	list, _, _ = strings.Cut(list, ";")
	return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(" '|\r\n", r) })
}

func (k *keyComparison) compareEvents(declared []string) {
	object := &schema.Field{Type: schema.Object}
	for _, name := range declared {
		if k.catalogue.Event(name).Known() {
			continue
		}
		p := topLevel().member(object, "hooks").member(object, name)
		guard := ""
		if fate, _ := k.try(p, parseAll(`[7]`)[0]); fate == dropsFile {
			guard = ", Guard: true"
		}
		k.events = append(k.events, fmt.Sprintf("{Name: %q%s},", name, guard))
		k.newKeys = append(k.newKeys, p.key)
	}
}

func (k *keyComparison) add(p place, f *schema.Field) {
	k.newKeys = append(k.newKeys, p.key)
	k.entries = append(k.entries, "// "+p.key, k.entry(p, f, "")+",")
}

// entry writes a declared field as Go, with what the program says that a wrong value costs.
func (k *keyComparison) entry(p place, f *schema.Field, indent string) string {
	var properties []string
	put := func(applies bool, format string, args ...any) {
		if applies {
			properties = append(properties, fmt.Sprintf(format, args...))
		}
	}
	put(f.Name != "", "Name: %q", f.Name)
	put(f.Type != 0, "Type: %s", typeLiteral(f.Type))
	put(f.Required, "Required: true")
	put(f.Choices != nil, "Choices: %#v", f.Choices)
	put(f.Choices != nil && f.Open, "Open: true")
	put(f.KeepsUnknown, "KeepsUnknown: true")
	if wrong := wrongValue(f); wrong != nil {
		fate, kept := k.try(p, wrong)
		put(fate == leftOut, "Cost: Ignored")
		put(fate == losesParent, "Cost: VoidsParent")
		put(fate == loads && jsonedit.Equal(kept, wrong), "Unchecked: true")
		put(fate == loads && !jsonedit.Equal(kept, wrong), "Cost: Replaced, Strictest: `%s`", kept)
		ofNull, _ := k.try(p, parseAll(`null`)[0])
		put(fate == dropsFile && ofNull == leftOut, "Null: NullIsAbsent")
	}
	list := func(fields []schema.Field, at func(name string) place) string {
		text := "[]Field{\n"
		for inner := range schema.All(fields) {
			text += indent + "\t" + k.entry(at(inner.Name), inner, indent+"\t") + ",\n"
		}
		return text + indent + "}"
	}
	if f.Each != nil {
		put(true, "Each: &Field%s", k.entry(p.each(f), f.Each, indent))
	}
	if f.Fields != nil {
		put(true, "Fields: %s", list(f.Fields, func(name string) place { return p.member(f, name) }))
	}
	if f.Variants != nil {
		variants := list(f.Variants, func(name string) place { return p.variant(f, name) })
		put(true, "Tag: %q, Variants: %s", f.Tag, variants)
	}
	return "{" + strings.Join(properties, ", ") + "}"
}

func typeLiteral(t schema.Type) string {
	var names []string
	for i, kind := range []schema.Type{schema.Switch, schema.Number, schema.Text, schema.List, schema.Object} {
		if t&kind != 0 {
			names = append(names, [...]string{"Switch", "Number", "Text", "List", "Object"}[i])
		}
	}
	return strings.Join(names, " | ")
}
