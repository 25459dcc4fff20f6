package settings

import (
	"context"
	"strconv"
	"strings"

	"ccdial/config/store"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// Older changes are left to the history command.
const maxHistoryEntries = 100

// A historyItem is an entry, which is worded only once it is on screen.
type historyItem struct {
	entry  store.Entry
	change *report.PastChange
	diff   []rich.Line
}

// A historyPage lists the past changes with their diffs, and takes any of them back.
type historyPage struct {
	widget.Browser[historyItem]
	ws *workspace.Workspace
}

// NewHistory returns the History page.
func NewHistory(ws *workspace.Workspace) widget.View { return NewHistoryAt(ws, 0) }

// NewHistoryAt returns the History page with an entry selected.
func NewHistoryAt(ws *workspace.Workspace, id int) widget.View {
	p := &historyPage{ws: ws}
	p.Wanted = strconv.Itoa(id)
	p.Waiting = "Reading the history…"
	p.Empty = rich.Line{rich.Muted(report.EmptyHistory)}
	p.DetailRows = 10
	p.ID = func(item historyItem) string { return strconv.Itoa(item.entry.ID) }
	p.Row = p.drawRow
	p.Details = func(item *historyItem, _ int) []rich.Line { return p.diff(item) }
	return p
}

func (p *historyPage) Title() string { return "History" }

func (p *historyPage) Start(host widget.Host) {
	p.Host = host
	p.ws.Follow(host, p.load)
	p.markSeen(store.Store.Unseen)
}

// markSeen ends the alarms of some entries. One that arrives while the page is open has to be
// opened, since the user may be elsewhere.
func (p *historyPage) markSeen(entries func(store.Store) []int) {
	writer := p.ws.Store()
	mark := func(context.Context) (struct{}, error) {
		writer.MarkSeen(entries(writer)...)
		return struct{}{}, nil
	}
	widget.Go(p.Host, mark, func(struct{}, error) { p.ws.LookOutside() })
}

func (p *historyPage) load() {
	writer := p.ws.Store()
	p.Load(func(ctx context.Context) ([]historyItem, error) {
		var items []historyItem
		for entry := range writer.History() {
			if len(items) == maxHistoryEntries || ctx.Err() != nil {
				break
			}
			items = append(items, historyItem{entry: entry})
		}
		return items, nil
	})
}

func (p *historyPage) describe(item *historyItem) *report.PastChange {
	if item.change == nil {
		change := report.NewPastChange(p.ws.Config.Places, item.entry, report.Masked)
		item.change = &change
	}
	return item.change
}

func (p *historyPage) diff(item *historyItem) []rich.Line {
	if item.diff == nil {
		item.diff = p.describe(item).Diff()
	}
	return item.diff
}

func (p *historyPage) Keys() []widget.Binding {
	item := p.Selected()
	if item == nil {
		return p.Browser.Keys()
	}
	entry := item.entry
	showDiff := func() {
		p.markSeen(func(store.Store) []int { return []int{entry.ID} })
		p.Host.Push(&widget.Message{Heading: p.describe(item).Headline(), Body: p.diff(item)})
	}
	undo := func() { p.ws.Undo(p.Host, entry.ID) }
	return append(p.List.Keys(),
		widget.Key("enter", "view details", showDiff),
		widget.Key("v space", "", showDiff),
		widget.Key("u", "undo this change", undo).When(!entry.Undone && entry.Err == nil))
}

func (p *historyPage) drawRow(item *historyItem, row screen.Region) {
	change := p.describe(item)
	id := rich.Accent(strconv.Itoa(change.ID))
	widths := []int{4, 12}
	if change.Error != "" {
		widget.Columns(row, widths, id, rich.Span{}, rich.Bad("unreadable"))
		return
	}
	title := rich.Plain(p.rowText(change, item.entry))
	if change.Remark() != "" {
		title = rich.Muted("(" + change.Remark() + ") " + title.Text)
	}
	widget.Columns(row, widths, id, rich.Muted(human.Ago(change.Time, p.ws.Now())), title)
}

// rowText gives the command, the files other than the User settings, and the values that changed.
func (p *historyPage) rowText(change *report.PastChange, entry store.Entry) string {
	text := change.Headline()
	summary := change.Summary()
	if change.Undoes != 0 && summary != "" {
		text = "undo " + strconv.Itoa(change.Undoes)
	}
	if key, values, _ := strings.Cut(summary, ": "); strings.HasSuffix(text, " "+key) {
		summary = values
	}
	var files []string
	for _, path := range entry.Summarized().Files {
		if path != p.ws.Config.UserFile().Path {
			files = append(files, p.ws.Config.Short(path))
		}
	}
	if len(files) > 0 {
		text += " in " + files[0]
	}
	if len(files) > 1 {
		text += " and " + strconv.Itoa(len(files)-1) + " more"
	}
	if summary != "" {
		text += ": " + summary
	}
	return text
}
