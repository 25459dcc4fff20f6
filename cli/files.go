package cli

import (
	"errors"
	"os"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/safefile"
	"ccdial/report"
)

func fileCommands() []command {
	which := flag{name: "which", value: "FILE", help: "only user, project, local or preferences", choices: []string{
		"user", "project", "local", "preferences", "settings", "user-settings", "project-settings", "local-settings"}}
	return []command{
		{name: "config", summary: "List the settings files and ccdial's folders", run: listFiles, flags: []flag{jsonFlag}},
		{name: "config show", summary: "Print the files as they are on disk", run: showFiles,
			flags: []flag{which, revealFlag, jsonFlag}},
		{name: "config export", summary: "Bundle the files as JSON, to share", run: exportFiles,
			flags: []flag{{name: "output", value: "PATH", help: "write a new file, not standard output"}, which, revealFlag, jsonFlag},
			details: `Secrets are masked, and ccdial never saves a masked value back. Like config show, it
leaves out managed policy and merges nothing.`},
	}
}

type diskFileJSON struct {
	Scope    schema.Scope    `json:"scope"`
	Path     string          `json:"path"`
	State    config.State    `json:"state"`
	Error    string          `json:"error,omitempty"`
	Settings *jsonedit.Value `json:"settings,omitempty"`
}

// ownFiles returns the files that the user can edit, or those that --which picks.
func (c *call) ownFiles() ([]*config.File, error) {
	settings, err := c.config()
	if err != nil {
		return nil, err
	}
	which := strings.TrimSuffix(c.value("which"), "-settings")
	if which == "settings" {
		which = "user"
	}
	return slices.DeleteFunc(append(slices.Clone(settings.Files), settings.Preferences()), func(f *config.File) bool {
		return f.Scope == schema.Managed || which != "" && f.Scope.String() != which
	}), nil
}

func (c *call) filesJSON(files []*config.File) map[string][]diskFileJSON {
	var list []diskFileJSON
	for _, f := range files {
		list = append(list, diskFileJSON{f.Scope, f.Path, f.State, c.errorText(f.Problem()), c.shown("", f.Saved())})
	}
	return map[string][]diskFileJSON{"files": list}
}

func listFiles(c *call) error {
	files, err := c.ownFiles()
	if err != nil {
		return err
	}
	if c.has("json") {
		return c.printJSON(c.filesJSON(files))
	}
	c.printTable(report.PathRows(c.loaded, files)...)
	c.warnOfDroppedFiles()
	return nil
}

func showFiles(c *call) error {
	files, err := c.ownFiles()
	if err != nil {
		return err
	}
	if c.has("json") {
		return c.printJSON(c.filesJSON(files))
	}
	for _, f := range files {
		// One file alone is printed with no heading, so that it can be piped.
		if len(files) > 1 || f.Doc == nil {
			c.print(rich.Strong("# "+f.Scope.Title()), rich.Plain("  "+c.loaded.Tilde(f.Path)+"  "), report.FileState(f))
		}
		if f.Doc != nil {
			contents := f.Doc.Text
			if !c.has("reveal") {
				contents = config.RedactText(contents)
			}
			c.printRaw(string(escapeControls([]byte(strings.TrimRight(contents, "\r\n")))))
		}
		if problem := f.Problem(); problem != nil {
			c.warn("%s", c.loaded.Shorten(problem))
		}
	}
	return nil
}

func exportFiles(c *call) error {
	files, err := c.ownFiles()
	if err != nil {
		return err
	}
	if output := c.value("output"); output == "" || output == "-" {
		return c.printJSON(c.filesJSON(files))
	}
	data, err := c.out.encodeJSON(c.filesJSON(files), "  ")
	if err != nil {
		return err
	}
	path := c.loaded.Abs(c.value("output"))
	if _, err := os.Lstat(path); err == nil {
		return errors.New(c.loaded.Short(path) + " exists already, and an export overwrites nothing")
	}
	if err := safefile.Replace(safefile.Change{Path: path, New: []byte(data), Private: true}); err != nil {
		return err
	}
	c.print(rich.Good("Created"), rich.Plain(" "+c.loaded.Short(path)))
	return nil
}
