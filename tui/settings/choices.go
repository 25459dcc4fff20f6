package settings

import (
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/tui/widget"
)

// Offers are the choices that only a running Claude Code knows.
type Offers struct {
	Models, Agents, OutputStyles []Offer
	Applied                      string // the model that a session gets when none is set
}

// An Offer is one choice.
type Offer struct {
	Value, Description string
	ID                 string   // of the model that an alias stands for
	Efforts            []string // of a model
}

type offers struct {
	Offers
	asked, answered bool
	then            func()
}

// offered reports whether Claude Code is asked for a setting's choices.
func offered(s schema.Setting) bool {
	return slices.Contains([]string{"model", "advisorModel", "agent", "outputStyle"}, s.Key())
}

// ask starts Claude Code, the first time that a setting needs it, and calls then when there is no more to wait for.
func (t *Tab) ask(s schema.Setting, then func()) {
	if t.Ask == nil || t.offers.answered || !offered(s) {
		if then != nil {
			then()
		}
		return
	}
	if t.offers.then = then; t.offers.asked {
		return
	}
	t.offers.asked = true
	// Without an answer, the catalogue's own suggestions serve.
	widget.Go(t.host, t.Ask, func(answer Offers, _ error) {
		t.offers.Offers, t.offers.answered = answer, true
		if t.rebuild(); t.offers.then != nil {
			t.offers.then()
		}
	})
}

// choices lists what the row can be set to at the selected scope. A saved value that is not on offer stays among them.
func (t *Tab) choices(r *row) []Offer {
	var choices []Offer
	switch r.Key() {
	case "model", "advisorModel":
		choices = t.offers.Models
	case "agent":
		choices = t.offers.Agents
	case "outputStyle":
		choices = t.offers.OutputStyles
	}
	if choices = slices.Clone(choices); len(choices) == 0 {
		values := slices.Concat(r.Choices, r.Suggestions)
		if r.Path[0] == "modelSettings" {
			values = t.efforts(r.Setting)
		}
		for _, value := range values {
			choices = append(choices, Offer{Value: value})
		}
	}
	lacks := func(value string) bool {
		return value != "" && !slices.ContainsFunc(choices, func(c Offer) bool { return c.Value == value })
	}
	if saved := t.file(r).Saved(r.Path...).Str(); lacks(saved) {
		t.foreign[r.Key()] = saved
	}
	if foreign := t.foreign[r.Key()]; lacks(foreign) {
		choices = append(choices, Offer{Value: foreign})
	}
	return slices.DeleteFunc(choices, func(c Offer) bool { return r.Validate(jsonedit.NewString(c.Value), t.file(r).Scope) != nil })
}

// efforts returns the levels that can be saved for the model of an effort setting.
func (t *Tab) efforts(s schema.Setting) []string {
	model := s.Path[1]
	for _, offer := range t.offers.Models {
		if offer.Value == model || offer.ID == model {
			lacks := func(level string) bool { return !slices.Contains(offer.Efforts, level) }
			return slices.DeleteFunc(slices.Clone(s.Choices), lacks)
		}
	}
	if !schema.HasEffort(model) {
		return nil
	}
	return s.Choices
}

// pick lists the choices, so that one can be saved without passing through the others.
func (t *Tab) pick(r *row) {
	if t.Ask != nil && !t.offers.answered && offered(r.Setting) {
		t.host.Flash("Asking Claude Code what it offers…")
	}
	t.ask(r.Setting, func() {
		if t.current() == nil || t.current().id != r.id {
			return // the user has moved on
		}
		r := t.current()
		choices := t.choices(r)
		if len(choices) == 0 {
			t.prompt(r)
			return
		}
		picker := &widget.Picker{Heading: r.label + " · " + t.file(r).Scope.Title(), OnPick: func(i int) {
			if i == len(choices) {
				t.prompt(r)
			} else {
				t.save(r, jsonedit.NewString(choices[i].Value), nil)
			}
		}}
		for _, c := range choices {
			label, current := config.Summary(r.Setting, jsonedit.NewString(c.Value)), c.Value == t.start(r).Str()
			picker.Choices = append(picker.Choices, widget.Choice{Label: label, Detail: c.Description, Current: current})
		}
		if r.Choices == nil || r.Open {
			picker.Choices = append(picker.Choices, widget.Choice{Label: "Other…", Detail: "type a value"})
		}
		t.host.Push(picker)
	})
}
