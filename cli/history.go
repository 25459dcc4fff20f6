package cli

import (
	"fmt"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/report"
)

type historyOptions struct {
	all, diff bool
}

func historyCommands() []command {
	opts := &historyOptions{}
	return []command{
		{
			name:     "history",
			operands: "[ID]",
			summary:  "List ccdial's past changes, or show one's diff",
			run:      with(opts, runHistory),
			flags: []flag{
				boolFlag(&opts.all, "all", "list more than the newest 20"),
				boolFlag(&opts.diff, "diff", "show each change's diff"),
				revealFlag, jsonFlag,
			},
		},
		{
			name:     "undo",
			operands: "[ID]",
			summary:  "Take back the last change, or a chosen one",
			run:      runUndo,
			flags:    saveFlags(yesFlag),
			details: `Only that change is taken back: later edits, by anyone, stay. If the same value has
changed again since, undo refuses. To redo, undo the undo by its ID.`,
		},
	}
}

// parseEntryID returns 0 if no ID is given.
func parseEntryID(args []string) (int, error) {
	if len(args) == 0 {
		return 0, nil
	}
	id, err := strconv.Atoi(strings.TrimPrefix(args[0], "#"))
	if err != nil || id < 1 {
		return 0, usagef("an ID is a number from ccdial history, not %q", args[0])
	}
	return id, nil
}

func runHistory(a *app, opts *historyOptions) error {
	const maxListed = 20
	id, err := parseEntryID(a.args)
	if err != nil {
		return err
	}
	writer, err := a.store()
	if err != nil {
		return err
	}
	entries := []report.PastChange{}
	for e := range writer.History() {
		if id == 0 || e.ID == id {
			entries = append(entries, report.NewPastChange(a.loaded.Places, e, a.secrets()))
		}
		if e.ID <= id || (len(entries) == maxListed && !opts.all) {
			break
		}
	}
	if id != 0 && len(entries) == 0 {
		return fmt.Errorf("the history has no change %d", id)
	}
	return a.show(report.History{Entries: entries, ShowDiffs: opts.diff || id != 0})
}

func runUndo(a *app) error {
	id, err := parseEntryID(a.args)
	if err != nil {
		return err
	}
	writer, err := a.store()
	if err != nil {
		return err
	}
	entry, err := writer.Undoable(id)
	if err != nil {
		return err
	}
	result, err := writer.PlanUndo(entry)
	if err != nil {
		return err
	}

	// The command does not say what it brings back, so a person is asked, and a script is told.
	var warnings []string
	for _, consequence := range writer.Consequences(result) {
		if consequence.Stake != schema.Unknown {
			warnings = append(warnings, "this undo "+config.DescribeConsequence(consequence))
		}
	}
	asked := len(warnings) > 0 && mayAsk(a)
	if asked {
		for _, warning := range warnings {
			a.warn("%s", warning)
		}
		warnings = nil
		if err := confirm(a, result, "Undo it?"); err != nil {
			return err
		}
	}

	if !a.shared.dryRun {
		result, err = commit(a, writer, func(w store.Store) (store.Result, error) { return w.Undo(entry) })
		if err != nil {
			return err
		}
	}
	undo := saving{title: entry.UndoTitle(), warnings: warnings, values: store.Describe(result.Differences())}
	return reportSave(a, undo, result, !asked)
}
