package items

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/schema"
)

// StyleKey is the setting that names the output style in use.
const StyleKey = "outputStyle"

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

// settleStyles finds the style in use: one that a plugin forces, or else the one that is named.
func (r *reader) settleStyles() {
	styles := r.Of(OutputStyle)
	r.switchOff(styles)
	r.dropRepeats(styles)
	shadow(lastInFolderFirst(styles))
	active := slices.IndexFunc(styles, func(item *Item) bool {
		return item.Loads() && item.Scope == Plugin && schema.IsOn(scalarText(item.Header.Get("force-for-plugin")))
	})
	if active < 0 {
		name := r.config.InForce(StyleKey).Str()
		active = slices.IndexFunc(styles, func(item *Item) bool { return item.Loads() && item.Name == name })
	}
	if active >= 0 && !r.isSet(simpleVariable) {
		styles[active].Active = true
		styles[active].Sent = strings.TrimSpace(styles[active].Body)
	}
}
