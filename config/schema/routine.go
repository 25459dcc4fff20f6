package schema

import (
	"slices"

	"ccdial/config/rule"
	"ccdial/internal/jsonedit"
)

// What Claude Code writes by itself.

// ServerFields are those of a declaration that Claude Code keeps when it saves a server.
var ServerFields = []string{
	"type", "command", "args", "env", "url", "headers", "headersHelper", "oauth", "timeout", "alwaysLoad",
}

// IsAlwaysAllow reports whether an entry is one that the answer to a permission prompt can add.
// No prompt offers all of a tool that takes a command, a path or an address.
func IsAlwaysAllow(path []string, entry *jsonedit.Value) bool {
	if slices.Equal(path, []string{"permissions", "additionalDirectories"}) {
		return entry.Str() != "/" && entry.Str() != "~"
	}
	if list, isRules := RuleListAt(path); !isRules || list != rule.Allow {
		return false
	}
	r, err := rule.Parse(entry.Str(), rule.Allow)
	if _, tool, isMCP := rule.SplitMCP(r.Tool); isMCP {
		return tool != "" && tool != "*"
	}
	return err == nil && (!r.Bare() || r.Text == "WebSearch")
}

// Migrates reports whether Claude Code itself makes a change to the User file, once: it renames an old
// model, and copies old preferences from global, the contents of .claude.json. A value that loosens
// or sends anything is never taken for such a copy.
func (c *Catalogue) Migrates(path []string, from, to, global *jsonedit.Value) bool {
	switch {
	case slices.Equal(path, []string{"model"}):
		return to.Str() != "" && c.Model(from.Str()).MigratesTo == to.Str()
	case from != nil:
		return false
	case slices.Equal(path, []string{"env", "DISABLE_AUTOUPDATER"}): // was "autoUpdates": false
		return true
	}
	return len(path) == 1 && c.Consequences(path, nil, to) == nil && jsonedit.Equal(global.Get(path...), to)
}
