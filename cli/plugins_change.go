package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ccdial/claude/plugin"
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/report"
)

type pluginOptions struct {
	acceptCommand string
	all           bool
}

func (opts *pluginOptions) changePlugins(
	ctx context.Context, a *app, manager *plugin.Manager, verb plugin.Verb,
) (err error) {
	change := plugin.Change{
		Verb:   verb,
		Name:   strings.Join(a.args, ""),
		Scope:  a.shared.scope,
		Accept: opts.acceptCommand,
	}
	switch verb {
	case plugin.AddMarketplace:
		change.Scope = cmp.Or(change.Scope, schema.User)
	case plugin.UpdateMarketplace:
		if !a.shared.json {
			update := report.NewMarketplaceUpdate(a.loaded)
			defer func() { a.out.print(update.After(config.Load(manager.Places))...) }()
		}
		if change.Name == "" {
			return updateMarketplaces(ctx, a, manager)
		}
	case plugin.RemoveMarketplace:
		if !a.shared.yes {
			question := "Remove " + change.Name + ", and uninstall its plugins with their options and data?"
			err = askOrInterrupt(ctx, a, question)
		}
	default:
		change, err = plugin.Complete(a.loaded, change)
	}
	if err != nil {
		return err
	}
	if verb == plugin.Install && !a.shared.json {
		return installPlugin(ctx, a, manager, change)
	}
	if verb == plugin.Update && !a.shared.json {
		return updatePlugin(ctx, a, manager, change)
	}
	return applyPluginChange(ctx, a, manager, change)
}

// updatePlugin is [installPlugin] for what a new version adds.
func updatePlugin(ctx context.Context, a *app, manager *plugin.Manager, change plugin.Change) error {
	if err := plugin.CheckFetched(change.Name); err != nil {
		return err
	}
	update := report.NewPluginUpdate(a.loaded, change)
	a.out.print(append(update.Before, nil)...)
	if mayAsk(a) {
		if err := askOrInterrupt(ctx, a, "Update "+change.Name+"?"); err != nil {
			return err
		}
	}
	if err := applyPluginChange(ctx, a, manager, change); err != nil {
		return err
	}
	a.out.print(update.After(config.Load(manager.Places))...)
	return nil
}

// installPlugin shows what the plugin brings and runs first, and asks if there is a person to ask.
// Files that had to be fetched are shown afterwards, before any session has loaded them.
func installPlugin(ctx context.Context, a *app, manager *plugin.Manager, change plugin.Change) error {
	show := func(settings *config.Config) (complete bool) {
		found, err := plugin.Find(settings, change.Name)
		if err != nil {
			return false // Claude Code says what it makes of the name
		}
		a.out.print(append(report.NewPluginContents(settings, found).Lines(), nil)...)
		return found.Dir != ""
	}
	if err := plugin.CheckFetched(change.Name); err != nil {
		return err
	}
	shown := show(a.loaded)
	if mayAsk(a) {
		question := fmt.Sprintf("Install %s in %s?", change.Name, change.Scope.Title())
		if err := askOrInterrupt(ctx, a, question); err != nil {
			return err
		}
	}
	err := applyPluginChange(ctx, a, manager, change)
	if err == nil && !shown {
		show(config.Load(manager.Places))
	}
	return err
}

// updateMarketplaces goes on after a failure.
func updateMarketplaces(ctx context.Context, a *app, manager *plugin.Manager) (err error) {
	writer := a.store()
	markets := plugin.List(a.loaded).Marketplaces
	var all plugin.Outcome
	if len(markets) == 0 {
		all.Message = "There is no marketplace to update."
	}
	for _, m := range markets {
		update := plugin.Change{Verb: plugin.UpdateMarketplace, Name: m.Name}
		outcome, failure := manager.Apply(ctx, writer, update)
		if failure != nil {
			a.complain("error", m.Name+": "+failure.Error())
			err = failed
		}
		all.Message += "\n" + outcome.Headline()
		all.Changes = append(all.Changes, outcome.Changes...)
	}
	return cmp.Or(err, reportPluginChange(a, saving{title: "plugins marketplace update"}, all))
}

func applyPluginChange(ctx context.Context, a *app, manager *plugin.Manager, change plugin.Change) error {
	writer := a.store()
	save := saving{title: "plugins " + change.String()}
	if a.shared.dryRun {
		plan, err := plugin.Plan(writer, change)
		if err != nil {
			return err
		}
		return reportSave(a, save, plan, true)
	}

	outcome, err := manager.Apply(ctx, writer, change)
	if consent, ok := errors.AsType[*plugin.ConsentError](err); ok {
		if a.shared.json || !isTerminal(a.Stdin) {
			a.warn("to agree, repeat the command with --accept-command %s", consent.Digest)
			return err
		}
		question := fmt.Sprintf("%s is fetched by running %q. Run it?", change.Name, consent.Command)
		if err := askOrInterrupt(ctx, a, question); err != nil {
			return err
		}
		change.Accept = consent.Digest
		outcome, err = manager.Apply(ctx, writer, change)
	}
	if err != nil {
		return err
	}
	return reportPluginChange(a, save, outcome)
}

func reportPluginChange(a *app, save saving, outcome plugin.Outcome) (err error) {
	if a.shared.json {
		if outcome.Warning != "" {
			outcome.Notes = append(outcome.Notes, outcome.Warning)
		}
		return reportSave(a, save, outcome.Result, false)
	}
	for line := range strings.Lines(strings.TrimSpace(outcome.Message)) {
		a.out.printf("%s", strings.TrimSuffix(line, "\n"))
	}
	if len(outcome.Changes) > 0 {
		err = reportSave(a, save, outcome.Result, false)
	}
	if outcome.Warning != "" {
		a.warn("%s", outcome.Warning)
	}
	return err
}
