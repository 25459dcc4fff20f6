// Package form edits any list, map or structure that a [schema.Field]
// describes. It holds a draft, shows one level of it at a time or all of it as
// JSON, and checks each value as it is typed.
//
// A form reads and runs nothing, and does not save: its owner takes the draft.
// What the field does not describe is shown and kept.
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

	levels  []*level // from the top down to the one on screen
	source  *source  // the JSON view, while it is open
	dialogs int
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
func (f *Form) Unsaved() bool { return f.changed || f.source != nil && f.source.edited }

// AtTop reports whether the top level is on screen and no text is being typed.
func (f *Form) AtTop() bool { return len(f.levels) == 1 && f.source == nil && !f.level().search.Active }

// Busy reports whether a question is open or the user is below the top level,
// so that a change to the draft could move what they are working on.
func (f *Form) Busy() bool { return f.dialogs > 0 || !f.AtTop() }

// Rebase replaces both the base and the draft, and returns to the top level.
func (f *Form) Rebase(base, draft *jsonedit.Value) {
	f.base, f.baseIssues = base, f.issuesOf(base)
	f.levels, f.source = f.levels[:1], nil
	f.Set(draft)
}

// Set replaces the draft.
func (f *Form) Set(draft *jsonedit.Value) {
	f.draft, f.changed, f.issues = draft, !jsonedit.Equal(draft, f.base), f.baseIssues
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
	if f.source != nil {
		value, err := f.source.parse(f.source.field.Text())
		if err != nil {
			return err
		}
		f.source.edited = false
		f.Set(value)
	}
	return f.newFault(f.baseIssues, f.issues)
}

func (f *Form) newFault(known, issues []schema.Issue) error {
	faults := schema.NewIssues(known, issues)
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
	f.host.Push(counted{dialog, &f.dialogs})
}

type counted struct {
	widget.Dialog
	open *int
}

func (c counted) Closed() { *c.open-- }

func (f *Form) Keys() []widget.Binding {
	if f.source != nil {
		return f.sourceKeys()
	}
	l := f.level()
	if l.search.Active {
		return l.search.Keys()
	}
	row, hasRow := f.selected()
	container := f.draft.Get(l.Path...)
	edits := !f.ReadOnly
	inList := hasRow && container.Is(jsonedit.Array) && len(row.Path) == len(l.Path)+1
	add, remove, more := f.add, f.remove, []widget.Binding(nil)
	if len(f.levels) == 1 && (container == nil || l.opens()) {
		if f.Rows != nil {
			add, remove = f.Add, f.Remove
		}
		if f.MoreKeys != nil {
			more = f.MoreKeys(row)
		}
	}
	return slices.Concat(l.list.Keys(), []widget.Binding{
		widget.Key("a", "add", add).When(edits && f.canAdd(l)),
		widget.Key("enter", f.verb(row), func() { f.Edit(row) }).When(hasRow),
		widget.Key("space", f.verb(row), func() { f.Edit(row) }).Quiet().When(hasRow),
		widget.Key("enter", "", nil),
		widget.Key("delete", "", func() { remove(row) }).When(edits && row.Value != nil && row.Field.Required),
		widget.Key("delete", "remove", func() { remove(row) }).When(edits && row.Value != nil),
		widget.Key("n", "rename", func() { f.rename(row) }).Quiet().When(edits && row.freeName && len(row.Path) == len(l.Path)+1),
		widget.Key("ctrl+up", "reorder", func() { f.shift(row, -1) }).Quiet().When(edits && inList),
		widget.Key("ctrl+down", "reorder", func() { f.shift(row, 1) }).Quiet().When(edits && inList),
	}, more, l.search.Keys(), []widget.Binding{
		widget.Key("ctrl+j", "JSON", f.openSource),
		widget.Key("esc", "up", f.up).When(len(f.levels) > 1),
	})
}
