package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ccdial/claude/plugin"
)

func (c *call) changePlugins(ctx context.Context, manager *plugin.Manager, verb plugin.Verb) (err error) {
	change := plugin.Change{Verb: verb, Name: strings.Join(c.args, ""), Accept: c.value("accept-command")}
	if c.has("scope") || verb == plugin.AddMarketplace {
		if change.Scope, err = c.scope(); err != nil {
			return err
		}
	}
	switch {
	case verb == plugin.UpdateMarketplace && change.Name == "":
		return c.updateMarketplaces(ctx, manager)
	case verb == plugin.RemoveMarketplace && !c.has("yes"):
		err = c.agree(ctx, "Remove "+change.Name+", and uninstall its plugins with their options and data?")
	case !strings.HasPrefix(string(verb), "marketplace"):
		change, err = manager.Complete(ctx, change)
	}
	if err != nil {
		return err
	}
	return c.applyPluginChange(ctx, manager, change)
}

// updateMarketplaces goes on after a failure.
func (c *call) updateMarketplaces(ctx context.Context, manager *plugin.Manager) error {
	writer, err := c.store()
	if err != nil {
		return err
	}
	markets, err := manager.Marketplaces(ctx)
	var all plugin.Outcome
	if err == nil && len(markets) == 0 {
		all.Message = "There is no marketplace to update."
	}
	for _, m := range markets {
		outcome, failure := manager.Apply(ctx, writer, plugin.Change{Verb: plugin.UpdateMarketplace, Name: m.Name})
		if failure != nil {
			c.complain("error", m.Name+": "+failure.Error())
			err = failed
		}
		all.Message, all.Changes = all.Message+"\n"+outcome.Headline(), append(all.Changes, outcome.Changes...)
	}
	return cmp.Or(err, c.reportPluginChange(saving{title: "plugins marketplace update"}, all))
}

func (c *call) applyPluginChange(ctx context.Context, manager *plugin.Manager, change plugin.Change) error {
	writer, err := c.store()
	if err != nil {
		return err
	}
	report := saving{title: "plugins " + change.String()}
	if c.has("dry-run") {
		plan, err := plugin.Plan(writer, change)
		if err != nil {
			return err
		}
		return c.reportSave(report, plan, true)
	}

	outcome, err := manager.Apply(ctx, writer, change)
	if consent, ok := errors.AsType[*plugin.ConsentError](err); ok {
		if c.has("json") || !isTerminal(c.Stdin) {
			c.warn("to agree, repeat the command with --accept-command %s", consent.Digest)
			return err
		}
		if err := c.agree(ctx, fmt.Sprintf("%s is fetched by running %q. Run it?", change.Name, consent.Command)); err != nil {
			return err
		}
		change.Accept = consent.Digest
		outcome, err = manager.Apply(ctx, writer, change)
	}
	if err != nil {
		return err
	}
	return c.reportPluginChange(report, outcome)
}

func (c *call) reportPluginChange(report saving, outcome plugin.Outcome) (err error) {
	if c.has("json") {
		if outcome.Warning != "" {
			outcome.Notes = append(outcome.Notes, outcome.Warning)
		}
		return c.reportSave(report, outcome.Result, false)
	}
	for line := range strings.Lines(strings.TrimSpace(outcome.Message)) {
		c.printf("%s", strings.TrimSuffix(line, "\n"))
	}
	if len(outcome.Changes) > 0 {
		err = c.reportSave(report, outcome.Result, false)
	}
	if outcome.Warning != "" {
		c.warn("%s", outcome.Warning)
	}
	return err
}
