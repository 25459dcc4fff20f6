// Package fake stands in for the claude program in tests. It replays answers
// recorded from Claude Code 2.1.328 (control.jsonl), and keeps just enough
// state for plugins to be installed and servers to be steered.
//
// Variables change its conduct:
//
//	FAKE_CLAUDE         a mode; see [Main]
//	FAKE_CLAUDE_SCRIPT  a file like control.jsonl, whose answers come first;
//	                    "then" lists messages to send after an answer
//	FAKE_CLAUDE_LOG     a file that receives the arguments and all input
//	FAKE_CLAUDE_RELEASE the release that it claims to be, if not the catalogue's
//	FAKE_CLAUDE_TAKES   a JSON object of dotted keys, each with the list of values
//	                    that it takes; any other value drops the file
package fake

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Main runs the program and returns its exit status. Its modes are hung, crash,
// garbage, old, signed-out, subscriber (a plan with limits), no-input (see
// serverCommand), no-json (2.1.198, whose plugin commands answer in prose)
// and clean-up (it notes a clean-up, as Claude Code does after some seconds).
func Main() int {
	args := os.Args[1:]
	mode := os.Getenv("FAKE_CLAUDE")
	if slices.Equal(args, []string{"--version"}) {
		return printVersion()
	}
	record("claude " + strings.Join(args, " "))
	switch mode {
	case "hung":
		signal.Ignore() // only SIGKILL ends it
		record(fmt.Sprint("pid ", os.Getpid()))
		time.Sleep(10 * time.Minute)
		return 1
	case "crash":
		fmt.Fprintln(os.Stderr, "panic: out of memory")
		return 134
	case "garbage":
		fmt.Println("\x1b]0;owned\a<html>not what you wanted</html>")
		return 0
	case "clean-up":
		marker := filepath.Join(os.Getenv("HOME"), ".claude", ".last-cleanup")
		os.WriteFile(marker, nil, 0o600)
		os.Chtimes(marker, time.Time{}, time.Now()) // the file system's clock lags
		record("wrote " + marker)
	case "old":
		fmt.Fprintln(os.Stderr, "error: unknown option '--settings'")
		return 1
	}

	switch {
	case mode == "no-json" && slices.Contains(args, "--json"):
		fmt.Fprintln(os.Stderr, "error: unknown option '--json'")
		return 1
	case slices.Contains(args, "plugin"):
		return pluginCommand(args[slices.Index(args, "plugin")+1:])
	case slices.Contains(args, "mcp"):
		return serverCommand(args[slices.Index(args, "mcp")+1:], mode)
	case slices.Contains(args, "--version"):
		fmt.Println(version(mode), "(Claude Code)")
		return 0
	case slices.Contains(args, "--input-format"):
		return serve(args, mode)
	case slices.Contains(args, "-p"):
		return complete(mode)
	}
	fmt.Fprintln(os.Stderr, "error: unknown command")
	return 1
}

func version(mode string) string {
	switch mode {
	case "no-input":
		return "2.1.287"
	case "no-json":
		return "2.1.198"
	}
	return "2.1.358"
}

// complete answers one prompt.
func complete(mode string) int {
	prompt, _ := io.ReadAll(os.Stdin)
	record(string(prompt))
	if mode == "signed-out" {
		emit(object{"type": "result", "is_error": true, "result": "Not logged in · Please run /login"})
		return 1
	}
	emit(
		object{
			"type":     "result",
			"is_error": false,
			"result":   "The demo project was tidied, and its tests still need a run.",
		},
	)
	return 0
}

// An object is JSON on its way out; the fake has no use for its types.
type object map[string]any

func emit(value any) { json.NewEncoder(os.Stdout).Encode(value) }

func record(line string) {
	if file, err := os.OpenFile(os.Getenv("FAKE_CLAUDE_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		defer file.Close()
		fmt.Fprintln(file, line)
	}
}

// option returns the value that follows a flag, or fallback.
func option(args []string, flag, fallback string) string {
	if i := slices.Index(args, flag); i >= 0 && i+1 < len(args) {
		return args[i+1]
	}
	return fallback
}
