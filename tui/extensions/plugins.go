package extensions

import (
	"context"
	"slices"

	"ccdial/claude"
	"ccdial/claude/plugin"
	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/report"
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
	name     string
	state    rich.Span
	scope    string
	summary  string
	trial    bool // a local folder that only ccdial's session has
	hasFiles bool // a plugin, named by its ID, whose parts can be read

	details func() []rich.Line
	actions func() []widget.Action // nil for a row that only has open
	open    widget.Binding         // what Enter does, if not the menu of actions
}

func (r row) same(other row) bool { return r.name == other.name && r.scope == other.scope }

// A reloadState says how far Claude Code has got with loading the plugins of ccdial's session.
type reloadState struct {
	asked, answered bool
	err             error
	cancel          func()
}

// restart calls off the last question, ahead of a new one.
func (s *reloadState) restart() {
	if s.cancel != nil {
		s.cancel()
	}
	s.asked = true
	s.answered = s.answered && s.err == nil
	s.err = nil
}

// A PluginsTab is the Plugins tab.
type PluginsTab struct {
	manager *plugin.Manager
	ws      *workspace.Workspace

	host     widget.Host
	visible  bool
	sections widget.Tabs
	search   widget.Search
	lists    [4]widget.List
	rows     []row  // of this section, that match the search
	widths   [3]int // of their first columns

	listing     widget.Loader[plugin.Inventory]
	showBuiltIn bool
	loaded      claude.Reload
	reloading   reloadState

	progress string // the change under way, if any
	stop     func() // cuts it short
	unseen   bool   // the plugin that is being installed could not be read beforehand

	update *report.PluginUpdate // the last one that was agreed to
}

// NewPluginsTab returns the tab, which runs nothing before it is shown.
func NewPluginsTab(ws *workspace.Workspace, client *claude.Client) *PluginsTab {
	return &PluginsTab{ws: ws, manager: &plugin.Manager{Client: client, Places: ws.Config.Places}}
}

func (t *PluginsTab) Title() string { return "Plugins" }

func (t *PluginsTab) Start(host widget.Host) {
	t.host = host
	t.ws.OnChange(host, t.listIfVisible)
	t.search.OnChange = func() {
		t.fill()
		t.list().Select(0)
	}
	t.sections.Names = []string{"Installed", "Available", "Marketplaces", "Session"}
	t.sections.OnChange = func() {
		t.search.SetText("")
		if t.sections.Index == session && !t.reloading.asked {
			t.reload()
		}
		t.rows = nil
		t.fill()
	}
}

func (t *PluginsTab) SetVisible(visible bool) {
	t.visible = visible
	t.listIfVisible()
}

// listIfVisible follows the files, unless a change is under way.
func (t *PluginsTab) listIfVisible() {
	if t.visible && t.progress == "" {
		t.listAgain()
	}
}

func (t *PluginsTab) Closed() {
	if t.progress != "" {
		t.stop()
	}
}

func (t *PluginsTab) list() *widget.List { return &t.lists[t.sections.Index] }

func (t *PluginsTab) refresh() {
	if t.sections.Index == session {
		t.reload()
	} else {
		t.listAgain()
	}
}

func (t *PluginsTab) listAgain() {
	list := func(context.Context) (plugin.Inventory, error) {
		return plugin.List(config.Load(t.manager.Places)), nil
	}
	t.listing.Load(t.host, list, t.fill)
}

// fill makes the rows, and keeps the selection on the same entry.
func (t *PluginsTab) fill() {
	selected, _ := t.selected()
	rowsOf := [...]func() []row{
		installed:    t.installedRows,
		available:    t.availableRows,
		marketplaces: t.marketplaceRows,
		session:      t.sessionRows,
	}
	t.rows = slices.DeleteFunc(rowsOf[t.sections.Index](), func(r row) bool {
		return !t.search.Matches(r.name, r.state.Text, r.scope, r.summary)
	})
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

func (t *PluginsTab) selected() (row, bool) {
	if !t.ready() || len(t.rows) == 0 {
		return row{}, false
	}
	return t.rows[t.list().Index()], true
}

// ready reports whether the section on screen has something to list.
func (t *PluginsTab) ready() bool {
	if t.sections.Index == session {
		return t.reloading.answered && t.reloading.err == nil
	}
	return t.listing.Loaded
}

func (t *PluginsTab) Keys() []widget.Binding {
	if t.search.Active {
		return t.search.Keys()
	}
	browsing := slices.Concat(t.search.Keys(), t.list().Keys())
	if t.progress != "" {
		busy := []widget.Binding{widget.Key("esc", "stop", t.stop), widget.Key("enter", "", nil)}
		return slices.Concat(busy, t.sections.Keys("section"), browsing)
	}

	keys := append(t.sections.Keys("section"), t.rowKeys()...)
	hasBuiltIn := t.sections.Index == installed || t.sections.Index == session
	hasNone := t.sections.Index != session && len(t.listing.Value.Marketplaces) == 0
	wantsMarketplace := t.sections.Index == marketplaces || hasNone
	return slices.Concat(keys, []widget.Binding{
		widget.Key("a", "add marketplace", t.askMarketplace).When(t.ready() && wantsMarketplace),
		widget.Key("l", "load folder", t.askFolder).When(t.sections.Index == session && t.canReload()),
		widget.Key("b", "built-in", t.toggleBuiltIn).When(hasBuiltIn),
		t.ws.UndoKey(t.host).When(t.sections.Index != session),
		widget.Key("r", "refresh", t.refresh),
	}, browsing)
}

func (t *PluginsTab) toggleBuiltIn() {
	t.showBuiltIn = !t.showBuiltIn
	t.fill()
}

func (t *PluginsTab) rowKeys() []widget.Binding {
	selected, ok := t.selected()
	if !ok {
		return nil
	}
	view := func() { t.host.Push(&widget.Message{Heading: selected.name, Body: selected.details()}) }
	if selected.hasFiles {
		view = func() { t.viewContents(selected.name) }
	}
	if selected.actions == nil {
		return []widget.Binding{selected.open, widget.ViewKey(view)}
	}
	actions := append(selected.actions(), widget.ViewAction(view))
	return append([]widget.Binding{selected.open}, widget.Menu(t.host, selected.name, actions)...)
}
