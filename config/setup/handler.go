package setup

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/shell"
)

// HookFault says why a handler that runs ccdial's hook does not answer by the
// preferences that are in use here, or returns "".
func (s Setup) HookFault(handler *jsonedit.Value) string {
	c := s.Store.Config
	program := s.programOf(handler, "hook")
	switch {
	case !s.canRun(program):
		return "the hook runs " + c.Tilde(program) + ", which is missing or not executable"
	case handler.Get("async").True():
		return "the hook is async, so Claude Code does not wait for the answer"
	case handler.Get("if") != nil:
		return `the hook has an "if", so it is not asked about every call`
	}

	arguments := argumentsOf(handler, c.Home)
	home := cmp.Or(flagValue(arguments, "--home"), c.Home)
	env := append(slices.Clip(c.Env), "HOME="+home, "USERPROFILE="+home)
	env = append(env, "CCDIAL_CONFIG_DIR="+flagValue(arguments, "--config-dir"))
	used, _ := config.Locate(env, "/") // on a failure the folder is "", and so differs
	if paths.Real(used.ConfigDir) != paths.Real(c.ConfigDir) {
		return "the hook reads the rules in " + c.Tilde(used.ConfigDir) + ", not these"
	}
	if paths.Real(home) != paths.Real(c.Home) {
		return "the hook takes " + home + " for the home folder"
	}
	return ""
}

func (s Setup) canRun(program string) bool {
	return paths.Programs(s.Store.Config.Env.Get("PATH"), program) != nil
}

// argumentsOf returns a handler's args, or else the words of its command line.
func argumentsOf(handler *jsonedit.Value, home string) []string {
	if args := handler.Get("args"); args != nil {
		return args.Strings()
	}
	var words []string
	for _, command := range shell.Parse(handler.Get("command").Str()).Commands {
		for _, word := range command.Words {
			words = append(words, paths.Expand(home, word.Expand(home)))
		}
	}
	return words
}

// flagValue returns the value after "--name" or "--name=", or "".
func flagValue(arguments []string, flag string) string {
	for i, argument := range arguments {
		if value, ok := strings.CutPrefix(argument, flag+"="); ok {
			return value
		}
		if argument == flag && i+1 < len(arguments) {
			return arguments[i+1]
		}
	}
	return ""
}
