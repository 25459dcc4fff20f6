// Package inventory is the Context tab: what a session loads here, what that costs, and why the
// rest does not load. The Memory pane opens the same view on the instruction files alone.
package inventory

import (
	"context"
	"errors"
	"slices"
	"time"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/safefile"
	"ccdial/report"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// refreshInterval is how often the files are read again while they are on screen.
const refreshInterval = 3 * time.Second

// A Tab lists the items by kind.
type Tab struct {
	ws    *workspace.Workspace
	host  widget.Host
	title string
	only  items.Kind // "" for every kind

	latest      widget.Loader[report.Context]
	afterLoad   func() // optional: runs once, when the next read is done
	stopRefresh func() // nil while another view is on screen

	rows     []row
	largest  int
	list     widget.List
	search   widget.Search
	unfolded map[items.Kind]bool

	// lastScopes has the scope last picked, by the one that the command would take for the item.
	lastScopes map[schema.Scope]schema.Scope
}

// A row is a section's heading, one of its items, or the count of those that are folded away.
type row struct {
	section *report.ContextSection
	item    *report.ContextItem
	folded  int
}

func (r row) isHeading() bool { return r.item == nil && r.folded == 0 }

// NewTab returns the Context tab.
func NewTab(ws *workspace.Workspace) *Tab { return &Tab{ws: ws, title: "Context"} }

// NewInstructions returns the page of the instruction files.
func NewInstructions(ws *workspace.Workspace) *Tab {
	return &Tab{ws: ws, title: "Instruction files", only: items.Memory}
}

func (t *Tab) Title() string { return t.title }

func (t *Tab) Start(host widget.Host) {
	t.host = host
	t.unfolded = map[items.Kind]bool{items.Memory: t.only == items.Memory}
	t.lastScopes = map[schema.Scope]schema.Scope{}
	t.list.Heading = func(i int) bool { return t.rows[i].isHeading() }
	t.list.Empty = "Nothing matches."
	t.search.OnChange = t.rebuild
	t.ws.OnChange(host, func() {
		if t.stopRefresh != nil {
			t.load()
		}
	})
}

// SetVisible follows the files only while somebody looks.
func (t *Tab) SetVisible(visible bool) {
	if t.stopRefresh != nil {
		t.stopRefresh()
		t.stopRefresh = nil
	}
	if !visible {
		return
	}
	t.load()
	t.stopRefresh = widget.Every(t.host, refreshInterval, func() {
		if !t.latest.Loading() {
			t.load()
		}
	})
}

// load reads the items. The first list does not wait for the transcripts, which tell of their use.
func (t *Tab) load() {
	settings := t.ws.Config
	now := t.ws.Now()
	withUses := t.latest.Loaded
	read := func(context.Context) (report.Context, error) { return readContext(settings, withUses, now) }
	t.latest.Load(t.host, read, func() {
		if t.latest.Err != nil {
			return
		}
		t.rebuild()
		if then := t.afterLoad; then != nil {
			t.afterLoad = nil
			then()
		}
		if !withUses {
			t.load()
		}
	})
}

func readContext(settings *config.Config, withUses bool, now time.Time) (report.Context, error) {
	// A folder that has gone would pass for one that loads nothing.
	if !safefile.Exists(settings.Dir) {
		return report.Context{}, errors.New("the folder " + settings.Tilde(settings.Dir) + " is gone")
	}
	found := report.ReadContext(settings, nil, report.Masked)
	if withUses {
		found.AddUses(now)
	}
	return found, nil
}

// rebuild makes the rows, and keeps the selection on its item.
func (t *Tab) rebuild() {
	selected := t.selected()
	found := t.latest.Value
	t.largest = found.Largest()
	t.rows = nil
	for _, section := range found.Sections() {
		if t.only == "" || t.only == section.Kind {
			t.addSection(&section)
		}
	}
	t.list.SetLen(len(t.rows))
	isSelected := func(r row) bool { return r.item != nil && selected != nil && isSame(r.item, selected) }
	if i := slices.IndexFunc(t.rows, isSelected); i >= 0 {
		t.list.Select(i)
	}
}

func isSame(a, b *report.ContextItem) bool {
	return a.Kind == b.Kind && a.Name == b.Name && a.Path == b.Path && a.Line == b.Line
}

func (t *Tab) addSection(section *report.ContextSection) {
	shown := slices.DeleteFunc(slices.Clone(section.Items), func(item report.ContextItem) bool {
		return !t.search.Matches(item.Name, string(item.Kind), string(item.Scope),
			item.Reason, item.Item.Description)
	})
	folded := 0
	if t.search.Text() == "" && !t.unfolded[section.Kind] {
		shown, folded = t.latest.Value.Fold(*section)
	}
	if len(shown) == 0 {
		return
	}
	t.rows = append(t.rows, row{section: section})
	for i := range shown {
		t.rows = append(t.rows, row{section: section, item: &shown[i]})
	}
	if folded > 0 {
		t.rows = append(t.rows, row{section: section, folded: folded})
	}
}

// current returns the selected row, or the zero row.
func (t *Tab) current() row {
	if len(t.rows) == 0 {
		return row{}
	}
	return t.rows[t.list.Index()]
}

func (t *Tab) selected() *report.ContextItem { return t.current().item }

func (t *Tab) Keys() []widget.Binding {
	switch {
	case t.latest.Err != nil:
		return []widget.Binding{widget.Key("r", "try again", t.load)}
	case !t.latest.Loaded:
		return nil
	case t.search.Active:
		return t.search.Keys()
	}
	var keys []widget.Binding
	switch current := t.current(); {
	case current.item != nil:
		item := *current.item
		read := func() { t.host.Push(newReader(t.latest.Value, item)) }
		isLost := item.State == items.NotLoaded && item.NeedsAttention()
		keys = []widget.Binding{
			widget.Key("enter", "read", read),
			widget.Key("v", "", read),
			widget.Key("space", widget.SwitchWords(isOn(item)), func() { t.flip(item) }).When(!isLost),
			widget.Key("e", "open file", func() { edit(t.host, item, t.load) }),
		}
	case current.folded > 0:
		keys = []widget.Binding{widget.Key("enter", "show all", func() { t.unfold(current.section.Kind) })}
	}
	return slices.Concat(t.list.Keys(), keys, t.search.Keys(), []widget.Binding{
		t.ws.UndoKey(t.host),
		widget.Key("r", "refresh", t.load).Quiet(),
	})
}

func (t *Tab) unfold(kind items.Kind) {
	t.unfolded[kind] = true
	t.rebuild()
}
