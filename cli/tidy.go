package cli

import (
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/permit/policy"
	"ccdial/report"
)

type tidyOptions struct {
	all bool
}

func tidyCommand() command {
	opts := &tidyOptions{}
	all := boolFlag(&opts.all, "all", "tidy the User, Project and Local files together")
	return command{
		name:    "tidy",
		summary: "Drop the permission rules that others in the same list cover",
		run:     with(opts, runTidy),
		flags:   saveFlags(scopeFlag, fileFlag, all, yesFlag),
		details: `A rule is dropped only if that changes no verdict, in any project or mode. The rest
are offered one by one on a terminal, and --yes leaves them alone: shell debris, a rule that only
another file covers, or one under a rule that auto mode ignores, such as Bash(npm run *).`,
	}
}

func runTidy(a *app, opts *tidyOptions) error {
	settings, err := a.config()
	if err != nil {
		return err
	}
	files, err := filesToTidy(a, settings, opts)
	if err != nil {
		return err
	}
	dropped, offered, err := chooseSurplus(a, settings, policy.Tidy(settings, files...))
	if err != nil {
		return err
	}

	tidied := func(file *config.File) bool { return slices.Contains(files, file) }
	others := slices.DeleteFunc(policy.EditableFiles(settings), tidied)
	result := report.NewTidy(settings, dropped, offered, others)
	title := policy.DropTitle(dropped)
	if a.shared.json {
		result.Saved, err = saveForJSON(a, title, policy.Drop(dropped))
	} else {
		_, err = a.save(saving{title: title, edits: policy.Drop(dropped), confirm: true})
	}
	if err != nil {
		return err
	}
	return a.show(result)
}

func filesToTidy(a *app, settings *config.Config, opts *tidyOptions) ([]*config.File, error) {
	if opts.all {
		warnOfDroppedFiles(a)
		return policy.EditableFiles(settings), nil
	}
	file, err := a.file("permissions")
	if err != nil {
		return nil, err
	}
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
func chooseSurplus(a *app, settings *config.Config, found []policy.Surplus) (dropped, offered []policy.Surplus, err error) {
	interactive := isTerminal(a.Stdin) && !a.shared.yes && !a.shared.dryRun && !a.shared.json
	for _, surplus := range found {
		drop := surplus.Risk == policy.NoRisk
		if !drop && !interactive {
			offered = append(offered, surplus)
			continue
		}
		if !a.shared.json {
			a.out.print(report.NewSurplusRule(settings.Places, surplus).Lines()...)
		}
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
