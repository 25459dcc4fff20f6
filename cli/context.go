package cli

import (
	"errors"
	"fmt"

	"ccdial/config/items"
	"ccdial/config/store"
	"ccdial/report"
)

type contextOptions struct {
	reads []string
	all   bool
}

func contextCommands() []command {
	options := &contextOptions{}
	readFlag := listFlag(&options.reads, "read", "PATH", "answer as if the model had read this file")
	allFlag := boolFlag(&options.all, "all", "list every item, however many there are")
	const names = "NAME is a name or a path, as ccdial context shows it. Where kinds share a name, " +
		"write skill:NAME, agent:NAME, output-style:NAME or mcp:NAME."
	return []command{{
		name:    "context",
		summary: "Show what a session loads, and what that costs",
		lists:   true,
		details: `It lists instruction files, skills, commands, agents, output styles, MCP servers, plugins and
key bindings, and gives the reason for each that does not load. It only reads files, and starts
nothing. Tokens are estimates.`,
		flags: []flag{readFlag, allFlag, jsonFlag, revealFlag},
		run:   with(options, listContext),
	}, {
		name:     "context show",
		operands: "NAME",
		summary:  "Show one item with its text",
		details:  names,
		flags:    []flag{readFlag, jsonFlag, revealFlag},
		run:      with(options, showContextItem),
		complete: completeItem,
	}, {
		name:     "context off",
		operands: "NAME",
		summary:  "Turn an item off, through Claude Code's setting for it",
		details:  names,
		flags: saveFlags(scopeFlag.withHelp(
			"local or project for here, user for every project; by default, wherever the item belongs")),
		run:      func(a *app) error { return switchItem(a, false) },
		complete: completeItem,
	}, {
		name:     "context on",
		operands: "NAME",
		summary:  "Turn an item back on, or choose an output style",
		details:  names,
		flags:    saveFlags(scopeFlag.withHelp("change only this scope: user, project or local")),
		run:      func(a *app) error { return switchItem(a, true) },
		complete: completeItem,
	}}
}

func readContext(a *app, reads ...string) (report.Context, error) {
	settings, err := a.config()
	if err != nil {
		return report.Context{}, err
	}
	var absolute []string
	for _, path := range reads {
		absolute = append(absolute, settings.Abs(path))
	}
	return report.ReadContext(settings, absolute, a.secrets()), nil
}

func listContext(a *app, options *contextOptions) error {
	context, err := readContext(a, options.reads...)
	if err != nil {
		return err
	}
	context.AddUses(a.Now())
	context.ShowAll = options.all
	warnOfDroppedFiles(a)
	return a.show(context)
}

func showContextItem(a *app, options *contextOptions) error {
	context, err := readContext(a, options.reads...)
	if err != nil {
		return err
	}
	context.AddUses(a.Now())
	item, err := context.Lookup(a.args[0])
	if err != nil {
		return err
	}
	return a.show(context.Details(item))
}

func switchItem(a *app, on bool) error {
	context, err := readContext(a)
	if err != nil {
		return err
	}
	item, err := context.Lookup(a.args[0])
	if err != nil {
		return err
	}
	word := "off"
	turn := (*items.Item).TurnOff
	if on {
		word = "on"
		turn = (*items.Item).TurnOn
	}
	name := item.Item.ShortName(a.loaded.Places)
	s := saving{title: "context " + word + " " + name}
	s.edits, err = turn(item.Item, a.loaded, a.shared.scope)
	if err != nil {
		return fmt.Errorf("%s cannot be turned %s: %w", name, word, err)
	}

	writer, err := a.store()
	if err != nil {
		return err
	}
	plan, err := writer.Plan(s.edits...)
	if err != nil {
		return err
	}
	after := report.ReadContext(plan.After(a.loaded), nil, a.secrets())
	if caveat := after.SwitchCaveat(item, on); caveat != "" {
		if len(plan.Changes) == 0 && on {
			return errors.New(caveat)
		}
		s.warnings = []string{caveat}
	}
	s.values = store.Describe(plan.Differences())
	_, err = a.save(s)
	return err
}

func completeItem(a *app) (names []string) {
	context, err := readContext(a)
	if err != nil || len(a.args) > 0 {
		return nil
	}
	for _, item := range context.Items {
		names = append(names, item.Item.ShortName(a.loaded.Places)+"\t"+string(item.Kind))
	}
	return names
}
