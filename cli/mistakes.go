package cli

import (
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/secret"
)

// checkOperands checks the number of operands against what the help promises.
func (cmd command) checkOperands(operands []string) error {
	beforeOptional, _, _ := strings.Cut(cmd.operands, "[")
	required := strings.Fields(beforeOptional)
	if len(operands) < len(required) {
		missing := strings.TrimSuffix(required[len(operands)], "...")
		return usagef("%s is missing: %s", missing, cmd.usage())
	}
	repeats := cmd.raw || strings.Contains(cmd.operands, "...")
	maxOperands := len(strings.Fields(cmd.operands))
	switch {
	case repeats || len(operands) <= maxOperands:
		return nil
	case maxOperands == 0:
		return unknownCommand(allCommands(), cmd, operands)
	}
	return usagef("too many operands for %s; put quotes around one that has spaces", cmd.usage())
}

func unknownFlag(cmd command, operands []string, name string) error {
	const dashes = "put -- before a value that starts with a dash"
	var known []string
	for _, f := range cmd.allFlags() {
		known = append(known, dashed(f.name))
	}
	// A word that is no operand is the first mistake: "preset secrets --dry-run".
	takesIt := func(other command) bool { return other.isWithin(cmd.name) && other.flag(name) != nil }
	if cmd.operands == "" && len(operands) > 0 && slices.ContainsFunc(allCommands(), takesIt) {
		return cmd.checkOperands(operands)
	}
	advice := didYouMean(name, known)
	isShortFor := func(long string) bool { return len(name) == 1 && strings.HasPrefix(long, "--"+name) }
	if i := slices.IndexFunc(known, isShortFor); i >= 0 && !strings.HasPrefix(cmd.operands, "KEY ") {
		advice = schema.DidYouMean(known[i])
	}
	if advice == "" && strings.HasPrefix(cmd.operands, "KEY ") {
		if len(operands) == 1 && secret.Named(operands[0]) {
			return usagef(dashes) // the flag is that secret
		}
		advice = "; " + dashes
	}
	return usagef("%s has no flag %s%s", cmd.title(), dashed(name), advice)
}

// unknownCommand explains operands that stand where the name of a command below parent should.
func unknownCommand(commands []command, parent command, operands []string) error {
	words := subcommands(commands, parent.name)
	switch {
	case len(operands) == 0:
		return usagef("%s needs one of these commands: %s", parent.title(), strings.Join(words, ", "))
	case len(words) == 0:
		return usagef("%s takes no operands, so not %q", parent.title(), operands[0])
	}
	typed := strings.TrimSpace(parent.name + " " + operands[0])
	advice := didYouMean(operands[0], words)
	if meant := commandMeantBy(typed); meant != "" {
		advice = schema.DidYouMean("ccdial " + meant)
	}
	if advice == "" && parent.name != "" {
		advice = "; " + parent.title() + " is followed by " + strings.Join(words, ", ")
	}
	return usagef("there is no command %q%s", typed, advice)
}

// otherNames are what people who know other tools type for a command.
var otherNames = [...]struct{ command, names string }{
	{"list", "show, ls, settings, search, config list"},
	{"get", "config get"},
	{"why", "explain"},
	{"set", "config set"},
	{"unset", "reset, delete, rm, config unset"},
	{"add", "config add"},
	{"remove", "config remove"},
	{"add permissions.allow", "allow"},
	{"add permissions.deny", "deny"},
	{"why permissions", "rules"},
	{"doctor", "lint, validate"},
	{"doctor --fix", "fix, repair"},
	{"history", "log, diff"},
	{"undo", "revert"},
	{"context", "skills, agents"},
	{"status find", "sessions, session, resume, find"},
	{"usage", "cost, tokens"},
	{"mcp", "servers"},
	{"setup", "init, install"},
	{"setup footer", "statusline"},
	{"config export", "export, backup"},
	{"apply", "import, config import"},
	{"push", "sync"},
	{"update", "upgrade"},
}

// commandMeantBy returns the command for another of its names, or for a bare key; or "".
func commandMeantBy(typed string) string {
	for _, other := range otherNames {
		if slices.Contains(strings.Split(other.names, ", "), typed) {
			return other.command
		}
	}
	isTyped := func(s schema.Setting) bool { return s.Key() == typed }
	if slices.ContainsFunc(schema.Newest().Settings(), isTyped) {
		return "why " + typed
	}
	return ""
}

// didYouMean returns the end of a sentence that names the nearest known word, or "".
func didYouMean(typed string, known []string) string {
	return schema.DidYouMean(schema.Nearest(typed, known))
}
