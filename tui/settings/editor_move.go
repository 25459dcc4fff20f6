package settings

import (
	"errors"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/permit/policy"
	"ccdial/tui/form"
	"ccdial/tui/widget"
)

// A move is an entry that has left the draft, and joins another list on save.
type move struct {
	entry   *jsonedit.Value
	setting schema.Setting
	target  config.Target
}

func (e *Editor) moveKey(row form.Row, lists []schema.Setting) widget.Binding {
	movable := e.readOnly == "" && len(row.Path) == 1 && row.Value.Is(jsonedit.String)
	return widget.Key("m", "move", func() { e.askWhereTo(row, lists) }).When(movable)
}

// askWhereTo offers each list in each scope that could take the entry.
func (e *Editor) askWhereTo(row form.Row, lists []schema.Setting) {
	settings := e.workspace.Config
	var moves []move
	var choices []widget.Choice
	for _, scope := range append([]schema.Scope{e.target.Scope}, (schema.Writable &^ e.target.Scope).Each()...) {
		for _, list := range lists {
			target := settings.FileFor(list, scope).Target
			here := target.Path == e.target.Path && list.Key() == e.setting.Key()
			if !here && e.workspace.ReadOnly(list, scope) == "" {
				moves = append(moves, move{row.Value, list, target})
				label := list.Label + " in " + scope.Title()
				choices = append(choices, widget.Choice{Label: label, Detail: settings.Short(target.Path)})
			}
		}
	}
	e.form.Push(&widget.Picker{Heading: "Move " + row.Value.Text, Choices: choices, OnPick: func(i int) {
		to := moves[i]
		if issues := to.setting.Each.Issues(to.entry, to.target.Scope); len(issues) > 0 {
			e.host.Fail(errors.New("Not moved: " + issues[0].Cause.String()))
			return
		}
		e.moves = append(e.moves, to)
		e.form.Set(e.form.Draft().Without(row.Path...))
		if caveat := e.moveCaveat(to); caveat != "" {
			e.host.Warn(caveat)
		} else {
			e.host.Flash("Moves to " + choices[i].Label + " when you save.")
		}
	}})
}

// moveCaveat says how an entry would mean something else in its new file.
func (e *Editor) moveCaveat(to move) string {
	settings := e.workspace.Config
	_, specifier, _ := strings.Cut(to.entry.Text, "(")
	anchored := strings.HasPrefix(specifier, "/") && !strings.HasPrefix(specifier, "//") && !strings.HasPrefix(to.entry.Text, "Bash(")
	if base := policy.Base(settings, to.target); anchored && base != policy.Base(settings, e.target) {
		return "It moves when you save. Its leading / will then stand for " + settings.Tilde(base) + "."
	}
	if to.setting.NeedsTrust && to.target.Scope == schema.Project && settings.Trust() != config.Trusted {
		return "It moves when you save, and counts there only once this folder is trusted."
	}
	return ""
}

func (e *Editor) moveEdits() []store.Edit {
	var edits []store.Edit
	for _, m := range e.moves {
		edits = append(edits, store.Add(m.target, m.setting.Path, m.entry))
	}
	return edits
}
