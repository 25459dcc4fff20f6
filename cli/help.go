package cli

import (
	"slices"
	"strings"

	"ccdial/internal/rich"
	"ccdial/report"
)

func selfCommands() []command {
	return []command{
		uninstallCommand(),
		completionCommand(),
		{name: "__complete", raw: true, hidden: true, neverFails: true, run: runComplete},
		{name: "version", summary: "Print the version", run: runVersion, flags: []flag{jsonFlag}},
		helpCommand(),
	}
}

type helpOptions struct{ all bool }

func helpCommand() command {
	opts := &helpOptions{}
	return command{
		name:     "help",
		operands: "[COMMAND...]",
		summary:  "Explain a command",
		flags:    []flag{boolFlag(&opts.all, "all", "say what every command does")},
		run:      with(opts, runHelp),
		complete: func(a *app) []string { return subcommands(allCommands(), strings.Join(a.args, " ")) },
	}
}

func runVersion(a *app) error { return a.show(report.NewVersion()) }

func runHelp(a *app, opts *helpOptions) error {
	a.out.reveal = true // an example is no secret
	if len(a.args) == 0 {
		a.out.print(introductionLines()...)
		if opts.all {
			a.out.print(referenceLines()...)
		} else {
			a.out.print(overviewLines()...)
		}
		return nil
	}
	name := strings.Join(a.args, " ")
	family := slices.DeleteFunc(allCommands(), func(cmd command) bool {
		return cmd.hidden || !cmd.isWithin(name)
	})
	if len(family) == 0 {
		return unknownCommand(allCommands(), "", []string{name})
	}
	if family[0].name == name {
		a.out.print(helpLines(family[0])...)
		family = family[1:]
	}
	if len(family) > 0 {
		a.out.print(commandTable("Commands", family)...)
	}
	return nil
}

func helpLines(cmd command) []rich.Line {
	lines := []rich.Line{
		{rich.Strong("Usage: "), rich.Plain(cmd.usage())},
		nil,
		{rich.Plain(cmd.summary + ".")},
	}
	if cmd.details != "" {
		lines = append(lines, nil, rich.Verbatim(cmd.details))
	}
	lines = append(lines, flagTable(slices.Concat(cmd.flags, []flag{dirFlag}))...)
	return lines
}

func introductionLines() []rich.Line {
	return []rich.Line{
		{rich.Plain("ccdial shows, explains and safely changes how Claude Code is set up.")},
		nil,
		{rich.Strong("Usage: "), rich.Plain("ccdial [--tab NAME]     opens the screen")},
		{rich.Plain("       ccdial COMMAND [FLAG...]")},
	}
}

// maxNamesPerRow keeps the overview within 80 columns.
const maxNamesPerRow = 6

// overviewLines has the main jobs and the commands' names. With the introduction, it fits 24 rows.
func overviewLines() []rich.Line {
	job := func(what, typed string) rich.Line {
		return rich.Row(rich.Plain("  "+what), rich.Accent("ccdial "+typed))
	}
	lines := []rich.Line{
		rich.Row(),
		rich.Row(rich.Strong("Start here")),
		job("Find what is broken", "doctor"),
		job("See why a value is in force", "why model"),
		job("See what a session loads", "context"),
		job("Stop repeated prompts", "prompts"),
		job("Find what is left open", "audit"),
		rich.Row(),
		rich.Row(rich.Strong("Commands")),
	}
	for _, g := range groups() {
		title := g.title
		for names := range slices.Chunk(subcommands(g.commands, ""), maxNamesPerRow) {
			lines = append(lines, rich.Row(rich.Plain("  "+title), rich.Accent(strings.Join(names, ", "))))
			title = ""
		}
	}
	more := rich.Plain("ccdial help COMMAND explains one; ccdial help --all says what each does.")
	return append(lines, nil, rich.Line{more})
}

// referenceLines has every command with its summary, and what all of them share.
func referenceLines() []rich.Line {
	var lines []rich.Line
	for _, g := range groups() {
		lines = append(lines, commandTable(g.title, topLevel(g.commands))...)
	}
	lines = append(lines, flagTable(globalFlags)...)
	statuses := rich.Plain("Exit status: 0 done; 1 refused, failed or faults found; 2 wrong usage.")
	return append(lines, nil, rich.Line{statuses})
}

// topLevel folds the subcommands of each command into one row.
func topLevel(commands []command) []command {
	var top []command
	for _, name := range subcommands(commands, "") {
		first := slices.IndexFunc(commands, func(cmd command) bool { return cmd.isWithin(name) })
		cmd := commands[first]
		if len(subcommands(commands, name)) > 0 {
			cmd.name = name
			cmd.operands = "[COMMAND]"
		}
		top = append(top, cmd)
	}
	return top
}

// commandTable starts with a blank row, so that the tables of several groups align as one.
func commandTable(title string, commands []command) []rich.Line {
	rows := []rich.Line{rich.Row(), rich.Row(rich.Strong(title))}
	for _, cmd := range commands {
		typed := strings.TrimSpace(cmd.name + " " + cmd.operands)
		rows = append(rows, rich.Row(rich.Accent("  "+typed), rich.Plain(cmd.summary)))
	}
	return rows
}

// flagTable starts with a blank line, which ends any table before it.
func flagTable(flags []flag) []rich.Line {
	rows := []rich.Line{nil, {rich.Strong("Flags")}}
	for _, f := range flags {
		if !f.hidden {
			typed := strings.TrimSpace(dashed(f.name) + " " + f.value)
			rows = append(rows, rich.Row(rich.Accent("  "+typed), rich.Plain(f.help)))
		}
	}
	return rows
}
