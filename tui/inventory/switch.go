package inventory

import (
	"cmp"
	"fmt"

	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/report"
	"ccdial/tui/widget"
)

// isOn reports whether turning the item off is what there is to do.
func isOn(item report.ContextItem) bool {
	if item.Kind == items.OutputStyle {
		return item.Item.Active
	}
	return item.Item.Loads() || item.State == items.OnDemand
}

// reaches are the scopes that an item can be switched in.
var reaches = []struct {
	scope schema.Scope
	label string
}{
	{schema.Local, "In this project, for you"},
	{schema.Project, "In this project, for everyone"},
	{schema.User, "In all your projects"},
}

// flip asks where to turn an item off, or where to choose it. Any other is turned on wherever it is off.
func (t *Tab) flip(item report.ContextItem) {
	isChoice := item.Kind == items.OutputStyle || item.Kind == items.PluginKind
	if _, err := t.editsFor(item, 0); err != nil || (!isOn(item) && !isChoice) {
		t.save(item, 0)
		return
	}
	picker := &widget.Picker{Heading: t.nameOf(item) + ": " + widget.SwitchWords(isOn(item))}
	picker.OnPick = func(i int) {
		t.lastScopes[item.Item.SwitchScope()] = reaches[i].scope
		t.save(item, reaches[i].scope)
	}
	usual := item.Item.SwitchScope()
	for i, reach := range reaches {
		file := t.ws.Config.Short(t.ws.Config.File(reach.scope).Path)
		picker.Choices = append(picker.Choices, widget.Choice{Label: reach.label, Detail: file})
		if reach.scope == cmp.Or(t.lastScopes[usual], usual) {
			picker.First = i
		}
	}
	t.host.Push(picker)
}

func (t *Tab) nameOf(item report.ContextItem) string { return item.Item.ShortName(t.ws.Config.Places) }

func (t *Tab) editsFor(item report.ContextItem, scope schema.Scope) ([]store.Edit, error) {
	if isOn(item) {
		return item.Item.TurnOff(t.ws.Config, scope)
	}
	return item.Item.TurnOn(t.ws.Config, scope)
}

// save makes the change, and says so if the item is not as it was asked for afterwards.
func (t *Tab) save(item report.ContextItem, scope schema.Scope) {
	name := t.nameOf(item)
	wanted := "on"
	if isOn(item) {
		wanted = "off"
	}
	edits, err := t.editsFor(item, scope)
	if err != nil {
		t.host.Fail(fmt.Errorf("%s cannot be turned %s: %w", name, wanted, err))
		return
	}
	t.ws.SaveByKey(t.host, "context "+wanted+" "+name, edits, func(result store.Result, err error) {
		if err != nil {
			t.ws.Report(t.host, result, err)
			return
		}
		t.afterLoad = func() {
			if caveat := t.latest.Value.SwitchCaveat(item, !isOn(item)); caveat != "" {
				t.host.Warn(caveat)
			} else {
				t.host.Flash("Turned " + wanted + " " + name + " for new sessions.")
			}
		}
		t.load()
	})
}
