package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/report"
)

type historyOptions struct {
	all, diff bool
	by        report.Author
}

type undoOptions struct {
	only []string
}

func historyCommands() []command {
	opts := &historyOptions{}
	return []command{{
		name:     "history",
		operands: "[ID]",
		summary:  "List past changes, by ccdial and by other programs",
		details: `With an ID, it shows that change's diff. When another program changes the settings, .mcp.json
or the servers in .claude.json, the entry is marked "outside". The footer points such a change out
until you have seen it here.`,
		run:   with(opts, runHistory),
		lists: true,
		flags: []flag{
			boolFlag(&opts.all, "all", "list all changes, not only the newest 20"),
			boolFlag(&opts.diff, "diff", "show each change's diff"),
			stringFlag(&opts.by, "by", "WHO", "list only the changes by ccdial, or from outside",
				"ccdial", "outside"),
			revealFlag, jsonFlag,
		},
	}}
}

func undoCommands() []command {
	opts := &undoOptions{}
	only := listFlag(&opts.only, "only", "KEY", "take back only this key; may be repeated")
	return []command{{
		name:     "undo",
		operands: "[ID]",
		summary:  "Take back ccdial's last change, or one from the history",
		details: `Only that change is taken back, and later edits stay. If the same value has changed again
since, undo refuses. To redo a change, undo the undo by its ID.

  ccdial undo 12 --only permissions.deny
  ccdial undo 12 --only mcpServers.github`,
		run:   with(opts, runUndo),
		flags: saveFlags(only, yesFlag),
	}}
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
	writer.NoteOutside()
	unseen := writer.Unseen()
	entries := []report.PastChange{}
	var listed []int
	showsDiffs := opts.diff || id != 0
	isFull := func() bool { return len(entries) >= maxListed && !opts.all }
	for e := range writer.Headings() {
		isWanted := (id == 0 || e.ID == id) && (opts.by == "" || e.Outside == (opts.by == report.ByOutside))
		// An entry that the footer names is listed however old it is.
		if isWanted && (!isFull() || slices.Contains(unseen, e.ID)) {
			if showsDiffs || a.shared.json || e.Files == nil {
				e = writer.WithChanges(e)
			}
			entries = append(entries, report.NewPastChange(a.loaded.Places, e, a.secrets()))
			listed = append(listed, e.ID)
		}
		if e.ID <= id || (isFull() && (unseen == nil || e.ID <= slices.Min(unseen))) {
			break
		}
	}
	if !a.shared.json { // which a program reads
		writer.MarkSeen(listed...)
	}
	if id != 0 && len(entries) == 0 {
		return fmt.Errorf("the history has no change %d", id)
	}
	return a.show(report.History{Entries: entries, ShowDiffs: showsDiffs})
}

func runUndo(a *app, opts *undoOptions) error {
	id, err := parseEntryID(a.args)
	if err != nil {
		return err
	}
	writer, err := a.store()
	if err != nil {
		return err
	}
	entry, err := writer.Undoable(id)
	if err == nil && opts.only != nil {
		entry, err = entry.Part(opts.only)
	}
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
		if err := a.propose("Undo it?", a.diff(result)...); err != nil {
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
