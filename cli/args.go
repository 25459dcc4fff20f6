package cli

import (
	"slices"
	"strings"
	"unicode"

	"ccdial/config"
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
		a.command = command{run: with(&helpOptions{all: line.has("all")}, runHelp), standalone: true}
		a.args = strings.Fields(line.command.name)
		return nil
	case line.has("version", "v") && line.command.name == "":
		a.command = command{run: runVersion, standalone: true}
		a.shared.json = line.has("json")
		return nil
	case line.command.run == nil:
		return unknownCommand(commands, line.command, line.operands)
	case line.pending != "":
		return usagef("%s needs a value", dashed(line.pending))
	}
	for i, given := range line.flags {
		if err := bind(a, given); err != nil {
			return err
		}
		differs := func(earlier givenFlag) bool {
			return earlier.name == given.name && earlier.value != given.value
		}
		if !a.command.flag(given.name).repeats && slices.ContainsFunc(line.flags[:i], differs) {
			return usagef("%s was given twice, and takes only one value", dashed(given.name))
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
		if word == "list" && line.command.lists {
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
		return unknownFlag(a.command, a.args, given.name)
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
	advice := didYouMean(value, f.choices)
	return "", usagef("%s is one of %s, not %q%s", dashed(f.name), choices, value, advice)
}
