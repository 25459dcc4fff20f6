package fake

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"ccdial/internal/jsonedit"
)

// serverCommand adds a server to .claude.json, or removes one. In the mode "no-input" it is a
// release that takes no declaration on standard input.
func serverCommand(args []string, mode string) int {
	operands := args[slices.Index(args, "--")+1:]
	scope := option(args, "--scope", "local")
	path := []string{"mcpServers", operands[0]}
	if scope == "local" {
		path = append([]string{"projects", projectKey()}, path...)
	}
	global := readGlobal()
	if args[0] == "remove" {
		writeGlobal(global.Without(path...))
		return 0
	}

	text := operands[1]
	if text == "-" && mode != "no-input" {
		input, _ := io.ReadAll(os.Stdin)
		text = string(input)
	}
	switch declaration := parse(text); {
	case declaration == nil:
		fmt.Fprintln(os.Stderr, "Invalid configuration: : Invalid input")
	case operands[0] == "forbidden":
		fmt.Fprintln(os.Stderr, `Cannot add MCP server "forbidden": not allowed by enterprise policy`)
	default:
		writeGlobal(global.With(declaration.Without("description"), path...))
		return 0
	}
	return 1
}

func switchedOff() []string {
	return readGlobal().Get("projects", projectKey(), "disabledMcpServers").Strings()
}

func switchServer(name string, on bool) {
	names := slices.DeleteFunc(switchedOff(), func(other string) bool { return other == name })
	if !on {
		names = append(names, name)
	}
	list := jsonedit.NewStrings(names...)
	writeGlobal(readGlobal().With(list, "projects", projectKey(), "disabledMcpServers"))
}

func projectKey() string {
	dir, _ := os.Getwd()
	return filepath.ToSlash(dir)
}

func globalPath() string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json")
}

func readGlobal() *jsonedit.Value { return cmp.Or(readJSON(globalPath()), jsonedit.NewObject()) }

// StageEnding ends the name under which .claude.json is written, before it takes its place.
const StageEnding = ".fake-stage"

// writeGlobal replaces the file in one step, as Claude Code does.
func writeGlobal(value *jsonedit.Value) {
	writeFile(globalPath()+StageEnding, value)
	os.Rename(globalPath()+StageEnding, globalPath())
}
