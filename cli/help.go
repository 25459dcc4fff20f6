package cli

import (
	"slices"
	"strings"

	"ccdial/internal/rich"
	"ccdial/report"
)

// maxHelpWidth holds in a pipe and on a wide terminal too.
const maxHelpWidth = 80

func versionCommands() []command {
	return []command{{
		name:       "version",
		summary:    "Print the version",
		run:        runVersion,
		flags:      []flag{jsonFlag},
		standalone: true,
	}}
}

func runVersion(a *app) error { return a.show(report.NewVersion()) }

type helpOptions struct{ all bool }

func helpCommands() []command {
	opts := &helpOptions{}
	return []command{{
		name:       "help",
		operands:   "[COMMAND...]",
		summary:    "Explain a command",
		flags:      []flag{boolFlag(&opts.all, "all", "say what every command does")},
		run:        with(opts, runHelp),
		standalone: true,
		complete:   func(a *app) []string { return subcommands(allCommands(), strings.Join(a.args, " ")) },
	}}
}

func runHelp(a *app, opts *helpOptions) error {
	a.out.reveal = true // an example is no secret
	a.out.maxWidth = maxHelpWidth
	switch {
	case len(a.args) > 0:
		return explainCommand(a, strings.Fields(strings.Join(a.args, " ")))
	case opts.all:
		a.out.print(slices.Concat(introductionLines(), referenceLines())...)
	default:
		a.out.print(slices.Concat(introductionLines(), overviewLines())...)
	}
	return nil
}

func explainCommand(a *app, words []string) error {
	commands := commandsFor(words)
	line := readCommandLine(words, commands)
	cmd := line.command
	if cmd.name == "" || (len(line.operands) > 0 && cmd.operands == "") {
		a.command = cmd // for the hint
		return unknownCommand(commands, cmd, line.operands)
	}
	below := slices.DeleteFunc(commands, func(other command) bool {
		return other.hidden || other.name == cmd.name || !other.isWithin(cmd.name)
	})
	if cmd.run == nil {
		a.out.print(usageLine(cmd.title() + " COMMAND"))
		a.out.print(section("Commands", commandRows(below))...)
		return nil
	}
	a.out.print(usageLine(cmd.usage()), nil, rich.Textf("%s.", cmd.summary))
	a.out.print(detailLines(cmd.details)...)
	a.out.print(section("Flags", flagRows(slices.Concat(cmd.flags, []flag{dirFlag})))...)
	a.out.print(section("Commands", commandRows(below))...)
	return nil
}

func usageLine(typed string) rich.Line { return rich.Line{rich.Strong("Usage: "), rich.Plain(typed)} }

// detailLines joins the lines of each paragraph, so that it wraps anew. Examples stay as they are.
func detailLines(details string) []rich.Line {
	if details == "" {
		return nil
	}
	var lines []rich.Line
	for paragraph := range strings.SplitSeq(details, "\n\n") {
		if strings.HasPrefix(paragraph, " ") {
			lines = append(lines, nil, rich.Verbatim(paragraph))
		} else {
			lines = append(lines, nil, rich.Textf("%s", strings.ReplaceAll(paragraph, "\n", " ")))
		}
	}
	return lines
}

func introductionLines() []rich.Line {
	return []rich.Line{
		rich.Textf("ccdial shows, explains and safely changes how Claude Code is set up."),
		nil,
		usageLine("ccdial [--tab NAME]     opens the screen"),
		rich.Textf("       ccdial COMMAND [FLAG...]"),
	}
}

// overviewLines has the main jobs and the commands' names. With the introduction, it fits 24 rows.
func overviewLines() []rich.Line {
	job := func(what, typed string) rich.Line {
		return rich.Row(rich.Plain("  "+what), rich.Accent("ccdial "+typed))
	}
	lines := []rich.Line{
		nil,
		{rich.Strong("Start here")},
		job("Find what is broken", "doctor"),
		job("See why a value is in force", "why model"),
		job("See what a session loads", "context"),
		job("Stop repeated prompts", "prompts"),
		job("Find what is left open", "audit"),
		rich.Row(),
		rich.Row(rich.Strong("Commands")),
	}
	for _, g := range shownGroups() {
		var names []string
		for _, f := range g.families {
			names = append(names, f.name)
		}
		lines = append(lines, rich.Row(rich.Plain("  "+g.title), rich.Accent(strings.Join(names, ", "))))
	}
	more := rich.Textf("ccdial help COMMAND explains one; ccdial help --all says what each does.")
	return append(lines, nil, more)
}

func shownGroups() []group {
	return slices.DeleteFunc(groups(), func(g group) bool { return g.title == "" })
}

// referenceLines has every command with its summary, and what all of them share.
func referenceLines() []rich.Line {
	var lines []rich.Line
	for _, g := range shownGroups() {
		var heads []command
		for _, f := range g.families {
			heads = append(heads, f.head())
		}
		// Blank rows and headings are rows too, so that all groups align as one table.
		lines = append(lines, rich.Row(), rich.Row(rich.Strong(g.title)))
		lines = append(lines, commandRows(heads)...)
	}
	lines = append(lines, section("Flags of every command", flagRows(globalFlags))...)
	const statuses = "Exit status: 0 done; 1 refused, failed or faults found; 2 wrong usage."
	return append(lines, nil, rich.Textf(statuses))
}

// head returns one command that stands for the family.
func (f family) head() command {
	commands := f.commands()
	head := commands[0]
	if len(commands) > 1 {
		head.name = f.name
		head.operands = "[COMMAND]"
	}
	return head
}

// section puts a blank line and a title before the rows, if there are any.
func section(title string, rows []rich.Line) []rich.Line {
	if len(rows) == 0 {
		return nil
	}
	return append([]rich.Line{nil, {rich.Strong(title)}}, rows...)
}

func commandRows(commands []command) (rows []rich.Line) {
	for _, cmd := range commands {
		rows = append(rows, helpRow(cmd.name+" "+cmd.operands, cmd.summary))
	}
	return rows
}

func flagRows(flags []flag) (rows []rich.Line) {
	for _, f := range flags {
		rows = append(rows, helpRow(dashed(f.name)+" "+f.value, f.help))
	}
	return rows
}

func helpRow(typed, meaning string) rich.Line {
	return rich.Row(rich.Accent("  "+strings.TrimSpace(typed)), rich.Plain(meaning))
}
