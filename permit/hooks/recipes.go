package hooks

import (
	"errors"
	"fmt"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/jsonedit"
	"ccdial/internal/shell"
)

// A Recipe makes a common hook from one value. Its commands need only a POSIX shell.
type Recipe struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	Operand string `json:"operand"` // what the value is
	Example string `json:"example"`
	Event   string `json:"event"`

	matcher  string
	handlers func(value string) []*jsonedit.Value
}

// Recipes returns them all.
func Recipes() []Recipe {
	return []Recipe{{
		Name: "format", Summary: "Run a formatter on each file that Claude edits",
		Operand: "COMMAND", Example: "prettier --write --ignore-unknown",
		Event: "PostToolUse", matcher: "Edit|Write", handlers: formatAfterEdit,
	}, {
		Name: "protect", Summary: "Refuse edits to a path, though not those by a shell command",
		Operand: "PATH", Example: "migrations/**",
		Event: "PreToolUse", matcher: "Edit|Write", handlers: protectPath,
	}, {
		Name: "verify", Summary: "Send Claude back to work, once, if a command fails at the end of a turn",
		Operand: "COMMAND", Example: "npm test",
		Event: "Stop", handlers: verifyBeforeStop,
	}, {
		Name: "brief", Summary: "Give Claude a command's output at the start of each session",
		Operand: "COMMAND", Example: "git status --short",
		Event: "SessionStart", handlers: commandHandlers,
	}}
}

// RecipeNamed returns the recipe of a name.
func RecipeNamed(name string) (Recipe, error) {
	var names []string
	for _, recipe := range Recipes() {
		if recipe.Name == name {
			return recipe, nil
		}
		names = append(names, recipe.Name)
	}
	return Recipe{}, fmt.Errorf("there is no recipe %s; there are %s", name, strings.Join(names, ", "))
}

// Group returns the entry for the list of the recipe's event.
func (r Recipe) Group(value string) (*jsonedit.Value, error) {
	value = strings.TrimSpace(value)
	switch {
	case value == "":
		return nil, fmt.Errorf("%s needs a %s, such as %s", r.Name, r.Operand, shell.Quote(r.Example))
	case r.Operand == "COMMAND" && shell.Parse(value+" FILE").Malformed:
		return nil, errors.New("the shell cannot read this command")
	}
	group := jsonedit.NewObject()
	if r.matcher != "" {
		group = group.With(jsonedit.NewString(r.matcher), "matcher")
	}
	return group.With(jsonedit.NewArray(r.handlers(value)...), "hooks"), nil
}

func commandHandlers(command string) []*jsonedit.Value {
	handler := jsonedit.NewObject().With(jsonedit.NewString("command"), "type")
	return []*jsonedit.Value{handler.With(jsonedit.NewString(command), "command")}
}

// formatAfterEdit puts the formatter first, where a list shows it and the doctor looks for it. It
// needs no jq: inside the text of an edit every quote has a backslash, so the first plain
// "file_path" is the call's own.
func formatAfterEdit(formatter string) []*jsonedit.Value {
	const editedFile = `"$(grep -o '"file_path":"[^"]*"' | head -n 1 | cut -d '"' -f 4)"`
	return commandHandlers(formatter + " " + editedFile)
}

// protectPath has a handler for each tool, as an "if" names only one.
func protectPath(path string) []*jsonedit.Value {
	message := shell.Quote(path + " is protected; do not change it")
	refusal := commandHandlers("echo " + message + " >&2; exit 2")[0]
	if strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") {
		path = "/" + path // in a rule, one slash starts at the project
	}
	var handlers []*jsonedit.Value
	for _, tool := range [...]string{"Edit", "Write"} {
		handlers = append(handlers, refusal.With(jsonedit.NewString(rule.For(tool, path)), "if"))
	}
	return handlers
}

// These stand around the command of the verify recipe, which does not run at a second stop.
const (
	beforeVerified = `grep -q '"stop_hook_active":true' || (`
	afterVerified  = ") >&2 || { echo failed; exit 2; }"
)

// verifyBeforeStop prints a word on failure. With no output at all, Claude Code would take a
// "No such file" among the errors for a missing script, and not block.
func verifyBeforeStop(command string) []*jsonedit.Value {
	return commandHandlers(beforeVerified + command + afterVerified)
}

// VerifiedCommand returns the user's command from a line that the verify recipe has written.
func VerifiedCommand(line string) (command string, ok bool) {
	rest, starts := strings.CutPrefix(line, beforeVerified)
	command, ends := strings.CutSuffix(rest, afterVerified)
	return command, starts && ends
}
