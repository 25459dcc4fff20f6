package cli

import (
	"strings"

	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/permit/hooks"
	"ccdial/report"
)

func hooksCommands() []command {
	const naming = "HOOK is an ID from ccdial hooks, or text that only one hook's command has."
	return []command{{
		name:    "hooks",
		summary: "List every hook, and why any does not run",
		lists:   true,
		flags:   []flag{fileFlag, managedFlag, revealFlag, jsonFlag},
		run:     listHooks,
	}, hooksTryCommand(), {
		name:     "hooks off",
		operands: "HOOK",
		summary:  "Take a hook out of its file, and keep it for later",
		details:  naming,
		flags:    saveFlags(fileFlag, yesFlag),
		run:      func(a *app) error { return switchHook(a, true) },
		complete: func(a *app) []string { return completeHook(a, false) },
	}, {
		name:     "hooks on",
		operands: "HOOK",
		summary:  "Put back a hook that was switched off",
		details:  naming,
		flags:    saveFlags(fileFlag, yesFlag),
		run:      func(a *app) error { return switchHook(a, false) },
		complete: func(a *app) []string { return completeHook(a, true) },
	}, {
		name:     "hooks add",
		operands: "[RECIPE] [VALUE]",
		summary:  "Add a hook from a recipe, or list the recipes",
		details: `  ccdial hooks add format 'gofmt -w' --scope project
  ccdial hooks add protect 'migrations/**'`,
		flags:    saveFlags(fileScopeFlag, fileFlag, yesFlag),
		run:      addHook,
		complete: completeRecipe,
	}}
}

func listHooks(a *app) error {
	if err := a.loadWorkingTrial(); err != nil {
		return err
	}
	list, err := report.NewHooks(a.loaded)
	if err != nil {
		return err
	}
	warnOfSubfolder(a)
	return a.show(list)
}

func completeHook(a *app, off bool) (ids []string) {
	settings := a.config()
	all, _ := hooks.WithSwitchedOff(settings)
	for _, h := range all {
		if h.IsOff() == off && h.Plugin == nil {
			ids = append(ids, strings.Replace(h.Label(), " ", "\t", 1))
		}
	}
	return ids
}

func switchHook(a *app, off bool) error {
	writer := a.store()
	all, err := hooks.WithSwitchedOff(a.loaded)
	if err != nil {
		return err
	}
	h, err := hooks.Find(all, a.args[0])
	if err != nil {
		return err
	}
	if h.IsOff() == off {
		return reportSave(a, saving{}, store.Result{}, false)
	}
	change, err := hooks.NewSwitch(a.loaded, h)
	if err != nil {
		return err
	}
	var result store.Result
	if a.shared.dryRun {
		result, err = writer.Plan(change.Edit)
	} else {
		result, err = commit(a, writer, change.Commit)
	}
	if err != nil {
		return err
	}
	warnings := report.SwitchCautions(result.After(a.loaded), h)
	return reportSave(a, saving{title: change.Title, warnings: warnings}, result, a.shared.dryRun)
}

func completeRecipe(*app) (names []string) {
	for _, recipe := range hooks.Recipes() {
		names = append(names, recipe.Name+"\t"+recipe.Summary)
	}
	return names
}

func addHook(a *app) error {
	if len(a.args) == 0 {
		return a.show(report.Recipes{Recipes: hooks.Recipes()})
	}
	recipe, err := hooks.RecipeNamed(a.args[0])
	if err != nil {
		return usageError(err.Error())
	}
	path := []string{"hooks", recipe.Event}
	file := a.file(path...)
	group, err := recipe.Group(strings.Join(a.args[1:], " "), a.loaded.Places, file.Target)
	if err != nil {
		return usageError(err.Error())
	}
	_, err = a.save(saving{
		title:    "hooks add " + recipe.Name,
		edits:    []store.Edit{store.Add(file.Target, path, group)},
		settings: []schema.Setting{a.loaded.Catalogue.Known("hooks")},
		showDiff: true,
	})
	return err
}
