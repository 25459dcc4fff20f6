package settings

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
)

// A row is a setting, or with a nil Field only the way to a page.
type row struct {
	schema.Setting
	id, label, help string
	pane            schema.Pane
	common          bool
	locked          string // why it cannot be changed in any scope

	value   func() string
	details func() []rich.Line
	open    func() widget.View

	// These are worked out when they are first drawn.
	resolution *config.Resolution
	applies    string
}

const (
	effortID = "effort"
	moreID   = "more"
)

// rebuild makes the rows from the settings as they are now.
func (t *Tab) rebuild() {
	effort := t.effortRow()
	t.all = []*row{effort}
	for _, s := range t.ws.Config.Listed() {
		// The variables share one row, which opens their editor.
		if s.Holds != schema.EnvironmentVariable && s.Key() != effort.Key() {
			t.all = append(t.all, t.settingRow(s))
		}
	}
	for _, page := range t.Rows {
		t.addPageRow(page)
	}
	slices.SortStableFunc(t.all, func(a, b *row) int { return compareLabels(a.label, b.label) })
	t.filter()
}

func (t *Tab) settingRow(s schema.Setting) *row {
	settings := t.ws.Config
	r := &row{Setting: s, id: s.Key(), label: s.Label, help: s.Help, pane: s.Pane}
	r.common = isCommon(s) || isSet(settings, s)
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
	if i < 0 {
		i = len(t.all)
		own := &row{id: page.Label, label: page.Label, help: page.Help, pane: page.Pane, common: true}
		t.all = append(t.all, own)
	}
	t.all[i].value = page.Value
	t.all[i].details = page.Details
	t.all[i].open = page.Open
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

// isCommon says whether a row is listed before "More settings". The panes other than General are
// short enough to list all that a user can set.
func isCommon(s schema.Setting) bool {
	settable := !s.Deprecated && s.Scopes&(schema.Writable|schema.Preferences) != 0
	return s.Common || (settable && s.Pane != schema.General)
}

func isSet(settings *config.Config, s schema.Setting) bool {
	if s.Own() {
		return settings.Preferences().Saved(s.Path...) != nil
	}
	hasIt := func(f *config.File) bool { return f.Saved(s.Path...) != nil }
	return slices.ContainsFunc(settings.Files, hasIt)
}

// effortRow follows the default model, since effort is saved for each model.
func (t *Tab) effortRow() *row {
	model := cmp.Or(t.ws.Config.Model(), t.offers.Applied)
	r := &row{
		Setting: t.ws.Config.Effort(cmp.Or(model, "<model>")),
		id:      effortID,
		label:   "Default effort",
		common:  true,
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
	isSelected := func(r *row) bool { return r.id == t.selected[pane] }
	hidden := 0
	t.shown = nil
	for _, r := range t.all {
		switch {
		case r.pane != pane:
		case t.searching():
			if t.search.Matches(r.label, r.help, r.Key()) {
				t.shown = append(t.shown, r)
			}
		case r.common || t.expanded[pane] || t.pinned[r.id] || isSelected(r):
			t.shown = append(t.shown, r)
		default:
			hidden++
		}
	}
	if !t.searching() && (hidden > 0 || t.expanded[pane]) {
		t.shown = append(t.shown, moreRow(hidden))
	}
	t.list.SetLen(len(t.shown))
	t.list.Select(max(slices.IndexFunc(t.shown, isSelected), 0))
	t.remember()
}

func moreRow(hidden int) *row {
	if hidden == 0 {
		return &row{
			id:    moreID,
			label: "Fewer settings",
			help:  "Goes back to the common settings, and those that a file sets.",
		}
	}
	return &row{
		id:    moreID,
		label: "More settings…",
		value: func() string { return human.Count(hidden, "other") },
		help: "Lists the rest of this pane: settings that few people need, " +
			"or only an organization can set. A search finds them too.",
	}
}

func (t *Tab) toggleMore() {
	pane := t.pane()
	t.expanded[pane] = !t.expanded[pane]
	if t.expanded[pane] {
		t.selected[pane] = ""
	}
	t.filter()
}

func (t *Tab) resolve(r *row) *config.Resolution {
	if r.resolution == nil {
		resolution := t.ws.Config.Resolve(r.Setting)
		r.resolution = &resolution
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

// readOnly says why the row cannot be given a value at the selected scope, or is "".
func (t *Tab) readOnly(r *row) string {
	return cmp.Or(r.locked, t.ws.ReadOnly(r.Setting, t.ws.Scope))
}
