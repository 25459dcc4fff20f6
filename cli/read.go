package cli

import (
	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/report"
)

func listCommands() []command {
	listing := &report.ListOptions{}
	return []command{{
		name:     "list",
		operands: "[WORD...]",
		summary:  "List the settings in force, and where each comes from",
		details: `Without words, it lists the settings that a file or a variable sets. With words, it finds
the settings whose key or description has them all, including those at their defaults.

  ccdial list
  ccdial list sandbox network

To see each file's value for one key, use ccdial why.`,
		run: with(listing, runList),
		flags: []flag{
			boolFlag(&listing.All, "all", "also list the settings at their defaults"),
			savedScopeFlag(), fileFlag, managedFlag, revealFlag, jsonFlag,
		},
	}}
}

func whyCommands() []command {
	return []command{{
		name:     "why",
		operands: "KEY",
		summary:  "Show each file's value for a key, and which one counts",
		details: `A KEY can also be a whole section, or the name of a variable. ccdial list WORD finds keys.

  ccdial why model
  ccdial why permissions
  ccdial why ANTHROPIC_BASE_URL`,
		run:      runWhy,
		complete: completeKey,
		flags:    []flag{fileFlag, managedFlag, profileFlag, revealFlag, jsonFlag},
	}}
}

func getCommands() []command {
	return []command{{
		name:     "get",
		operands: "KEY",
		summary:  "Print the value in force and nothing else",
		details: `Text is printed without quotes, and anything else as JSON. For a setting that is not set, it
prints the default, or nothing if there is no fixed default.

To see where the value comes from, use ccdial why.`,
		run:      runGet,
		complete: completeKey,
		flags:    []flag{savedScopeFlag(), fileFlag, managedFlag, revealFlag, jsonFlag},
	}}
}

func effectiveCommands() []command {
	return []command{{
		name:    "effective",
		summary: "Print the merged settings as JSON",
		details: `This is what Claude Code has after it loads and merges the files. A value can be there and
still do nothing, as when a variable overrides it. ccdial list and ccdial why say when that is so.`,
		run:   runEffective,
		flags: []flag{fileFlag, managedFlag, revealFlag, jsonFlag},
	}}
}

func savedScopeFlag() flag {
	return scopeFlag.withHelp("show only what user, project or local has saved")
}

func runList(a *app, options *report.ListOptions) error {
	if err := a.loadWorkingTrial(); err != nil {
		return err
	}
	settings := a.loaded
	namesSettingsFile := a.shared.file != "" && len(settings.Files) > 0
	options.Words = a.args
	options.Scope = a.shared.scope
	options.NoPreferences = a.shared.scope != 0 || namesSettingsFile
	options.Secrets = a.secrets()
	warnOfDroppedFiles(a)
	return a.show(report.NewSettingList(settings, *options))
}

func runGet(a *app) error {
	if err := a.loadWorkingTrial(); err != nil {
		return err
	}
	setting, err := a.store().ParseKey(a.args[0])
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
	if value.Value == nil && a.out.isTerminal() {
		a.narrate(rich.Line{rich.Muted("(not set)")})
	}
	return a.show(value)
}

func runWhy(a *app) error {
	if err := a.loadWorkingTrial(); err != nil {
		return err
	}
	setting, err := a.store().ParseKey(a.args[0])
	if err != nil {
		return err
	}
	warnOfDroppedFiles(a)
	warnOfSubfolder(a)
	return a.show(report.NewWhy(a.loaded, setting, a.secrets()))
}

func warnOfSubfolder(a *app) {
	if caveat := a.loaded.SubfolderCaveat(); caveat != "" && a.shared.file == "" {
		a.warn("%s", caveat)
	}
}

func runEffective(a *app) error {
	if err := a.loadWorkingTrial(); err != nil {
		return err
	}
	settings := a.config()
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
