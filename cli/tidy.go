package cli

import (
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/permit/policy"
	"ccdial/permit/replay"
	"ccdial/report"
)

type tidyOptions struct {
	all    bool
	unused bool
}

func tidyCommands() []command {
	opts := &tidyOptions{}
	all := boolFlag(&opts.all, "all", "tidy the User, Project and Local files together")
	unused := boolFlag(&opts.unused, "unused", "drop the allow rules that no past call needs")
	return []command{{
		name:    "tidy",
		summary: "Drop permission rules that are redundant or unused",
		run:     with(opts, runTidy),
		flags:   saveFlags(fileScopeFlag, fileFlag, all, unused, yesFlag),
		details: `It drops a rule that another in the same list covers, if that changes no decision in any
project or mode. On a terminal it also asks about each doubtful rule, such as a scrap of a script, or
a rule that only another file covers. --yes leaves the doubtful ones alone.

With --unused it drops the allow rules that no call of your past sessions needs, from the User and
Local files or the one that --scope names. Deny and ask rules stay. ccdial prompts rules shows how
often each rule was used.

  ccdial tidy --all
  ccdial tidy --unused`,
	}}
}

func runTidy(a *app, opts *tidyOptions) error {
	if opts.unused && (opts.all || a.shared.file != "") {
		return usagef("--unused goes without --all and --file; choose a file with --scope")
	}
	if opts.unused {
		return dropUnusedRules(a)
	}
	settings := a.config()
	files, err := filesToTidy(a, settings, opts)
	if err != nil {
		return err
	}
	dropped, offered, err := chooseSurplus(a, policy.Tidy(settings, files...))
	if err != nil {
		return err
	}

	tidied := func(file *config.File) bool { return slices.Contains(files, file) }
	others := slices.DeleteFunc(policy.EditableFiles(settings), tidied)
	result := report.NewTidy(settings, dropped, offered, others)
	title := policy.DropTitle(dropped)
	saved, err := a.saveFirst(saving{title: title, edits: policy.Drop(dropped), confirm: true})
	if err != nil {
		return err
	}
	result.Saved = a.saved(saved)
	return a.show(result)
}

func filesToTidy(a *app, settings *config.Config, opts *tidyOptions) ([]*config.File, error) {
	if opts.all {
		warnOfDroppedFiles(a)
		return policy.EditableFiles(settings), nil
	}
	file := a.file("permissions")
	if problem := file.Problem(); problem != nil {
		return nil, fmt.Errorf("%w; the file does not load, and ccdial doctor shows how to repair it", problem)
	}
	if file.State == config.Missing && a.shared.file != "" {
		return nil, fmt.Errorf("%s does not exist", file.Path)
	}
	return []*config.File{file}, nil
}

// chooseSurplus shows the rules that can surely go, and asks about each of the
// others. With nobody to ask, those come back as offered.
func chooseSurplus(a *app, found []policy.Surplus) (dropped, offered []policy.Surplus, err error) {
	for _, surplus := range found {
		drop := surplus.Risk == policy.NoRisk
		if !drop && !mayAsk(a) {
			offered = append(offered, surplus)
			continue
		}
		a.narrate(report.NewSurplusRule(a.loaded.Places, surplus).Lines()...)
		if !drop {
			drop, err = a.ask("Drop it?")
			if err != nil {
				return nil, nil, err
			}
		}
		if drop {
			dropped = append(dropped, surplus)
		}
	}
	return dropped, offered, nil
}

func dropUnusedRules(a *app) error {
	uses, err := readRuleUses(a)
	if err != nil {
		return err
	}
	a.narrate(rich.Textf("%s", uses.Evidence()))
	title, edits := replay.Prune(a.loaded, uses.Unused(a.shared.scope))
	_, err = a.save(saving{title: title, edits: edits, confirm: true})
	return err
}
