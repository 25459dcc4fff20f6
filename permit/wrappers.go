package permit

import (
	"strings"

	"ccdial/internal/shell"
)

// A reach says which checks see through a wrapper. Each takes in those before it.
type reach uint8

const (
	forReadOnly reach = iota
	forAllowRules
	forPaths
	forDenyRules
	forNothing
)

// reachOf says which checks see through a wrapper. Claude Code does not know them all.
func reachOf(wrapper string) reach {
	switch wrapper {
	case "timeout", "command", "builtin", "noglob":
		return forReadOnly
	case "time", "nice", "nohup", "stdbuf":
		return forAllowRules
	case "env":
		return forPaths
	case "busybox", "caffeinate":
		return forNothing
	}
	return forDenyRules
}

// peel returns the command that a wrapper within reach runs.
func peel(words []shell.Word, within reach) (inner []shell.Word, ok bool) {
	if len(words) == 0 {
		return nil, false
	}
	program := words[0].Value
	name := program
	if within == forDenyRules {
		name = shell.Name(program) // only deny rules see past a folder
	}
	if reachOf(name) > within {
		return nil, false
	}
	inner, ok = shell.Peel(words)
	if !ok {
		return nil, false
	}
	for i, word := range words[1 : len(words)-len(inner)] {
		if isFlag(word.Value) && hidesCommand(program, word.Value, within) {
			return nil, false
		}
		if shell.IsAssignment(word.Value) && name != "env" && within != forDenyRules {
			return words[1+i:], true // it takes A=1 for the program
		}
	}
	return inner, true
}

// hidesCommand reports whether a wrapper's flag keeps Claude Code from seeing what the wrapper runs.
func hidesCommand(program, flag string, within reach) bool {
	switch shell.Name(program) {
	case "time": // time -p make, /usr/bin/time -v make
		return within != forDenyRules || program != "time" || flag != "-p"
	case "nice": // nice --adjustment=5 make
		return strings.HasPrefix(flag, "--adjustment")
	case "nohup":
		return within != forDenyRules
	case "stdbuf": // stdbuf -o L make, stdbuf --output L make
		if strings.HasPrefix(flag, "--") {
			return !strings.Contains(flag, "=")
		}
		return within != forDenyRules && len(flag) == len("-o")
	}
	return false
}

// unwrap peels every wrapper within reach.
func unwrap(words []shell.Word, within reach) []shell.Word {
	for {
		inner, ok := peel(words, within)
		if !ok {
			return words
		}
		words = inner
	}
}
