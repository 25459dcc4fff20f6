package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ccdial/claude/plugin"
	"ccdial/config/schema"
)

type pluginOptions struct {
	acceptCommand string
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
		if change.Name == "" {
			return updateMarketplaces(ctx, a, manager)
		}
	case plugin.RemoveMarketplace:
		if !a.shared.yes {
			question := "Remove " + change.Name + ", and uninstall its plugins with their options and data?"
			err = askOrInterrupt(ctx, a, question)
		}
	default:
		change, err = manager.Complete(ctx, change)
	}
	if err != nil {
		return err
	}
	return applyPluginChange(ctx, a, manager, change)
}

// updateMarketplaces goes on after a failure.
func updateMarketplaces(ctx context.Context, a *app, manager *plugin.Manager) error {
	writer, err := a.store()
	if err != nil {
		return err
	}
	markets, err := manager.Marketplaces(ctx)
	var all plugin.Outcome
	if err == nil && len(markets) == 0 {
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
	writer, err := a.store()
	if err != nil {
		return err
	}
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
