package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ccdial/claude"
	"ccdial/claude/plugin"
	"ccdial/tui/human"
	"ccdial/tui/tabs/plugins"
	"ccdial/tui/text"
	"ccdial/tui/widget"
)

func pluginCommands() []command {
	installedScope := scopeFlag
	installedScope.help = "user, project or local; by default, where it is installed"
	accept := flag{name: "accept-command", value: "SHA256", help: "run the marketplace's command that has this digest"}
	change := func(verb plugin.Verb, operands, summary string, flags ...flag) command {
		cmd := command{name: "plugins " + string(verb), operands: operands, summary: summary, flags: append(flags, followFlag, jsonFlag),
			run: asking(func(c *call, ctx context.Context, client *claude.Client) error {
				return c.changePlugins(ctx, &plugin.Manager{Client: client, Places: c.loaded.Places}, verb)
			})}
		if operands == "PLUGIN" && verb != plugin.Install {
			cmd.complete = namesIn("enabledPlugins")
		} else if strings.Contains(operands, "NAME") {
			cmd.complete = namesIn("extraKnownMarketplaces")
		}
		return cmd
	}
	list := command{name: "plugins", summary: "List installed and available plugins, and the marketplaces", run: asking(listPlugins), flags: []flag{jsonFlag},
		details: `PLUGIN is name@marketplace, or the name alone if only one marketplace has it.
Claude Code does the fetching; ccdial keeps your settings file as you wrote it.`}
	alias := list
	alias.name, alias.hidden = "plugins list", true

	return []command{list, alias,
		change(plugin.Install, "PLUGIN", "Install a plugin", scopeFlag, accept),
		change(plugin.Uninstall, "PLUGIN", "Uninstall a plugin", installedScope),
		change(plugin.Update, "PLUGIN", "Update a plugin", installedScope, accept),
		change(plugin.Enable, "PLUGIN", "Turn a plugin on", installedScope, dryRunFlag),
		change(plugin.Disable, "PLUGIN", "Turn a plugin off", installedScope, dryRunFlag),
		change(plugin.AddMarketplace, "SOURCE", "Add a marketplace: owner/repo, an address or a folder", scopeFlag),
		change(plugin.UpdateMarketplace, "[NAME]", "Fetch one marketplace again, or all"),
		change(plugin.RemoveMarketplace, "NAME", "Remove a marketplace and its plugins", yesFlag),
		{name: "plugins session", summary: "List the plugins that a new session here loads", run: asking(loadPlugins), flags: []flag{jsonFlag}},
		{name: "plugins try", operands: "FOLDER", summary: "See whether a local plugin loads, without installing it", run: asking(loadPlugins), flags: []flag{jsonFlag}},
	}
}

func (d *desk) addPlugins() { d.tabs = append(d.tabs, plugins.New(d.ws, d.client)) }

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
	inventory, err := (&plugin.Manager{Client: client, Places: c.loaded.Places}).List(ctx)
	if err != nil {
		return err
	}
	if c.has("json") {
		return c.printJSON(inventory)
	}

	var installed, available, marketplaces []widget.Line
	for _, p := range inventory.Installed {
		state := widget.Muted("off")
		if p.Enabled {
			state = widget.Good("on")
		}
		installed = append(installed, widget.Line{widget.Plain("  " + p.ID), state, widget.Plain(p.Scope), widget.Plain(p.Version), c.blurb(p.Description)})
	}
	for _, p := range inventory.Available {
		available = append(available, widget.Line{widget.Plain("  " + p.ID), c.blurb(p.Description)})
	}
	for _, m := range inventory.Marketplaces {
		marketplaces = append(marketplaces, widget.Line{widget.Plain("  " + m.Name), widget.Plain(human.Count(m.Plugins, "plugin")), widget.Muted(c.loaded.Tilde(m.Source))})
	}
	section := func(title string, rows []widget.Line) {
		if c.print(widget.Strong(title)); len(rows) == 0 {
			c.print(widget.Muted("  none"))
		}
		c.printTable(rows...)
	}
	section("Installed", installed)
	section("Available", available)
	section("Marketplaces", marketplaces)
	for _, p := range inventory.Installed {
		for _, remark := range append(p.Errors, p.Notes...) {
			c.warn("%s: %s", p.ID, remark)
		}
	}
	return nil
}

// blurb returns the start of a description, for the last column of a table.
func (c *call) blurb(description string) widget.Span {
	line, _, _ := strings.Cut(description, "\n")
	if width := c.width(); width > 0 {
		line = text.Cut(line, width/2)
	}
	return widget.Muted(line)
}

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
	inventory, err := manager.List(ctx)
	var all plugin.Outcome
	for _, m := range inventory.Marketplaces {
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

// loadPlugins shows what the child loads; given a folder, only what comes from that.
func loadPlugins(c *call, ctx context.Context, client *claude.Client) (err error) {
	var reload claude.Reload
	trial := len(c.args) > 0
	if trial {
		reload, err = (&plugin.Manager{Client: client, Places: c.loaded.Places}).Attach(ctx, c.args[0], false)
	} else {
		reload, err = client.ReloadPlugins(ctx, false)
	}
	if err != nil {
		return err
	}

	type loadedJSON struct {
		claude.LoadedPlugin
		Adds []string `json:"adds"`
	}
	loaded := []loadedJSON{}
	var rows, uses []widget.Line
	for _, p := range reload.Plugins {
		if trial && !p.Attached() {
			continue
		}
		loaded = append(loaded, loadedJSON{p, append([]string{}, reload.Additions(p)...)})
		rows = append(rows, widget.Line{widget.Plain(p.Source), widget.Plain(p.Version), widget.Muted(strings.Join(reload.Additions(p), ", "))})
		if trial {
			uses = append(uses, widget.Line{widget.Muted("To use it:"), widget.Accent(plugin.TrialCommand(p.Path))})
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
		return fmt.Errorf("the session's plugins loaded with %s; `claude plugin validate FOLDER` names them", human.Count(reload.Errors, "error"))
	}
	return err
}
