package settings

import (
	"slices"

	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
)

// context says which file this is, and what stands in the way of its value.
func (e *Editor) context() []rich.Line {
	settings := e.ws.Config
	scope := e.target.Scope.Title()
	where := rich.Line{rich.Plain("Saved in "), rich.Strong(scope)}
	switch {
	case e.form.Unsaved():
		where[0].Text = "Ctrl+S saves to "
	case e.saved() == nil:
		where[0].Text = "Not set in "
	}
	where = append(where, rich.Muted(" · "+settings.Short(e.target.Path)))
	if others := e.resolution.Sources() &^ e.target.Scope; others != 0 {
		where = append(where, rich.Muted(" · Also supplied by "+config.JoinScopes(others)))
	}
	if len(e.moves) > 0 {
		moves := human.Plural(len(e.moves), "entry moves", "entries move")
		where = append(where, rich.Accent(" · "+moves+" on save"))
	}

	warning := ""
	if layer, ok := e.resolution.Layer(e.target); ok {
		warning = rich.Capitalize(layer.Reason.String())
	}
	if problem := e.file().Problem(); problem != nil {
		warning = "Not loaded: " + settings.Shorten(problem)
	}
	if e.readOnly != "" {
		warning = "Read-only: " + e.readOnly
	}
	if warning == "" {
		return []rich.Line{where}
	}
	return []rich.Line{where, rich.Warning(warning)}
}

// others returns the other files that have the setting.
func (e *Editor) others() []config.Layer {
	isThisFile := func(l config.Layer) bool { return l.File.Path == e.target.Path }
	return slices.DeleteFunc(slices.Clone(e.resolution.Layers), isThisFile)
}

func (e *Editor) pickOther() {
	others := e.others()
	choices := make([]widget.Choice, len(others))
	for i, layer := range others {
		choices[i] = widget.Choice{
			Label:  layer.File.Scope.Title(),
			Detail: config.Summary(e.setting, layer.Saved) + " · " + e.ws.Config.Short(layer.File.Path),
		}
	}
	e.host.Push(&widget.Picker{
		Heading: "Open another scope",
		Choices: choices,
		OnPick:  func(i int) { e.openIn(others[i].File.Target) },
	})
}

// openIn opens the setting in another file, with a draft of its own.
func (e *Editor) openIn(target config.Target) {
	other := newEditorOf(e.ws, e.setting, target)
	other.Playground = e.Playground
	other.IsOwnHook = e.IsOwnHook
	e.host.Push(other)
}
