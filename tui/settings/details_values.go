package settings

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
	"ccdial/report"
)

// says lists what the why command does: each value as its file spells it, the highest first.
func (t *Tab) says(r *row) []report.Say { return report.Says(t.ws.Config, *t.resolve(r)) }

// everyScope adds to the says the scopes that could have a value and have none, and the default.
func (t *Tab) everyScope(r *row) []report.Say {
	says := t.says(r)
	next := len(says) // where a scope without a value belongs
	for _, scope := range (r.Scopes & schema.Writable).Each() {
		if i := slices.IndexFunc(says, func(s report.Say) bool { return s.Source == scope.Title() }); i >= 0 {
			next = i
		} else {
			says = slices.Insert(says, next, report.Say{Source: scope.Title()})
		}
	}
	return append(says, report.Say{Source: defaultSource, InForce: t.resolve(r).Value == nil})
}

// sayLines puts a dot on the values in force. One that is too long for its column gets a line of its own.
func sayLines(r *row, says []report.Say, width int) []rich.Line {
	const (
		sourceWidth = len("Project")
		valueWidth  = 10
	)
	var lines []rich.Line
	for _, say := range says {
		value := rich.Muted("–")
		if say.Source == defaultSource {
			value.Text = config.Words(r.Setting, nil)
		} else if say.Value.IsContainer() {
			value.Text = config.Words(r.Setting, say.Value)
		} else if say.Value != nil {
			value.Text = config.Summary(r.Setting, say.Value)
		}
		source := rich.Muted(" " + text.Pad(say.Source, max(text.Width(say.Source), sourceWidth)) + "  ")
		if say.InForce {
			source.Style = rich.PlainStyle
			value.Style = rich.PlainStyle
		}
		value.Text = text.Pad(value.Text, max(text.Width(value.Text), valueWidth))
		lead := rich.Line{say.Mark(), source}
		line := append(slices.Clip(lead), value, rich.Muted("  "+say.Place))
		if say.Place == "" || line.Width() <= width {
			lines = append(lines, line)
			continue
		}
		place := rich.Muted(text.CutLeft(say.Place, width-lead.Width()))
		lines = append(lines, append(lead, place), rich.Line{rich.Label("", sourceWidth+4), value})
	}
	return lines
}

// choiceLines lists the choices one under the other, with what each means.
func (t *Tab) choiceLines(r *row) []rich.Line {
	if len(r.Choices) < 2 {
		return nil
	}
	names := t.choiceNames(r)
	width := 0
	for _, name := range names {
		width = max(width, text.Width(name.Text))
	}
	var lines []rich.Line
	for i, name := range names {
		mark := "  "
		if name.Style == rich.AccentStyle {
			mark = "● "
		}
		name.Text = mark + text.Pad(name.Text, width+columnGap)
		name.Hang = true
		lines = append(lines, rich.Line{name, rich.Muted(r.Meaning(r.Choices[i]).Help)})
	}
	return lines
}

// choiceParagraph lists the choices one after the other.
func (t *Tab) choiceParagraph(r *row) []rich.Line {
	if len(r.Choices) < 2 {
		return nil
	}
	line := rich.Line{rich.Label("Choices:", 9)}
	for i, name := range t.choiceNames(r) {
		if i > 0 {
			line = append(line, rich.Plain(", "))
		}
		line = append(line, name)
	}
	return []rich.Line{line}
}

func (t *Tab) choiceNames(r *row) []rich.Span {
	inForce := t.resolve(r).OrDefault().Str()
	var names []rich.Span
	for _, choice := range r.Choices {
		name := rich.Plain(config.Words(r.Setting, jsonedit.NewString(choice)))
		if choice == inForce {
			name.Style = rich.AccentStyle
		}
		names = append(names, name)
	}
	return names
}

// entryLines lists what is in force in a list or a structure, with the scope of each entry. It
// takes at most height lines, and its last says how many entries are left out.
func (t *Tab) entryLines(r *row, width, height int) []rich.Line {
	resolution := t.resolve(r)
	if r.open != nil || !resolution.Value.IsContainer() || height < 1 {
		return nil
	}
	entries, total := t.entries(r, height)
	if total > height {
		entries = entries[:min(len(entries), height-1)]
	}
	spare := height - total // lines over which long entries may wrap
	var lines []rich.Line
	for _, e := range entries {
		room := width - 2*columnGap - len(e.source)
		parts := text.Wrap(e.text, room)
		if len(parts) == 0 || len(parts)-1 > spare {
			parts = []string{e.text}
		}
		spare -= len(parts) - 1
		lines = append(lines, rich.Line{rich.Plain("  " + text.Pad(parts[0], room)), rich.Muted("  " + e.source)})
		for _, part := range parts[1:] {
			lines = append(lines, rich.Line{rich.Plain("  " + part)})
		}
	}
	if total > len(entries) {
		lines = append(lines, rich.Line{rich.Muted("  " + human.Number(total-len(entries)) + " more")})
	}
	return lines
}

// An entry is one thing in a list or a structure, masked.
type entry struct{ text, source string }

// entries returns the first entries in force, and how many there are in all.
func (t *Tab) entries(r *row, limit int) (entries []entry, total int) {
	resolution := t.resolve(r)
	for _, l := range slices.Backward(resolution.Layers) {
		if l.Standing != config.InForce && l.Standing != config.Inactive {
			continue
		}
		texts := entryTexts(r.Setting, inForceOf(l.Value, resolution.Value), limit)
		if r.Holds == schema.HookDefinitions {
			texts = t.hookTexts(l.Value)
		}
		for _, text := range texts {
			text = secret.Mask(text) // before wrapping can part a secret from the flag that marks it
			if !slices.ContainsFunc(entries, func(e entry) bool { return e.text == text }) {
				entries = append(entries, entry{text, l.File.Scope.Title()})
			}
		}
	}
	if r.Holds == schema.HookDefinitions || len(entries) < limit {
		return entries, len(entries)
	}
	return entries, max(resolution.Value.Len(), len(entries))
}

// inForceOf gives the members of one layer's object the values that they have in the end.
func inForceOf(layer, merged *jsonedit.Value) *jsonedit.Value {
	const maxMembers = 200 // more than any screen has lines
	members := layer.Fields()
	for _, m := range members[:min(len(members), maxMembers)] {
		if winner := merged.Get(m.Name); winner != nil && !jsonedit.Equal(winner, m.Value) {
			layer = layer.With(winner, m.Name)
		}
	}
	return layer
}

// entryTexts words the first entries of a list or a structure.
func entryTexts(s schema.Setting, value *jsonedit.Value, limit int) []string {
	masked := func(name string, v *jsonedit.Value) string {
		v = config.Redact(name, v)
		if v.Is(jsonedit.String) {
			return v.Text
		}
		return v.String()
	}
	var texts []string
	items := value.List()
	for i, item := range items[:min(len(items), limit)] {
		texts = append(texts, masked(config.ItemName(s.Name, value, i), item))
	}
	members := value.Fields()
	for _, m := range members[:min(len(members), limit)] {
		texts = append(texts, secret.Mask(m.Name)+" = "+masked(m.Name, m.Value))
	}
	return texts
}

// hookTexts words the hooks of one file. ccdial's own share the last line.
func (t *Tab) hookTexts(hooks *jsonedit.Value) []string {
	var texts []string
	own := 0
	for _, event := range hooks.Fields() {
		for _, group := range event.Value.List() {
			when := strings.TrimSpace(event.Name + " " + group.Get("matcher").Str())
			for _, hook := range group.Get("hooks").List() {
				if t.IsOwnHook != nil && t.IsOwnHook(hook) {
					own++
				} else {
					texts = append(texts, when+"  "+describeHook(hook))
				}
			}
		}
	}
	if own > 0 {
		texts = append(texts, "ccdial's own "+human.Count(own, "hook"))
	}
	return texts
}
