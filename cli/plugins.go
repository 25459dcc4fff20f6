package cli

import (
	"context"
	"fmt"

	"ccdial/claude"
	"ccdial/claude/plugin"
	"ccdial/internal/human"
	"ccdial/report"
)

func pluginCommands() []command {
	opts := &pluginOptions{}
	installedScope := scopeFlag.withHelp("user, project or local; by default, where it is installed")
	accept := stringFlag(&opts.acceptCommand, "accept-command", "SHA256",
		"run the marketplace's command that has this digest")
	change := func(verb plugin.Verb, operands, summary string, flags ...flag) command {
		return command{
			name: "plugins " + string(verb), operands: operands, summary: summary,
			flags:    append(flags, followFlag, jsonFlag),
			complete: namesFor(verb),
			run: needsClaude(func(ctx context.Context, a *app, client *claude.Client) error {
				return opts.changePlugins(ctx, a, pluginManager(a, client), verb)
			}),
		}
	}
	show := func(
		name, operands, summary string, run func(context.Context, *app, *claude.Client) error,
	) command {
		return command{
			name:     name,
			operands: operands,
			summary:  summary,
			run:      needsClaude(run),
			flags:    []flag{jsonFlag},
		}
	}
	list := show("plugins", "", "List installed and available plugins, and the marketplaces", listPlugins)
	list.details = `PLUGIN is name@marketplace, or the name alone if only one marketplace has it.
Claude Code does the fetching; ccdial keeps your settings file as you wrote it.`
	alias := list
	alias.name = "plugins list"
	alias.hidden = true

	return []command{list, alias,
		change(plugin.Install, "PLUGIN", "Install a plugin", scopeFlag, accept),
		change(plugin.Uninstall, "PLUGIN", "Uninstall a plugin", installedScope),
		change(plugin.Update, "PLUGIN", "Update a plugin", installedScope, accept),
		change(plugin.Enable, "PLUGIN", "Turn a plugin on", installedScope, dryRunFlag),
		change(plugin.Disable, "PLUGIN", "Turn a plugin off", installedScope, dryRunFlag),
		show("plugins marketplace list", "", "List the marketplaces", listMarketplaces),
		change(plugin.AddMarketplace, "SOURCE",
			"Add a marketplace: owner/repo, an address or a folder", scopeFlag),
		change(plugin.UpdateMarketplace, "[NAME]", "Fetch one marketplace again, or all"),
		change(plugin.RemoveMarketplace, "NAME", "Remove a marketplace and its plugins", yesFlag),
		show("plugins session", "", "List the plugins that a new session here loads", loadPlugins),
		show("plugins try", "FOLDER", "See whether a local plugin loads, without installing it", loadPlugins),
	}
}

func pluginManager(a *app, client *claude.Client) *plugin.Manager {
	return &plugin.Manager{Client: client, Places: a.loaded.Places}
}

// namesFor completes a verb's operand from the settings, which needs no claude.
func namesFor(verb plugin.Verb) func(*app) []string {
	key := "enabledPlugins"
	switch verb {
	case plugin.Install, plugin.AddMarketplace:
		return nil
	case plugin.UpdateMarketplace, plugin.RemoveMarketplace:
		key = "extraKnownMarketplaces"
	}
	return func(a *app) (names []string) {
		settings, err := a.config()
		if err != nil || len(a.args) > 0 {
			return nil
		}
		for _, entry := range settings.Merged().Get(key).Fields() {
			names = append(names, entry.Name)
		}
		return names
	}
}

func listPlugins(ctx context.Context, a *app, client *claude.Client) error {
	inventory, err := pluginManager(a, client).List(ctx)
	if err != nil {
		return err
	}
	result := report.NewPlugins(inventory, a.loaded.Places)
	result.Width = a.out.width()
	return a.show(result)
}

func listMarketplaces(ctx context.Context, a *app, client *claude.Client) error {
	inventory, err := pluginManager(a, client).List(ctx)
	if err != nil {
		return err
	}
	return a.show(report.NewMarketplaces(report.NewPlugins(inventory, a.loaded.Places)))
}

// loadPlugins shows what the child loads; given a folder, only what comes from that.
func loadPlugins(ctx context.Context, a *app, client *claude.Client) error {
	reload, err := client.ReloadPlugins(ctx, false)
	if err != nil {
		return err
	}
	trial := len(a.args) > 0
	if trial {
		otherErrors := reload.Errors
		reload, err = pluginManager(a, client).Attach(ctx, a.args[0], false)
		if err != nil {
			return err
		}
		reload.Errors = max(0, reload.Errors-otherErrors)
	}
	if err := a.show(report.NewLoadedPlugins(reload, trial)); err != nil || reload.Errors == 0 {
		return err
	}
	return fmt.Errorf(
		"loaded with %s; `claude plugin validate FOLDER` names them",
		human.Count(reload.Errors, "error"),
	)
}
