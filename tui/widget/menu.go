package widget

import "ccdial/internal/rich"

// An Action is something to do with the selected row of a list.
type Action struct {
	Key   string
	Label string // as the help of a [Key]
	Quiet bool
	Do    func()
}

// Menu binds each action to its key, and Enter to a [Picker] of them all.
func Menu(host Host, heading string, actions []Action) []Binding {
	picker := &Picker{Heading: heading, OnPick: func(i int) { actions[i].Do() }}
	keys := []Binding{Key("enter", "actions", func() { host.Push(picker) })}
	for _, action := range actions {
		choice := Choice{Label: rich.Capitalize(action.Label), Detail: keyLabel(action.Key)}
		picker.Choices = append(picker.Choices, choice)
		key := Key(action.Key, action.Label, action.Do)
		if action.Quiet {
			key = key.Quiet()
		}
		keys = append(keys, key)
	}
	return keys
}

// ViewAction is [ViewKey] for a [Menu].
func ViewAction(view func()) Action {
	key := ViewKey(view)
	return Action{Key: key.keys, Label: key.help, Quiet: true, Do: view}
}
