// Package form asks for any value that a [schema.Field] describes, and checks it as it is typed.
//
// A [Form] is a page for a list, map or structure. It holds a draft, and shows one level of it at a
// time or all of it as JSON. A [Dialog] lays a flat object out in a box, and [NewPrompt] asks for a
// single value. All three are made of the same [Row].
//
// None of them reads, runs or saves anything: the owner takes the result. What the field does not
// describe is shown and kept.
package form

import (
	"errors"
	"slices"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
)

// Options says what a form edits. The functions are optional.
type Options struct {
	Field    *schema.Field
	Scope    schema.Scope // of the file that the value is for
	ReadOnly bool
	Release  string // of Claude Code, which Field describes

	// NewerRelease is the installed one, if it is newer than that. It then decides, at the save, on
	// the values and names that Field does not have, apart from those that it is known to reject.
	NewerRelease string
	Rejected     func() []schema.Issue

	// Rows lists the top level, in place of the value's own entries. Add and
	// Remove then have to do those jobs there.
	Rows   func(draft *jsonedit.Value) []Row
	Add    func()
	Remove func(Row)
	// MoreKeys are further keys of the top level. The row may have no value.
	MoreKeys func(selected Row) []widget.Binding
	// Check is a further condition on what is typed.
	Check func(Row) error
	// Mark is a word or two after a row's value.
	Mark func(Row) rich.Span
	// Remarks are shown for the selected row, and for valid text as it is typed.
	Remarks func(Row) []rich.Line
	// Context is shown above the rows.
	Context func() []rich.Line
}

// A Form is a [widget.View] of a draft.
type Form struct {
	Options

	host  widget.Host
	base  *jsonedit.Value // what the draft started from; nil if absent
	draft *jsonedit.Value

	changed            bool
	baseIssues, issues []schema.Issue

	levels  []*level  // from the top down to the one on screen
	json    *jsonView // while it is open
	dialogs int       // how many are open
}

// New returns a form whose draft starts as value, which may be absent.
func New(options Options, value *jsonedit.Value) *Form {
	f := &Form{Options: options}
	f.levels = []*level{f.newLevel(Row{Field: options.Field, Label: options.Field.Label})}
	f.Rebase(value, value)
	return f
}

func (f *Form) Start(host widget.Host) { f.host = host }

// Base returns the value that the draft started from.
func (f *Form) Base() *jsonedit.Value { return f.base }

// Draft returns the draft, without what is still being typed as JSON.
func (f *Form) Draft() *jsonedit.Value { return f.draft }

// Unsaved reports whether the draft differs from its base.
func (f *Form) Unsaved() bool { return f.changed || (f.json != nil && f.json.edited) }

// AtTop reports whether the top level is on screen and no text is being typed.
func (f *Form) AtTop() bool {
	return len(f.levels) == 1 && f.json == nil && !f.level().search.Active
}

// Busy reports whether a question is open or the user is below the top level,
// so that a change to the draft could move what they are working on.
func (f *Form) Busy() bool { return f.dialogs > 0 || !f.AtTop() }

// Rebase replaces both the base and the draft, and returns to the top level.
func (f *Form) Rebase(base, draft *jsonedit.Value) {
	f.base = base
	f.baseIssues = f.issuesOf(base)
	f.levels = f.levels[:1]
	f.json = nil
	f.Set(draft)
}

// Set replaces the draft.
func (f *Form) Set(draft *jsonedit.Value) {
	f.draft = draft
	f.changed = !jsonedit.Equal(draft, f.base)
	f.issues = f.baseIssues
	if f.changed {
		f.issues = f.issuesOf(draft)
	}
	for len(f.levels) > 1 && !f.draft.Get(f.level().Path...).IsContainer() {
		f.levels = f.levels[:len(f.levels)-1]
	}
	f.fill(f.level())
}

func (f *Form) issuesOf(value *jsonedit.Value) []schema.Issue {
	if value == nil {
		return nil
	}
	return f.Field.Issues(value, f.Scope)
}

// Finish takes what has been typed as JSON into the draft, and returns the
// first reason not to save the draft. Faults that its base had are no reason.
func (f *Form) Finish() error {
	if f.json != nil {
		value, err := f.json.parse(f.json.field.Text())
		if err != nil {
			return err
		}
		f.json.edited = false
		f.Set(value)
	}
	return f.newFault(f.baseIssues, f.issues)
}

// MayBeNewer reports whether err is a fault that a later release of Claude Code may have made right.
func MayBeNewer(err error) bool {
	issue, ok := errors.AsType[schema.Issue](err)
	return ok && (issue.Kind == schema.WrongValue || issue.Kind == schema.UnknownKey)
}

// mayBeNewer reports whether the installed release has a say on the issue.
func (f *Form) mayBeNewer(issue schema.Issue) bool { return f.NewerRelease != "" && MayBeNewer(issue) }

// isUndecided reports whether it has not had that say against the issue's value.
func (f *Form) isUndecided(issue schema.Issue) bool {
	isSame := func(rejected schema.Issue) bool { return rejected.Value == issue.Value }
	return f.mayBeNewer(issue) && !slices.ContainsFunc(f.Rejected(), isSame)
}

func (f *Form) newFault(known, issues []schema.Issue) error {
	faults := slices.DeleteFunc(schema.NewIssues(known, issues), f.mayBeNewer)
	if len(faults) == 0 {
		return nil
	}
	fault := faults[0]
	fault.Path = slices.Concat([]string{f.Field.Name}, fault.Path)
	if fault.Value.Is(jsonedit.String) && fault.Kind == schema.FailedCheck {
		fault.Cause = schema.Cause{Kind: schema.Unmet, Detail: fault.Value.String() + ": " + fault.Cause.String()}
	}
	return errors.New(fault.Error())
}

// Push opens a dialog whose answer goes into the draft.
func (f *Form) Push(dialog widget.Dialog) {
	f.dialogs++
	f.host.Push(countedDialog{dialog, &f.dialogs})
}

// A countedDialog keeps the count of open dialogs.
type countedDialog struct {
	widget.Dialog
	open *int
}

func (c countedDialog) Closed() { *c.open-- }

func (f *Form) Keys() []widget.Binding {
	if f.json != nil {
		return f.jsonKeys()
	}
	l := f.level()
	if l.search.Active {
		return l.search.Keys()
	}
	row, hasRow := f.selected()
	keys := l.list.Keys()
	if !f.ReadOnly && f.canAdd(l) {
		keys = append(keys, widget.Key("a", "add", f.add))
	}
	edit := func() { f.Edit(row) }
	if row.Unfold != nil {
		keys = append(keys, widget.Key("enter space", "show", row.Unfold))
	}
	keys = append(keys,
		widget.Key("enter", f.verb(row), edit).When(hasRow),
		widget.Key("space", f.verb(row), edit).Quiet().When(hasRow),
		widget.Key("enter", "", nil))
	if !f.ReadOnly && row.Value != nil {
		keys = append(keys, f.entryKeys(row)...)
	}
	if f.MoreKeys != nil && f.showsTopEntries() {
		keys = append(keys, f.MoreKeys(row)...)
	}
	keys = append(keys, l.search.Keys()...)
	return append(keys,
		widget.Key("ctrl+j", "JSON", f.openJSON),
		widget.Key("esc", "up", f.up).When(len(f.levels) > 1))
}

// entryKeys remove, rename and reorder a row that has a value.
func (f *Form) entryKeys(row Row) []widget.Binding {
	l := f.level()
	isChild := len(row.Path) == len(l.Path)+1
	inList := isChild && l.Value.Is(jsonedit.Array)
	removeHelp := "remove"
	if row.Field.Required {
		removeHelp = ""
	}
	keys := []widget.Binding{
		widget.Key("delete", removeHelp, func() { f.remove(row) }),
		widget.Key("n", "rename", func() { f.rename(row) }).Quiet().When(isChild && row.freeName),
	}
	for _, key := range widget.ReorderKeys(func(by int) { f.shift(row, by) }) {
		keys = append(keys, key.Quiet().When(inList))
	}
	return keys
}

// showsTopEntries reports whether the top level is on screen, and is not a value of the wrong kind.
func (f *Form) showsTopEntries() bool { return len(f.levels) == 1 && !f.level().isWrongKind() }

// showsOwnRows reports whether the rows on screen come from [Options.Rows].
func (f *Form) showsOwnRows() bool { return f.Rows != nil && f.showsTopEntries() }
