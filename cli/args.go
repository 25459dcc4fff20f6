package cli

import (
	"slices"
	"strings"
	"unicode"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/paths"
)

type givenFlag struct{ name, value string }

// parse finds the command, and sorts the other words into flags and operands.
func (c *call) parse(words []string) error {
	commands := commandsFor(words)
	pending, err := c.sort(words, commands)
	switch {
	case c.has("help") || c.has("h"):
		c.args, c.command = strings.Fields(c.command.name), command{run: help}
		return nil
	case (c.has("version") || c.has("v")) && c.command.name == "":
		c.command = command{run: version}
		return nil
	case err != nil:
		return err
	case c.command.run == nil:
		return unknownCommand(commands, c.command.name, c.args)
	case pending != "":
		return usagef("%s needs a value", dashed(pending))
	}
	for i := range c.given {
		if err := c.command.accept(&c.given[i]); err != nil {
			return err
		}
		if err := c.bind(c.given[i]); err != nil {
			return err
		}
	}
	return c.command.count(c.args)
}

// bind stores the value of a flag in its field.
func (c *call) bind(given givenFlag) error {
	f := c.command.flag(given.name)
	if f == nil || sharedByName(f).set == nil {
		return nil
	}
	// A shell leaves the ~ of --file=~/x alone.
	if _, inHome := paths.CutHome(given.value); inHome && (f.value == "PATH" || f.value == "DIR") {
		places, err := config.Locate(c.Env, "/")
		if err != nil {
			return err
		}
		given.value = paths.Expand(places.Home, given.value)
	}
	if err := sharedByName(f).set(&c.shared, given.value); err != nil {
		return usagef("%s %v", dashed(f.name), err)
	}
	return nil
}

// sort returns the name of a last flag that lacks its value.
func (c *call) sort(words []string, commands []command) (pending string, err error) {
	literal := false
	for _, word := range words {
		switch {
		case pending != "":
			c.given, pending = append(c.given, givenFlag{pending, word}), ""
		case literal || c.command.raw:
			c.args = append(c.args, word)
		case word == "--":
			literal = true
		case isFlag(word):
			name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
			if name == "y" {
				name = "yes"
			}
			switch takesValue := c.takesValue(name, commands); {
			case takesValue && !joined:
				pending = name
			case joined && !takesValue && c.command.flag(name) != nil:
				err = usagef("%s takes no value", dashed(name))
			default:
				c.given = append(c.given, givenFlag{name, value})
			}
		case len(c.args) > 0 || strings.TrimSpace(word) == "" || !c.descend(word, commands):
			c.args = append(c.args, word)
		}
	}
	if c.command.name == "" && len(c.args) == 0 {
		c.command = screenCommand()
	}
	return pending, err
}

// isFlag lets "-", negative numbers and phrases such as "- a tip" be operands.
func isFlag(word string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	return strings.HasPrefix(word, "-") && strings.IndexFunc(name, unicode.IsLetter) == 0 && !strings.Contains(name, " ")
}

// descend takes a word as the command's name, or the next word of it. A first word that only leads to subcommands gives no run.
func (c *call) descend(word string, commands []command) bool {
	name := strings.TrimSpace(c.command.name + " " + word)
	if i := slices.IndexFunc(commands, func(other command) bool { return other.name == name }); i >= 0 {
		c.command = commands[i]
		return true
	}
	if len(subcommands(commands, name)) > 0 {
		c.command = command{name: name}
		return true
	}
	return false
}

// takesValue asks the command, or, as a flag may come before the command's name, any other.
func (c *call) takesValue(name string, commands []command) bool {
	if f := c.command.flag(name); f != nil {
		return f.value != ""
	}
	for _, other := range append(commands, screenCommand()) {
		if f := other.flag(name); f != nil {
			return f.value != ""
		}
	}
	return false
}

func (cmd command) flag(name string) *flag {
	for _, flags := range [][]flag{cmd.flags, globalFlags} {
		if i := slices.IndexFunc(flags, func(f flag) bool { return f.name == name }); i >= 0 {
			return &flags[i]
		}
	}
	return nil
}

// takes reports whether the command lists a shared flag.
func (cmd command) takes(shared flag) bool { return cmd.flag(shared.name) != nil }

// accept checks a flag, and spells its choice in lower case.
func (cmd command) accept(given *givenFlag) error {
	f := cmd.flag(given.name)
	switch {
	case f == nil:
		var names []string
		for _, known := range slices.Concat(cmd.flags, globalFlags) {
			names = append(names, dashed(known.name))
		}
		advice := schema.DidYouMean(schema.Nearest(given.name, names))
		if advice == "" && strings.HasPrefix(cmd.operands, "KEY ") {
			advice = "; put -- before a value that starts with a dash"
		}
		return usagef("%s has no flag %s%s", cmd.title(), dashed(given.name), advice)
	case slices.Contains(f.choices, strings.ToLower(given.value)):
		given.value = strings.ToLower(given.value)
	case f.choices != nil && !slices.Contains(f.choices, given.value):
		return usagef("%s is one of %s, not %q%s", dashed(f.name), strings.Join(f.choices, ", "), given.value,
			schema.DidYouMean(schema.Nearest(given.value, f.choices)))
	}
	return nil
}

// count checks the number of operands against what the help promises.
func (cmd command) count(args []string) error {
	required, _, _ := strings.Cut(cmd.operands, "[")
	open := strings.Contains(cmd.operands, "...") || strings.Contains(cmd.operands, "…") || cmd.raw
	if names := strings.Fields(required); len(args) < len(names) {
		return usagef("%s needs %s", cmd.title(), strings.Join(names[len(args):], " "))
	}
	if most := len(strings.Fields(cmd.operands)); len(args) > most && !open {
		if most == 0 {
			return unknownCommand(allCommands(), cmd.name, args)
		}
		return usagef("too many operands for %s %s; put quotes around one that has spaces", cmd.title(), cmd.operands)
	}
	return nil
}

func (cmd command) title() string { return strings.TrimSpace("ccdial " + cmd.name) }

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

// subcommands returns the words that can follow a command's name, or with "" start one.
func subcommands(commands []command, parent string) (words []string) {
	for _, cmd := range commands {
		rest, ok := strings.CutPrefix(cmd.name, parent+" ")
		if word, _, _ := strings.Cut(rest, " "); (ok || parent == "") && !cmd.hidden && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

func unknownCommand(commands []command, parent string, args []string) error {
	words, title := subcommands(commands, parent), command{name: parent}.title()
	switch {
	case len(args) == 0:
		return usagef("%s needs one of %s", title, strings.Join(words, ", "))
	case len(words) == 0:
		return usagef("%s takes no operands", title)
	}
	return usagef("%s has no command %q%s", title, args[0], schema.DidYouMean(schema.Nearest(args[0], words)))
}
