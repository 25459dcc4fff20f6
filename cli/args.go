package cli

import (
	"slices"
	"strings"
	"unicode"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/paths"
)

// A commandLine is the words of a command line, sorted but not yet checked. Completion reads
// unfinished lines with it too.
type commandLine struct {
	command  command // with no run, if the words only lead to subcommands
	flags    []givenFlag
	operands []string
	pending  string // the name of a last flag that lacks its value
}

type givenFlag struct {
	name, value string
	joined      bool // it was written --name=value
}

// parse chooses the app's command and operands, and stores each flag in the field it is bound to.
func parse(a *app, words []string) error {
	commands := commandsFor(words)
	line := readCommandLine(words, commands)
	a.command = line.command
	a.args = line.operands
	switch {
	case line.has("help", "h"):
		a.command = command{run: with(&helpOptions{all: line.has("all")}, runHelp)}
		a.args = strings.Fields(line.command.name)
		return nil
	case line.has("version", "v") && line.command.name == "":
		a.command = command{run: runVersion}
		a.shared.json = line.has("json")
		return nil
	case line.command.run == nil:
		return unknownCommand(commands, line.command.name, line.operands)
	case line.pending != "":
		return usagef("%s needs a value", dashed(line.pending))
	}
	for _, given := range line.flags {
		if err := bind(a, given); err != nil {
			return err
		}
	}
	return line.command.checkOperands(line.operands)
}

// readCommandLine finds the command among the words, and sorts the rest into flags and operands.
func readCommandLine(words []string, commands []command) commandLine {
	var line commandLine
	afterDashes := false
	for _, word := range words {
		switch {
		case line.pending != "":
			line.flags = append(line.flags, givenFlag{name: line.pending, value: word})
			line.pending = ""
		case afterDashes || line.command.raw:
			line.operands = append(line.operands, word)
		case word == "--":
			afterDashes = true
		case isFlag(word):
			line.addFlag(word, commands)
		default:
			line.addWord(word, commands)
		}
	}
	if line.command.name == "" && len(line.operands) == 0 {
		line.command = screenCommand()
	}
	return line
}

// isFlag lets "-", negative numbers and phrases such as "- a tip" be operands.
func isFlag(word string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	startsWithLetter := strings.IndexFunc(name, unicode.IsLetter) == 0
	return strings.HasPrefix(word, "-") && startsWithLetter && !strings.Contains(name, " ")
}

func (line *commandLine) addFlag(word string, commands []command) {
	name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
	if name == "y" {
		name = yesFlag.name
	}
	if !joined && line.takesValue(name, commands) {
		line.pending = name
		return
	}
	line.flags = append(line.flags, givenFlag{name, value, joined})
}

// takesValue asks the command, or, as a flag may come before the command's name, any other.
func (line *commandLine) takesValue(name string, commands []command) bool {
	if f := line.command.flag(name); f != nil {
		return f.value != ""
	}
	for _, other := range append(commands, screenCommand()) {
		if f := other.flag(name); f != nil {
			return f.value != ""
		}
	}
	return false
}

// addWord takes a word as the next of the command's name, or else as an operand.
func (line *commandLine) addWord(word string, commands []command) {
	if len(line.operands) == 0 && strings.TrimSpace(word) != "" {
		if cmd, found := subcommand(commands, line.command.name, word); found {
			line.command = cmd
			return
		}
	}
	line.operands = append(line.operands, word)
}

// has reports whether a flag was given under any of the names.
func (line *commandLine) has(names ...string) bool {
	return slices.ContainsFunc(line.flags, func(given givenFlag) bool {
		return slices.Contains(names, given.name)
	})
}

// bind checks a flag against the app's command, and stores its value.
func bind(a *app, given givenFlag) error {
	f := a.command.flag(given.name)
	if f == nil {
		return unknownFlag(a.command, given.name)
	}
	if given.joined && f.value == "" {
		return usagef("%s takes no value", dashed(f.name))
	}
	value, err := f.choose(given.value)
	if err != nil {
		return err
	}
	// A shell leaves the ~ of --file=~/x alone.
	if _, inHome := paths.CutHome(value); inHome && (f.value == "PATH" || f.value == "DIR") {
		places, err := config.Locate(a.Env, "/")
		if err != nil {
			return err
		}
		value = paths.Expand(places.Home, value)
	}
	if err := f.set(&a.shared, value); err != nil {
		return usagef("%s %v", dashed(f.name), err)
	}
	return nil
}

// choose checks a value against the flag's choices, if it has any. Capitals are forgiven.
func (f *flag) choose(value string) (string, error) {
	if f.choices == nil || slices.Contains(f.choices, value) {
		return value, nil
	}
	if lower := strings.ToLower(value); slices.Contains(f.choices, lower) {
		return lower, nil
	}
	choices := strings.Join(f.choices, ", ")
	return "", usagef("%s is one of %s, not %q%s", dashed(f.name), choices, value, didYouMean(value, f.choices))
}

// checkOperands checks the number of operands against what the help promises.
func (cmd command) checkOperands(operands []string) error {
	beforeOptional, _, _ := strings.Cut(cmd.operands, "[")
	if required := strings.Fields(beforeOptional); len(operands) < len(required) {
		return usagef("%s needs %s", cmd.title(), strings.Join(required[len(operands):], " "))
	}
	repeats := cmd.raw || strings.Contains(cmd.operands, "...") || strings.Contains(cmd.operands, "…")
	maxOperands := len(strings.Fields(cmd.operands))
	switch {
	case repeats || len(operands) <= maxOperands:
		return nil
	case maxOperands == 0:
		return unknownCommand(allCommands(), cmd.name, operands)
	}
	return usagef("too many operands for %s; put quotes around one that has spaces", cmd.usage())
}

func unknownFlag(cmd command, name string) error {
	var known []string
	for _, f := range cmd.shownFlags() {
		known = append(known, dashed(f.name))
	}
	advice := didYouMean(name, known)
	if advice == "" && strings.HasPrefix(cmd.operands, "KEY ") {
		advice = "; put -- before a value that starts with a dash"
	}
	return usagef("%s has no flag %s%s", cmd.title(), dashed(name), advice)
}

func unknownCommand(commands []command, parent string, operands []string) error {
	words := subcommands(commands, parent)
	title := command{name: parent}.title()
	switch {
	case len(operands) == 0:
		return usagef("%s needs one of %s", title, strings.Join(words, ", "))
	case len(words) == 0:
		return usagef("%s takes no operands", title)
	}
	return usagef("%s has no command %q%s", title, operands[0], didYouMean(operands[0], words))
}

// didYouMean returns the end of a sentence that names the nearest known word, or "".
func didYouMean(typed string, known []string) string {
	return schema.DidYouMean(schema.Nearest(typed, known))
}
