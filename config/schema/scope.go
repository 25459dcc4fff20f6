package schema

import (
	"fmt"
	"slices"
	"strings"
)

// A Scope is a layer of settings, or a set of layers. A greater one outranks a lesser.
type Scope uint8

const (
	User Scope = 1 << iota
	Project
	Local
	Flag // claude --settings, which ccdial can neither see nor write
	Managed
	Preferences // ccdial's own file, which is no layer of Claude Code's

	Repository = Project | Local
	Writable   = User | Project | Local
	AllLayers  = Writable | Flag | Managed
)

var scopeNames = [...]string{"user", "project", "local", "flag", "managed", "preferences"}

// ParseScope reads the name of a scope that can be written.
func ParseScope(name string) (Scope, error) {
	for _, scope := range Writable.Each() {
		if strings.EqualFold(name, scope.String()) {
			return scope, nil
		}
	}
	return 0, fmt.Errorf("the scope is user, project or local, not %q", name)
}

// Each returns the scopes of a set, lowest first.
func (s Scope) Each() []Scope {
	var scopes []Scope
	for scope := User; scope <= Preferences; scope <<= 1 {
		if s&scope != 0 {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// String returns the name that commands and JSON use: "user", or for a set "user or local".
func (s Scope) String() string {
	var names []string
	for i, name := range scopeNames {
		if s&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// Title returns the name that the screen and sentences use: "User", or "User or Local".
func (s Scope) Title() string {
	words := strings.Fields(s.String())
	for i := 0; i < len(words); i += 2 {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, " ")
}

// MarshalText makes a scope its name in JSON.
func (s Scope) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads the name of one scope.
func (s *Scope) UnmarshalText(name []byte) error {
	i := slices.Index(scopeNames[:], string(name))
	if i < 0 {
		return fmt.Errorf("unknown scope %q", name)
	}
	*s = 1 << i
	return nil
}

// OnlyIn says where a setting with these scopes has to be, naming those that ccdial can write.
func (s Scope) OnlyIn() string {
	switch {
	case s&Writable != 0:
		return "works only in " + (s & Writable).Title() + " settings"
	case s&Managed != 0:
		return "works only in managed settings"
	}
	return "works only through claude --settings"
}
