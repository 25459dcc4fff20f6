package cli

import (
	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/report"
)

func readCommands() []command {
	oneScope := scopeFlag.withHelp("only what user, project or local has saved")
	listing := &report.ListOptions{}
	return []command{
		{
			name:    "list",
			summary: "List the values that are set, with their sources",
			run:     with(listing, runList),
			flags: []flag{
				boolFlag(&listing.All, "all", "list the settings at their defaults too"),
				oneScope, fileFlag, revealFlag, jsonFlag,
			},
		},
		{
			name:     "get",
			operands: "KEY",
			summary:  "Print the value that is in force",
			run:      runGet,
			complete: completeKey,
			flags:    []flag{oneScope, fileFlag, revealFlag, jsonFlag},
			details: `Text is printed bare, and anything else as JSON. A setting that nothing sets prints its
default, or nothing where that is not fixed.`,
		},
		{
			name:     "why",
			operands: "KEY",
			summary:  "Show each file's value, and which one counts",
			run:      runWhy,
			complete: completeKey,
			flags:    []flag{fileFlag, profileFlag, revealFlag, jsonFlag},
		},
		{
			name:    "effective",
			summary: "Print the merged settings",
			run:     runEffective,
			flags:   []flag{fileFlag, revealFlag, jsonFlag},
			details: `This is what Claude Code itself reports after loading and merging. A value can stand
there and still do nothing; list and why know of that.`,
		},
	}
}

func runList(a *app, options *report.ListOptions) error {
	settings, err := a.config()
	if err != nil {
		return err
	}
	namesSettingsFile := a.shared.file != "" && len(settings.Files) > 0
	options.Scope = a.shared.scope
	options.NoPreferences = a.shared.scope != 0 || namesSettingsFile
	options.Secrets = a.secrets()
	warnOfDroppedFiles(a)
	return a.show(report.NewSettingList(settings, *options))
}

func runGet(a *app) error {
	setting, err := a.setting(a.args[0])
	if err != nil {
		return err
	}
	resolution := a.loaded.Resolve(setting)
	value := report.NewValue(resolution, a.secrets())
	if a.shared.scope != 0 {
		file, err := a.fileOf(setting)
		if err != nil {
			return err
		}
		value = report.NewSavedValue(resolution, file, a.secrets())
	}
	warnOfDroppedFiles(a)
	if value.Value == nil && a.out.isTerminal() && !a.shared.json {
		a.out.print(rich.Line{rich.Muted("(not set)")})
	}
	return a.show(value)
}

func runWhy(a *app) error {
	setting, err := a.setting(a.args[0])
	if err != nil {
		return err
	}
	warnOfDroppedFiles(a)
	return a.show(report.NewWhy(a.loaded, setting, a.secrets()))
}

func runEffective(a *app) error {
	settings, err := a.config()
	if err != nil {
		return err
	}
	a.warnOfMissingFile()
	effective := report.NewEffective(settings, a.secrets())
	if err := a.show(effective); err != nil {
		return err
	}
	if effective.Refused {
		a.warn("Claude Code would not start: %s", settings.Shorten(settings.Refusal()))
		return failed
	}
	return nil
}

// warnOfDroppedFiles warns even with --json, since no answer shows a file that gave it nothing.
func warnOfDroppedFiles(a *app) {
	for _, caution := range report.DroppedFiles(a.loaded) {
		a.warn("%s", caution)
	}
	a.warnOfMissingFile()
}

// warnOfMissingFile warns if the file that --file names is not there.
func (a *app) warnOfMissingFile() {
	files := a.loaded.Files
	if a.shared.file != "" && len(files) > 0 && files[0].State == config.Missing {
		a.warn("%s does not exist", a.loaded.Short(files[0].Path))
	}
}
