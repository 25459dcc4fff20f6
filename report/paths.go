package report

import (
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/rich"
)

// PathRows lists the files, and then the folders in use: a name, a path and, for a file, its state.
func PathRows(settings *config.Config, files []*config.File) []rich.Line {
	var rows []rich.Line
	for _, f := range files {
		path := rich.Plain(settings.Tilde(f.Path))
		rows = append(rows, rich.Line{rich.Plain(fileLabel(f.Scope)), path, FileState(f)})
	}
	for _, place := range settings.Folders() {
		rows = append(rows, rich.Line{rich.Plain(place.Name), rich.Plain(settings.Tilde(place.Path))})
	}
	return rows
}

// fileLabel tells ccdial's own file from those of Claude Code.
func fileLabel(scope schema.Scope) string {
	if scope == schema.Preferences {
		return "ccdial's own"
	}
	return scope.Title()
}

// FileState says in a word or two whether a file has loaded.
func FileState(f *config.File) rich.Span {
	switch f.State {
	case config.Loaded:
		return rich.Good(human.Count(f.Saved().Len(), "key"))
	case config.Missing:
		return rich.Muted("no file")
	case config.NotLoaded:
		return rich.Bad("not loaded")
	}
	return rich.Muted(string(f.State))
}
