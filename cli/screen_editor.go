package cli

import (
	"ccdial/config/schema"
	"ccdial/tui/pages/editor"
	"ccdial/tui/widget"
)

func (d *desk) addEditors() {
	d.options.Edit = func(setting schema.Setting) widget.View {
		page := editor.Open(d.ws, setting)
		page.Playground = d.playground
		return page
	}
}
