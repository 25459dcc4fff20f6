package settings

import (
	"slices"

	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/permit/hooks"
	"ccdial/tui/widget"
)

// pickRecipe adds a hook to the draft, from a recipe and its one value.
func (e *Editor) pickRecipe() {
	recipes := hooks.Recipes()
	picker := &widget.Picker{Heading: guidePrefix + "Recipe", OnPick: func(i int) { e.fillRecipe(recipes[i]) }}
	for _, recipe := range recipes {
		picker.Choices = append(picker.Choices, widget.Choice{Label: recipe.Name, Detail: recipe.Summary})
	}
	e.form.Push(picker)
}

func (e *Editor) fillRecipe(recipe hooks.Recipe) {
	if groups := e.form.Draft().Get(recipe.Event); groups != nil && groups.Kind != jsonedit.Array {
		e.host.Warn(recipe.Event + " does not hold a list. Correct or remove it first.")
		return
	}
	accept := func(value string, done func(error)) {
		group, err := recipe.Group(value)
		if err == nil {
			draft := e.form.Draft()
			groups := append(slices.Clip(draft.Get(recipe.Event).List()), group)
			e.form.Set(draft.With(jsonedit.NewArray(groups...), recipe.Event))
		}
		done(err)
	}
	e.form.Push(&widget.Prompt{
		Heading: guidePrefix + recipe.Name,
		Body:    []rich.Line{{rich.Plain(recipe.Summary + ".")}},
		Field:   widget.Field{Placeholder: recipe.Example},
		Verb:    "add to the draft",
		Accept:  accept,
	})
}
