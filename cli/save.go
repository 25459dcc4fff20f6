package cli

import (
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/tui/widget"
)

// A saving is a change that a command wants made.
type saving struct {
	title    string // for the history: "set model"
	edits    []store.Edit
	settings []schema.Setting // to warn about, if what is saved turns out not to be in force
	confirm  bool             // show the diff and ask, unless --yes is given
	showDiff bool
}

// save carries out a change and reports it, as the flags of [saveFlags] ask. The result has no
// changes if there was nothing to do; a "no" from the user is the error [failed].
func (c *call) save(s saving) (store.Result, error) {
	writer, err := c.store()
	if err != nil {
		return store.Result{}, err
	}
	ask := s.confirm && !c.has("yes")
	if ask || c.has("dry-run") {
		plan, err := writer.Plan(s.edits...)
		if err != nil {
			return plan, err
		}
		if c.has("dry-run") || len(plan.Changes) == 0 {
			return plan, c.reportSave(s, plan, true)
		}
		if err := c.confirm(plan); err != nil {
			return store.Result{}, err
		}
	}
	result, err := writer.Commit(s.title, s.edits...)
	if err != nil {
		return result, err
	}
	return result, c.reportSave(s, result, s.showDiff || s.confirm && !ask)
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

func (c *call) reportSave(s saving, result store.Result, showDiff bool) error {
	var warnings []string
	if len(s.edits) > 0 {
		after := result.After(c.loaded)
		for _, setting := range s.settings {
			if caveat := after.Caveat(setting, s.edits[0].Target()); caveat != "" {
				warnings = append(warnings, c.shownText(setting.Key()+": "+caveat))
			}
		}
	}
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
			c.print(widget.Good(verbFor(change)), widget.Plain(" "+c.loaded.Short(change.Path)), widget.Muted(" ("+c.shownText(s.title)+")"))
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
