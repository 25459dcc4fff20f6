package cli

import (
	"context"
	"fmt"

	"ccdial/claude"
	"ccdial/claude/plugin"
	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/report"
)

func pluginCommands() []command {
	opts := &pluginOptions{}
	installedScope := scopeFlag.withHelp("user, project or local; by default, where it is installed")
	decidingScope := scopeFlag.withHelp("user, project or local; by default, the one that decides here")
	accept := stringFlag(&opts.acceptCommand, "accept-command", "SHA256",
		"run the marketplace's command that has this digest")
	change := func(verb plugin.Verb, operands, summary string, flags ...flag) command {
		return command{
			name: "plugins " + string(verb), operands: operands, summary: summary,
			flags:    append(flags, yesFlag, followFlag, jsonFlag),
			complete: namesFor(verb),
			run: needsClaude(func(ctx context.Context, a *app, client *claude.Client) error {
				return opts.changePlugins(ctx, a, pluginManager(a, client), verb)
			}),
		}
	}
	all := boolFlag(&opts.all, "all", "also list the plugins that are built into Claude Code")
	list := command{
		name:    "plugins",
		lists:   true,
		summary: "List plugins and marketplaces",
		run:     with(opts, listPlugins),
		flags:   []flag{all, jsonFlag},
	}
	list.details = `PLUGIN is name@marketplace, or the name alone if only one marketplace has it.
Claude Code does the fetching; ccdial keeps your settings file as you wrote it.
An install asks first at a terminal. In a script it shows the same, and goes ahead.`

	return []command{list,
		{
			name:     "plugins show",
			operands: "PLUGIN",
			summary:  "List what a plugin, or a folder, brings and runs",
			run:      showPlugin,
			flags:    []flag{jsonFlag},
			complete: namesFor(plugin.Install),
		},
		change(plugin.Install, "PLUGIN", "Show what a plugin brings, and install it",
			scopeFlag, accept),
		change(plugin.Uninstall, "PLUGIN", "Uninstall a plugin", installedScope),
		change(plugin.Update, "PLUGIN", "Show what is new in a plugin, and update it", installedScope, accept),
		change(plugin.Enable, "PLUGIN", "Turn a plugin on", decidingScope, dryRunFlag),
		change(plugin.Disable, "PLUGIN", "Turn a plugin off", decidingScope, dryRunFlag),
		{
			name:    "plugins marketplace list",
			summary: "List the marketplaces",
			run:     listMarketplaces,
			flags:   []flag{jsonFlag},
		},
		change(plugin.AddMarketplace, "SOURCE",
			"Add a marketplace: owner/repo, an address or a folder", scopeFlag),
		change(plugin.UpdateMarketplace, "[NAME]", "Fetch one marketplace again, or all"),
		change(plugin.RemoveMarketplace, "NAME", "Remove a marketplace and its plugins"),
		{
			name:    "plugins session",
			summary: "List the plugins that a new session here loads",
			run:     needsClaude(opts.loadPlugins),
			flags:   []flag{all, jsonFlag},
		},
		{
			name:     "plugins try",
			operands: "FOLDER",
			summary:  "See whether a local plugin loads, without installing it or starting its servers",
			run:      needsClaude(opts.loadPlugins),
			flags:    []flag{jsonFlag},
		},
	}
}

func pluginManager(a *app, client *claude.Client) *plugin.Manager {
	return &plugin.Manager{Client: client, Places: a.loaded.Places}
}

// namesFor completes a verb's operand.
func namesFor(verb plugin.Verb) func(*app) []string {
	if verb == plugin.AddMarketplace {
		return nil
	}
	return func(a *app) (names []string) {
		settings := a.configAsking(config.AskNothing)
		if len(a.args) > 0 {
			return nil
		}
		inventory := plugin.List(settings)
		switch verb {
		case plugin.Install:
			return inventory.IDs()
		case plugin.UpdateMarketplace, plugin.RemoveMarketplace:
			for _, market := range inventory.Marketplaces {
				names = append(names, market.Name)
			}
			return names
		}
		return inventory.InstalledIDs()
	}
}

func listPlugins(a *app, opts *pluginOptions) error {
	settings := a.configAsking(config.AskNothing)
	result := report.NewPlugins(plugin.List(settings), settings.Places)
	result.Width = a.out.width()
	result.ShowBuiltIn = opts.all
	return a.show(result)
}

func listMarketplaces(a *app) error {
	settings := a.configAsking(config.AskNothing)
	return a.show(report.NewMarketplaces(report.NewPlugins(plugin.List(settings), settings.Places)))
}

func showPlugin(a *app) error {
	settings := a.configAsking(config.AskNothing)
	found, err := plugin.Find(settings, a.args[0])
	if err != nil {
		return err
	}
	return a.show(report.NewPluginContents(settings, found))
}

// loadPlugins shows what the child loads; given a folder, only what comes from that.
func (opts *pluginOptions) loadPlugins(ctx context.Context, a *app, client *claude.Client) error {
	// A managed-mcp.json forbids the flag for that, and itself keeps a plugin's servers from starting.
	client.NoServers = !a.loaded.HasManagedServers()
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
	result := report.NewLoadedPlugins(reload, trial)
	result.ShowBuiltIn = opts.all
	if err := a.show(result); err != nil || reload.Errors == 0 {
		return err
	}
	return fmt.Errorf(
		"loaded with %s; `claude plugin validate FOLDER` names them",
		human.Count(reload.Errors, "error"),
	)
}
