package settings

import (
	"context"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/config/store"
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
