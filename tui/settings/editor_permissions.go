package settings

import (
	"context"
	"fmt"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/tui/form"
	"ccdial/tui/widget"
)

func (e *Editor) editRules(options *form.Options) {
	var lists []schema.Setting
	for list := rule.Allow; list <= rule.Deny; list++ {
		lists = append(lists, e.ws.Config.Catalogue.Known("permissions", list.String()))
	}
	options.MoreKeys = func(row form.Row) []widget.Binding {
		try := widget.Key("t", "try", e.try).When(e.Playground != nil)
		return []widget.Binding{e.moveKey(row, lists), try}
	}
}

func (e *Editor) editDirectories(options *form.Options) {
	options.MoreKeys = func(row form.Row) []widget.Binding {
		return []widget.Binding{e.moveKey(row, []schema.Setting{e.setting})}
	}
}

// try opens the playground on the settings as a save would leave them.
func (e *Editor) try() {
	writer := e.ws.Planner()
	var edits []store.Edit
	if e.Unsaved() {
		edits = append(e.moveEdits(), store.Set(e.target, e.setting.Path, e.form.Draft()))
	}
	widget.Go(e.host, func(context.Context) (*config.Config, error) {
		plan, err := writer.Plan(edits...)
		draft := plan.After(writer.Config)
		draft.Settle()
		return draft, err
	}, func(draft *config.Config, err error) {
		if err != nil {
			e.host.Fail(e.ws.Explain(err))
			return
		}
		e.host.Push(e.Playground(draft))
	})
}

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

// possibleMoves lists each list in each scope that could take an entry, this scope's first.
func (e *Editor) possibleMoves(entry *jsonedit.Value, lists []schema.Setting) []move {
	otherScopes := (schema.Writable &^ e.target.Scope).Each()
	var moves []move
	for _, scope := range append([]schema.Scope{e.target.Scope}, otherScopes...) {
		for _, list := range lists {
			target := e.ws.Config.FileFor(list, scope).Target
			here := target.Path == e.target.Path && list.Key() == e.setting.Key()
			if !here && e.ws.ReadOnly(list, scope) == "" {
				moves = append(moves, move{entry: entry, setting: list, target: target})
			}
		}
	}
	return moves
}

// destination says where the entry goes: "Deny rules in Local".
func (m move) destination() string { return m.setting.Label + " in " + m.target.Scope.Title() }

func (e *Editor) askWhereTo(row form.Row, lists []schema.Setting) {
	moves := e.possibleMoves(row.Value, lists)
	picker := &widget.Picker{
		Heading: "Move " + row.Value.Text,
		OnPick:  func(i int) { e.move(row, moves[i]) },
	}
	for _, m := range moves {
		choice := widget.Choice{Label: m.destination(), Detail: e.ws.Config.Short(m.target.Path)}
		picker.Choices = append(picker.Choices, choice)
	}
	e.form.Push(picker)
}

// move takes a row out of the draft, for the save to add it to its new list.
func (e *Editor) move(row form.Row, to move) {
	if issues := to.setting.Each.Issues(to.entry, to.target.Scope); len(issues) > 0 {
		e.host.Fail(fmt.Errorf("not moved: %w", issues[0]))
		return
	}
	e.moves = append(e.moves, to)
	e.form.Set(e.form.Draft().Without(row.Path...))
	if caveat := e.moveCaveat(to); caveat != "" {
		e.host.Warn(caveat)
	} else {
		e.host.Note("Moves to " + to.destination() + " when you save.")
	}
}

// dependsOnItsFile reports whether an entry is a rule about a path that starts with one /.
func (e *Editor) dependsOnItsFile(entry string) bool {
	parsed, err := rule.Parse(entry, rule.Deny)
	if err != nil || !e.ws.Config.Catalogue.Tool(parsed.Tool).TakesPath() {
		return false
	}
	return strings.HasPrefix(parsed.Specifier, "/") && !strings.HasPrefix(parsed.Specifier, "//")
}

// moveCaveat says how an entry would mean something else in its new file.
func (e *Editor) moveCaveat(to move) string {
	settings := e.ws.Config
	base := settings.PathBase(to.target)
	if e.dependsOnItsFile(to.entry.Text) && base != settings.PathBase(e.target) {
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
