package loop

import (
	"slices"

	"ccdial/internal/rich"
	"ccdial/tui/widget"
)

// A Command is an entry of the Ctrl+P palette.
type Command struct {
	Title  string
	Detail string   // dimmed, and searched too
	Words  string   // searched, and not shown
	Names  []string // in small letters: what puts it first
	Leads  bool     // it is listed before the tabs and the keys
	// Run gets a host that pushes onto whichever tab is current.
	Run func(widget.Host)
}

func (a *App) openPalette() {
	commands := a.commands()
	picker := &widget.Picker{
		Heading:    "Go to",
		Searchable: true,
		OnPick:     func(i int) { commands[i].Run(a.root) },
	}
	for _, command := range commands {
		choice := widget.Choice{Label: command.Title, Detail: command.Detail, Words: command.Words, Names: command.Names}
		picker.Choices = append(picker.Choices, choice)
	}
	a.root.Push(picker)
}

// commands lists the caller's leading commands, the tabs, the actions of the view in focus, and the
// caller's other commands.
func (a *App) commands() []Command {
	var commands, others []Command
	if a.options.Commands != nil {
		for _, command := range a.options.Commands() {
			if command.Leads {
				commands = append(commands, command)
			} else {
				others = append(others, command)
			}
		}
	}
	add := func(title, detail string, do func()) {
		run := func(widget.Host) { do() }
		commands = append(commands, Command{Title: title, Detail: detail, Run: run})
	}
	for _, t := range a.tabs {
		add(t.view.Title(), "Tab", func() {
			if t == a.current() {
				a.root.ClosePages()
			}
			a.show(t)
		})
	}
	own := ownHints(a.current())
	for _, hint := range own.Hints {
		if hint.Do != nil {
			add(rich.Capitalize(hint.Help), own.Title+" · "+hint.Label(), hint.Do)
		}
	}
	commands = append(commands, others...)
	add("Keys", "Everything that works here · ?", a.openKeyList)
	add("Quit", "Close ccdial · Ctrl+C", a.root.Quit)
	return commands
}

// openKeyList lists the keys that work in the view in focus.
func (a *App) openKeyList() {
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
