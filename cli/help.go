package cli

import (
	"slices"
	"strings"

	"ccdial/internal/rich"
	"ccdial/report"
)

func selfCommands() []command {
	return []command{
		{name: "completion", operands: "SHELL", summary: "Print the completion script for bash, zsh or fish", run: completion,
			complete: func(*call) []string { return shells },
			details: `  source <(ccdial completion bash)     in ~/.bashrc
  source <(ccdial completion zsh)      in ~/.zshrc, after compinit
  ccdial completion fish | source      in ~/.config/fish/config.fish`},
		{name: "__complete", raw: true, hidden: true, neverFails: true, run: complete},
		{name: "version", summary: "Print the version", run: version, flags: []flag{jsonFlag}},
		{name: "help", operands: "[COMMAND...]", summary: "Explain a command", run: help,
			complete: func(c *call) []string { return subcommands(allCommands(), strings.Join(c.args, " ")) }},
	}
}

func version(a *app) error { return a.show(report.NewVersion()) }

func help(c *call) error {
	if len(c.args) == 0 {
		c.printOverview()
		return nil
	}
	name, commands := strings.Join(c.args, " "), allCommands()
	family := slices.DeleteFunc(slices.Clone(commands), func(cmd command) bool {
		return cmd.hidden || cmd.name != name && !strings.HasPrefix(cmd.name, name+" ")
	})
	if len(family) == 0 {
		return unknownCommand(commands, "", []string{name})
	}
	if cmd := family[0]; cmd.name == name {
		c.print(rich.Strong("Usage: "), rich.Plain(strings.TrimSpace(cmd.title()+" "+cmd.operands)))
		c.printRaw("\n" + cmd.summary + "." + strings.TrimRight("\n\n"+cmd.details, "\n"))
		c.printFlags(slices.Concat(cmd.flags, globalFlags[:1]))
		family = family[1:]
	}
	if len(family) > 0 {
		c.printTable(commandRows("Commands", family)...)
	}
	return nil
}

func (c *call) printOverview() {
	c.printf("ccdial shows, explains and safely changes how Claude Code is set up.")
	c.print()
	c.print(rich.Strong("Usage: "), rich.Plain("ccdial [--tab NAME]     opens the screen"))
	c.printf("       ccdial COMMAND [FLAG...]")
	var rows []rich.Line
	for _, g := range groups() {
		rows = append(rows, commandRows(g.title, topLevel(g.commands))...)
	}
	c.printTable(rows...)
	c.printFlags(globalFlags)
	c.print()
	c.printf("Exit status: 0 done; 1 refused, failed or faults found; 2 wrong usage.")
}

// topLevel folds the subcommands of each command into one row.
func topLevel(commands []command) (top []command) {
	for _, name := range subcommands(commands, "") {
		cmd := commands[slices.IndexFunc(commands, func(cmd command) bool { return strings.HasPrefix(cmd.name+" ", name+" ") })]
		if len(subcommands(commands, name)) > 0 {
			cmd.name, cmd.operands = name, "[COMMAND]"
		}
		top = append(top, cmd)
	}
	return top
}

func commandRows(title string, commands []command) []rich.Line {
	rows := []rich.Line{nil, {rich.Strong(title)}}
	for _, cmd := range commands {
		rows = append(rows, rich.Line{rich.Accent("  " + strings.TrimSpace(cmd.name+" "+cmd.operands)), rich.Plain(cmd.summary)})
	}
	return rows
}

func (c *call) printFlags(flags []flag) {
	rows := []rich.Line{nil, {rich.Strong("Flags")}}
	for _, f := range flags {
		rows = append(rows, rich.Line{rich.Accent("  " + strings.TrimSpace(dashed(f.name)+" "+f.value)), rich.Plain(f.help)})
	}
	c.printTable(rows...)
}
