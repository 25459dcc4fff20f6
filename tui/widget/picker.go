package widget

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
)

// A Choice is one row of a [Picker].
type Choice struct {
	Label   string
	Detail  string   // dimmed, beside the label
	Words   string   // what else a search finds it by
	Names   []string // what finds it first, as its whole label does
	Key     string   // optional: picks it at once
	Current bool     // marked, and selected at first
}

// A Picker is a [Dialog] that picks one choice. Typing filters the choices. It
// closes before it calls either function.
type Picker struct {
	Heading    string
	Choices    []Choice
	First      int    // the choice to start on, unless one is Current
	Searchable bool   // show the search field from the start, as a long one does
	Waiting    string // optional: shown until [Picker.SetChoices], while what is typed is kept
	OnPick     func(i int)
	OnCancel   func() // optional
	Steps      bool   // OnCancel goes back a step

	host        Host
	list        List
	search      Search
	matches     []int
	labelWidth  int
	detailWidth int
}

// maxUnsearched is the most choices that go without a search field.
const maxUnsearched = 9

func (p *Picker) Title() string { return p.Heading }

func (p *Picker) Start(host Host) {
	p.host = host
	p.search.OnChange = p.filter
	p.list.Empty = p.Waiting
	if p.Waiting == "" {
		p.SetChoices(p.Choices)
	}
}

// SetChoices ends the waiting.
func (p *Picker) SetChoices(choices []Choice) {
	p.Choices = choices
	p.Waiting = ""
	p.list.Empty = "Nothing matches."
	p.search.Active = p.search.Active || p.Searchable || len(choices) > maxUnsearched
	p.filter()
	first := p.First
	for i, choice := range choices {
		p.labelWidth = max(p.labelWidth, text.Width(choice.Label)+2)
		p.detailWidth = max(p.detailWidth, text.Width(choice.Detail))
		if choice.Current {
			first = i
		}
	}
	if p.search.Text() == "" {
		p.list.Select(first)
	}
}

// filter lists the choices that match the query, or failing that, what it may be a slip for.
func (p *Picker) filter() {
	p.matches = p.matching(p.search.Text())
	if len(p.matches) == 0 {
		p.matches = p.matching(p.corrected(p.search.Text()))
	}
	p.list.SetLen(len(p.matches))
	p.list.Select(0)
}

// matching puts first the labels and names that are the query, then the labels that start with it, then
// those that hold its words, then the choices that need their detail, or their further words, to match.
func (p *Picker) matching(query string) []int {
	var exact, byName, byStart, byLabel, byDetail, byWords []int
	query = strings.ToLower(query)
	var search Search
	search.SetText(query)
	for i, choice := range p.Choices {
		switch {
		case strings.EqualFold(choice.Label, query):
			exact = append(exact, i)
		case slices.Contains(choice.Names, query):
			byName = append(byName, i)
		case strings.HasPrefix(strings.ToLower(choice.Label), query):
			byStart = append(byStart, i)
		case search.Matches(choice.Label):
			byLabel = append(byLabel, i)
		case search.Matches(choice.Label, choice.Detail):
			byDetail = append(byDetail, i)
		case search.Matches(choice.Label, choice.Detail, choice.Words):
			byWords = append(byWords, i)
		}
	}
	return slices.Concat(exact, byName, byStart, byLabel, byDetail, byWords)
}

// corrected replaces each word of a query with the nearest word of a label, if one is near.
func (p *Picker) corrected(query string) string {
	var known []string
	for _, choice := range p.Choices {
		known = append(known, strings.Fields(choice.Label)...)
	}
	words := strings.Fields(query)
	for i, word := range words {
		words[i] = cmp.Or(schema.Nearest(word, known), word)
	}
	return strings.Join(words, " ")
}

func (p *Picker) Keys() []Binding {
	var keys []Binding
	if p.search.Active {
		keys = append(p.list.Keys(), p.search.Field.Keys()...)
	} else {
		keys = append(p.list.Keys(), p.keysBeforeSearch()...)
	}
	leave := "cancel"
	if p.Steps {
		leave = "back"
	}
	return append(keys, Key("enter", "choose", p.pickSelected), Key("esc", leave, p.cancel))
}

func (p *Picker) keysBeforeSearch() []Binding {
	var keys []Binding
	for i, choice := range p.Choices {
		keys = append(keys, Key(choice.Key, "", func() { p.pick(i) }))
	}
	startSearch := func(typed string) {
		p.search.Active = true
		p.search.insert(typed)
	}
	return append(keys,
		Key("space", "", p.pickSelected),
		Key("left", "", func() { p.list.move(-1) }),
		Key("right", "", func() { p.list.move(1) }),
		Key("q", "", p.cancel),
		Typing(startSearch))
}

func (p *Picker) pickSelected() {
	if len(p.matches) > 0 {
		p.pick(p.matches[p.list.Index()])
	}
}

func (p *Picker) pick(i int) {
	p.host.Close()
	p.OnPick(i)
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
	width = max(p.labelWidth+p.detailWidth+6, text.Width(p.Waiting)+4, dialogWidth/2)
	return min(width, maxColumns, maxWidth), height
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
		choice := Choice{Label: rich.Capitalize(action.Label), Detail: keyLabel(action.Key), Key: action.Key}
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
