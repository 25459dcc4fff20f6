package cli

import (
	"errors"
	"fmt"
	"strings"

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
		flags: []flag{readFlag, allFlag, managedFlag, jsonFlag, revealFlag},
		run:   with(options, listContext),
	}, {
		name:     "context show",
		operands: "NAME",
		summary:  "Show one item with its text",
		details:  names,
		flags:    []flag{readFlag, jsonFlag, revealFlag},
		run:      with(options, showContextItem),
		complete: completeOneItem,
	}, {
		name:     "context off",
		operands: "NAME...",
		summary:  "Turn items off, through Claude Code's settings for them",
		details:  names,
		flags: saveFlags(scopeFlag.withHelp(
			"local or project for here, user for every project; by default, wherever the item belongs")),
		run:      func(a *app) error { return switchItems(a, false) },
		complete: completeItem,
	}, {
		name:     "context on",
		operands: "NAME...",
		summary:  "Turn items back on, or choose an output style",
		details:  names,
		flags:    saveFlags(scopeFlag.withHelp("change only this scope: user, project or local")),
		run:      func(a *app) error { return switchItems(a, true) },
		complete: completeItem,
	}}
}

func readContext(a *app, reads ...string) report.Context {
	settings := a.config()
	var absolute []string
	for _, path := range reads {
		absolute = append(absolute, settings.Abs(path))
	}
	return report.ReadContext(settings, absolute, a.secrets())
}

func listContext(a *app, options *contextOptions) error {
	if err := a.loadWorkingTrial(); err != nil {
		return err
	}
	context := readContext(a, options.reads...)
	context.AddUses(a.Now())
	context.ShowAll = options.all
	warnOfDroppedFiles(a)
	return a.show(context)
}

func showContextItem(a *app, options *contextOptions) error {
	context := readContext(a, options.reads...)
	context.AddUses(a.Now())
	item, err := context.Lookup(a.args[0])
	if err != nil {
		return err
	}
	return a.show(context.Details(item))
}

// switchItems turns all the named items on or off as one change, or none of them.
func switchItems(a *app, on bool) error {
	context := readContext(a)
	word := "off"
	lookUp := context.Lookup
	turn := (*items.Item).TurnOff
	if on {
		word = "on"
		lookUp = context.LookupToTurnOn
		turn = (*items.Item).TurnOn
	}
	s := saving{title: "context " + word}
	var named []report.ContextItem
	for _, typed := range a.args {
		item, err := lookUp(typed)
		if err != nil {
			return err
		}
		name := item.Item.ShortName(a.loaded.Places)
		edits, err := turn(item.Item, a.loaded, a.shared.scope)
		if err != nil {
			return fmt.Errorf("%s cannot be turned %s: %w", name, word, err)
		}
		named = append(named, item)
		s.title += " " + name
		s.edits = append(s.edits, edits...)
	}

	writer := a.store()
	plan, err := writer.Plan(s.edits...)
	if err != nil {
		return err
	}
	after := report.ReadContext(plan.After(a.loaded), nil, a.secrets())
	for _, item := range named {
		if caveat := after.SwitchCaveat(item, on); caveat != "" {
			s.warnings = append(s.warnings, caveat)
		}
	}
	if on && len(plan.Changes) == 0 && s.warnings != nil {
		return errors.New(strings.Join(s.warnings, "; "))
	}
	s.values = store.Describe(plan.Differences())
	_, err = a.save(s)
	return err
}

func completeItem(a *app) (names []string) {
	context := readContext(a)
	for _, item := range context.Items {
		names = append(names, item.Item.ShortName(a.loaded.Places)+"\t"+string(item.Kind))
	}
	return names
}

func completeOneItem(a *app) []string {
	if len(a.args) > 0 {
		return nil
	}
	return completeItem(a)
}
