package loop

import (
	"slices"

	"ccdial/internal/rich"
	"ccdial/tui/widget"
)

// A Command is an entry of the Ctrl+P palette.
type Command struct {
	Title  string
	Detail string // dimmed, and searched too
	// Run gets a host that pushes onto whichever tab is current.
	Run func(widget.Host)
}

// openPalette offers the actions of the view in focus, the tabs, and the
// caller's commands.
func (a *App) openPalette() {
	var commands []Command
	own := ownHints(a.current())
	for _, hint := range own.Hints {
		if hint.Do != nil {
			run := func(widget.Host) { hint.Do() }
			commands = append(commands, Command{rich.Capitalize(hint.Help), own.Title + " · " + hint.Label(), run})
		}
	}
	for _, t := range a.tabs {
		commands = append(commands, Command{t.view.Title(), "Tab", func(widget.Host) { a.show(t) }})
	}
	if a.options.Commands != nil {
		commands = append(commands, a.options.Commands()...)
	}
	commands = append(commands,
		Command{"Keys", "Everything that works here · ?", func(widget.Host) { a.openSheet() }},
		Command{"Quit", "Close ccdial · Ctrl+C", widget.Host.Quit})

	choices := make([]widget.Choice, len(commands))
	for i, command := range commands {
		choices[i] = widget.Choice{Label: command.Title, Detail: command.Detail}
	}
	a.root.Push(&widget.Picker{Heading: "Go to", Choices: choices, Searchable: true, OnPick: func(i int) { commands[i].Run(a.root) }})
}

// openSheet lists the keys that work in the view in focus.
func (a *App) openSheet() {
	t := a.current()
	own := ownHints(t)
	common := widget.HintGroup{Title: "Everywhere", Hints: commonHints(a.keys(t))[len(own.Hints):]}
	a.root.Push(&widget.Message{
		Heading: "Keys",
		Body:    widget.HintLines(own, common),
		Extra:   []widget.Binding{widget.Key("?", "", func() { t.top().Close() })},
	})
}

func ownHints(t *tab) widget.HintGroup {
	view := t.top().view
	return widget.HintGroup{Title: view.Title(), Hints: widget.Hints(view.Keys())}
}

// commonHints describes a table, and the keys that no view can take.
func commonHints(table []widget.Binding) []widget.Hint {
	return slices.Concat(widget.Hints(table), []widget.Hint{
		{Keys: []string{"ctrl+l"}, Help: "repaint"},
		{Keys: []string{"ctrl+z"}, Help: "suspend"},
		{Keys: []string{"ctrl+c"}, Help: "quit"},
	})
}
