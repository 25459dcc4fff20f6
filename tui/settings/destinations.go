package settings

import (
	"slices"

	"ccdial/tui/widget"
)

// A Destination is a row or a variable, for the palette.
type Destination struct {
	Label, Detail string
	Words         string // what else finds it
	Select        func()
	Open          func() widget.View // optional: the page to open once the row is selected
}

// Destinations lists the rows of every pane, and then the variables that files set.
func (t *Tab) Destinations() []Destination {
	var rows, variables []Destination
	for _, r := range t.all {
		to := Destination{
			Label:  r.label,
			Detail: r.pane.String(),
			Words:  r.formerly() + "\n" + r.variables() + "\n" + r.help,
			Select: func() { t.goTo(r) },
			Open:   r.open,
		}
		if r.Field != nil {
			to.Detail = r.Key()
			if r.HoldsVariables() {
				variables = append(variables, t.variableDestinations(r)...)
			}
		}
		rows = append(rows, to)
	}
	return append(rows, variables...)
}

// variableDestinations leads to each variable in the editor of its file, the highest file first.
func (t *Tab) variableDestinations(r *row) (destinations []Destination) {
	for _, layer := range slices.Backward(t.resolve(r).Layers) {
		for _, variable := range layer.Saved.Fields() {
			open := func() widget.View {
				editor := newEditorOf(t.ws, r.Setting, layer.File.Target)
				editor.startAt = []string{variable.Name}
				return editor
			}
			destinations = append(destinations, Destination{
				Label:  "$" + variable.Name,
				Detail: "Set in " + layer.File.Scope.Title(),
				Select: func() { t.goTo(r) },
				Open:   open,
			})
		}
	}
	return destinations
}
