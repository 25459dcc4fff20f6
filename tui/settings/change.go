package settings

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
)

// A slot is one setting in one file.
type slot struct{ file, key string }

func (t *Tab) rowKeys(r *row) []widget.Binding {
	switch {
	case r == nil:
		return nil
	case r.id == moreID:
		return []widget.Binding{widget.Key("enter space", "show", t.toggleMore)}
	}
	open := func() { t.host.Push(r.open()) }
	if r.Field == nil {
		return []widget.Binding{widget.Key("enter space", "open", open)}
	}

	// What a scope cannot hold can still be taken out of it.
	reset := widget.Key("delete", "reset", func() { t.reset(r) })
	if t.saved(r) == nil {
		reset = widget.Key("delete", "", func() { t.reset(r) })
	}
	readOnly := t.readOnly(r)
	switch {
	case r.open != nil:
		return []widget.Binding{widget.Key("enter space", "open", open), reset}
	case r.Type == 0:
		return []widget.Binding{widget.Key("enter space", "view", func() { t.view(r) }), reset}
	case r.Structured():
		verb := "edit"
		if readOnly != "" {
			verb = "view"
		}
		return []widget.Binding{widget.Key("enter space", verb, func() { t.host.Push(t.Edit(r.Setting)) }), reset}
	case readOnly != "":
		return []widget.Binding{widget.Key("left right space", "", func() { t.host.Warn("Read-only: " + readOnly) }), reset}
	}

	step := func(by int) func() { return func() { t.step(r, by) } }
	space := widget.Key("space", "next choice", step(1)).Quiet()
	if r.Type != schema.Switch && r.Choices == nil && r.Key() != "model" && r.Key() != "agent" {
		space = widget.Key("space", "edit", func() { t.prompt(r) })
	}
	stepping := r.Type == schema.Switch || r.Choices != nil || offered(r.Setting)
	return []widget.Binding{
		widget.Key("left", "change", step(-1)).When(stepping),
		widget.Key("right", "change", step(1)).When(stepping),
		space,
		widget.Key("p", "pick", func() { t.pick(r) }).When(stepping && r.Type != schema.Switch && len(r.Choices) != 1),
		reset,
	}
}

// saved returns what the selected scope holds, or will once the saves under way are done.
func (t *Tab) saved(r *row) *jsonedit.Value {
	file := t.file(r)
	if value, waiting := t.pending[slot{file.Path, r.Key()}]; waiting {
		return value
	}
	return file.Saved(r.Path...)
}

// start returns the value that a change starts from.
func (t *Tab) start(r *row) *jsonedit.Value {
	return cmp.Or(t.saved(r), t.resolve(r).OrDefault())
}

// step saves the next choice, or the previous one.
func (t *Tab) step(r *row, by int) {
	switch {
	case r.Type == schema.Switch:
		t.save(r, jsonedit.NewBool(!t.start(r).True()), nil)
		return
	case len(r.Choices) == 1 && t.saved(r) != nil:
		t.save(r, nil, nil)
		return
	}
	choices := t.choices(r)
	if len(choices) == 0 {
		t.pick(r)
		return
	}
	t.ask(r.Setting, nil)
	i := slices.IndexFunc(choices, func(c Offer) bool { return c.Value == t.start(r).Str() })
	if i < 0 && by < 0 {
		i = 0
	}
	t.save(r, jsonedit.NewString(choices[(i+by+len(choices))%len(choices)].Value), nil)
}

// reset asks first when a whole list or structure would go.
func (t *Tab) reset(r *row) {
	saved := t.saved(r)
	switch {
	case saved == nil:
		t.host.Flash("Not set in " + t.file(r).Scope.Title() + ", so there is nothing to reset.")
	case saved.Len() == 0:
		t.save(r, nil, nil)
	default:
		loss := "This removes " + config.Count(r.Setting, saved) + " from " + t.file(r).Scope.Title() + ". u takes it back."
		t.host.Push(&widget.Confirm{
			Heading: "Reset " + r.label, Yes: "Reset", OnYes: func() { t.save(r, nil, nil) },
			Body: []rich.Line{{rich.Plain(loss)}},
		})
	}
}

// save sets the row's value at the selected scope, or with nil resets it. A nil done reports the outcome.
func (t *Tab) save(r *row, value *jsonedit.Value, done func(error)) {
	t.saveOver(t.saved(r), r, value, done)
}

// saveOver fails, and changes nothing, unless the file still holds what the user has seen.
func (t *Tab) saveOver(seen *jsonedit.Value, r *row, value *jsonedit.Value, done func(error)) {
	target, title := t.file(r).Target, "set "+r.Key()
	if value == nil {
		title = "un" + title
	}
	at := slot{target.Path, r.Key()}
	t.pending[at], t.pinned[r.id] = value, true
	edits := []store.Edit{store.Expect(target, r.Path, seen), store.Set(target, r.Path, value)}
	t.ws.Save(t.host, title, edits, func(result store.Result, err error) {
		if t.pending[at] == value {
			delete(t.pending, at)
		}
		if done != nil {
			done(err)
		}
		if done == nil || err == nil {
			t.ws.Report(t.host, result, err)
		}
	})
}

// undo forgets the saves under way, since it may take one of them back.
func (t *Tab) undo() {
	clear(t.pending)
	t.ws.Undo(t.host, 0)
}

// view shows a value that there is no editor for, as the catalogue does not know it.
func (t *Tab) view(r *row) {
	message := &widget.Message{Heading: r.label}
	for line := range strings.SplitSeq(config.Redact(r.Key(), t.start(r)).Indent(), "\n") {
		message.Body = append(message.Body, rich.Line{rich.Plain(line)})
	}
	t.host.Push(message)
}

// prompt opens the text editor.
func (t *Tab) prompt(r *row) {
	file := t.file(r)
	seen := file.Saved(r.Path...)
	parse := func(typed string) (*jsonedit.Value, error) {
		if strings.TrimSpace(typed) == "" {
			return nil, errors.New("type a value, or press Ctrl+R to reset")
		}
		value, err := r.Parse(strings.TrimSpace(typed))
		if err != nil {
			return nil, err
		}
		return value, r.Validate(value, file.Scope)
	}
	p := &widget.Prompt{Heading: r.label + " · " + file.Scope.Title(), Body: []rich.Line{{rich.Muted(r.help)}}}
	if seen != nil && !seen.IsContainer() {
		p.Text = seen.Text
		p.Field.Masked = config.Redact(r.Key(), seen) != seen
	}
	p.Field.Placeholder = r.Default
	p.Field.Validate = func(typed string) error {
		_, err := parse(typed)
		return err
	}
	p.Accept = func(typed string, done func(error)) {
		value, _ := parse(typed)
		t.saveOver(seen, r, value, func(err error) {
			if _, conflict := errors.AsType[*store.ConflictError](err); conflict {
				seen = t.saved(r)
				err = errors.New("another program has changed it to " + config.Summary(r.Setting, seen) + "; Enter saves yours anyway")
			}
			if err != nil {
				err = t.ws.Explain(err)
			}
			done(err)
		})
	}
	p.Extra = []widget.Binding{widget.Key("ctrl+r", "reset", func() {
		p.Close()
		t.reset(r)
	})}
	t.host.Push(p)
}
