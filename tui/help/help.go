// Package help is the Help tab: the keys that work now, ccdial's commands, and
// the commands and subagents that Claude Code offers in this folder.
package help

import (
	"context"
	"slices"

	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// An Entry is a command or a subagent.
type Entry struct {
	Name        string
	Note        string // a command's arguments, or a subagent's model
	Description string
}

// A Session is what Claude Code offers.
type Session struct {
	Commands, Subagents []Entry
}

const (
	shortcuts = iota
	commands
	subagents
)

// A row is an entry or, without a name, the heading of its group.
type row struct {
	Entry
	group string
}

// A Tab is the Help tab.
type Tab struct {
	own []Entry
	ask func(context.Context) (Session, error)

	host     widget.Host
	sections widget.Tabs
	lists    [3]widget.List
	search   widget.Search
	rows     []row

	session Session
	asked   bool
	waiting bool
	err     error
}

// New returns the tab. It calls ask off the loop, and only once the user opens
// a section that needs the answer.
func New(own []Entry, ask func(context.Context) (Session, error)) *Tab {
	return &Tab{own: own, ask: ask}
}

func (t *Tab) Title() string { return "Help" }

func (t *Tab) Start(host widget.Host) {
	t.host = host
	t.search.OnChange = func() {
		t.fill()
		t.list().Select(0)
	}
	t.sections = widget.Tabs{Names: []string{"Shortcuts", "Commands", "Subagents"}, OnChange: func() {
		if !t.asked {
			t.refresh()
		}
		t.search.SetText("")
		t.fill()
	}}
	for i := range t.lists {
		t.lists[i].Heading = func(i int) bool { return t.rows[i].Name == "" }
	}
}

// SetVisible picks up the keys of the tab that the user came from.
func (t *Tab) SetVisible(visible bool) {
	if visible {
		t.fill()
	}
}

func (t *Tab) list() *widget.List { return &t.lists[t.sections.Index] }

func (t *Tab) refresh() {
	t.asked, t.waiting = true, true
	widget.Go(t.host, t.ask, func(session Session, err error) {
		t.session, t.err, t.waiting = session, err, false
		t.fill()
	})
}

func (t *Tab) fill() {
	t.rows = nil
	switch t.sections.Index {
	case shortcuts:
		for _, group := range t.host.Shortcuts() {
			var entries []Entry
			for _, hint := range group.Hints {
				entries = append(entries, Entry{Name: hint.Label(), Description: rich.Capitalize(hint.Help)})
			}
			t.add(group.Title, entries)
		}
	case commands:
		t.add("ccdial", t.own)
		t.add("Claude Code", t.session.Commands)
	case subagents:
		t.add("Claude Code", t.session.Subagents)
	}
	t.list().SetLen(len(t.rows))
}

func (t *Tab) add(group string, entries []Entry) {
	var rows []row
	for _, entry := range entries {
		if t.search.Matches(entry.Name, entry.Description) {
			rows = append(rows, row{entry, group})
		}
	}
	if len(rows) > 0 {
		t.rows = slices.Concat(t.rows, []row{{group: group}}, rows)
	}
}

func (t *Tab) Keys() []widget.Binding {
	if t.search.Active {
		return t.search.Keys()
	}
	return slices.Concat(t.sections.Keys("section"), t.list().Keys(), t.search.Keys(), []widget.Binding{
		widget.Key("r", "refresh", t.refresh).When(t.sections.Index != shortcuts && !t.waiting),
	})
}

func (t *Tab) Draw(r screen.Region) {
	t.sections.Draw(r)
	t.search.Draw(r.Row(1), "")
	_, r = r.SplitTop(2)
	r = widget.Rule(r)
	if t.sections.Index == shortcuts {
		t.drawList(r)
		return
	}

	state := t.state()
	if len(t.rows) == 0 && state != nil {
		widget.Notice(r, state)
		return
	}
	list, details := widget.Split(r, 4)
	t.drawList(list)
	if state != nil {
		var last screen.Region
		details, last = details.SplitBottom(min(widget.Height(details.Width, state), details.Height/2))
		widget.Paragraphs(last, state)
	}
	if len(t.rows) > 0 {
		selected := t.rows[t.list().Index()]
		widget.Paragraphs(details,
			rich.Line{rich.Strong(selected.Name), rich.Muted(" " + selected.Note)},
			rich.Line{rich.Plain(selected.Description)})
	}
}

// state says why Claude Code's entries are missing, if they are.
func (t *Tab) state() rich.Line {
	switch {
	case t.waiting:
		return rich.Line{rich.Muted("Asking Claude Code…")}
	case t.err != nil:
		return rich.Warning(rich.Capitalize(t.err.Error()))
	case t.sections.Index == subagents && len(t.session.Subagents) == 0:
		return rich.Line{rich.Muted("Claude Code offers no subagents here.")}
	}
	return nil
}

func (t *Tab) drawList(r screen.Region) {
	nameWidth, noteWidth := 0, 0
	for _, row := range t.rows {
		nameWidth = max(nameWidth, text.Width(row.Name))
		if t.sections.Index == subagents && row.Note != "" {
			noteWidth = max(noteWidth, text.Width(row.Note)+2)
		}
	}
	nameWidth, noteWidth = min(nameWidth, r.Width/3), min(noteWidth, r.Width/5)

	t.list().Empty = "Nothing matches."
	t.list().Draw(r, func(i int, r screen.Region) {
		row := t.rows[i]
		if row.Name == "" {
			r.Print(0, 0, row.group, rich.StrongStyle)
			return
		}
		widget.Draw(r, rich.Line{
			rich.Accent(text.Pad(row.Name, nameWidth) + "  "),
			rich.Muted(text.Pad(row.Note, noteWidth)),
			rich.Plain(text.Lines(row.Description)[0]),
		})
	})
}
