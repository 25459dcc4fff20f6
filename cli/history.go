package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"ccdial/config/store"
	"ccdial/internal/rich"
)

func historyCommands() []command {
	return []command{
		{name: "history", operands: "[ID]", summary: "List ccdial's past changes, or show one's diff", run: listHistory,
			flags: []flag{
				{name: "all", help: "list more than the newest 20"}, {name: "diff", help: "show each change's diff"},
				revealFlag, jsonFlag,
			}},
		{name: "undo", operands: "[ID]", summary: "Take back the last change, or a chosen one", run: undo, flags: saveFlags(),
			details: `Only that change is taken back: later edits, by anyone, stay. If the same value has
changed again since, undo refuses. To redo, undo the undo by its ID.`},
	}
}

func (c *call) entryID() (int, error) {
	if len(c.args) == 0 {
		return 0, nil
	}
	id, err := strconv.Atoi(strings.TrimPrefix(c.args[0], "#"))
	if err != nil || id < 1 {
		return 0, usagef("an ID is a number from ccdial history, not %q", c.args[0])
	}
	return id, nil
}

func listHistory(c *call) error {
	const usual = 20
	id, err := c.entryID()
	if err != nil {
		return err
	}
	writer, err := c.store()
	if err != nil {
		return err
	}
	var entries []store.Entry
	for e := range writer.History() {
		if id == 0 || e.ID == id {
			entries = append(entries, e)
		}
		if e.ID <= id || len(entries) == usual && !c.has("all") {
			break
		}
	}
	switch {
	case id != 0 && len(entries) == 0:
		return fmt.Errorf("the history has no change %d", id)
	case c.has("json"):
		return c.printHistoryJSON(entries)
	case len(entries) == 0:
		c.printf("ccdial has changed nothing yet.")
	}
	var rows []rich.Line
	for _, e := range entries {
		if rows = append(rows, c.historyRow(e)); id != 0 || c.has("diff") {
			c.printTable(rows...)
			c.printDiffs(e.Changes)
			rows = nil
		}
	}
	c.printTable(rows...)
	return nil
}

func (c *call) historyRow(e store.Entry) rich.Line {
	id := rich.Accent(strconv.Itoa(e.ID))
	if e.Err != nil {
		return rich.Line{id, rich.Bad("unreadable"), rich.Muted(e.Err.Error())}
	}
	files := make([]string, len(e.Changes))
	for i, change := range e.Changes {
		files[i] = c.loaded.Short(change.Path)
	}
	when := e.Time.Local().Format("2006-01-02 15:04")
	row := rich.Line{id, rich.Muted(when), rich.Plain(e.Title), rich.Muted(strings.Join(files, ", "))}
	if e.Undone {
		row = append(row, rich.Warn("undone"))
	}
	return row
}

func (c *call) printHistoryJSON(entries []store.Entry) error {
	type entryJSON struct {
		ID     int          `json:"id"`
		Time   time.Time    `json:"time,omitzero"`
		Title  string       `json:"title"`
		Undoes int          `json:"undoes,omitempty"`
		Undone bool         `json:"undone"`
		Files  []changeJSON `json:"files"`
		Error  string       `json:"error,omitempty"`
	}
	list := []entryJSON{}
	for _, e := range entries {
		entry := entryJSON{ID: e.ID, Time: e.Time, Title: e.Title, Undoes: e.Undoes, Undone: e.Undone, Files: c.changesJSON(e.Changes)}
		if e.Err != nil {
			entry.Error = e.Err.Error()
		}
		list = append(list, entry)
	}
	return c.printJSON(map[string][]entryJSON{"history": list})
}

func undo(c *call) error {
	id, err := c.entryID()
	if err != nil {
		return err
	}
	writer, err := c.store()
	if err != nil {
		return err
	}
	entry, err := writer.Undoable(id)
	if err != nil {
		return err
	}
	var result store.Result
	if c.has("dry-run") {
		result, err = writer.PlanUndo(entry)
	} else {
		result, err = writer.Undo(entry)
	}
	if err != nil {
		return err
	}
	return c.reportSave(saving{title: entry.UndoTitle()}, result, true)
}
