package cli

import (
	"errors"
	"os"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/rich"
	"ccdial/internal/safefile"
	"ccdial/report"
)

type fileOptions struct {
	which  string
	output string
}

func fileCommands() []command {
	options := &fileOptions{}
	which := stringFlag(&options.which, "which", "FILE", "only user, project, local or preferences",
		"user", "project", "local", "preferences",
		"settings", "user-settings", "project-settings", "local-settings")
	return []command{
		{
			name:    "config",
			summary: "List the settings files and ccdial's folders",
			details: "These commands show the files as they are. To see what is in force, use ccdial list.",
			run:     with(options, listFiles),
			flags:   []flag{jsonFlag},
		},
		{
			name:    "config show",
			summary: "Print the files as they are on disk",
			run:     with(options, showFiles),
			flags:   []flag{which, revealFlag, jsonFlag},
		},
		{
			name:    "config export",
			summary: "Bundle the files as JSON, to share",
			run:     with(options, exportFiles),
			flags: []flag{
				stringFlag(&options.output, "output", "PATH", "write to this new file"),
				which, revealFlag, jsonFlag,
			},
			details: `It prints the same as config show --json, which ccdial apply can read. Secrets are masked, and
apply skips a masked value. Managed settings are left out.`,
		},
	}
}

// chosenFiles reports the files that the user can edit, or those that --which picks.
func chosenFiles(a *app, options *fileOptions) (report.Files, error) {
	settings := a.config()
	scopes := schema.Writable | schema.Preferences
	switch name := strings.TrimSuffix(options.which, "-settings"); name {
	case "":
	case "settings":
		scopes = schema.User
	default:
		if err := scopes.UnmarshalText([]byte(name)); err != nil {
			return report.Files{}, err
		}
	}
	return report.NewFiles(settings, scopes, a.secrets()), nil
}

func listFiles(a *app, options *fileOptions) error {
	files, err := chosenFiles(a, options)
	if err != nil {
		return err
	}
	return a.show(files)
}

func showFiles(a *app, options *fileOptions) error {
	files, err := chosenFiles(a, options)
	if err != nil {
		return err
	}
	return a.show(report.Contents{Files: files})
}

func exportFiles(a *app, options *fileOptions) error {
	files, err := chosenFiles(a, options)
	if err != nil {
		return err
	}
	if options.which == "" && a.loaded.Policy() != nil {
		a.remark("note", "managed settings are not exported; ccdial effective includes them")
	}
	if options.output == "" || options.output == "-" {
		return a.out.printJSON(files)
	}
	data, err := a.out.encodeJSON(files, "  ")
	if err != nil {
		return err
	}
	path := a.loaded.Abs(options.output)
	if _, err := os.Lstat(path); err == nil {
		return errors.New(a.loaded.Short(path) + " exists already, and an export overwrites nothing")
	}
	if err := safefile.Replace(safefile.Change{Path: path, New: []byte(data), Private: true}); err != nil {
		return err
	}
	a.out.print(rich.Line{rich.Good("Created"), rich.Plain(" " + a.loaded.Short(path))})
	return nil
}
