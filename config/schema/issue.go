package schema

import (
	"slices"
	"strconv"
	"strings"

	"ccdial/internal/jsonedit"
)

// An Issue is a value in a file that does not do what it says.
type Issue struct {
	Kind   Kind
	Effect Effect
	Cause  Cause
	Path   []string        // list indexes are decimal
	Lost   []string        // the path of what goes with it: Path, or the start of Path
	Value  *jsonedit.Value // as the file has it; for MissingField, the object that lacks the field
	Field  *Field          // what was expected; for UnknownKey, the object that has no such field
}

// A Kind is what is wrong with a value.
type Kind uint8

const (
	WrongValue    Kind = iota // of the wrong type, not among the choices, or out of range
	FailedCheck               // of the right type, but malformed, like a rule that does not parse
	MissingField              // the last step of Path is required
	UnknownKey                // the catalogue lacks the last step of Path
	MisplacedHook             // looks like a guard hook, but is not where hooks go
	OutOfScope                // right, but not honoured in this file
	Unwise                    // loads, but cannot be what was meant
	Overruled                 // the installed program rejects it or leaves it out, though the catalogue would not
)

// An Effect is what Claude Code does about an issue.
type Effect uint8

const (
	Loads       Effect = iota // the value is kept, if to no purpose
	LeftOut                   // the value at Lost is left out
	StandsIn                  // another value is read in place of the one at Lost
	FileDropped               // nothing in the file applies
)

// Key returns the path as messages write it: permissions.allow[2].
func (i Issue) Key() string { return PathKey(i.Path) }

// PathKey writes a path with its list indexes in brackets.
func PathKey(path []string) string {
	var key strings.Builder
	for i, step := range path {
		if IsIndex(step) && i > 0 {
			key.WriteString("[" + step + "]")
			continue
		}
		if i > 0 {
			key.WriteByte('.')
		}
		key.WriteString(step)
	}
	return key.String()
}

// IsIndex reports whether a step of a path is a place in a list.
func IsIndex(step string) bool {
	_, err := strconv.ParseUint(step, 10, 32)
	return err == nil
}

func (i Issue) Error() string {
	switch {
	case len(i.Path) == 0:
		return i.Cause.String()
	case i.Cause.continuesKey():
		return i.Key() + " " + i.Cause.String()
	}
	return i.Key() + ": " + i.Cause.String()
}

// Within reports whether path is the same as outer, or lies inside it.
func Within(path, outer []string) bool {
	return len(path) >= len(outer) && slices.Equal(path[:len(outer)], outer)
}

// NewIssues returns the issues of after that before does not have, wherever in their lists they
// have moved.
func NewIssues(before, after []Issue) []Issue {
	identity := func(i Issue) string {
		names := slices.DeleteFunc(slices.Clone(i.Path), IsIndex)
		id := strings.Join(append(names, i.Cause.String()), "\x00")
		if !i.Value.IsContainer() {
			id += "\x00" + i.Value.String()
		}
		return id
	}
	known := make(map[string]int, len(before))
	for _, i := range before {
		known[identity(i)]++
	}
	return slices.DeleteFunc(slices.Clone(after), func(i Issue) bool {
		id := identity(i)
		known[id]--
		return known[id] >= 0
	})
}
