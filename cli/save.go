package cli

import (
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/doctor"
	"ccdial/internal/rich"
)

// A saving is a change that a command wants made.
type saving struct {
	title    string // for the history: "set model"
	edits    []store.Edit
	settings []schema.Setting // to warn about, if what is saved turns out not to be in force
	warnings []string         // to give in any case
	confirm  bool             // show the diff and ask, unless --yes is given
	showDiff bool
}

// save carries out a change and reports it, as the flags of [saveFlags] ask. The result has no
// changes if there was nothing to do; a "no" from the user is the error [failed].
func (c *call) save(s saving) (store.Result, error) {
	result, err := c.carryOut(s)
	if err != nil {
		return result, err
	}
	return result, c.reportSave(s, result, s.showDiff || c.has("dry-run") || s.confirm && c.has("yes"))
}

// saveForJSON is [call.save] for a command that would ask first, and prints JSON of its own.
func (c *call) saveForJSON(title string, edits []store.Edit) (savedJSON, error) {
	result, err := c.carryOut(saving{title: title, edits: edits, confirm: true})
	return c.savedJSON(result), err
}

func (c *call) carryOut(s saving) (store.Result, error) {
	writer, err := c.store()
	if err != nil {
		return store.Result{}, err
	}
	if c.has("dry-run") || s.confirm && !c.has("yes") {
		plan, err := writer.Plan(s.edits...)
		if err != nil || c.has("dry-run") || len(plan.Changes) == 0 {
			return plan, err
		}
		if err := c.confirm(plan); err != nil {
			return store.Result{}, err
		}
	}
	return writer.Commit(s.title, s.edits...)
}

func (c *call) confirm(plan store.Result) error {
	if c.has("json") {
		return usagef("--json needs --yes or --dry-run here, as there is no asking")
	}
	c.printDiffs(plan.Changes)
	yes, err := c.ask("Make this change?")
	if err == nil && !yes {
		c.printf("Nothing was changed.")
		return failed
	}
	return err
}

func (c *call) printDiffs(changes []store.Change) {
	for _, change := range changes {
		c.printDiff(change.Diff(c.loaded.Places, c.has("reveal")))
	}
}

// savedJSON holds the fields that every command's JSON has after a save.
type savedJSON struct {
	Changed bool         `json:"changed"`
	DryRun  bool         `json:"dryRun"`
	ID      int          `json:"id,omitempty"`
	Files   []changeJSON `json:"files"`
}

func (c *call) savedJSON(result store.Result) savedJSON {
	return savedJSON{len(result.Changes) > 0, c.has("dry-run"), result.ID, c.changesJSON(result.Changes)}
}

type changeJSON struct {
	Scope schema.Scope `json:"scope"`
	Path  string       `json:"path"`
	Diff  string       `json:"diff"`
}

func (c *call) changesJSON(changes []store.Change) []changeJSON {
	files := []changeJSON{}
	for _, change := range changes {
		files = append(files, changeJSON{change.Scope, change.Path, change.Diff(c.loaded.Places, c.has("reveal"))})
	}
	return files
}

// caveats says which of the saved settings are not in force or cannot work, and why.
func (c *call) caveats(s saving, result store.Result) []string {
	warnings := slices.Clone(s.warnings)
	if len(s.settings) > 0 && len(s.edits) > 0 {
		after := result.After(c.loaded)
		for _, setting := range s.settings {
			if caveat := after.Caveat(setting, s.edits[0].Target()); caveat != "" {
				warnings = append(warnings, setting.Key()+": "+caveat)
			}
		}
		if len(result.Changes) > 0 && slices.ContainsFunc(s.settings, mayMisfire) {
			warnings = append(warnings, c.newFindings(after)...)
		}
	}
	for i := range warnings {
		warnings[i] = c.shownText(warnings[i])
	}
	return warnings
}

// mayMisfire reports whether a valid value of the setting can still never match, or leak.
func mayMisfire(s schema.Setting) bool {
	return s.Structured() || s.Path[0] == "env" || s.Path[0] == "hooks"
}

// newFindings returns what the doctor would say of the saved values.
func (c *call) newFindings(after *config.Config) (messages []string) {
	misfires := func(settings *config.Config) []doctor.Finding {
		report := doctor.Examine(doctor.Patient{Config: settings, Alone: c.has("file")})
		return slices.DeleteFunc(report.Findings, func(f doctor.Finding) bool {
			return f.Effect != doctor.NeverMatches && f.Effect != doctor.ExposedSecret
		})
	}
	found := misfires(after)
	if len(found) == 0 {
		return nil
	}
	known := map[string]bool{}
	for _, f := range misfires(c.loaded) {
		known[f.File+f.Message] = true
	}
	for _, f := range found {
		if !known[f.File+f.Message] {
			messages = append(messages, fmt.Sprintf("%s:%d: %s", after.Short(f.File), f.Line, f.Message))
		}
	}
	return messages
}

func (c *call) reportSave(s saving, result store.Result, showDiff bool) error {
	warnings := c.caveats(s, result)
	if c.has("json") {
		return c.printJSON(struct {
			savedJSON
			Warnings []string `json:"warnings"`
		}{c.savedJSON(result), append(append([]string{}, result.Notes...), warnings...)})
	}
	if showDiff {
		c.printDiffs(result.Changes)
	}
	if len(result.Changes) == 0 {
		c.printf("Nothing to change.")
	}
	for _, change := range result.Changes {
		if !c.has("dry-run") {
			title := rich.Muted(" (" + c.shownText(s.title) + ")")
			c.print(rich.Good(verbFor(change)), rich.Plain(" "+c.loaded.Short(change.Path)), title)
		}
	}
	for _, note := range result.Notes {
		c.printf("%s", note)
	}
	for _, warning := range warnings {
		c.warn("%s", warning)
	}
	return nil
}

func verbFor(change store.Change) string {
	switch {
	case change.Before == nil:
		return "Created"
	case change.After == nil:
		return "Removed"
	}
	return "Changed"
}
