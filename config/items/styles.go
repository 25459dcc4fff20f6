package items

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/schema"
)

// StyleKey is the setting that names the output style in use.
const StyleKey = "outputStyle"

// ForceStyleField is the header field by which a plugin puts its style in use.
const ForceStyleField = "force-for-plugin"

func (r *reader) readStyles() {
	for _, from := range r.nearestFirst("output-styles") {
		r.stylesIn(from, filepath.Join(from.dir, "output-styles"))
		r.singularFolder(from, OutputStyle, "output-styles")
	}
}

func (r *reader) stylesIn(from source, dir string) {
	for _, path := range r.filesBelow(from, OutputStyle, dir) {
		if r.isMarkdown(from, OutputStyle, path) {
			r.style(from, path)
		}
	}
}

// style reads one output style.
func (r *reader) style(from source, path string) *Item {
	item := r.add(from, OutputStyle, strings.TrimSuffix(filepath.Base(path), ".md"), path)
	if !r.load(item, maxMarkdownSize) {
		return item
	}
	checkHeader(item)
	if name := scalarText(item.Header.Get("name")); name != "" {
		item.Name = from.prefix + name
	}
	item.Description = scalarText(item.Header.Get("description"))
	return item
}

// IsForcedStyle reports whether it is a plugin's style that takes the place of the user's choice.
func (item *Item) IsForcedStyle() bool {
	return item.Kind == OutputStyle && item.Scope == Plugin &&
		schema.IsOn(scalarText(item.Header.Get(ForceStyleField)))
}

// settleStyles finds the style in use: one that a plugin forces, or else the one that is named.
func (r *reader) settleStyles() {
	styles := r.Of(OutputStyle)
	r.switchOff(styles)
	r.dropRepeats(styles)
	shadow(lastInFolderFirst(styles))
	active := slices.IndexFunc(styles, func(item *Item) bool { return item.Loads() && item.IsForcedStyle() })
	if active < 0 {
		name := cmp.Or(r.config.InForce(StyleKey).Str(), "default") // a file can take that name too
		active = slices.IndexFunc(styles, func(item *Item) bool { return item.Loads() && item.Name == name })
		if active < 0 && r.config.Catalogue.Has(schema.StylesInAnyCase) {
			active = slices.IndexFunc(styles, func(item *Item) bool { return item.Loads() && strings.EqualFold(item.Name, name) })
		}
	}
	if active >= 0 && !r.isSet(simpleVariable) {
		styles[active].Active = true
		styles[active].Sent = strings.TrimSpace(styles[active].Body)
	}
}
