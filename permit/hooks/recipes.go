package hooks

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/glob"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
	"ccdial/internal/shell"
	"ccdial/permit"
)

// A Recipe makes a common hook from one value. Its commands need only a POSIX shell.
type Recipe struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	Operand string `json:"operand"` // what the value is
	Example string `json:"example"`
	Event   string `json:"event"`

	matcher  string
	handlers func(value string, at place) []*jsonedit.Value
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
		Event: "SessionStart", handlers: briefAtStart,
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

// Group returns the entry for the list of the recipe's event, as it would be in a file.
func (r Recipe) Group(value string, places config.Places, file config.Target) (*jsonedit.Value, error) {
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
	isPersonal := file.Scope&(schema.User|schema.Local) != 0 && slices.Contains(places.Targets(), file)
	return group.With(jsonedit.NewArray(r.handlers(value, place{places.Dir, isPersonal})...), "hooks"), nil
}

// A place is the folder in which a recipe is filled in.
type place struct {
	project    string
	isPersonal bool // the file stays on this machine
}

func commandHandlers(command string) []*jsonedit.Value {
	handler := jsonedit.NewObject().With(jsonedit.NewString("command"), "type")
	return []*jsonedit.Value{handler.With(jsonedit.NewString(command), "command")}
}

// formatAfterEdit needs no jq: inside the text of an edit every quote has a backslash, so the
// first plain "file_path" is the call's own.
func formatAfterEdit(formatter string, _ place) []*jsonedit.Value {
	const editedFile = `"$(grep -o '"file_path":"[^"]*"' | head -n 1 | cut -d '"' -f 4)"`
	return commandHandlers(toProject + formatter + " " + editedFile)
}

// protectPath has a handler for each tool, as an "if" names only one.
func protectPath(path string, at place) []*jsonedit.Value {
	message := shell.Quote(path + " is protected; do not change it")
	refusal := commandHandlers("echo " + message + " >&2; exit 2")[0]
	var handlers []*jsonedit.Value
	for _, pattern := range patternsFor(withBracketsAsName(path, at), at) {
		for _, tool := range [...]string{"Edit", "Write"} {
			handlers = append(handlers, refusal.With(jsonedit.NewString(rule.For(tool, pattern)), "if"))
		}
	}
	return handlers
}

// withBracketsAsName takes the brackets of app/[id] as part of a name, unless as a class they
// match files of the project, as those of keys/[ab].pem may.
func withBracketsAsName(path string, at place) string {
	escaped := glob.EscapeBrackets(path)
	if escaped == "" {
		return path
	}
	pattern := filepath.Join(permit.EscapeGlob(at.project), glob.BracketedStart(path))
	if asClass, _ := filepath.Glob(pattern); asClass != nil {
		return path
	}
	return escaped
}

// patternsFor spells a path for an "if". One leading slash may be meant as in a shell or as in a
// rule, where it is the project's folder, so the disk decides. If both exist, both are protected.
func patternsFor(path string, at place) []string {
	project := at.project
	first, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	fromRoot := "/" + path
	switch {
	case first == "..":
		return []string{"/" + filepath.ToSlash(filepath.Join(project, path))}
	case strings.HasPrefix(path, "**/") && !strings.ContainsAny(filepath.Base(path), "*."):
		return []string{"/" + path} // **/secrets may be a folder, whose files fit only from a start
	case at.isPersonal && !strings.HasPrefix(path, "/") && strings.Contains(path, "/") &&
		safefile.Exists(filepath.Join(project, first)):
		// This file also counts for a session in a subfolder, from where only the whole path fits.
		return []string{AnchoredPattern(path), "/" + permit.EscapeGlob(filepath.ToSlash(project)) + AnchoredPattern(path)}
	case !strings.HasPrefix(path, "/") || first == "" || !safefile.Exists("/"+first):
		return []string{AnchoredPattern(path)}
	case safefile.Exists(filepath.Join(project, first)):
		return []string{path, fromRoot}
	}
	return []string{fromRoot}
}

// These stand around the command of the verify recipe, which does not run at a second stop.
const (
	beforeVerified = `grep -q '"stop_hook_active":true' || (`
	afterVerified  = ") >&2 || { echo failed; exit 2; }"
)

func verifyBeforeStop(command string, _ place) []*jsonedit.Value {
	return commandHandlers(VerifyingLine(command))
}

func briefAtStart(command string, _ place) []*jsonedit.Value {
	return commandHandlers(toProject + command) // a session also starts after a compaction
}

// A Line is a hook's shell line, less what a recipe has put around the user's command.
type Line struct {
	Command   string
	Verifies  bool // it is the verify recipe's
	InProject bool // it first changes to the project's folder
}

// ReadLine takes a shell line apart. One that no recipe has written is all Command.
func ReadLine(text string) Line {
	var line Line
	if strings.HasPrefix(text, beforeVerified) && strings.HasSuffix(text, afterVerified) {
		line.Verifies = true
		text = text[len(beforeVerified) : len(text)-len(afterVerified)]
	}
	line.Command, line.InProject = strings.CutPrefix(text, toProject)
	return line
}

// VerifyingLine returns the line that the verify recipe writes for a command. It prints a word on
// failure: with no output at all, Claude Code would take a "No such file" among the errors for a
// missing script, and not block.
func VerifyingLine(command string) string {
	return beforeVerified + toProject + command + afterVerified
}
