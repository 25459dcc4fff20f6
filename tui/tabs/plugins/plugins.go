// Package plugins is the Plugins tab: what is installed, what the marketplaces
// offer, the marketplaces themselves, and what a session loads.
package plugins

import (
	"slices"

	"ccdial/claude"
	"ccdial/claude/plugin"
	"ccdial/internal/jsonedit"
	"ccdial/internal/text"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

const (
	installed = iota
	available
	marketplaces
	session
)

// A row is an entry of any of the lists. Its details and actions are made only
// while it is selected.
type row struct {
	name    string
	state   widget.Span
	scope   string
	summary string

	details func() []widget.Line
	actions func() []widget.Action // nil for a row that only has open
	open    widget.Binding         // what Enter does, if not the menu of actions
}

func (r row) same(other row) bool { return r.name == other.name && r.scope == other.scope }

// A source is the state of one question to Claude Code.
type source struct {
	asked, answered bool
	err             error
	cancel          func()
}

// restart calls off the last question, ahead of a new one.
func (s *source) restart() {
	if s.cancel != nil {
		s.cancel()
	}
	s.asked, s.answered, s.err = true, s.answered && s.err == nil, nil
}

// A Tab is the Plugins tab.
type Tab struct {
	manager *plugin.Manager
	ws      *workspace.Workspace

	host     widget.Host
	visible  bool
	sections widget.Tabs
	search   widget.Search
	lists    [4]widget.List
	rows     []row  // of this section, that match the search
	widths   [3]int // of their first columns

	inventory  plugin.Inventory
	listing    source
	listedWith *jsonedit.Value // the enabledPlugins setting, when the inventory was asked for
	loaded     claude.Reload
	loading    source

	progress string // the change under way, if any
	stop     func() // cuts it short
}

// New returns the tab, which runs nothing before it is shown.
func New(ws *workspace.Workspace, client *claude.Client) *Tab {
	return &Tab{ws: ws, manager: &plugin.Manager{Client: client, Places: ws.Config.Places}}
}

func (t *Tab) Title() string { return "Plugins" }

func (t *Tab) Start(host widget.Host) {
	t.host = host
	t.ws.OnChange(host, t.keepUp)
	t.search.OnChange = func() {
		t.fill()
		t.list().Select(0)
	}
	t.sections = widget.Tabs{Names: []string{"Installed", "Available", "Marketplaces", "Session"}, OnChange: func() {
		t.search.SetText("")
		if !t.source().asked {
			t.refresh()
		}
		t.rows = nil
		t.fill()
	}}
}

func (t *Tab) SetVisible(visible bool) {
	t.visible = visible
	t.keepUp()
}

// keepUp lists at first, and again if plugins were turned on or off elsewhere.
func (t *Tab) keepUp() {
	if t.visible && t.progress == "" && (!t.listing.asked || !jsonedit.Equal(t.listedWith, t.enabledPlugins())) {
		t.listAgain()
	}
}

func (t *Tab) enabledPlugins() *jsonedit.Value { return t.ws.Config.Merged().Get("enabledPlugins") }

func (t *Tab) Closed() {
	if t.progress != "" {
		t.stop()
	}
}

func (t *Tab) list() *widget.List { return &t.lists[t.sections.Index] }

func (t *Tab) source() *source {
	if t.sections.Index == session {
		return &t.loading
	}
	return &t.listing
}

func (t *Tab) refresh() {
	if t.sections.Index == session {
		t.reload()
	} else {
		t.listAgain()
	}
}

func (t *Tab) listAgain() {
	t.listing.restart()
	t.listedWith = t.enabledPlugins()
	t.listing.cancel = widget.Go(t.host, t.manager.List, func(inventory plugin.Inventory, err error) {
		t.inventory, t.listing.answered, t.listing.err = inventory, true, err
		t.fill()
	})
}

// fill makes the rows, and keeps the selection on the same entry.
func (t *Tab) fill() {
	selected, _ := t.selected()
	rows := [...]func() []row{t.installedRows, t.availableRows, t.marketplaceRows, t.sessionRows}[t.sections.Index]()
	t.rows = slices.DeleteFunc(rows, func(r row) bool { return !t.search.Matches(r.name, r.state.Text, r.scope, r.summary) })
	t.widths = [3]int{}
	for _, r := range t.rows {
		for i, cell := range [3]string{r.name, r.state.Text, r.scope} {
			t.widths[i] = max(t.widths[i], text.Width(cell))
		}
	}
	t.list().SetLen(len(t.rows))
	if i := slices.IndexFunc(t.rows, selected.same); i >= 0 {
		t.list().Select(i)
	}
}

func (t *Tab) selected() (row, bool) {
	if !t.ready() || len(t.rows) == 0 {
		return row{}, false
	}
	return t.rows[t.list().Index()], true
}

func (t *Tab) ready() bool { return t.source().answered && t.source().err == nil }

func (t *Tab) Keys() []widget.Binding {
	if t.search.Active {
		return t.search.Keys()
	}
	browsing := slices.Concat(t.search.Keys(), t.list().Keys())
	if t.progress != "" {
		busy := []widget.Binding{widget.Key("esc", "stop", t.stop), widget.Key("enter", "", nil)}
		return slices.Concat(busy, t.sections.Keys("list"), browsing)
	}

	keys := append(t.sections.Keys("list"), t.rowKeys()...)
	wantsMarketplace := t.sections.Index == marketplaces || t.sections.Index != session && len(t.inventory.Marketplaces) == 0
	return slices.Concat(keys, []widget.Binding{
		widget.Key("a", "add marketplace", t.askMarketplace).When(t.ready() && wantsMarketplace),
		widget.Key("l", "load folder", t.askFolder).When(t.sections.Index == session && t.canReload()),
		widget.Key("r", "refresh", t.refresh),
	}, browsing)
}

func (t *Tab) rowKeys() []widget.Binding {
	selected, ok := t.selected()
	if !ok {
		return nil
	}
	view := func() { t.host.Push(&widget.Message{Heading: selected.name, Body: selected.details()}) }
	if selected.actions == nil {
		return []widget.Binding{selected.open, widget.Key("v", "view details", view).Quiet()}
	}
	actions := append(selected.actions(), widget.Action{Key: "v", Label: "view details", Quiet: true, Do: view})
	return append([]widget.Binding{selected.open}, widget.Menu(t.host, selected.name, actions)...)
}
