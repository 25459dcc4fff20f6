package schema

import (
	"cmp"
	"slices"
	"strconv"

	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
)

// A Result is what Claude Code makes of one file.
type Result struct {
	Value  *jsonedit.Value // what survives; nil when the file is dropped
	Issues []Issue
	Fatal  bool // a managed file from which Claude Code will not start

	NewerKeys [][]string // the settings that the catalogue lacks, and the program knows
}

// Check reads the object of a settings file as Claude Code reads it in the scope.
// The values that survive keep their places in the file.
func (catalogue *Catalogue) Check(root *jsonedit.Value, scope Scope) Result {
	c := checker{catalogue: catalogue, scope: scope, managed: scope == Managed}
	return c.file(root)
}

func (c *checker) file(root *jsonedit.Value) Result {
	if c.scope == Preferences {
		value, _ := c.value(c.catalogue.Root(c.scope), root)
		return Result{Value: value, Issues: c.issues}
	}
	misplaced, hooksLost := c.misplacedHooks(root)
	if c.ruling.loadsFile() {
		c.tolerateMisplaced()
		misplaced = false
		hooksLost = false
	}
	value, ok := c.value(c.catalogue.Root(c.scope), c.withoutAliases(root))
	hooksLost = hooksLost || c.guardBroken
	switch {
	case c.managed:
		return c.finishManaged(value, hooksLost)
	case !ok || c.voided || hooksLost || misplaced:
		return Result{Issues: c.issues}
	}
	return Result{Value: value, Issues: c.issues}
}

// Issues returns all that is wrong with a value of the field in a file of the scope, with paths
// that start at the value.
func (f *Field) Issues(v *jsonedit.Value, scope Scope) []Issue {
	c := checker{scope: scope}
	c.value(f, v)
	return c.issues
}

// Validate returns the first reason not to save a value as the setting, in a file of the scope.
func (s Setting) Validate(v *jsonedit.Value, scope Scope) error {
	if s.Since != "" {
		cause := Cause{Kind: TooNew, Name: s.Since}
		return Issue{Kind: OutOfScope, Effect: LeftOut, Cause: cause, Value: v, Field: s.Field}
	}
	c := checker{scope: scope}
	for _, name := range s.Path {
		c.enter(name)
	}
	c.value(s.Field, s.Respell(nil, v))
	if len(c.issues) == 0 {
		return nil
	}
	first := c.issues[0]
	first.Path = first.Path[len(s.Path):]
	return first
}

type checker struct {
	catalogue *Catalogue // nil while a single value is checked
	ruling    *ruling    // nil unless the program has been asked
	scope     Scope
	managed   bool
	issues    []Issue
	steps     []step

	outOfScope  bool // already said of an object around this value
	inGuard     bool
	guardBroken bool
	voided      bool // by a value that no enclosing field can contain
}

// A step of the current path stays a number until an issue needs it as text.
type step struct {
	name  string
	index int
}

func (c *checker) enter(name string) { c.steps = append(c.steps, step{name, -1}) }
func (c *checker) leave()            { c.steps = c.steps[:len(c.steps)-1] }

func (c *checker) name() string {
	if len(c.steps) == 0 {
		return ""
	}
	return c.steps[len(c.steps)-1].name
}

func (c *checker) path() []string {
	path := make([]string, len(c.steps))
	for i, s := range c.steps {
		path[i] = s.name
		if s.index >= 0 {
			path[i] = strconv.Itoa(s.index)
		}
	}
	return path
}

// report records an issue at the current path. One that is FileDropped stays so unless a field
// around it settles for less.
func (c *checker) report(kind Kind, effect Effect, f *Field, v *jsonedit.Value, cause Cause) {
	path := c.path()
	issue := Issue{Kind: kind, Effect: effect, Cause: cause, Path: path, Lost: path, Value: v, Field: f}
	if effect == FileDropped {
		issue.Lost = nil
	}
	c.issues = append(c.issues, issue)
}

// settle limits the issues reported since mark to the value at the current path.
func (c *checker) settle(mark int, effect Effect) {
	path := c.path()
	for i := mark; i < len(c.issues); i++ {
		issue := &c.issues[i]
		unknownVariant := issue.Field.Tag != "" && issue.Kind == WrongValue
		if issue.Effect != FileDropped || (c.voided && unknownVariant) {
			continue
		}
		issue.Effect = effect
		issue.Lost = path
	}
}

// entry checks one entry of a container and applies the cost of its being wrong. It returns the
// value to keep, which is nil if none, and whether the container is still right.
func (c *checker) entry(f *Field, v, container *jsonedit.Value) (*jsonedit.Value, bool) {
	if v.Kind == jsonedit.Null && f.Null == NullIsAbsent {
		c.report(WrongValue, LeftOut, f, v, Cause{Kind: ReadAsAbsent, Name: "null"})
		return nil, true
	}
	isOff := (c.forgivesSpelling() && v.Text == "false") || (f.Coerce != nil && v.False())
	if isOff && f.Strictest == `"disable"` {
		c.report(WrongValue, LeftOut, f, v, Cause{Kind: ReadAsAbsent, Name: "false"})
		return nil, true
	}
	mark := len(c.issues)
	kept, ok := c.value(f, v)
	if ok {
		return kept, true
	}
	cost := f.Cost
	if cost == IgnoredUnlessMasking {
		cost = Ignored
		if container.Get("mode").Str() == "mask" {
			cost = VoidsParent
		}
	}
	switch {
	case cost == Replaced, c.hasStandIn(f, v):
		c.settle(mark, StandsIn)
		strictest, _ := jsonedit.ParseValue(f.Strictest)
		return derived(strictest, v), true
	case c.inGuard || cost == VoidsParent || (cost == VoidsFile && !c.containsFault()):
		return nil, false
	}
	c.settle(mark, LeftOut)
	return nil, true
}

// derived gives a tree the place of the value that it stands for.
func derived(v, source *jsonedit.Value) *jsonedit.Value {
	v = v.At(source)
	v.Items = slices.Clone(v.Items)
	v.Members = slices.Clone(v.Members)
	for i := range v.Items {
		v.Items[i] = derived(v.Items[i], source)
	}
	for i := range v.Members {
		v.Members[i].Value = derived(v.Members[i].Value, source)
		v.Members[i].Start = source.Start
	}
	return v
}

// value checks a value and what is inside it. It returns the same pointer when nothing changes.
func (c *checker) value(f *Field, raw *jsonedit.Value) (*jsonedit.Value, bool) {
	v := c.coerce(f, raw)
	if f.Scopes != 0 && f.Scopes&c.scope == 0 && !c.outOfScope {
		c.outOfScope = true
		defer func() { c.outOfScope = false }()
		if f.Stripped {
			c.report(OutOfScope, LeftOut, f, raw, Cause{Kind: WrongScope, WorksIn: f.Scopes})
			return nil, true
		}
		c.report(OutOfScope, Loads, f, raw, Cause{Kind: WrongScope, WorksIn: f.Scopes})
	}
	if kept, decided := c.overruled(f, raw); decided {
		return kept, true
	}
	if cause := f.mismatch(v); cause.Kind != 0 && !f.Unchecked {
		c.report(WrongValue, FileDropped, f, raw, cause)
		return nil, false
	}
	ok := true
	switch {
	case f.Unchecked:
	case v.Kind == jsonedit.Array && f.Each != nil:
		v, ok = c.list(f, v)
	case v.Kind == jsonedit.Object && f.Tag != "":
		v, ok = c.variant(f, v)
	case v.Kind == jsonedit.Object && (f.Fields != nil || f.Each != nil):
		v, ok = c.object(f, v)
	}
	if !ok || v == nil {
		return nil, ok
	}
	if f.Check != nil {
		if err := f.Check(v); err != nil {
			c.report(FailedCheck, FileDropped, f, raw, unmet(err))
			return nil, false
		}
	}
	if f.CheckName != nil {
		if err := f.CheckName(c.name(), v); err != nil {
			c.report(FailedCheck, FileDropped, f, raw, unmet(err))
			return nil, false
		}
	}
	c.advise(f, v, raw)
	if f.Expand != nil {
		v = f.Expand(v, raw)
	}
	return v, true
}

func (c *checker) coerce(f *Field, v *jsonedit.Value) *jsonedit.Value {
	quotable := f.Type == Switch && (f.Quotable || f.Strictest != "")
	quoted := v.Str() == "true" || v.Str() == "false"
	if quotable && quoted && c.forgivesSpelling() {
		c.report(Unwise, Loads, f, v, Cause{Kind: InQuotes, Name: v.Text})
		return jsonedit.NewBool(v.Text == "true").At(v)
	}
	if f.Coerce != nil && !(c.managed && f.StrictInPolicy) {
		if other := f.Coerce(v); other != v {
			return derived(other, v)
		}
	}
	return v
}

// mismatch says how a value fails the field's type, choices or range. The Cause is zero if it fits.
func (f *Field) mismatch(v *jsonedit.Value) Cause {
	hint := ""
	switch {
	case !f.Type.Allows(v.Kind):
	case v.Kind == jsonedit.Number && f.Type != 0 && !f.Range.Contains(v.Float()):
	case v.Kind == jsonedit.String && f.Choices != nil && !f.Open && !slices.Contains(f.Choices, v.Text):
		hint = DidYouMean(Nearest(v.Text, f.Choices))
	default:
		return Cause{}
	}
	return Cause{Kind: Unmet, Detail: "expected " + f.Expects() + ", found " + describe(v) + hint}
}

func describe(v *jsonedit.Value) string {
	if v.IsContainer() || len(v.Text) > 40 {
		return v.Kind.String()
	}
	return secret.Mask(v.String())
}

func (c *checker) advise(f *Field, v, raw *jsonedit.Value) {
	if f.Advise != nil {
		if err := f.Advise(c.name(), v); err != nil {
			c.report(Unwise, Loads, f, raw, unmet(err))
		}
	}
	if c.outOfScope {
		return
	}
	if f.Limit != nil {
		if cause := f.Limit(c.name(), v, c.scope); cause.Kind != 0 {
			c.report(OutOfScope, Loads, f, raw, cause)
		}
	}
	if f.Use == RepositoryRestricts && c.scope&Repository != 0 && f.Strictness(v) == 0 {
		c.report(OutOfScope, Loads, f, raw, Cause{Kind: OnlyRestricts, Name: v.Text, WorksIn: User})
	}
}

// Strictness ranks the values of a field that repositories may only restrict. The laxest is 0.
func (f *Field) Strictness(v *jsonedit.Value) int {
	if v.Is(jsonedit.Bool) {
		strict := cmp.Or(f.Strictest, "true")
		if v.Text == strict {
			return 1
		}
		return 0
	}
	return max(slices.Index(f.Choices, v.Str()), 0)
}

func (c *checker) list(f *Field, v *jsonedit.Value) (*jsonedit.Value, bool) {
	items := make([]*jsonedit.Value, 0, len(v.Items))
	allOK := true
	for i, item := range v.Items {
		c.steps = append(c.steps, step{index: i})
		kept, ok := c.entry(f.Each, item, v)
		c.leave()
		allOK = allOK && ok
		if kept != nil {
			items = append(items, kept)
		}
	}
	switch {
	case slices.Equal(items, v.Items):
		return v, allOK
	case c.managed && len(items) == 0 && c.vanishesWhenEmptied(f):
		return nil, allOK
	}
	return jsonedit.NewArray(items...).At(v), allOK
}

func (c *checker) variant(f *Field, v *jsonedit.Value) (*jsonedit.Value, bool) {
	if variant := f.Variant(v); variant != f {
		return c.object(variant, v)
	}
	if c.ruling.accepts(v.Get(f.Tag)) {
		return v, true
	}
	c.enter(f.Tag)
	defer c.leave()
	tag := &Field{Name: f.Tag, Type: Text, Choices: Names(f.Variants)}
	if v.Get(f.Tag) == nil {
		c.report(MissingField, FileDropped, tag, v, Cause{Kind: Absent, Detail: tag.Expects()})
		return nil, false
	}
	// A kind of marketplace that this release does not know drops the file, though a malformed one
	// would not.
	if f.Tag == "source" && v.Get(f.Tag).Is(jsonedit.String) && !c.managed {
		c.voided = true
		tag.Tag = f.Tag
	}
	c.report(WrongValue, FileDropped, tag, v.Get(f.Tag), tag.mismatch(v.Get(f.Tag)))
	return nil, false
}

func (c *checker) object(f *Field, v *jsonedit.Value) (*jsonedit.Value, bool) {
	fields := v.Fields()
	members := make([]jsonedit.Member, 0, len(fields))
	allOK := true
	for _, m := range fields {
		c.enter(m.Name)
		kept, ok := c.member(f, m, v)
		c.leave()
		allOK = allOK && ok
		if kept != nil {
			members = append(members, jsonedit.Member{Name: m.Name, Value: kept, Start: m.Start})
		}
	}
	for required := range All(f.Fields) {
		if required.Required && v.Get(required.Name) == nil {
			c.enter(required.Name)
			c.report(MissingField, FileDropped, required, v, Cause{Kind: Absent, Detail: required.Expects()})
			c.leave()
			allOK = false
		}
	}
	if slices.Equal(members, v.Members) {
		return v, allOK
	}
	kept := jsonedit.NewObject(members...)
	if c.managed {
		kept = c.withoutUnbalancedGrants(f, v, kept)
	}
	if kept.Len() > 0 {
		return kept.At(v), allOK
	}
	emptiedPolicy := c.managed && c.vanishesWhenEmptied(f) && slices.ContainsFunc(fields, f.knows)
	if f.RunsAsHook || emptiedPolicy {
		return nil, allOK
	}
	return kept.At(v), allOK
}

func (c *checker) member(parent *Field, m jsonedit.Member, object *jsonedit.Value) (*jsonedit.Value, bool) {
	f := parent.Child(m.Name)
	if f == nil {
		if kept, decided := c.overruled(f, m.Value); decided {
			return kept, true
		}
	}
	switch {
	case m.Name == "__proto__":
		return nil, true
	case f == nil && parent.KeepsUnknown:
		c.report(UnknownKey, Loads, parent, m.Value, Cause{Kind: NotInCatalogue})
		return m.Value, true
	case f == nil:
		c.report(UnknownKey, LeftOut, parent, m.Value, Cause{Kind: NotInCatalogue})
		return nil, true
	case f.Since != "":
		return nil, c.tooNew(f, m.Value, object)
	case f.guard && m.Value.Kind != jsonedit.Null:
		c.inGuard = true
		kept, ok := c.entry(f, m.Value, object)
		c.inGuard = false
		c.guardBroken = c.guardBroken || !ok
		return kept, true
	}
	return c.entry(f, m.Value, object)
}

// tooNew reports a key that the release lacks, and returns whether its object is still right.
func (c *checker) tooNew(f *Field, v, object *jsonedit.Value) bool {
	if f.mayBeChecked {
		present := *f
		present.Since = ""
		mark := len(c.issues)
		holder := &Field{Each: &present}
		_, ok := c.member(holder, jsonedit.Member{Name: f.Name, Value: v}, object)
		if slices.ContainsFunc(c.issues[mark:], func(i Issue) bool { return i.Effect == FileDropped }) {
			return ok
		}
		c.issues = c.issues[:mark]
	}
	c.report(OutOfScope, LeftOut, f, v, Cause{Kind: TooNew, Name: f.Since})
	return true
}

// withoutAliases gives keys their real names. An alias beside the real key is left out.
func (c *checker) withoutAliases(root *jsonedit.Value) *jsonedit.Value {
	for _, m := range root.Fields() {
		f := c.catalogue.root.Child(m.Name)
		if f == nil || f.AliasOf == "" || f.Since != "" {
			continue
		}
		if real := root.Get(f.AliasOf); real == nil || real.Kind == jsonedit.Null {
			root = root.With(m.Value, f.AliasOf).Without(m.Name).At(root)
			continue
		}
		c.enter(m.Name)
		c.report(FailedCheck, LeftOut, f, m.Value, Cause{Kind: AliasBesideKey, Name: f.AliasOf})
		c.leave()
		root = root.Without(m.Name).At(root)
	}
	return root
}
