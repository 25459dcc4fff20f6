package cli

import (
	"cmp"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/permit/preset"
	"ccdial/report"
)

type presetRemoveOptions struct{ all bool }

func presetCommands() []command {
	readFlags := []flag{fileScopeFlag, fileFlag, jsonFlag}
	removal := &presetRemoveOptions{}
	allFlag := boolFlag(&removal.all, "all", "also remove its rules where you added them yourself")
	return []command{{
		name:    "preset",
		summary: "List ready-made sets of permission rules",
		details: `  ccdial preset show git-guard
  ccdial preset add secrets git-guard`,
		lists: true,
		flags: readFlags,
		run:   listPresets,
	}, {
		name:     "preset show",
		operands: "NAME...",
		summary:  "Show a preset's exact rules",
		flags:    readFlags,
		run:      showPresets,
		complete: completePreset,
	}, {
		name:     "preset add",
		operands: "NAME...",
		summary:  "Add a preset's rules",
		details:  "It shows the rules and the file, and on a terminal it asks before it writes.",
		flags:    saveFlags(fileScopeFlag, fileFlag, yesFlag),
		run:      addPresets,
		complete: completePreset,
	}, {
		name:    "preset upgrade",
		summary: "Bring outdated presets up to date",
		details: "It covers the User, Project and Local files, or the one that --scope or --file names.",
		flags:   saveFlags(fileScopeFlag, fileFlag, yesFlag),
		run:     upgradePresets,
	}, {
		name:     "preset remove",
		operands: "NAME...",
		summary:  "Remove the rules that adding a preset put there",
		flags:    saveFlags(fileScopeFlag, fileFlag, yesFlag, allFlag),
		run:      with(removal, removePresets),
		complete: completePreset,
	}}
}

func completePreset(*app) (names []string) {
	for _, p := range preset.All {
		names = append(names, p.Name+"\t"+p.Summary)
	}
	return names
}

// namedPresets returns the presets of the operands, and the file that the flags choose.
func namedPresets(a *app) (named []preset.Preset, file *config.File, err error) {
	for _, name := range a.args {
		p, err := preset.Named(name)
		if err != nil {
			return nil, nil, err
		}
		named = append(named, p)
	}
	return named, a.file("permissions"), nil
}

func listPresets(a *app) error {
	file := a.file("permissions")
	warnOfDroppedFiles(a)
	return a.show(report.NewPresets(a.loaded, file, preset.All))
}

func showPresets(a *app) error {
	named, file, err := namedPresets(a)
	if err != nil {
		return err
	}
	return a.show(report.PresetDetails{Presets: report.NewPresets(a.loaded, file, named)})
}

func addPresets(a *app) error {
	named, file, err := namedPresets(a)
	if err != nil {
		return err
	}
	writer := a.store()
	for _, p := range named {
		if warning := p.Warning(writer.Config.Catalogue, file.Scope); warning != "" {
			a.warn("%s (%s)", warning, p.Name) // after "secrets:", a word would be masked
		}
	}
	s := saving{warnings: report.NextPresets(named, file, a.shared.file != "")}
	for _, p := range named {
		if gaps := report.PresetGaps(p.Name, p.Gaps(a.loaded)); gaps != "" {
			s.warnings = append(s.warnings, gaps)
		}
	}
	for _, path := range preset.Paths(named...) {
		s.settings = append(s.settings, a.loaded.Catalogue.Known(path...))
	}
	change, err := preset.Add(writer, file, named...)
	if err != nil {
		return err
	}
	return savePresets(a, s, change)
}

func upgradePresets(a *app) error {
	writer := a.store()
	var changes []preset.Change
	for _, file := range a.loaded.Distinct() {
		chosen := a.shared.scope == 0 || a.shared.scope == file.Scope
		outdated := preset.OutdatedIn(a.loaded, file)
		if chosen && file.Scope != schema.Managed && len(outdated) > 0 {
			change, err := preset.Add(writer, file, outdated...)
			if err != nil {
				return err
			}
			changes = append(changes, change)
		}
	}
	return savePresets(a, saving{title: "preset upgrade"}, changes...)
}

func removePresets(a *app, opts *presetRemoveOptions) error {
	named, file, err := namedPresets(a)
	if err != nil {
		return err
	}
	writer := a.store()
	change, err := preset.Remove(writer, file, opts.all, named...)
	if err != nil {
		return err
	}
	if note := report.KeptRules(change); note != "" {
		a.warn("%s; --all removes such rules too", note)
	}
	return savePresets(a, saving{warnings: report.PresetsElsewhere(a.loaded, file, named...)}, change)
}

// savePresets makes the changes as one save.
func savePresets(a *app, s saving, changes ...preset.Change) error {
	for _, change := range changes {
		s.title = cmp.Or(s.title, change.Title)
		s.edits = append(s.edits, change.Edits...)
	}
	s.confirm = mayAsk(a)
	s.showDiff = !s.confirm
	_, err := a.save(s)
	return err
}
