package config

import (
	"runtime"
	"slices"
	"strings"
)

// An Env is an environment, as os.Environ gives it.
type Env []string

// Lookup returns a variable's value, and whether it is set at all.
func (e Env) Lookup(name string) (string, bool) {
	for _, entry := range slices.Backward(e) {
		if len(entry) <= len(name) || entry[len(name)] != '=' {
			continue
		}
		found := entry[:len(name)]
		if found == name || (runtime.GOOS == "windows" && strings.EqualFold(found, name)) {
			return entry[len(name)+1:], true
		}
	}
	return "", false
}

// Get returns a variable's value, or "".
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}
