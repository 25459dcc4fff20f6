package widget

import (
	"slices"
	"strings"

	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
)

// A Choice is one row of a [Picker].
type Choice struct {
	Label   string
	Detail  string // dimmed, beside the label
	Words   string // what else a search finds it by
	Current bool   // marked, and selected at first
}

// A Picker is a [Dialog] that picks one choice. Typing filters a long one. It
// closes before it calls either function.
type Picker struct {
	Heading    string
	Choices    []Choice
	First      int  // the choice to start on, unless one is Current
	Searchable bool // filter a short one too
	OnPick     func(i int)
	OnCancel   func() // optional
	Steps      bool   // OnCancel goes back a step

	host       Host
	list       List
	search     Search
	matches    []int
	labelWidth int
	fullWidth  int
}

// maxUnsearched is the most choices that go without a search field.
const maxUnsearched = 9

func (p *Picker) Title() string { return p.Heading }

func (p *Picker) Start(host Host) {
	p.host = host
	p.list.Empty = "Nothing matches."
	p.search.Active = p.Searchable || len(p.Choices) > maxUnsearched
	p.search.OnChange = p.filter
	p.filter()
	p.list.Select(p.First)
	for i, choice := range p.Choices {
		p.labelWidth = max(p.labelWidth, text.Width(choice.Label)+2)
		p.fullWidth = max(p.fullWidth, text.Width(choice.Detail))
		if choice.Current {
			p.list.Select(i)
		}
	}
	p.fullWidth += p.labelWidth + 6
}

// filter puts first the labels that are the query, then those that start with it, then those that
// hold its words, then the choices that need their detail, or their further words, to match.
func (p *Picker) filter() {
	var exact, byStart, byLabel, byDetail, byWords []int
	query := strings.ToLower(p.search.Text())
	for i, choice := range p.Choices {
		switch {
		case strings.EqualFold(choice.Label, query):
			exact = append(exact, i)
		case strings.HasPrefix(strings.ToLower(choice.Label), query):
			byStart = append(byStart, i)
		case p.search.Matches(choice.Label):
			byLabel = append(byLabel, i)
		case p.search.Matches(choice.Label, choice.Detail):
			byDetail = append(byDetail, i)
		case p.search.Matches(choice.Label, choice.Detail, choice.Words):
			byWords = append(byWords, i)
		}
	}
	p.matches = slices.Concat(exact, byStart, byLabel, byDetail, byWords)
	p.list.SetLen(len(p.matches))
	p.list.Select(0)
}

func (p *Picker) Keys() []Binding {
	more := []Binding{
		Key("space", "", p.pick),
		Key("left", "", func() { p.list.move(-1) }),
		Key("right", "", func() { p.list.move(1) }),
	}
	if p.search.Active {
		more = p.search.Field.Keys()
	}
	leave := "cancel"
	if p.Steps {
		leave = "back"
	}
	keys := slices.Concat(p.list.Keys(), more)
	return append(keys, Key("enter", "choose", p.pick), Key("esc", leave, p.cancel))
}

func (p *Picker) pick() {
	if len(p.matches) > 0 {
		p.host.Close()
		p.OnPick(p.matches[p.list.Index()])
	}
}

func (p *Picker) cancel() {
	p.host.Close()
	if p.OnCancel != nil {
		p.OnCancel()
	}
}

func (p *Picker) Size(maxWidth int) (width, height int) {
	const (
		maxRows    = 14
		maxColumns = 90
	)
	height = max(min(len(p.Choices), maxRows), 1)
	if p.search.Active {
		height += 2
	}
	return min(max(p.fullWidth, dialogWidth/2), maxColumns, maxWidth), height
}

func (p *Picker) Draw(r screen.Region) {
	if p.search.Active {
		p.search.Draw(r, p.list.Counter())
		r = Rule(r.Sub(0, 1, r.Width, r.Height))
	}
	p.list.Draw(r, func(i int, row screen.Region) {
		choice := p.Choices[p.matches[i]]
		x := row.Print(0, 0, choice.Label, rich.PlainStyle)
		if choice.Current {
			x = row.Print(x, 0, " ●", rich.AccentStyle)
		}
		row.Print(max(min(p.labelWidth, row.Width/2), x)+2, 0, choice.Detail, rich.MutedStyle)
	})
}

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
