package settings

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/secret"
	"ccdial/tui/widget"
)

// A row is a setting, or with a nil Field only the way to a page.
type row struct {
	schema.Setting
	id, label, help string
	pane            schema.Pane
	common          bool
	locked          string // why it cannot be changed in any scope

	value func() string
	open  func() widget.View

	resolution *config.Resolution // worked out when the row is first drawn
}

const (
	effortID = "effort"
	moreID   = "more"
)

// shownKey masks the key, as one that the catalogue lacks may be anything.
func (r *row) shownKey() string { return secret.Mask(r.Key()) }

// rebuild makes the rows from the settings as they are now.
func (t *Tab) rebuild() {
	settings := t.ws.Config
	t.all = []*row{t.effortRow()}
	for _, s := range settings.Listed() {
		if s.Path[0] == "env" && len(s.Path) > 1 || s.Key() == t.all[0].Key() {
			continue
		}
		r := &row{Setting: s, id: s.Key(), label: s.Label, help: s.Help, pane: s.Pane, common: isCommon(s) || isSet(settings, s)}
		switch {
		case s.Path[0] == "modelSettings" && len(s.Path) > 1:
			r.label += " for " + s.Path[1]
		case s.Help == "":
			r.label = secret.Mask(r.label)
			r.help = "Claude Code " + schema.Release + " has no such setting. It may be a slip, or belong to a newer release."
		}
		t.all = append(t.all, r)
	}
	for _, extra := range t.Rows {
		if i := slices.IndexFunc(t.all, func(r *row) bool { return r.id == extra.Key }); i >= 0 {
			t.all[i].value, t.all[i].open = extra.Value, extra.Open
			continue
		}
		t.all = append(t.all, &row{
			id: extra.Label, label: extra.Label, help: extra.Help, pane: extra.Pane, common: true,
			value: extra.Value, open: extra.Open,
		})
	}
	slices.SortStableFunc(t.all, func(a, b *row) int { return compareLabels(a.label, b.label) })
	t.filter()
}

// compareLabels sorts as a dictionary does, with no regard to case.
func compareLabels(a, b string) int {
	for i := range min(len(a), len(b)) {
		if order := cmp.Compare(a[i]|0x20, b[i]|0x20); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

// isCommon says whether a row is listed before "More settings". The other panes are short enough to list all that a user can set.
func isCommon(s schema.Setting) bool {
	return s.Common || s.Pane != schema.General && !s.Deprecated && s.Scopes&(schema.Writable|schema.Preferences) != 0
}

func isSet(settings *config.Config, s schema.Setting) bool {
	if s.Own() {
		return settings.Preferences().Saved(s.Path...) != nil
	}
	return slices.ContainsFunc(settings.Files, func(f *config.File) bool { return f.Saved(s.Path...) != nil })
}

// effortRow follows the default model, since effort is saved for each model.
func (t *Tab) effortRow() *row {
	model := cmp.Or(t.ws.Config.Model(), t.offers.Applied)
	r := &row{Setting: t.ws.Config.Effort(cmp.Or(model, "<model>")), id: effortID, label: "Default effort", common: true}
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
	pane, hidden := t.pane(), 0
	t.shown = nil
	for _, r := range t.all {
		switch {
		case r.pane != pane || t.searching() && !t.search.Matches(r.label, r.help, r.Key()):
		case r.common || t.pinned[r.id] || r.id == t.selected[pane] || t.expanded[pane] || t.searching():
			t.shown = append(t.shown, r)
		default:
			hidden++
		}
	}
	if !t.searching() && (hidden > 0 || t.expanded[pane]) {
		t.shown = append(t.shown, moreRow(hidden))
	}
	t.list.SetLen(len(t.shown))
	t.list.Select(max(slices.IndexFunc(t.shown, func(r *row) bool { return r.id == t.selected[pane] }), 0))
	t.remember()
}

func moreRow(hidden int) *row {
	if hidden == 0 {
		return &row{id: moreID, label: "Fewer settings", help: "Goes back to the common settings, and those that a file sets."}
	}
	return &row{id: moreID, label: "More settings…", value: func() string { return config.Plural(hidden, "other", "others") },
		help: "Lists the rest of this pane: settings that few people need, or only an organization can set. A search finds them too."}
}

func (t *Tab) toggleMore() {
	pane := t.pane()
	if t.expanded[pane] = !t.expanded[pane]; t.expanded[pane] {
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

// file returns the file that a change to the row goes to.
func (t *Tab) file(r *row) *config.File { return t.ws.Config.FileFor(r.Setting, t.ws.Scope) }

// readOnly says why the row cannot be given a value at the selected scope, or is "".
func (t *Tab) readOnly(r *row) string {
	return cmp.Or(r.locked, t.ws.ReadOnly(r.Setting, t.ws.Scope))
}
