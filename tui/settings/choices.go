package settings

import (
	"cmp"
	"context"
	"slices"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/tui/form"
	"ccdial/tui/widget"
)

// Offers are the choices that only a running Claude Code knows.
type Offers struct {
	Models  []Offer
	Applied string // the model that a session gets when none is set
}

// An Offer is one choice.
type Offer struct {
	Value, Description string
	ID                 string   // of the model that an alias stands for
	Efforts            []string // of a model
}

// of returns the offers for a setting, and reports whether it is one that Claude Code has any for.
func (o Offers) of(s schema.Setting) ([]Offer, bool) {
	return o.Models, s.Holds == schema.ModelChoice && !s.Own()
}

// An offerRequest is the one time that Claude Code is asked.
type offerRequest struct {
	Offers
	sent, answered bool
	then           func() // optional: what waits for the answer
}

// awaitsOffers reports whether Claude Code has yet to say what a setting's choices are.
func (t *Tab) awaitsOffers(s schema.Setting) bool {
	_, offered := t.offers.of(s)
	return offered && t.Ask != nil && !t.offers.answered
}

// askForOffers starts Claude Code, unless it has been. It calls then, which may be nil, on the answer.
func (t *Tab) askForOffers(then func()) {
	t.offers.then = then
	if t.offers.sent {
		return
	}
	t.offers.sent = true
	// Without an answer, the catalogue's own suggestions serve.
	widget.Go(t.host, t.Ask, func(answer Offers, _ error) {
		t.offers.Offers = answer
		t.offers.answered = true
		t.rebuild()
		if t.offers.then != nil {
			t.offers.then()
		}
	})
}

// A choice is something that a row can be set to. A nil value unsets it.
type choice struct {
	value       *jsonedit.Value
	description string
}

// choices lists what the row can be set to at the selected scope.
func (t *Tab) choices(r *row) []choice {
	var choices []choice
	for _, offer := range t.offersFor(r) {
		value := jsonedit.NewString(offer.Value)
		if r.Holds == schema.ModelChoice {
			// Claude Code offers "default", which is no model: it stands for choosing none.
			value, _ = store.ParseValue(r.Setting, offer.Value)
		}
		if value == nil || r.Validate(value, t.file(r).Scope) == nil {
			choices = append(choices, choice{value, offer.Description})
		}
	}
	return choices
}

// offersFor keeps a value that was saved without being on offer, so that stepping can return to it.
func (t *Tab) offersFor(r *row) []Offer {
	offers, offered := t.offers.of(r.Setting)
	if !offered || len(offers) == 0 {
		offers = nil
		for _, value := range t.builtInChoices(r.Setting) {
			offers = append(offers, Offer{Value: value, Description: r.Meaning(value).Help})
		}
	}
	if namesItem(r) {
		offers = nil
		for _, c := range cmp.Or(t.inventory.Value, &items.Inventory{}).Choices(r.Field) {
			offers = append(offers, Offer{Value: c.Name, Description: c.Description})
		}
	}
	lacks := func(value string) bool {
		return value != "" && !slices.ContainsFunc(offers, func(o Offer) bool { return o.Value == value })
	}
	if saved := t.file(r).Saved(r.Path...).Str(); lacks(saved) {
		t.unoffered[r.Key()] = saved
	}
	if value := t.unoffered[r.Key()]; lacks(value) {
		return append(slices.Clip(offers), Offer{Value: value})
	}
	return offers
}

func (t *Tab) builtInChoices(s schema.Setting) []string {
	if s.Holds == schema.ModelEffort {
		return t.efforts(s)
	}
	return slices.Concat(s.Choices, s.Suggestions)
}

// modelOf returns the model whose effort a setting holds.
func modelOf(effort schema.Setting) string { return effort.Path[1] }

// efforts returns the levels that can be saved for the model of an effort setting.
func (t *Tab) efforts(s schema.Setting) []string {
	if s.Holds != schema.ModelEffort {
		return s.Choices
	}
	model := modelOf(s)
	for _, offer := range t.offers.Models {
		if offer.Value == model || offer.ID == model {
			lacks := func(level string) bool { return !slices.Contains(offer.Efforts, level) }
			return slices.DeleteFunc(slices.Clone(s.Choices), lacks)
		}
	}
	if t.ws.Config.Catalogue.Model(model).NoEffort {
		return nil
	}
	return s.Choices
}

// currentChoice returns the index of the choice that a change starts from, or -1.
func (t *Tab) currentChoice(r *row, choices []choice) int {
	start := t.startingValue(r)
	return slices.IndexFunc(choices, func(c choice) bool { return jsonedit.Equal(c.value, start) })
}

// loosens reports whether Claude could do more with the row at that value.
func (t *Tab) loosens(r *row, value *jsonedit.Value) bool {
	consequences := t.ws.Config.Catalogue.Consequences(r.Path, t.saved(r), value)
	return slices.ContainsFunc(consequences, schema.Consequence.Loosens)
}

// step saves the next choice, or the previous one. It passes over those that loosen permissions.
func (t *Tab) step(r *row, by int) {
	if namesItem(r) && !t.inventory.Loaded {
		t.withItems(r, func(r *row) { t.step(r, by) })
		return
	}
	choices := t.choices(r)
	if len(choices) == 0 {
		t.pick(r)
		return
	}
	if t.awaitsOffers(r.Setting) {
		t.askForOffers(nil)
	}
	i := t.currentChoice(r, choices)
	if i < 0 && by < 0 {
		i = 0
	}
	for range choices {
		i = (i + by + len(choices)) % len(choices)
		next := choices[i].value
		if !t.loosens(r, next) && !jsonedit.Equal(next, t.saved(r)) {
			t.save(r, next)
			return
		}
	}
	if len(choices) > 1 {
		t.host.Warn("The other choices loosen permissions. Press Enter to pick one.")
	}
}

// pick lists the choices, so that one can be saved without passing through the others. The picker
// opens before choices that take time are known, so that no key meant for it reaches the list.
func (t *Tab) pick(r *row) {
	picker := &widget.Picker{Heading: t.heading(r)}
	switch {
	case namesItem(r):
		picker.Waiting = "Reading what there is…"
		t.withItems(r, func(r *row) { t.offer(picker, r) })
	case t.awaitsOffers(r.Setting):
		picker.Waiting = "Asking Claude Code what it offers…"
		t.askForOffers(func() { t.offer(picker, r) })
	case len(t.choices(r)) == 0:
		t.prompt(r)
		return
	default:
		t.offer(picker, r)
	}
	t.host.Push(picker)
}

// namesItem reports whether the row's choices are the agents or the styles.
func namesItem(r *row) bool { return items.KindNamedBy(r.Field) != "" }

// withItems reads the agents and styles from disk, and then acts on the row if it is still selected.
func (t *Tab) withItems(r *row, act func(*row)) {
	settings := t.ws.Config
	read := func(context.Context) (*items.Inventory, error) { return items.Read(settings, items.Options{}), nil }
	t.inventory.Load(t.host, read, func() {
		if current := t.current(); current != nil && current.id == r.id {
			act(current)
		}
	})
}

// mayHaveNewerValues reports whether the installed release may take what the catalogue does not. The
// save then asks it.
func (t *Tab) mayHaveNewerValues(r *row) bool { return t.ws.Config.Release.IsNewer() && !r.Own() }

// offer fills a picker with the row's choices.
func (t *Tab) offer(picker *widget.Picker, r *row) {
	choices := t.choices(r)
	current := t.currentChoice(r, choices)
	var shown []widget.Choice
	for i, c := range choices {
		label := "Default"
		if c.value != nil {
			label = config.Words(r.Setting, c.value)
		}
		shown = append(shown, widget.Choice{Label: label, Detail: c.description, Current: i == current})
	}
	if r.Choices == nil || r.Open || t.mayHaveNewerValues(r) {
		shown = append(shown, form.OtherChoice())
	}
	picker.SetChoices(shown)
	picker.OnPick = func(i int) {
		if i == len(choices) {
			t.prompt(r)
		} else {
			t.save(r, choices[i].value)
		}
	}
}
