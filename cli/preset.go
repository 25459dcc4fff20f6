package cli

import (
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/rich"
	"ccdial/permit/preset"
	"ccdial/tui/permissions"
)

func presetCommands() []command {
	readFlags := []flag{scopeFlag, fileFlag, jsonFlag}
	all := flag{name: "all", help: "also remove those of its rules that were written some other way"}
	return []command{
		{name: "preset", summary: "List the curated sets of permission rules", run: listPresets, flags: readFlags},
		{name: "preset show", operands: "NAME...", summary: "Show a preset's exact rules", run: showPresets, complete: completePreset,
			flags: readFlags},
		{name: "preset add", operands: "NAME...", summary: "Add a preset's rules", run: addPresets, complete: completePreset,
			flags:   saveFlags(scopeFlag, fileFlag, yesFlag),
			details: "It shows the rules and the file, and on a terminal it asks before it writes."},
		{name: "preset remove", operands: "NAME...", summary: "Remove the rules that adding a preset put there", run: removePresets,
			complete: completePreset, flags: saveFlags(scopeFlag, fileFlag, yesFlag, all)},
	}
}

// listedFiles returns the files whose presets list shows.
func (c *call) listedFiles() []*config.File {
	if file, err := c.file("permissions"); err == nil && c.has("scope") {
		return []*config.File{file}
	}
	return c.loaded.Distinct()
}

// printEnabledPresets prints a line for each of the files in which any preset is on.
func (c *call) printEnabledPresets(files []*config.File) {
	gap := []rich.Line{nil}
	for _, f := range files {
		if names := preset.JoinNames(preset.EnabledIn(f)); names != "" {
			c.printLines(append(gap, rich.Line{rich.Muted("Presets in " + c.loaded.Short(f.Path) + ": "), rich.Accent(names)})...)
			gap = nil
		}
	}
}

func completePreset(*call) (names []string) {
	for _, p := range preset.All {
		names = append(names, p.Name+"\t"+p.Summary)
	}
	return names
}

// namedPresets returns the presets of the operands, and the file that the flags choose.
func (c *call) namedPresets() (named []preset.Preset, file *config.File, err error) {
	for _, name := range c.args {
		p, err := preset.Named(name)
		if err != nil {
			return nil, nil, err
		}
		named = append(named, p)
	}
	file, err = c.file("permissions")
	return named, file, err
}

func listPresets(c *call) error {
	file, err := c.file("permissions")
	if err != nil {
		return err
	}
	c.warnOfDroppedFiles()
	if c.has("json") {
		return c.printPresetsJSON(preset.All, file)
	}
	contents := preset.ContentsOf(file)
	var rows []rich.Line
	for _, p := range preset.All {
		row := permissions.PresetRow(p, contents)
		mark := rich.Plain("")
		if p.RunsCode {
			mark = rich.Warn("!")
		}
		rows = append(rows, rich.Line{row[0], row[1], mark, rich.Plain(p.Summary)})
	}
	c.printTable(rows...)
	c.printLines(nil, rich.Line{rich.Muted("In " + c.loaded.Short(file.Path) + ". "), rich.Warn("!"),
		rich.Muted(" runs project code. For the rules: ccdial preset show NAME")})
	c.printEnabledPresets(slices.DeleteFunc(slices.Clone(c.loaded.Distinct()), func(f *config.File) bool { return f == file }))
	return nil
}

func showPresets(c *call) error {
	named, file, err := c.namedPresets()
	if err != nil {
		return err
	}
	if c.has("json") {
		return c.printPresetsJSON(named, file)
	}
	for i, p := range named {
		if i > 0 {
			c.print()
		}
		c.printLines(permissions.PresetDetails(p, file, c.loaded.Short(file.Path), 0)...)
	}
	return nil
}

func (c *call) printPresetsJSON(listed []preset.Preset, file *config.File) error {
	type presetJSON struct {
		Name     string        `json:"name"`
		Summary  string        `json:"summary"`
		Note     string        `json:"note,omitempty"`
		RunsCode bool          `json:"runsProjectCode"`
		Enabled  bool          `json:"enabled"`
		Rules    []preset.Rule `json:"rules"`
	}
	answer := struct {
		File    string       `json:"file"`
		Presets []presetJSON `json:"presets"`
	}{File: file.Path}
	contents := preset.ContentsOf(file)
	for _, p := range listed {
		answer.Presets = append(answer.Presets, presetJSON{p.Name, p.Summary, p.Note, p.RunsCode, contents.Has(p), p.Rules()})
	}
	return c.printJSON(answer)
}

func addPresets(c *call) error {
	named, file, err := c.namedPresets()
	if err != nil {
		return err
	}
	writer, err := c.store()
	if err != nil {
		return err
	}
	for _, p := range named {
		if warning := p.Warning(file.Scope); warning != "" {
			c.warn("%s: %s", p.Name, warning)
		}
	}
	return c.savePresets(preset.Add(writer, file, named...), preset.Settings(named))
}

func removePresets(c *call) error {
	named, file, err := c.namedPresets()
	if err != nil {
		return err
	}
	writer, err := c.store()
	if err != nil {
		return err
	}
	change := preset.Remove(writer, file, c.has("all"), named...)
	if note := change.KeptNote(); note != "" {
		c.warn("%s; --all removes such rules too", note)
	}
	return c.savePresets(change, nil)
}

func (c *call) savePresets(change preset.Change, lists []schema.Setting) error {
	canAsk := isTerminal(c.Stdin) && !c.has("json")
	result, err := c.save(saving{title: change.Title, edits: change.Edits, settings: lists, confirm: canAsk, showDiff: !canAsk})
	if err != nil || c.has("dry-run") {
		return err
	}
	return change.Record(result)
}
