package cli

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/permit/preset"
	"ccdial/report"
)

func readCommands() []command {
	oneScope := scopeFlag
	oneScope.help = "only what user, project or local has saved"
	return []command{
		{name: "list", summary: "List the values that are set, with their sources", run: list,
			flags: []flag{{name: "all", help: "list the settings at their defaults too"}, oneScope, fileFlag, revealFlag, jsonFlag}},
		{name: "get", operands: "KEY", summary: "Print the value that is in force", run: get, complete: completeKey,
			flags: []flag{oneScope, fileFlag, revealFlag, jsonFlag},
			details: `Text is printed bare, and anything else as JSON. A setting that nothing sets prints its
default, or nothing where that is not fixed.`},
		{name: "why", operands: "KEY", summary: "Show each file's value, and which one counts", run: why, complete: completeKey,
			flags: []flag{fileFlag, revealFlag, jsonFlag}},
		{name: "effective", summary: "Print the merged settings", run: effective, flags: []flag{fileFlag, revealFlag, jsonFlag},
			details: `This is what Claude Code itself reports after loading and merging. A value can stand
there and still do nothing; list and why know of that.`},
	}
}

// resolve returns what is in force or, with --scope, what that scope has saved.
func (c *call) resolve(s schema.Setting) (config.Resolution, error) {
	r := c.loaded.Resolve(s)
	if !c.has("scope") {
		return r, nil
	}
	file, err := c.fileOf(s)
	if err != nil {
		return r, err
	}
	saved := config.Resolution{Setting: s, Value: file.Saved(s.Path...)}
	if layer, ok := r.Layer(file.Target); ok {
		saved.Layers, saved.From = []config.Layer{layer}, file.Scope.Title()
	}
	return saved, nil
}

type valueJSON struct {
	Key    string          `json:"key"`
	Value  *jsonedit.Value `json:"value"`
	Source string          `json:"source"`
	Layers []layerJSON     `json:"layers"`
}

type layerJSON struct {
	Scope  schema.Scope    `json:"scope"`
	File   string          `json:"file"`
	Line   int             `json:"line"`
	Column int             `json:"column"`
	Value  *jsonedit.Value `json:"value"`
	State  config.Standing `json:"state"`
	Reason string          `json:"reason,omitempty"`
}

func (c *call) valueJSON(r config.Resolution) valueJSON {
	answer := valueJSON{c.shownText(r.Key()), c.shownFor(r, c.valueOf(r)), r.Source(), []layerJSON{}}
	if r.From == "" || c.has("scope") {
		answer.Source = strings.ToLower(answer.Source)
	}
	for _, l := range r.Layers {
		at := l.Saved.Position()
		answer.Layers = append(answer.Layers,
			layerJSON{l.File.Scope, l.File.Path, at.Line, at.Column, c.shownFor(r, l.Saved), l.Standing, c.shownText(l.Reason)})
	}
	return answer
}

// valueOf falls back on the default, except where one scope was asked about.
func (c *call) valueOf(r config.Resolution) *jsonedit.Value {
	if c.has("scope") {
		return r.Value
	}
	return r.OrDefault()
}

// bare writes a value as set would read it.
func bare(v *jsonedit.Value) string {
	if v.Is(jsonedit.String) {
		return v.Text
	}
	return v.Inline()
}

func get(c *call) error {
	s, err := c.setting(c.args[0])
	if err != nil {
		return err
	}
	r, err := c.resolve(s)
	if err != nil {
		return err
	}
	c.warnOfDroppedFiles()
	switch value := c.shownFor(r, c.valueOf(r)); {
	case c.has("json"):
		return c.printJSON(c.valueJSON(r))
	case value.IsContainer():
		return c.printJSON(value)
	case value != nil:
		c.printRaw(bare(value))
	case c.onTerminal():
		c.print(rich.Muted("(not set)"))
	}
	return nil
}

func (c *call) warnOfDroppedFiles() {
	for _, f := range c.loaded.Distinct() {
		if problem := f.Problem(); problem != nil {
			c.warn("Claude Code does not load %s", c.loaded.Shorten(problem))
		}
	}
	if f := c.loaded.Files; c.has("file") && len(f) > 0 && f[0].State == config.Missing {
		c.warn("%s does not exist", c.loaded.Short(f[0].Path))
	}
}

// warnOfDroppedEntries names the first entry of each file that is missing from the merge.
func (c *call) warnOfDroppedEntries() {
	for _, f := range c.loaded.Distinct() {
		dropped := slices.DeleteFunc(slices.Clone(f.Issues), func(i schema.Issue) bool { return i.Effect != schema.LeftOut })
		if len(dropped) > 0 && f.State != config.NotLoaded {
			c.warn("Claude Code leaves out %s, starting at %s:%d: %v",
				human.Plural(len(dropped), "entry", "entries"), c.loaded.Short(f.Path), dropped[0].Value.Line(), dropped[0])
		}
	}
}

func list(c *call) error {
	settings, err := c.config()
	if err != nil {
		return err
	}
	var listed []config.Resolution
	for _, s := range settings.Listed() {
		if s.Own() && (c.has("scope") || c.has("file") && len(settings.Files) > 0) {
			continue
		}
		r, err := c.resolve(s)
		if err != nil {
			return err
		}
		if c.has("all") || r.Value != nil || len(r.Layers) > 0 {
			listed = append(listed, r)
		}
	}
	slices.SortStableFunc(listed, func(a, b config.Resolution) int { return slices.Compare(a.Path, b.Path) })
	c.warnOfDroppedFiles()
	return c.printList(listed)
}

func (c *call) printList(listed []config.Resolution) error {
	if c.has("json") {
		values := []valueJSON{}
		for _, r := range listed {
			values = append(values, c.valueJSON(r))
		}
		return c.printJSON(struct {
			Settings []valueJSON      `json:"settings"`
			Presets  []preset.Enabled `json:"presets"`
		}{values, preset.EnabledIn(c.listedFiles()...)})
	}
	if len(listed) == 0 {
		c.printf("Nothing is set; ccdial list --all shows the defaults.")
	}
	var rows []rich.Line
	for _, r := range listed {
		if r.Key() != "env" || r.Value.Len() == 0 { // each variable has its own row
			rows = append(rows, c.listRow(r))
		}
	}
	c.printTable(rows...)
	c.out.print(report.EnabledPresetLines(c.loaded.Places, preset.EnabledIn(c.listedFiles()...))...)
	return nil
}

func (c *call) listRow(r config.Resolution) rich.Line {
	const widestValue = 40
	value := rich.Accent(bare(c.shownFor(r, c.valueOf(r))))
	if v := c.valueOf(r); v.IsContainer() && len(value.Text) > widestValue {
		value.Text = config.Summary(r.Setting, v)
	} else if v == nil {
		value.Text = "-"
	}
	if c.onTerminal() {
		value.Text = text.Cut(value.Text, widestValue)
	}
	if r.Value == nil {
		value = rich.Muted(value.Text)
	}
	var faults []string
	for _, l := range r.Layers {
		if l.Standing != config.InForce && (l.Standing != config.Overridden || c.has("scope")) {
			faults = append(faults, l.File.Scope.Title()+" value "+l.Standing.Words())
		}
	}
	if r.Unlisted() {
		faults = append(faults, "unknown key")
	}
	if c.shellDiffers(r) {
		faults = append(faults, "shell differs")
	}
	return rich.Line{rich.Plain(c.shownText(r.Key())), value, rich.Muted(r.Source()), rich.Warn(strings.Join(faults, "; "))}
}

func effective(c *call) error {
	settings, err := c.config()
	if err != nil {
		return err
	}
	type fileJSON struct {
		Scope  schema.Scope `json:"scope"`
		Path   string       `json:"path"`
		State  config.State `json:"state"`
		Reason string       `json:"reason,omitempty"`
	}
	answer := struct {
		Effective *jsonedit.Value `json:"effective"`
		Refused   bool            `json:"refused"`
		Reason    string          `json:"reason,omitempty"`
		Files     []fileJSON      `json:"files"`
	}{Effective: c.shown("", settings.Merged()), Reason: c.errorText(settings.Refusal())}
	answer.Refused = answer.Reason != ""
	for _, f := range settings.Files {
		answer.Files = append(answer.Files, fileJSON{f.Scope, f.Path, f.State, c.errorText(f.Problem())})
	}
	if c.has("json") {
		err = c.printJSON(answer)
	} else {
		c.warnOfDroppedFiles()
		c.warnOfDroppedEntries()
		err = c.printJSON(answer.Effective)
	}
	if err == nil && answer.Refused {
		c.warn("Claude Code would not start: %s", settings.Shorten(settings.Refusal()))
		return failed
	}
	return err
}

// errorText is an error's message for JSON, or "" for no error.
func (c *call) errorText(err error) string {
	if err == nil {
		return ""
	}
	return c.shownText(err.Error())
}

// listedFiles returns the files whose presets list shows.
func (c *call) listedFiles() []*config.File {
	if file, err := c.file("permissions"); err == nil && c.has("scope") {
		return []*config.File{file}
	}
	return c.loaded.Distinct()
}
