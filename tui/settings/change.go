package settings

import (
	"cmp"
	"errors"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/tui/form"
	"ccdial/tui/widget"
)

// A slot is one setting in one file.
type slot struct{ file, key string }

// rowKeys returns what Enter does on a row, and its other keys.
func (t *Tab) rowKeys(r *row) (enter widget.Binding, more []widget.Binding) {
	if r == nil {
		return widget.Key("enter", "", nil), nil
	}
	help, act := t.action(r)
	enter = widget.Key("enter", help, func() {
		t.dropQuery()
		act()
	})
	space := widget.Key("space", "", act)
	if r.Field == nil {
		return enter, []widget.Binding{space}
	}

	switch {
	case r.open != nil || r.Type == 0 || r.Structured():
	case t.readOnly(r) != "":
		more = []widget.Binding{widget.Key("left right", "", act)}
	case r.isSwitch():
		more = t.switchKeys(r)
	case t.hasChoices(r):
		more = t.choiceKeys(r)
	}
	// What a scope cannot hold can still be taken out of it.
	reset := "reset"
	if t.saved(r) == nil {
		reset = ""
	}
	return enter, append(more,
		space,
		widget.Key("delete", reset, func() { t.reset(r) }),
		widget.Key("e", "open file", func() { t.openFile(r) }))
}

// action returns the main thing that can be done with a row. Its words are equally long, so that
// the hint line stands still as the cursor moves.
func (t *Tab) action(r *row) (help string, act func()) {
	edit := func() { t.host.Push(t.Edit(r.Setting)) }
	switch {
	case r.id == moreID:
		return "show", t.toggleMore
	case r.open != nil:
		return "open", func() { t.host.Push(r.open()) }
	case r.Type == 0:
		return "view", func() { t.view(r) }
	case r.Structured() && t.readOnly(r) != "":
		return "view", edit
	case r.Structured():
		return "edit", edit
	case t.readOnly(r) != "":
		return "why?", func() { t.host.Warn("Read-only: " + t.readOnly(r)) }
	case r.isSwitch():
		return "edit", func() { t.save(r, t.opposite(r)) }
	case t.hasChoices(r):
		return "edit", func() { t.pick(r) }
	}
	return "edit", func() { t.prompt(r) }
}

// isSwitch also holds for a setting whose only choice is set or not.
func (r *row) isSwitch() bool { return r.Type == schema.Switch || len(r.Choices) == 1 }

// opposite returns the value that a switch does not have.
func (t *Tab) opposite(r *row) *jsonedit.Value {
	switch {
	case r.Type == schema.Switch:
		return jsonedit.NewBool(!t.startingValue(r).True())
	case t.saved(r) == nil:
		return jsonedit.NewString(r.Choices[0])
	}
	return nil
}

func (t *Tab) switchKeys(r *row) []widget.Binding {
	other := t.opposite(r)
	toggle := func() { t.save(r, other) }
	if t.loosens(r, other) {
		refuse := func() { t.host.Warn("That loosens permissions. Press Space to be asked.") }
		return []widget.Binding{widget.Key("left right", "", refuse)}
	}
	return []widget.Binding{widget.Key("left", "change", toggle), widget.Key("right", "change", toggle)}
}

func (t *Tab) hasChoices(r *row) bool {
	_, offered := t.offers.of(r.Setting)
	return offered || namesItem(r) || r.Choices != nil
}

func (t *Tab) choiceKeys(r *row) []widget.Binding {
	space := widget.Key("space", "next choice", func() { t.step(r, 1) })
	if r.Choices == nil && !r.stepsOnSpace() {
		space = widget.Key("space", "type a value", func() { t.prompt(r) })
	}
	return []widget.Binding{
		widget.Key("left", "change", func() { t.step(r, -1) }),
		widget.Key("right", "change", func() { t.step(r, 1) }),
		space.Quiet(),
		widget.Key("p", "", func() { t.pick(r) }),
	}
}

// stepsOnSpace holds for the default model and the default agent. Space types other free text.
func (r *row) stepsOnSpace() bool {
	return !r.isUnderMore() && (r.Holds == schema.ModelChoice || r.Holds == schema.AgentName)
}

// openFile opens the user's editor on the row's value: the selected scope's, or else the highest.
func (t *Tab) openFile(r *row) {
	file := t.file(r)
	layers := t.resolve(r).Layers
	if file.Saved(r.Path...) == nil && len(layers) > 0 {
		file = layers[len(layers)-1].File
	}
	if file.State == config.Missing {
		t.host.Note("There is no " + t.ws.Config.Short(file.Path) + " yet. Saving a value makes it.")
		return
	}
	line := 1
	if saved := file.Saved(r.Path...); saved != nil {
		line = saved.Line()
	}
	t.host.Edit(file.Path, line, t.ws.Reload)
}

// saved returns what the selected scope holds, or will once the saves under way are done.
func (t *Tab) saved(r *row) *jsonedit.Value {
	file := t.file(r)
	if value, waiting := t.pending[slot{file.Path, r.Key()}]; waiting {
		return value
	}
	return file.Saved(r.Path...)
}

// startingValue returns the value that a change starts from.
func (t *Tab) startingValue(r *row) *jsonedit.Value {
	return cmp.Or(t.saved(r), t.resolve(r).OrDefault())
}

// heading is the title of a dialog that changes the row.
func (t *Tab) heading(r *row) string { return r.label + " · " + t.file(r).Scope.Title() }

// reset asks first when a whole list or structure would go. One that protects something is asked
// about by the save, which names the entries.
func (t *Tab) reset(r *row) {
	saved := t.saved(r)
	scope := t.file(r).Scope.Title()
	switch {
	case saved == nil:
		t.host.Note("Not set in " + scope + ", so there is nothing to reset.")
	case saved.Len() == 0 || t.loosens(r, nil):
		t.save(r, nil)
	default:
		loss := "This removes " + config.Count(r.Setting, saved) + " from " + scope + ". u takes it back."
		t.host.Push(&widget.Confirm{
			Heading: "Reset " + r.label,
			Body:    []rich.Line{{rich.Plain(loss)}},
			Yes:     "Reset",
			OnYes:   func() { t.save(r, nil) },
		})
	}
}

// save sets the row's value at the selected scope, or with nil resets it.
func (t *Tab) save(r *row, value *jsonedit.Value) {
	title, edits := t.change(r, t.saved(r), value)
	// The next key builds on this value, unless the user may yet say no to it.
	at := slot{t.file(r).Path, r.Key()}
	if !t.loosens(r, value) {
		t.pending[at] = value
	}
	t.ws.SaveByKey(t.host, title, edits, func(result store.Result, err error) {
		if t.pending[at] == value {
			delete(t.pending, at)
		}
		t.report(r, result, err)
	})
}

// change returns edits that fail, and change nothing, unless the file still holds what was seen.
func (t *Tab) change(r *row, seen, value *jsonedit.Value) (title string, edits []store.Edit) {
	t.pinned[r.id] = true
	title = "set " + r.Key()
	if value == nil {
		title = "unset " + r.Key()
	}
	target := t.file(r).Target
	return title, []store.Edit{store.Expect(target, r.Path, seen), store.Set(target, r.Path, value)}
}

func (t *Tab) report(r *row, result store.Result, err error) {
	t.ws.ReportOn(t.host, t.file(r).Target, r.Setting)(result, err)
	if err == nil && t.AfterSave != nil {
		t.AfterSave(t.host, r.Setting)
	}
}

// undo forgets the saves under way, since it may take one of them back.
func (t *Tab) undo() {
	clear(t.pending)
	t.ws.Undo(t.host, 0)
}

// view shows a value that there is no editor for, as the catalogue does not know it.
func (t *Tab) view(r *row) {
	message := &widget.Message{Heading: r.label}
	for line := range strings.SplitSeq(config.Redact(r.Key(), t.startingValue(r)).Indent(), "\n") {
		message.Body = append(message.Body, rich.Line{rich.Plain(line)})
	}
	t.host.Push(message)
}

// prompt asks for the row's value as text.
func (t *Tab) prompt(r *row) {
	file := t.file(r)
	seen := file.Saved(r.Path...)
	parse := func(typed string) (*jsonedit.Value, error) {
		typed = strings.TrimSpace(typed)
		if typed == "" {
			return nil, errors.New("type a value, or press Ctrl+R to reset")
		}
		value, err := store.ParseValue(r.Setting, typed)
		if err != nil || value == nil {
			return nil, err
		}
		err = r.Validate(value, file.Scope)
		if t.mayHaveNewerValues(r) && form.MayBeNewer(err) {
			return value, nil
		}
		return value, err
	}
	accept := func(value *jsonedit.Value, done func(error)) {
		title, edits := t.change(r, seen, value)
		t.ws.Save(t.host, title, edits, func(result store.Result, err error) {
			_, conflict := errors.AsType[*store.ConflictError](err)
			switch {
			case conflict:
				seen = t.saved(r)
				theirs := config.Summary(r.Setting, seen)
				done(errors.New("another program has changed it to " + theirs + "; Enter saves yours anyway"))
			case err != nil:
				done(t.ws.Explain(err))
			default:
				done(nil)
				t.report(r, result, nil)
			}
		})
	}

	start := form.Row{Path: r.Path, Field: r.Field}
	if !seen.IsContainer() {
		start.Value = seen
	}
	p := form.NewPrompt(t.heading(r), start, parse, accept)
	p.Field.Placeholder = r.Default
	p.Extra = []widget.Binding{widget.Key("ctrl+r", "reset", func() {
		p.Close()
		t.reset(r)
	})}
	t.host.Push(p)
}
