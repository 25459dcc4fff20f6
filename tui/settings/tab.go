// Package settings is the Settings tab, and the editors and pages that it opens. The tab has six
// panes of rows from the catalogue. Each row shows what is in force and where that comes from, and
// changes it at the selected scope.
package settings

import (
	"context"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// Options are what other packages add to the tab.
type Options struct {
	Rows []Row
	// Edit returns the editor of a list or structure, at the workspace's scope.
	Edit func(schema.Setting) widget.View
	// Ask finds out what Claude Code offers. It is optional, and is called off the loop, at most once.
	Ask func(context.Context) (Offers, error)
	// Repair says why a file does not load and how to mend it, or "". It is optional.
	Repair func(*config.File) string
	// Applies says when a change to a setting starts to count. It is optional, and may look at the disk.
	Applies func(schema.Setting) string
	// IsIdleGuard reports whether a setting would protect, were its part set up. It is optional.
	IsIdleGuard func(schema.Setting) bool
	// AfterSave may offer what a setting needs before its new value works. It is optional.
	AfterSave func(widget.Host, schema.Setting)
	// IsOwnHook reports whether a hook's handler runs ccdial. It is optional.
	IsOwnHook func(handler *jsonedit.Value) bool
}

// A Row opens a page. With a Key it takes over the row of that setting, and otherwise it is a row
// of its own.
type Row struct {
	Key         string
	Pane        schema.Pane
	Heading     string // one of the catalogue's, to be first under; by default Tools
	Label, Help string
	Gist        string             // a few words, shown where there is no Value
	Value       func() string      // optional
	Details     func() []rich.Line // optional: shown below the help
	Open        func() widget.View
}

// The three areas that can have the keyboard.
type area uint8

const (
	inList area = iota
	inSearch
	inPanes
)

// A Tab is the Settings tab.
type Tab struct {
	Options
	ws   *workspace.Workspace
	host widget.Host

	inventory widget.Loader[*items.Inventory] // for the names of agents and styles

	focus  area
	panes  widget.Tabs
	search widget.Search
	list   widget.List

	builtFrom    *config.Config
	places       map[string]place
	all          []*row
	shown        []*row // with their headings
	changedOnly  bool
	selected     [schema.PaneCount]string // the ID of each pane's row
	beforeSearch string                   // the selection when the search began
	expanded     [schema.PaneCount]bool
	pinned       map[string]bool // rows that have been sought or changed, and so stay listed

	pending   map[slot]*jsonedit.Value // the values of saves that have not finished
	unoffered map[string]string        // by key: a value that was saved without being on offer
	offers    offerRequest
}

// NewTab returns the tab, on the General pane.
func NewTab(ws *workspace.Workspace, options Options) *Tab {
	t := &Tab{
		Options:   options,
		ws:        ws,
		places:    places(),
		pinned:    map[string]bool{},
		pending:   map[slot]*jsonedit.Value{},
		unoffered: map[string]string{},
	}
	for pane := range schema.Pane(schema.PaneCount) {
		t.panes.Names = append(t.panes.Names, pane.String())
	}
	t.panes.OnChange = t.dropQuery
	t.list.OnTop = func() { t.focus = inSearch }
	t.list.OnChange = t.remember
	t.list.Heading = func(i int) bool { return t.shown[i].isHeading }
	t.search.OnChange = t.queryChanged
	t.rebuild()
	return t
}

func (t *Tab) Title() string { return "Settings" }

func (t *Tab) Start(host widget.Host) {
	t.host = host
	t.ws.OnChange(host, t.rebuild)
	if t.builtFrom != t.ws.Config {
		t.rebuild()
	}
}

func (t *Tab) pane() schema.Pane { return schema.Pane(t.panes.Index) }

func (t *Tab) current() *row {
	if len(t.shown) == 0 {
		return nil
	}
	return t.shown[t.list.Index()]
}

func (t *Tab) remember() {
	if r := t.current(); r != nil {
		t.selected[t.pane()] = r.id
	}
}

func (t *Tab) searching() bool { return t.search.Text() != "" }

func (t *Tab) queryChanged() {
	if !t.searching() {
		t.cancelSearch()
		return
	}
	if t.beforeSearch == "" {
		t.beforeSearch = t.selected[t.pane()]
	}
	t.filter()
	best := 0
	for i, r := range t.shown {
		if t.relevance(r) > t.relevance(t.shown[best]) {
			best = i
		}
	}
	t.list.Select(best)
	t.remember()
}

// relevance ranks a result: one that the query names is a better start than one that mentions it.
func (t *Tab) relevance(r *row) int {
	query := strings.ToLower(strings.TrimSpace(t.search.Text()))
	switch {
	case r.isHeading:
		return -1
	case strings.EqualFold(r.Key(), query), strings.EqualFold(r.label, query),
		strings.EqualFold(r.formerly(), query):
		return 4
	case !t.search.Matches(r.label):
		return 0
	case r.isUnderMore():
		return 1
	case strings.HasPrefix(strings.ToLower(r.label), query):
		return 3
	}
	return 2
}

// dropQuery ends the search, and stays on the selected row.
func (t *Tab) dropQuery() {
	if r := t.current(); r != nil && t.searching() {
		t.pinned[r.id] = true
	}
	t.search.SetText("")
	t.beforeSearch = ""
	t.filter()
}

// cancelSearch ends the search, and goes back to where it began.
func (t *Tab) cancelSearch() {
	if t.beforeSearch != "" {
		t.selected[t.pane()] = t.beforeSearch
	}
	t.search.SetText("")
	t.dropQuery()
}

// PaneNames lists the names that [Tab.ShowPane] takes.
func PaneNames() (names []string) {
	for pane := range schema.Pane(schema.PaneCount) {
		names = append(names, strings.ToLower(strings.Fields(pane.String())[0]))
	}
	return names
}

// ShowPane selects a pane, and reports whether there is one of that name.
func (t *Tab) ShowPane(name string) bool {
	i := slices.Index(PaneNames(), name)
	if i >= 0 {
		t.panes.Index = i
		t.dropQuery()
	}
	return i >= 0
}

// Reveal selects the row that holds the value at a path, and reports whether there is one.
func (t *Tab) Reveal(path []string) bool {
	var best *row
	for _, r := range t.all {
		if r.Field == nil || !schema.Within(path, r.Path) {
			continue
		}
		if best == nil || len(r.Path) > len(best.Path) {
			best = r
		}
	}
	if best != nil {
		t.goTo(best)
	}
	return best != nil
}

func (t *Tab) goTo(r *row) {
	t.focus = inList
	t.panes.Index = int(r.pane)
	t.selected[r.pane] = r.id
	t.pinned[r.id] = true
	t.dropQuery()
}

func (t *Tab) Keys() []widget.Binding {
	focusOn := func(a area) func() { return func() { t.focus = a } }
	cancel := widget.Key("esc", "cancel search", func() {
		t.focus = inList
		t.cancelSearch()
	}).When(t.searching())

	switch t.focus {
	case inPanes:
		return append(t.panes.Keys("pane"),
			widget.Key("down /", "search", focusOn(inSearch)),
			widget.Key("enter", "list", focusOn(inList)),
			t.scopeKey(),
			cancel)
	case inSearch:
		return append([]widget.Binding{
			widget.Key("up", "panes", focusOn(inPanes)),
			widget.Key("down enter", "list", focusOn(inList)),
			cancel,
		}, t.search.Field.Keys()...)
	}
	// A short hint line keeps the first of these.
	act, more := t.rowKeys(t.current())
	changed := "changed only"
	if t.changedOnly {
		changed = "show all"
	}
	return slices.Concat(
		[]widget.Binding{
			act,
			cancel,
			t.scopeKey(),
			widget.Key("[", "pane", func() { t.panes.Move(-1) }),
			widget.Key("]", "pane", func() { t.panes.Move(1) }),
			widget.Key("/", "search", focusOn(inSearch)),
			widget.Key("c", changed, t.toggleChangedOnly),
		},
		more,
		[]widget.Binding{
			widget.Key("u", "undo", t.undo),
			widget.ViewKey(t.viewDetails).When(t.current() != nil),
			widget.Key("r", "refresh", func() {
				t.ws.Reload()
				t.host.Flash("Read the files again.")
			}).Quiet(),
		},
		t.list.Keys())
}

func (t *Tab) scopeKey() widget.Binding {
	return widget.Key("s", "scope", t.ws.NextScope)
}
