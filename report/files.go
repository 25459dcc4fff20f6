package report

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/text"
)

// Files are the settings files that the user can edit, as they lie on disk.
// Its lines list them, with ccdial's folders.
type Files struct {
	Files []DiskFile `json:"files"`

	settings *config.Config
	files    []*config.File
	secrets  Secrets
}

// A DiskFile is one of the [Files].
type DiskFile struct {
	Scope    schema.Scope    `json:"scope"`
	Path     string          `json:"path"`
	State    config.State    `json:"state"`
	Error    string          `json:"error,omitempty"`
	Settings *jsonedit.Value `json:"settings,omitempty"`
}

// NewFiles reports the files of some scopes.
func NewFiles(settings *config.Config, scopes schema.Scope, secrets Secrets) Files {
	report := Files{settings: settings, secrets: secrets}
	for _, f := range append(slices.Clone(settings.Files), settings.Preferences()) {
		if f.Scope&scopes == 0 {
			continue
		}
		report.files = append(report.files, f)
		report.Files = append(report.Files, DiskFile{
			Scope:    f.Scope,
			Path:     f.Path,
			State:    f.State,
			Error:    errorText(f.Problem()),
			Settings: secrets.Value("", f.Saved()),
		})
	}
	return report
}

// Lines lists the files and folders.
func (f Files) Lines() []rich.Line {
	rows := rich.Table(PathRows(f.settings, f.files)...)
	return slices.Concat(
		[]rich.Line{{rich.Strong("Settings files")}}, rows[:len(f.files)],
		[]rich.Line{nil, {rich.Strong("Other places")}}, rows[len(f.files):])
}

// Cautions names the files that do not load.
func (f Files) Cautions() []string { return DroppedFiles(f.settings) }

// Contents are [Files] whose lines are their text.
type Contents struct{ Files }

// Lines gives the text of each file. One file alone has no heading, so that it can be piped.
func (c Contents) Lines() []rich.Line {
	var lines []rich.Line
	for _, f := range c.files {
		if len(c.files) > 1 || f.Doc == nil {
			path := rich.Plain("  " + c.settings.Tilde(f.Path) + "  ")
			lines = append(lines, rich.Unwrapped(rich.Strong("# "+fileLabel(f.Scope)), path, fileState(f)))
		}
		if f.Doc != nil {
			contents := strings.TrimRight(c.secrets.File(f.Doc.Text), "\r\n")
			lines = append(lines, rich.Verbatim(text.EscapeJSON(contents)))
		}
	}
	return lines
}

// Cautions gives the problem of each file that has one.
func (c Contents) Cautions() []string {
	var cautions []string
	for _, f := range c.files {
		if problem := f.Problem(); problem != nil {
			cautions = append(cautions, c.settings.Shorten(problem))
		}
	}
	return cautions
}

// PathRows lists the files, and then the folders in use: a name, a path and, for a file, its state.
func PathRows(settings *config.Config, files []*config.File) []rich.Line {
	var rows []rich.Line
	for _, f := range files {
		path := rich.Plain(settings.Tilde(f.Path))
		rows = append(rows, rich.Line{rich.Plain(fileLabel(f.Scope)), path, fileState(f)})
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

// fileState says in a few words whether a file has loaded, and how many of its keys.
func fileState(f *config.File) rich.Span {
	switch f.State {
	case config.Loaded:
		return rich.Plain("loaded, " + human.Count(f.Value.Len(), "key"))
	case config.Missing:
		return rich.Muted("no file")
	case config.NotLoaded:
		return rich.Bad("not loaded")
	}
	return rich.Muted(string(f.State))
}
