package settings

import (
	"cmp"
	"slices"
	"strconv"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/permit/hooks"
	"ccdial/tui/form"
	"ccdial/tui/widget"
)

// A guide makes a new hook step by step. Going back keeps the answers so far.
type guide struct {
	host      widget.Host
	form      *form.Form
	catalogue *schema.Catalogue
	places    config.Places
	target    config.Target

	event           string
	matcher, action *jsonedit.Value
}

const guidePrefix = "New hook › "

func (g *guide) askEvent() {
	events := g.catalogue.Events
	picker := &widget.Picker{Heading: guidePrefix + "Event", OnPick: func(i int) { g.choose(events[i]) }}
	for _, event := range events {
		choice := widget.Choice{Label: event.Name, Detail: event.Help, Current: event.Name == g.event}
		picker.Choices = append(picker.Choices, choice)
	}
	g.form.Push(picker)
}

func (g *guide) choose(event schema.Event) {
	g.event = event.Name
	switch {
	case !g.takesGroup():
	case event.IgnoresMatcher:
		g.matcher = nil
		g.askAction(g.askEvent)
	default:
		g.askMatcher()
	}
}

// takesGroup reports whether the draft's event can take another group, and warns if not.
func (g *guide) takesGroup() bool {
	groups := g.form.Draft().Get(g.event)
	if groups != nil && groups.Kind != jsonedit.Array {
		g.host.Warn(g.event + " does not hold a list. Correct or remove it first.")
		return false
	}
	return true
}

func (g *guide) addGroup(group *jsonedit.Value) {
	draft := g.form.Draft()
	groups := append(slices.Clip(draft.Get(g.event).List()), group)
	g.form.Set(draft.With(jsonedit.NewArray(groups...), g.event))
}

// group returns the place of the new hook's group: after the event's others.
func (g *guide) group() form.Row {
	event := form.Row{Field: g.form.Field, Value: g.form.Draft()}.Child(g.event)
	return event.Child(strconv.Itoa(len(event.Value.List())))
}

func (g *guide) askMatcher() {
	row := matcherRow(g.catalogue, g.group())
	row.Label = "Matcher (optional)"
	row.Value = g.matcher
	answer := func(matcher *jsonedit.Value) {
		g.matcher = matcher
		g.askAction(g.askMatcher)
	}
	g.form.Ask(form.Question{Row: row, Prefix: guidePrefix, Back: g.askEvent, Answer: answer})
}

func (g *guide) hook() form.Row {
	row := g.group().Child("hooks").Child("0")
	row.Label = g.event
	row.Value = g.action
	return row
}

func (g *guide) askAction(back func()) {
	question := form.Question{Row: g.hook(), Prefix: guidePrefix, Back: back}
	question.Answer = func(action *jsonedit.Value) {
		g.action = action
		question.Value = action
		g.review(func() { g.form.AskAgain(question) })
	}
	g.form.Ask(question)
}

func (g *guide) review(back func()) {
	g.form.Push(&widget.Confirm{
		Heading: guidePrefix + "Review",
		Body: rich.Facts(
			rich.NewFact("Event", rich.Plain(g.event)),
			rich.NewFact("Matcher", rich.Plain(cmp.Or(g.matcher.Str(), "None: it runs every time"))),
			rich.NewFact("Action", rich.Plain(describeHook(g.action)))),
		Yes:   "Add to the draft",
		No:    "Back",
		Safe:  true,
		OnYes: g.add,
		OnNo:  back,
	})
}

// add puts the hook in a group of its own, and opens its optional fields.
func (g *guide) add() {
	hook := g.hook()
	group := jsonedit.NewObject()
	if g.matcher.Str() != "" {
		group = group.With(g.matcher, "matcher")
	}
	g.addGroup(group.With(jsonedit.NewArray(g.action), "hooks"))
	g.form.Select(hook.Path)
	g.form.Open(hook)
}

// pickRecipe adds a hook to the draft, from a recipe and its one value.
func (g *guide) pickRecipe() {
	recipes := hooks.Recipes()
	picker := &widget.Picker{Heading: guidePrefix + "Recipe", OnPick: func(i int) { g.fillRecipe(recipes[i]) }}
	for _, recipe := range recipes {
		picker.Choices = append(picker.Choices, widget.Choice{Label: recipe.Name, Detail: recipe.Summary})
	}
	g.form.Push(picker)
}

func (g *guide) fillRecipe(recipe hooks.Recipe) {
	g.event = recipe.Event
	if !g.takesGroup() {
		return
	}
	accept := func(value string, done func(error)) {
		group, err := recipe.Group(value, g.places, g.target)
		if err == nil {
			g.addGroup(group)
		}
		done(err)
	}
	g.form.Push(&widget.Prompt{
		Heading: guidePrefix + recipe.Name,
		Body:    []rich.Line{{rich.Plain(recipe.Summary + ".")}},
		Field:   widget.Field{Placeholder: recipe.Example},
		Verb:    "add to the draft",
		Accept:  accept,
	})
}
