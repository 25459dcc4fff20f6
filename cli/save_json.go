package cli

import "ccdial/config/store"

// savedJSON holds the fields that every command's JSON has after a save.
type savedJSON struct {
	Changed bool         `json:"changed"`
	DryRun  bool         `json:"dryRun"`
	ID      int          `json:"id,omitempty"`
	Files   []changeJSON `json:"files"`
}

// saveForJSON is [call.save] for a command that would ask first, and prints JSON of its own.
func (c *call) saveForJSON(title string, edits []store.Edit) (savedJSON, error) {
	writer, err := c.store()
	if err != nil {
		return savedJSON{}, err
	}
	result, err := writer.Plan(edits...)
	if err == nil && len(result.Changes) > 0 && !c.has("dry-run") {
		if !c.has("yes") {
			return savedJSON{}, c.confirm(result)
		}
		result, err = writer.Commit(title, edits...)
	}
	return c.savedJSON(result), err
}

func (c *call) savedJSON(result store.Result) savedJSON {
	return savedJSON{len(result.Changes) > 0, c.has("dry-run"), result.ID, c.changesJSON(result.Changes)}
}
