package setup

import (
	"os"
	"path/filepath"
	"strings"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/internal/shell"
)

// StablePath returns the name for the running binary that is likeliest to outlive an update.
// Package managers keep each version in a folder of its own and move a link, and executable has
// had such links resolved. So a name on the PATH comes first, and then the one that was typed.
func StablePath(env config.Env, executable, typed string) string {
	candidates := onPath(env, filepath.Base(typed))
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

// onPath lists the files of that name in the PATH's absolute folders.
func onPath(env config.Env, name string) (paths []string) {
	for _, folder := range filepath.SplitList(env.Get("PATH")) {
		for _, suffix := range [...]string{"", ".exe"} {
			path := filepath.Join(folder, name+suffix)
			if _, err := os.Stat(path); err == nil && filepath.IsAbs(folder) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// programOf returns the ccdial binary that a hook handler or a statusLine runs with the given
// command, or "". A pipeline or script that merely includes ccdial is the user's own.
func (s Setup) programOf(entry *jsonedit.Value, command string) string {
	program, arguments := entry.Get("command").Str(), entry.Get("args").Strings()
	if entry.Get("args") == nil {
		line := shell.Parse(program)
		if len(line.Commands) != 1 || len(line.Commands[0].Words) < 2 ||
			len(line.Commands[0].Assignments)+len(line.Commands[0].Redirections) > 0 {
			return ""
		}
		home, words := s.Store.Config.Home, line.Commands[0].Words
		program, arguments = words[0].Expand(home), []string{words[1].Value}
		if strings.HasPrefix(words[0].Raw, "~/") {
			program = filepath.Join(home, program[1:])
		}
	}
	name := strings.TrimSuffix(filepath.Base(program), ".exe")
	named := name == "ccdial" || strings.HasPrefix(name, "ccdial-") || strings.HasPrefix(name, "ccdial_")
	if len(arguments) == 0 || arguments[0] != command || !named && !s.isThisBinary(program) {
		return ""
	}
	return program
}

func (s Setup) isThisBinary(program string) bool {
	if found := onPath(s.Store.Config.Env, program); filepath.Base(program) == program && len(found) > 0 {
		program = found[0]
	}
	return program == s.Program || sameFile(program, s.Program)
}
