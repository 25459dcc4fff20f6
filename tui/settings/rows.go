package settings

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
)

// A row is a setting. With a nil Field it is only the way to a page, or a heading.
type row struct {
	schema.Setting
	id, label, help string
	gist            string
	pane            schema.Pane
	place           place
	isHeading       bool
	locked          string // why it cannot be changed in any scope

	value   func() string
	details func() []rich.Line
	open    func() widget.View

	// These are worked out when they are first drawn.
	resolution  *config.Resolution
	words       string // for the value in force
	dormant     config.Reason
	isIdleGuard bool
	applies     string
}

// A place is where a row stands in its pane. Rows of the same place are in the order of their labels.
type place struct {
	heading  string
	group    int // the order of the heading
	position int // under the heading
}

const (
	moreID       = "more"
	moreHeading  = "More"
	toolsHeading = "Tools"
)

func morePlace() place  { return place{heading: moreHeading, group: len(schema.Headings)} }
func toolsPlace() place { return place{heading: toolsHeading, group: len(schema.Headings) + 1} }

// places gives each key that is under a heading its place. The heading's title stands for the place
// before its first key.
func places() map[string]place {
	const expected = 128
	all := make(map[string]place, expected)
	for group, heading := range schema.Headings {
		all[heading.Title] = place{heading.Title, group, 0}
		for i, key := range heading.Keys {
			all[key] = place{heading.Title, group, i + 1}
		}
	}
	return all
}

// rebuild makes the rows from the settings as they are now.
func (t *Tab) rebuild() {
	t.builtFrom = t.ws.Config
	effort := t.effortRow()
	effortKey := effort.Key()
	t.all = []*row{effort}
	for _, s := range t.ws.Config.Listed() {
		// The variables share one row, which opens their editor.
		if r := t.settingRow(s); s.Holds != schema.EnvironmentVariable && r.id != effortKey {
			t.all = append(t.all, r)
		}
	}
	for _, r := range t.all {
		r.place = morePlace()
		if r.System == "" || r.System == runtime.GOOS {
			r.place = cmp.Or(t.places[r.id], r.place)
		}
	}
	for _, page := range t.Rows {
		t.addPageRow(page)
	}
	slices.SortStableFunc(t.all, compareRows)
	t.filter()
}

func (t *Tab) settingRow(s schema.Setting) *row {
	settings := t.ws.Config
	r := &row{Setting: s, id: s.Key(), label: s.Label, help: s.Help, pane: s.Pane}
	switch {
	case s.Holds == schema.ModelEffort:
		r.label += " for " + modelOf(s)
	case s.Unlisted() && settings.IsNewerKey(s.Path):
		r.help = "Claude Code " + settings.Release.Version + " knows this setting, which is newer than ccdial."
	case s.Type == 0 && s.Unlisted():
		r.help = "Claude Code " + settings.Catalogue.Release + " has no such setting. " +
			"It may be a slip, or belong to a newer release."
	}
	return r
}

func (t *Tab) addPageRow(page Row) {
	i := slices.IndexFunc(t.all, func(r *row) bool { return r.id == page.Key })
	if page.Key == "" || i < 0 { // a file may have the key ""
		i = len(t.all)
		t.all = append(t.all, &row{
			id:    page.Label,
			label: page.Label,
			help:  page.Help,
			pane:  page.Pane,
			place: cmp.Or(t.places[page.Heading], toolsPlace()),
		})
	}
	t.all[i].value = page.Value
	t.all[i].gist = page.Gist
	t.all[i].details = page.Details
	t.all[i].open = page.Open
}

func compareRows(a, b *row) int {
	if a.place == b.place {
		return compareLabels(a.label, b.label)
	}
	return cmp.Or(a.place.group-b.place.group, a.place.position-b.place.position)
}

// compareLabels sorts as a dictionary does, with no regard to case.
func compareLabels(a, b string) int {
	const lowerCase = 0x20 // the bit that tells the cases of an ASCII letter apart
	for i := range min(len(a), len(b)) {
		if order := cmp.Compare(a[i]|lowerCase, b[i]|lowerCase); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

func (r *row) isUnderMore() bool { return r.place.heading == moreHeading }

// formerly returns an earlier label of the row, or "".
func (r *row) formerly() string {
	if r.Field == nil {
		return ""
	}
	return r.Formerly
}

// variables names the variables that beat the row's setting, as "$ONE $OTHER".
func (r *row) variables() string {
	if r.Field == nil || r.Variable == "" {
		return ""
	}
	return "$" + strings.Join(append([]string{r.Variable}, r.AlsoDisabledBy...), " $")
}

// isSet reports whether a file has the row's setting, be it in force or not.
func (t *Tab) isSet(r *row) bool {
	switch {
	case r.Field == nil:
		return false
	case r.Own():
		return t.ws.Config.Preferences().Saved(r.Path...) != nil
	}
	hasIt := func(f *config.File) bool { return f.Saved(r.Path...) != nil }
	return slices.ContainsFunc(t.ws.Config.Files, hasIt)
}

// isChanged also counts what a variable or another setting decides.
func (t *Tab) isChanged(r *row) bool {
	return t.isSet(r) || (r.Field != nil && t.resolve(r).Value != nil)
}

// effortRow follows the default model, since effort is saved for each model.
func (t *Tab) effortRow() *row {
	model := cmp.Or(t.ws.Config.Model(), t.offers.Applied)
	r := &row{
		Setting: t.ws.Config.Effort(cmp.Or(model, "<model>")),
		id:      schema.EffortKey,
		label:   "Default effort",
	}
	r.help = strings.Replace(r.Help, "this model", cmp.Or(model, "the default model"), 1)
	switch {
	case model == "":
		r.locked = "effort is saved for each model, so choose a Default model first"
	case len(t.efforts(r.Setting)) == 0:
		r.locked = model + " has no effort levels"
	}
	return r
}

// filter picks the rows on show, and keeps the selection.
func (t *Tab) filter() {
	pane := t.pane()
	var rows []*row
	hidden := 0
	for _, r := range t.all {
		switch {
		case r.pane != pane:
		case t.isListed(r):
			rows = append(rows, r)
		case r.isUnderMore():
			hidden++
		}
	}
	if !t.searching() && !t.changedOnly && (hidden > 0 || t.expanded[pane]) {
		more := moreRow(hidden)
		at, _ := slices.BinarySearchFunc(rows, more, compareRows)
		rows = slices.Insert(rows, at, more)
	}

	t.shown = nil
	for i, r := range rows {
		if i == 0 || r.place.group != rows[i-1].place.group {
			t.shown = append(t.shown, &row{label: r.place.heading, isHeading: true})
		}
		t.shown = append(t.shown, r)
	}
	t.list.SetLen(len(t.shown))
	isSelected := func(r *row) bool { return !r.isHeading && r.id == t.selected[pane] }
	t.list.Select(slices.IndexFunc(t.shown, isSelected))
	t.remember()
}

func (t *Tab) isListed(r *row) bool {
	switch {
	case t.searching():
		return t.search.Matches(r.label, r.help, r.Key(), r.formerly(), r.variables())
	case t.pinned[r.id]:
		return true
	case t.changedOnly:
		return t.isChanged(r)
	}
	return !r.isUnderMore() || t.expanded[r.pane] || r.id == t.selected[r.pane] || t.isSet(r)
}

// moreRow is the first under More, so that it stays where it is as the rest unfold.
func moreRow(hidden int) *row {
	r := &row{id: moreID, place: morePlace()}
	r.place.position = -1
	if hidden == 0 {
		r.label = "Show fewer"
		r.help = "Goes back to the common settings, and those that a file sets."
		return r
	}
	r.label = "Show all"
	r.gist = human.Number(hidden) + " more"
	r.help = "Lists the rest of this pane: settings that few people need, that are for other systems, " +
		"or that only an organization can set. A search finds them too."
	return r
}

func (t *Tab) toggleMore() {
	t.expanded[t.pane()] = !t.expanded[t.pane()]
	t.filter()
}

func (t *Tab) toggleChangedOnly() {
	t.changedOnly = !t.changedOnly
	clear(t.pinned)
	t.filter()
}

func (t *Tab) resolve(r *row) *config.Resolution {
	if r.resolution == nil {
		resolution := t.ws.Config.Resolve(r.Setting)
		r.resolution = &resolution
		r.words = config.Words(r.Setting, resolution.Value)
		r.dormant = t.ws.Config.Dormant(r.Setting)
		r.isIdleGuard = t.IsIdleGuard != nil && t.IsIdleGuard(r.Setting)
	}
	return r.resolution
}

// whenItApplies says when a change to the row starts to count.
func (t *Tab) whenItApplies(r *row) string {
	if t.Applies == nil {
		return r.Applies()
	}
	if r.applies == "" {
		r.applies = t.Applies(r.Setting)
	}
	return r.applies
}

// file returns the file that a change to the row goes to.
func (t *Tab) file(r *row) *config.File { return t.ws.Config.FileFor(r.Setting, t.ws.Scope) }

// isLockedByPolicy reports whether managed settings leave the user no say.
func (t *Tab) isLockedByPolicy(r *row) bool {
	return t.resolve(r).FixedByPolicy() || t.ws.Config.Lock(r.Setting) != ""
}

// readOnly says why the row cannot be given a value at the selected scope, or is "".
func (t *Tab) readOnly(r *row) string {
	if t.resolve(r).FixedByPolicy() {
		return "your organization's managed settings decide it"
	}
	return cmp.Or(r.locked, t.ws.ReadOnly(r.Setting, t.ws.Scope))
}
