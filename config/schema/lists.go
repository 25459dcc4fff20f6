package schema

import (
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/jsonedit"
)

// What the entries of some lists are, for whoever compares or joins them.

// identities name, for each list of objects, the fields that make two entries the same entry. One
// that is given again with other details is updated, not repeated.
var identities = []struct {
	list   string
	fields []string
}{
	{"presentation.footer", []string{"id"}},
	{"sandbox.credentials.files", []string{"path"}},
	{"sandbox.credentials.envVars", []string{"name"}},
	{"sshConfigs", []string{"id"}},
}

// HookIdentity is what a hook does and for which calls. Its timeout and the like are details.
var HookIdentity = []string{"type", "command", "args", "url", "prompt", "server", "tool", "input", "if"}

// IdentityAt returns those fields for the list at a path, or nil if its entries count whole.
func IdentityAt(path []string) []string {
	key := strings.Join(path, ".")
	for _, row := range identities {
		if row.list == key {
			return row.fields
		}
	}
	return nil
}

// IsHookList reports whether a path is that of an event's groups of hooks.
func IsHookList(path []string) bool { return len(path) == 2 && path[0] == "hooks" }

// RuleListAt returns the list of permission rules that is at a path, if one is.
func RuleListAt(path []string) (rule.List, bool) {
	if len(path) != 2 || path[0] != "permissions" {
		return 0, false
	}
	return rule.ListNamed(path[1])
}

// Identify returns a key that is the same for two versions of one entry, or "" if it has none of the fields.
func Identify(item *jsonedit.Value, fields []string) string {
	var key strings.Builder
	for _, name := range fields {
		if value := item.Get(name); value != nil {
			key.WriteString(name + value.Key())
		}
	}
	return key.String()
}
