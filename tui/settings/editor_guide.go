package settings

import (
	"cmp"
	"slices"
	"strconv"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/tui/form"
	"ccdial/tui/widget"
)

// A guide makes a new hook step by step. Going back keeps the answers so far.
type guide struct {
	host   widget.Host
	form   *form.Form
	events []schema.Event

	event           string
	matcher, action *jsonedit.Value
}

const guidePrefix = "New hook › "

func (g *guide) askEvent() {
	choices := make([]widget.Choice, len(g.events))
	for i, event := range g.events {
		choices[i] = widget.Choice{Label: event.Name, Detail: event.Help, Current: event.Name == g.event}
	}
	g.form.Push(&widget.Picker{Heading: guidePrefix + "Event", Choices: choices, OnPick: func(i int) {
		g.event = g.events[i].Name
		switch groups := g.form.Draft().Get(g.event); {
		case groups != nil && groups.Kind != jsonedit.Array:
			g.host.Warn(g.event + " does not hold a list. Correct or remove it first.")
		case !g.events[i].IgnoresMatcher:
			g.askMatcher()
		default:
			g.matcher = nil
			g.askAction(g.askEvent)
		}
	}})
}

// group returns the place of the new hook's group: after the event's others.
func (g *guide) group() form.Row {
	event := form.Row{Field: g.form.Field, Value: g.form.Draft()}.Child(g.event)
	return event.Child(strconv.Itoa(len(event.Value.List())))
}

func (g *guide) askMatcher() {
	row := g.group().Child("matcher")
	row.Label, row.Value = "Matcher (optional)", g.matcher
	g.form.Ask(form.Question{Row: row, Prefix: guidePrefix, Back: g.askEvent, Answer: func(matcher *jsonedit.Value) {
		g.matcher = matcher
		g.askAction(g.askMatcher)
	}})
}

func (g *guide) hook() form.Row {
	row := g.group().Child("hooks").Child("0")
	row.Label, row.Value = g.event, g.action
	return row
}

func (g *guide) askAction(back func()) {
	var question form.Question
	question = form.Question{Row: g.hook(), Prefix: guidePrefix, Back: back, Answer: func(action *jsonedit.Value) {
		g.action, question.Value = action, action
		g.review(func() { g.form.AskAgain(question) })
	}}
	g.form.Ask(question)
}

func (g *guide) review(back func()) {
	const labelWidth = 9
	g.form.Push(&widget.Confirm{
		Heading: guidePrefix + "Review",
		Body: []rich.Line{
			{rich.Label("Event", labelWidth), rich.Plain(g.event)},
			{rich.Label("Matcher", labelWidth), rich.Plain(cmp.Or(g.matcher.Str(), "None: it runs every time"))},
			{rich.Label("Action", labelWidth), rich.Plain(describeHook(g.action))},
		},
		Yes:   "Add to the draft",
		No:    "Back",
		Safe:  true,
		OnYes: g.add,
		OnNo:  back,
	})
}

// add puts the hook in a group of its own, and opens its optional fields.
func (g *guide) add() {
	hook, draft := g.hook(), g.form.Draft()
	group := jsonedit.NewObject()
	if g.matcher.Str() != "" {
		group = group.With(g.matcher, "matcher")
	}
	groups := append(slices.Clip(draft.Get(g.event).List()), group.With(jsonedit.NewArray(g.action), "hooks"))
	g.form.Set(draft.With(jsonedit.NewArray(groups...), g.event))
	g.form.Select(hook.Path)
	g.form.Open(hook)
}
