package setup

import (
	"os"
	"path/filepath"
	"strings"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/shell"
)

// StablePath returns the name for the running binary that is likeliest to outlive an update.
// Package managers keep each version in a folder of its own and move a link, and executable has
// had such links resolved. So a name on the PATH comes first, and then the one that was typed.
func StablePath(env config.Env, executable, typed string) string {
	candidates := paths.Programs(env.Get("PATH"), filepath.Base(typed))
	if absolute, err := filepath.Abs(typed); err == nil {
		candidates = append(candidates, absolute)
	}
	for _, path := range candidates {
		if sameFile(path, executable) {
			return path
		}
	}
	return executable
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// programOf returns the ccdial binary that a hook handler or a statusLine runs with the given
// command, or "". A pipeline or script that merely includes ccdial is the user's own.
func (s Setup) programOf(entry *jsonedit.Value, command string) string {
	program, subcommand := s.commandOf(entry)
	if subcommand != command || (!namedCcdial(program) && !s.isThisBinary(program)) {
		return ""
	}
	return program
}

// commandOf returns the program that an entry runs and its first argument, if it is one plain command.
func (s Setup) commandOf(entry *jsonedit.Value) (program, argument string) {
	text := entry.Get("command").Str()
	if entry.Get("args") != nil {
		return text, entry.Get("args", "0").Str()
	}
	commands := shell.Parse(text).Commands
	if len(commands) != 1 {
		return "", ""
	}
	only := commands[0]
	if len(only.Words) < 2 || len(only.Assignments) > 0 || len(only.Redirections) > 0 {
		return "", ""
	}
	home := s.Store.Config.Home
	program = only.Words[0].Expand(home)
	if strings.HasPrefix(only.Words[0].Raw, "~/") {
		program = paths.Expand(home, program)
	}
	return program, only.Words[1].Value
}

// namedCcdial also takes the name of a download, such as ccdial-linux-amd64.
func namedCcdial(program string) bool {
	name := strings.TrimSuffix(filepath.Base(program), ".exe")
	return name == "ccdial" || strings.HasPrefix(name, "ccdial-") || strings.HasPrefix(name, "ccdial_")
}

func (s Setup) isThisBinary(program string) bool {
	if program == s.Program {
		return true
	}
	found := paths.Programs(s.Store.Config.Env.Get("PATH"), program)
	return found != nil && sameFile(found[0], s.Program)
}
