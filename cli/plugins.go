package cli

import (
	"context"
	"fmt"
	"strings"

	"ccdial/claude"
	"ccdial/claude/plugin"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
)

func pluginCommands() []command {
	installedScope := scopeFlag
	installedScope.help = "user, project or local; by default, where it is installed"
	accept := flag{name: "accept-command", value: "SHA256", help: "run the marketplace's command that has this digest"}
	change := func(verb plugin.Verb, operands, summary string, flags ...flag) command {
		run := func(c *call, ctx context.Context, client *claude.Client) error {
			return c.changePlugins(ctx, c.manager(client), verb)
		}
		cmd := command{name: "plugins " + string(verb), operands: operands, summary: summary,
			flags: append(flags, followFlag, jsonFlag), run: asking(run)}
		if operands == "PLUGIN" && verb != plugin.Install {
			cmd.complete = namesIn("enabledPlugins")
		} else if strings.Contains(operands, "NAME") {
			cmd.complete = namesIn("extraKnownMarketplaces")
		}
		return cmd
	}
	report := func(name, operands, summary string, run func(*call, context.Context, *claude.Client) error) command {
		return command{name: name, operands: operands, summary: summary, run: asking(run), flags: []flag{jsonFlag}}
	}
	list := report("plugins", "", "List installed and available plugins, and the marketplaces", listPlugins)
	list.details = `PLUGIN is name@marketplace, or the name alone if only one marketplace has it.
Claude Code does the fetching; ccdial keeps your settings file as you wrote it.`
	alias := list
	alias.name, alias.hidden = "plugins list", true

	return []command{list, alias,
		change(plugin.Install, "PLUGIN", "Install a plugin", scopeFlag, accept),
		change(plugin.Uninstall, "PLUGIN", "Uninstall a plugin", installedScope),
		change(plugin.Update, "PLUGIN", "Update a plugin", installedScope, accept),
		change(plugin.Enable, "PLUGIN", "Turn a plugin on", installedScope, dryRunFlag),
		change(plugin.Disable, "PLUGIN", "Turn a plugin off", installedScope, dryRunFlag),
		report("plugins marketplace list", "", "List the marketplaces", listMarketplaces),
		change(plugin.AddMarketplace, "SOURCE", "Add a marketplace: owner/repo, an address or a folder", scopeFlag),
		change(plugin.UpdateMarketplace, "[NAME]", "Fetch one marketplace again, or all"),
		change(plugin.RemoveMarketplace, "NAME", "Remove a marketplace and its plugins", yesFlag),
		report("plugins session", "", "List the plugins that a new session here loads", loadPlugins),
		report("plugins try", "FOLDER", "See whether a local plugin loads, without installing it", loadPlugins),
	}
}

func (c *call) manager(client *claude.Client) *plugin.Manager {
	return &plugin.Manager{Client: client, Places: c.loaded.Places}
}

// namesIn completes with the names in a map of the settings, which needs no claude.
func namesIn(key string) func(*call) []string {
	return func(c *call) (names []string) {
		if settings, err := c.config(); err == nil && len(c.args) == 0 {
			for _, entry := range settings.Merged().Get(key).Fields() {
				names = append(names, entry.Name)
			}
		}
		return names
	}
}

func listPlugins(c *call, ctx context.Context, client *claude.Client) error {
	inventory, err := c.manager(client).List(ctx)
	if err != nil {
		return err
	}
	if c.has("json") {
		return c.printJSON(inventory)
	}

	var installed, available []rich.Line
	for _, p := range inventory.Installed {
		state := rich.Muted("off")
		if p.Enabled {
			state = rich.Good("on")
		}
		installed = append(installed,
			rich.Line{rich.Plain("  " + p.ID), state, rich.Plain(p.Scope), rich.Plain(p.Version), c.blurb(p.Description)})
	}
	for _, p := range inventory.Available {
		available = append(available, rich.Line{rich.Plain("  " + p.ID), c.blurb(p.Description)})
	}
	c.printPluginSection("Installed", installed)
	c.printPluginSection("Available", available)
	c.printMarketplaces(inventory.Marketplaces)
	for i, p := range inventory.Installed {
		if i > 0 && inventory.Installed[i-1].ID == p.ID {
			continue // the same plugin in another scope
		}
		for _, remark := range append(p.Errors, p.Notes...) {
			c.warn("%s: %s", p.ID, remark)
		}
	}
	return nil
}

func listMarketplaces(c *call, ctx context.Context, client *claude.Client) error {
	inventory, err := c.manager(client).List(ctx)
	if err != nil {
		return err
	}
	if c.has("json") {
		return c.printJSON(inventory.Marketplaces)
	}
	c.printMarketplaces(inventory.Marketplaces)
	return nil
}

func (c *call) printMarketplaces(markets []plugin.Marketplace) {
	var rows []rich.Line
	for _, m := range markets {
		count := human.Count(m.Plugins, "plugin")
		rows = append(rows, rich.Line{rich.Plain("  " + m.Name), rich.Plain(count), rich.Muted(c.loaded.Tilde(m.Source))})
	}
	c.printPluginSection("Marketplaces", rows)
}

func (c *call) printPluginSection(title string, rows []rich.Line) {
	if c.print(rich.Strong(title)); len(rows) == 0 {
		c.print(rich.Muted("  none"))
	}
	c.printTable(rows...)
}

// blurb returns the start of a description, for the last column of a table.
func (c *call) blurb(description string) rich.Span {
	line, _, _ := strings.Cut(description, "\n")
	if width := c.width(); width > 0 {
		line = text.Cut(line, width/2)
	}
	return rich.Muted(line)
}

// loadPlugins shows what the child loads; given a folder, only what comes from that.
func loadPlugins(c *call, ctx context.Context, client *claude.Client) error {
	trial := len(c.args) > 0
	reload, err := client.ReloadPlugins(ctx, false)
	if others := reload.Errors; err == nil && trial {
		reload, err = c.manager(client).Attach(ctx, c.args[0], false)
		reload.Errors = max(0, reload.Errors-others)
	}
	if err != nil {
		return err
	}

	type loadedJSON struct {
		claude.LoadedPlugin
		Adds []string `json:"adds"`
	}
	loaded := []loadedJSON{}
	var rows, uses []rich.Line
	for _, p := range reload.Plugins {
		if trial && !p.Attached() {
			continue
		}
		adds := append([]string{}, reload.Additions(p)...)
		loaded = append(loaded, loadedJSON{p, adds})
		rows = append(rows, rich.Line{rich.Plain(p.Source), rich.Plain(p.Version), rich.Muted(strings.Join(adds, ", "))})
		if trial {
			uses = append(uses, rich.Line{rich.Muted("To use it:"), rich.Accent(plugin.TrialCommand(p.Path))})
		}
	}
	if c.has("json") {
		err = c.printJSON(struct {
			Plugins []loadedJSON `json:"plugins"`
			Errors  int          `json:"errors"`
		}{loaded, reload.Errors})
	} else {
		c.printTable(rows...)
		c.printTable(uses...)
	}
	if err == nil && reload.Errors > 0 {
		return fmt.Errorf("loaded with %s; `claude plugin validate FOLDER` names them", human.Count(reload.Errors, "error"))
	}
	return err
}
