package tui

import (
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/tui/loop"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

var themePath = []string{"presentation", "theme"}

func (a *app) theme() string {
	return a.ws.Config.Preferences().Preference(themePath...).Str()
}

// addThemes offers each theme in the palette.
func (a *app) addThemes() {
	for _, theme := range screen.Themes {
		choose := func(host widget.Host) {
			edit := store.Set(a.ws.Config.PreferencesFile(), themePath, jsonedit.NewString(theme.Name))
			a.ws.Save(host, "set "+schema.PathKey(themePath), []store.Edit{edit}, nil)
		}
		a.commands = append(a.commands, loop.Command{
			Title:  "Theme: " + theme.Name,
			Detail: rich.Capitalize(theme.Description),
			Run:    choose,
		})
	}
}
