package cli

import (
	"errors"
	"slices"

	"ccdial/config"
	"ccdial/config/setup"
	"ccdial/config/stored"
	"ccdial/internal/paths"
	"ccdial/internal/shell"
	"ccdial/permit/hooks"
	"ccdial/report"
	"ccdial/update"
)

type uninstallOptions struct {
	deleteData bool
}

func uninstallCommands() []command {
	opts := &uninstallOptions{}
	return []command{{
		name:    "uninstall",
		summary: "Take ccdial out of your settings, and delete its data",
		run:     with(opts, runUninstall),
		flags: saveFlags(
			boolFlag(&opts.deleteData, "delete-data", "with --yes, also delete ccdial's folders"),
			yesFlag,
		),
		details: `The footer, alerts and gate go, and what they replaced comes back. What you changed
through ccdial stays. Its folders hold copies of your settings, secrets included, and
go only after a second yes. Hooks that are switched off are then kept in a file.`,
	}}
}

func runUninstall(a *app, opts *uninstallOptions) error {
	if opts.deleteData && !a.shared.yes && !a.shared.dryRun && !mayAsk(a) {
		return errors.New("nothing was changed: ccdial cannot ask here, so --delete-data needs --yes")
	}
	settings := a.configAsking(config.AskNothing)
	installer := installerFor(a, settings)
	for _, folder := range installer.Elsewhere() {
		a.warn("%s has entries too, which fail once ccdial is gone; take them out first: "+
			"CLAUDE_CONFIG_DIR=%s ccdial setup --remove", settings.Tilde(folder), shell.Quote(folder))
	}
	off, err := hooks.AllSwitchedOff(settings)
	if err != nil {
		return err
	}
	off = slices.DeleteFunc(off, func(h *hooks.Hook) bool { return installer.IsHook(h.Handler) })
	save, err := removeEntries(a, installer)
	if err != nil {
		return err
	}
	folders, err := stored.Find(settings)
	if err != nil {
		return err
	}
	result := report.NewUninstall(settings.Places, save, folders, off)
	result.Program = installer.Program
	result.RemoveCommand = update.RemoveCommand(paths.Real(installer.Program), installer.Program)

	deletes := opts.deleteData && !a.shared.dryRun
	if mayAsk(a) && len(folders) > 0 {
		if err := a.show(save); err != nil {
			return err
		}
		a.out.print(result.FolderLines()...)
		result.Asked = true
		deletes, err = a.ask("Delete these files for good?")
		if err != nil {
			return err
		}
	}
	if deletes {
		if err := deleteData(settings.Places, &result, off); err != nil {
			return err
		}
	}
	return a.show(result)
}

func removeEntries(a *app, installer setup.Setup) (report.Save, error) {
	plan, err := installer.Remove(setup.Parts...)
	if err != nil {
		return report.Save{}, err
	}
	plan.Title = "uninstall"
	return saveSetup(a, installer, plan)
}

// deleteData deletes nothing before the hooks that are switched off are safe.
func deleteData(places config.Places, result *report.Uninstall, off []*hooks.Hook) (err error) {
	if len(off) > 0 {
		result.Rescued, err = hooks.Rescue(places, off)
		if err != nil {
			return err
		}
	}
	for _, folder := range result.Folders {
		if err := folder.Delete(); err != nil {
			return err
		}
	}
	result.Deleted = true
	return nil
}
