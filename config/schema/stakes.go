package schema

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ccdial/internal/jsonedit"
)

// A Stake is what depends on a value, beyond looks and comfort. A field may have several.
type Stake uint8

const (
	// Runs is for a command, or for something that brings commands with it, like a plugin.
	Runs Stake = 1 << iota
	// Sends is for a value that lets conversations or credentials go somewhere else.
	Sends
	// Grants is for a switch that widens what Claude may do while it is on, or a list of which
	// each entry does.
	Grants
	// Protects is for a switch that narrows it while it is on, or a list of which each entry does.
	Protects
	// Limits is for a list outside which nothing is allowed, while without it everything is.
	Limits
	// Deletes is for a number of days or records beyond which things are deleted. 0 keeps all.
	Deletes
	// Unknown is for a key or a variable of which the catalogue knows too little to say.
	Unknown
)

// A Consequence is one way in which a change runs, sends, loosens or deletes something.
type Consequence struct {
	Stake Stake    // one: Grants where something is allowed, Protects where a protection goes
	Path  []string // of the setting, or of a hook's event; it has no list indexes
	Event string   // for a hook
	// Matcher is set for a hook that goes from one matcher to another, to tell the two apart.
	Matcher string
	// Weakened is set for a guard that stays, and says which detail may make it do less.
	Weakened string
	// Edited names the fields that differ, for a hook that was there already.
	Edited []string
	// Value is the new value, the new entry of a list or the new handler of a hook. Where a
	// protection goes it is the old one. It is nil where the setting goes back to its default.
	Value *jsonedit.Value
	// File names, in place of all that, a skill, a script or another file whose contents are not judged.
	File string
}

// Loosens reports whether Claude may do more than before.
func (q Consequence) Loosens() bool { return q.Stake&(Grants|Protects) != 0 }

// Consequences lists all that a person has to agree to before the value at a path changes.
// Nil stands for no value, and an empty path for a whole file. Since another file may lie beneath,
// a lax value counts as loosening even where it is the default: pass the values in force to learn
// only what changes in the end.
func (c *Catalogue) Consequences(path []string, from, to *jsonedit.Value) []Consequence {
	from = nested(path, from)
	to = nested(path, to)
	w := stakeWalk{catalogue: c}
	for _, name := range memberNames(from, to) {
		f := cmp.Or(c.root.Child(name), preferences.Child(name))
		if f != nil && f.AliasOf != "" {
			f = c.root.Child(f.AliasOf)
		}
		w.compare(f, []string{name}, from.Get(name), to.Get(name))
	}
	return w.found
}

// Protects reports whether Claude could do more without the value at a path.
func (c *Catalogue) Protects(path []string, v *jsonedit.Value) bool {
	return slices.ContainsFunc(c.Consequences(path, v, nil), Consequence.Loosens)
}

// nested returns a file that holds nothing but the value, at its path.
func nested(path []string, v *jsonedit.Value) *jsonedit.Value {
	if v == nil {
		return nil
	}
	for _, step := range slices.Backward(path) {
		if IsIndex(step) {
			v = jsonedit.NewArray(v)
		} else {
			v = jsonedit.NewObject().With(v, step)
		}
	}
	return v
}

// memberNames lists the names in either of two objects, each once.
func memberNames(from, to *jsonedit.Value) []string {
	var names []string
	for _, m := range to.Fields() {
		names = append(names, m.Name)
	}
	kept := to.Index()
	for _, m := range from.Fields() {
		if kept[m.Name] == nil {
			names = append(names, m.Name)
		}
	}
	return names
}

type stakeWalk struct {
	catalogue *Catalogue
	found     []Consequence
}

func (w *stakeWalk) add(stakes Stake, path []string, v *jsonedit.Value) {
	for stake := Runs; stake <= Unknown; stake <<= 1 {
		if stakes&stake != 0 {
			w.found = append(w.found, Consequence{Stake: stake, Path: path, Value: v})
		}
	}
}

// compare finds the consequences at one path. The field is nil under an unknown key.
func (w *stakeWalk) compare(f *Field, path []string, from, to *jsonedit.Value) {
	from = unlessNull(from)
	to = unlessNull(to)
	switch {
	case jsonedit.Equal(from, to):
	case f == nil:
		w.compareEntries(Unknown, nil, path, nil, wholeEntry(to))
	case f.Each == &hookGroup:
		w.compareHooks(path, from, to)
	case f.Holds == EnvironmentVariable:
		w.compareEntries(w.catalogue.Variable(path[len(path)-1]).Stake, nil, path, nil, wholeEntry(to))
	case f.Lax != nil:
		statesLaxValue := from == nil && slices.Contains(f.Lax, to.Text)
		if statesLaxValue || f.laxness(to) > f.laxness(from) {
			w.add(Grants, path, to)
		}
	case f.Stake == Deletes:
		if f.keeps(to) < f.keeps(from) {
			w.add(Deletes, path, to)
		}
	case f.Stake == Limits:
		w.compareLimits(path, from, to)
	case f.Stake != 0 && f.Type&Switch != 0 && !from.Is(jsonedit.Array) && !to.Is(jsonedit.Array):
		w.compareSwitch(f, path, from, to)
	case f.Stake != 0, f.StakeOf != nil:
		w.compareEntries(f.Stake, f.StakeOf, path, entries(from), entries(to))
	case f.Fields != nil, f.Each != nil && f.Type&Object != 0:
		before := from.Index()
		after := to.Index()
		for _, name := range memberNames(from, to) {
			w.compare(f.Child(name), append(slices.Clip(path), name), before[name], after[name])
		}
	}
}

func unlessNull(v *jsonedit.Value) *jsonedit.Value {
	if v.Is(jsonedit.Null) {
		return nil
	}
	return v
}

// laxness is a value's place among the field's Lax choices, or -1 for a strict one.
func (f *Field) laxness(v *jsonedit.Value) int {
	if v == nil {
		return slices.Index(f.Lax, f.Default)
	}
	return slices.Index(f.Lax, v.Text)
}

// keeps returns how much a value of a field that deletes leaves alone.
func (f *Field) keeps(v *jsonedit.Value) float64 {
	if n := cmp.Or(v, f.DefaultValue()).Float(); n > 0 {
		return n
	}
	return math.Inf(1)
}

func (w *stakeWalk) compareSwitch(f *Field, path []string, from, to *jsonedit.Value) {
	switch on := cmp.Or(to, f.DefaultValue()).True(); {
	case on && !from.True():
		w.add(f.Stake&^Protects, path, to)
	case !on && f.Stake&Protects != 0 && (to != nil || !from.False()):
		w.add(Grants, path, to)
	}
}

func (w *stakeWalk) compareLimits(path []string, from, to *jsonedit.Value) {
	switch {
	case from == nil:
	case to == nil:
		w.add(Grants, path, nil)
	default:
		w.compareEntries(Grants, nil, path, entries(from), entries(to))
	}
}

// An entry is one thing that a value holds. Two with the same identity do the same.
type entry struct {
	identity string
	value    *jsonedit.Value
	matcher  string // of a hook
}

func wholeEntry(v *jsonedit.Value) []entry {
	if v == nil {
		return nil
	}
	return []entry{{identity: v.Key(), value: v}}
}

// entries returns the items of a list, or any other value as the only one.
func entries(v *jsonedit.Value) []entry {
	if !v.Is(jsonedit.Array) {
		return wholeEntry(v)
	}
	all := make([]entry, len(v.Items))
	for i, item := range v.Items {
		all[i] = entry{identity: item.Key(), value: item}
	}
	return all
}

// compareEntries finds the entries that came, and the protective ones that went.
func (w *stakeWalk) compareEntries(
	stake Stake, stakeOf func(*jsonedit.Value) Stake, path []string, from, to []entry,
) {
	if stakeOf == nil {
		stakeOf = func(*jsonedit.Value) Stake { return stake }
	}
	for _, added := range missingFrom(from, to) {
		w.add(stakeOf(added.value)&^Protects, path, added.value)
	}
	for _, removed := range missingFrom(to, from) {
		w.add(stakeOf(removed.value)&Protects, path, removed.value)
	}
}

// missingFrom returns the candidates that are not among the entries.
func missingFrom(entries, candidates []entry) []entry {
	present := make(map[string]bool, len(entries))
	for _, e := range entries {
		present[e.identity] = true
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(e entry) bool { return present[e.identity] })
}

// compareHooks goes by handler. One whose matcher changes counts as gone, and as new. One that only
// gets other details still guards, unless one of them weakens it.
func (w *stakeWalk) compareHooks(path []string, from, to *jsonedit.Value) {
	event := w.catalogue.Event(path[len(path)-1])
	added := missingFrom(handlers(from), handlers(to))
	removed := missingFrom(handlers(to), handlers(from))
	earlier := byAction(removed)
	for _, h := range added {
		q := Consequence{Stake: Runs, Path: path, Event: event.Name, Value: h.value}
		if old, isEdited := earlier[Identify(h.value, HookIdentity)]; isEdited {
			q.noteEdit(h, old)
		}
		isStricter := slices.Equal(q.Edited, []string{"onFailure"}) && h.value.Get("onFailure").Str() == "block"
		if !isStricter {
			w.found = append(w.found, q)
		}
	}
	if event.Guard {
		w.found = append(w.found, lostHooks(path, added, removed)...)
	}
}

// LostHooks lists the hooks of an event that go or do less, between two settings files.
// [Catalogue.Consequences] has these only for the events that guard a call.
func LostHooks(event string, from, to *jsonedit.Value) []Consequence {
	path := []string{"hooks", event}
	before := handlers(from.Get(path...))
	after := handlers(to.Get(path...))
	return lostHooks(path, missingFrom(before, after), missingFrom(after, before))
}

func lostHooks(path []string, added, removed []entry) (lost []Consequence) {
	later := byAction(added)
	for _, h := range removed {
		q := Consequence{Stake: Protects, Path: path, Event: path[len(path)-1], Value: h.value}
		next, isEdited := later[Identify(h.value, HookIdentity)]
		if isEdited && next.matcher != h.matcher {
			q.noteEdit(h, next)
		}
		isInPlace := isEdited && next.matcher == h.matcher
		if isInPlace {
			q.Weakened = weakening(h.value, next.value)
		}
		stillGuards := isInPlace && q.Weakened == ""
		if !stillGuards {
			lost = append(lost, q)
		}
	}
	return lost
}

func byAction(hooks []entry) map[string]entry {
	index := make(map[string]entry)
	for _, h := range hooks {
		index[Identify(h.value, HookIdentity)] = h
	}
	return index
}

// noteEdit says how a hook differs from another version of it.
func (q *Consequence) noteEdit(hook, other entry) {
	if hook.matcher != other.matcher {
		q.Matcher = cmp.Or(hook.matcher, "*")
		return
	}
	for _, name := range memberNames(other.value, hook.value) {
		if !jsonedit.Equal(other.value.Get(name), hook.value.Get(name)) {
			q.Edited = append(q.Edited, name)
		}
	}
}

// Hook names the hook of a consequence: "Stop hook", "PreToolUse hook for Bash", or
// "Stop hook with another timeout". It may quote a secret.
func (q Consequence) Hook() string {
	switch {
	case q.Matcher != "" && q.Stake == Runs:
		return q.Event + " hook with another matcher (" + q.Matcher + ")"
	case q.Matcher != "":
		return q.Event + " hook for " + q.Matcher
	case q.Weakened != "":
		return q.Event + " hook as it was (" + q.Weakened + ")"
	case q.Edited != nil:
		return q.Event + " hook with another " + strings.Join(q.Edited, " and ")
	}
	return q.Event + " hook"
}

// DefusingFields are the switches with which a guard stops nothing, or only once.
var DefusingFields = []string{"async", "asyncRewake", "once"}

// weakening names the first change by which a guard may do less, as in "timeout from 30 to 0.01",
// or returns "". Every change counts that is not known to be harmless.
func weakening(from, to *jsonedit.Value) string {
	unset := jsonedit.NewString("unset")
	for _, name := range memberNames(from, to) {
		before := from.Get(name)
		after := to.Get(name)
		isHarmless := jsonedit.Equal(before, after)
		switch name {
		case "statusMessage":
			isHarmless = true
		case "timeout":
			// Only for a command is the default known to be long.
			isKnown := after != nil || before == nil || to.Get("type").Str() == "command"
			isHarmless = isKnown && HookTimeout(to) >= HookTimeout(from)
		case "onFailure":
			isHarmless = isHarmless || before.Str() != "block"
		default:
			isHarmless = isHarmless || (slices.Contains(DefusingFields, name) && !after.True())
		}
		switch {
		case isHarmless:
		case before.IsContainer() || after.IsContainer(): // headers may hold secrets
			return name + " changed"
		default:
			return name + " from " + cmp.Or(before, unset).Text + " to " + cmp.Or(after, unset).Text
		}
	}
	return ""
}

// handlers lists those of an event's groups. A group without any may be a misplaced handler itself.
func handlers(groups *jsonedit.Value) []entry {
	var all []entry
	for _, group := range entries(groups) {
		matcher := group.value.Get("matcher").Str()
		for _, handler := range entries(cmp.Or(group.value.Get("hooks"), group.value)) {
			all = append(all, entry{matcher + "\x00" + handler.identity, handler.value, matcher})
		}
	}
	return all
}
