package tui

import (
	"context"
	"slices"

	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A Command is an entry of the Help tab: a command of ccdial or of Claude Code, a key or a subagent.
type Command struct {
	Name        string
	Note        string // a command's arguments, or a subagent's model
	Description string
}

// A claudeHelp is what Claude Code offers.
type claudeHelp struct {
	WithoutProject      bool
	Commands, Subagents []Command
}

const (
	shortcutSection = iota
	commandSection
	subagentSection
)

// A helpRow is an entry or, without a name, the heading of its group.
type helpRow struct {
	Command
	group string
}

// A helpTab lists the keys that work now, the commands of ccdial, and the commands and subagents
// that Claude Code offers in this folder.
type helpTab struct {
	own []Command
	// ask runs off the loop, and only once the user opens a section that needs the answer.
	ask func(context.Context) (claudeHelp, error)

	host     widget.Host
	sections widget.Tabs
	lists    [3]widget.List
	search   widget.Search
	rows     []helpRow

	claude widget.Loader[claudeHelp]
	asked  bool
}

func (t *helpTab) Title() string { return "Help" }

func (t *helpTab) Start(host widget.Host) {
	t.host = host
	t.search.OnChange = func() {
		t.fill()
		t.list().Select(0)
	}
	t.sections.Names = []string{"Shortcuts", "Commands", "Subagents"}
	t.sections.OnChange = func() {
		if !t.asked {
			t.refresh()
		}
		t.search.SetText("")
		t.fill()
	}
	for i := range t.lists {
		t.lists[i].Heading = func(i int) bool { return t.rows[i].Name == "" }
	}
}

// SetVisible picks up the keys of the tab that the user came from.
func (t *helpTab) SetVisible(visible bool) {
	if visible {
		t.fill()
	}
}

func (t *helpTab) list() *widget.List { return &t.lists[t.sections.Index] }

func (t *helpTab) refresh() {
	t.asked = true
	t.claude.Load(t.host, t.ask, t.fill)
}

func (t *helpTab) fill() {
	t.rows = nil
	switch t.sections.Index {
	case shortcutSection:
		for _, group := range t.host.Shortcuts() {
			var entries []Command
			for _, hint := range group.Hints {
				entry := Command{Name: hint.Label(), Description: rich.Capitalize(hint.Help)}
				entries = append(entries, entry)
			}
			t.add(group.Title, entries)
		}
	case commandSection:
		t.add("ccdial", t.own)
		t.add("Claude Code", t.claude.Value.Commands)
	case subagentSection:
		t.add("Claude Code", t.claude.Value.Subagents)
	}
	t.list().SetLen(len(t.rows))
}

func (t *helpTab) add(group string, entries []Command) {
	var rows []helpRow
	for _, entry := range entries {
		if t.search.Matches(entry.Name, entry.Description) {
			rows = append(rows, helpRow{entry, group})
		}
	}
	if len(rows) > 0 {
		t.rows = slices.Concat(t.rows, []helpRow{{group: group}}, rows)
	}
}

func (t *helpTab) Keys() []widget.Binding {
	if t.search.Active {
		return t.search.Keys()
	}
	keys := slices.Concat(t.sections.Keys("section"), t.list().Keys(), t.search.Keys())
	canRefresh := t.sections.Index != shortcutSection && !t.claude.Loading()
	return append(keys, widget.Key("r", "refresh", t.refresh).When(canRefresh))
}

func (t *helpTab) Draw(r screen.Region) {
	t.sections.Draw(r)
	t.search.Draw(r.Row(1), "")
	_, r = r.SplitTop(2)
	r = widget.Rule(r)
	if t.sections.Index == shortcutSection {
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
func (t *helpTab) state() rich.Line {
	switch {
	case t.claude.Loading():
		return rich.Line{rich.Muted("Asking Claude Code…")}
	case t.claude.Err != nil:
		return rich.Warning(rich.Capitalize(t.claude.Err.Error()))
	case t.claude.Value.WithoutProject:
		return rich.Line{rich.Muted("The project's own are left out, as its settings could run a program. " +
			"`ccdial context` lists them.")}
	case t.sections.Index == subagentSection && len(t.claude.Value.Subagents) == 0:
		return rich.Line{rich.Muted("Claude Code offers no subagents here.")}
	}
	return nil
}

func (t *helpTab) drawList(r screen.Region) {
	nameWidth := 0
	noteWidth := 0
	for _, row := range t.rows {
		nameWidth = max(nameWidth, text.Width(row.Name))
		if t.sections.Index == subagentSection && row.Note != "" {
			noteWidth = max(noteWidth, text.Width(row.Note)+2)
		}
	}
	nameWidth = min(nameWidth, r.Width/3)
	noteWidth = min(noteWidth, r.Width/5)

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

func (a *app) askForHelp(ctx context.Context) (claudeHelp, error) {
	info, err := a.client.Info(ctx)
	session := claudeHelp{WithoutProject: info.WithoutProject}
	for _, command := range info.Commands {
		session.Commands = append(session.Commands, Command{
			Name:        "/" + command.Name,
			Note:        command.ArgumentHint,
			Description: command.Description,
		})
	}
	for _, agent := range info.Agents {
		session.Subagents = append(session.Subagents, Command{
			Name:        agent.Name,
			Note:        agent.Model,
			Description: agent.Description,
		})
	}
	return session, err
}
