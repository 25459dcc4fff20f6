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

type undoOptions struct {
	only  []string
	since bool
}

func historyCommands() []command {
	opts := &report.HistoryQuery{}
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
			boolFlag(&opts.All, "all", "list all changes, not only the newest 20"),
			boolFlag(&opts.Diffs, "diff", "show each change's diff"),
			stringFlag(&opts.By, "by", "WHO", "list only the changes by ccdial, or from outside",
				"ccdial", "outside"),
			revealFlag, jsonFlag,
		},
	}}
}

func undoCommands() []command {
	opts := &undoOptions{}
	since := boolFlag(&opts.since, "since", "take back that change and all that ccdial has made since, in one step")
	only := listFlag(&opts.only, "only", "KEY", "take back only this key; may be repeated")
	return []command{{
		name:     "undo",
		operands: "[ID]",
		summary:  "Take back ccdial's last change, or one from the history",
		details: `Only that change is taken back, and later edits stay. If the same value has changed again
since, undo refuses. To redo a change, undo the undo by its ID. Another program's change
needs its ID too: without one, undo names any that is newer, and at a terminal asks first.

  ccdial undo --since 12
  ccdial undo 12 --only permissions.deny
  ccdial undo 12 --only mcpServers.github`,
		run:   with(opts, runUndo),
		flags: saveFlags(only, since, yesFlag),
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

func runHistory(a *app, query *report.HistoryQuery) (err error) {
	query.ID, err = parseEntryID(a.args)
	if err != nil {
		return err
	}
	writer := a.store()
	query.ForProgram = a.shared.json
	query.Secrets = a.secrets()
	history, err := report.ReadHistory(writer, *query)
	if err != nil {
		return err
	}
	return a.show(history)
}

func runUndo(a *app, opts *undoOptions) error {
	id, err := parseEntryID(a.args)
	if err != nil {
		return err
	}
	writer := a.store()
	find := writer.Undoable
	if opts.since {
		if id == 0 || opts.only != nil {
			return usagef("--since needs an ID, and goes without --only")
		}
		find = writer.Since
	}
	if id == 0 && !a.shared.dryRun {
		writer.NoteOutside()
	}
	entry, err := find(id)
	var passedOver []string
	if id == 0 {
		passedOver = report.PassedOverCautions(writer.OutsideSince(entry.ID))
	}
	// Said at once, since such a change may be why the undo fails.
	for _, caution := range passedOver {
		a.remark("warning", caution)
	}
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
		switch does := config.DescribeConsequence(consequence); {
		case consequence.Stake == schema.Runs && consequence.Matcher != "":
			warnings = append(warnings, "this undo puts back the "+config.RiskOf(consequence).What)
		case consequence.Stake == schema.Runs && consequence.File == "":
			warnings = append(warnings, "after this undo, Claude Code "+does)
		case consequence.Stake != schema.Unknown:
			warnings = append(warnings, "this undo "+does)
		}
	}
	const maxWarnings = 8
	if more := len(warnings) - maxWarnings; more > 1 {
		warnings = append(warnings[:maxWarnings], fmt.Sprintf("and %d more like these; the diff has them all", more))
	}
	asked := len(warnings)+len(passedOver) > 0 && mayAsk(a)
	if asked {
		for _, warning := range warnings {
			a.warn("%s", warning)
		}
		warnings = nil
		question := "Undo it?"
		if passedOver != nil {
			question = fmt.Sprintf("Leave what is newer, and undo %d (%s)?", entry.ID, entry.Title)
		}
		if err := a.propose(question, a.diff(result)...); err != nil {
			return err
		}
	}

	if !a.shared.dryRun {
		result, err = commit(a, writer, func(w store.Store) (store.Result, error) { return w.Undo(entry) })
		if err != nil {
			return err
		}
	}
	if a.shared.json {
		warnings = append(passedOver, warnings...)
	}
	undo := saving{title: entry.UndoTitle(), warnings: warnings, values: store.Describe(result.Differences())}
	return reportSave(a, undo, result, !asked)
}
