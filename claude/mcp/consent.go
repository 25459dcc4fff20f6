package mcp

import (
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

// Approval returns the edit that records consent to a server of .mcp.json as
// Claude Code's own dialog does, in the Local settings.
func Approval(c *config.Config, name string) (store.Edit, error) {
	for _, file := range c.Files {
		if file.Scope != schema.Local && slices.Contains(file.Value.Get(items.RejectedKey).Strings(), name) {
			return store.Edit{}, fmt.Errorf(
				"%s lists %s in %s, which beats any approval",
				c.Short(file.Path),
				name,
				items.RejectedKey,
			)
		}
	}
	for _, server := range items.ReadServers(c).All {
		if server.Name == name && server.IsOffered() && server.IsForbidden() {
			return store.Edit{}, fmt.Errorf("%s would not start even so: %s", name, server.Reason)
		}
	}
	return store.Transform(c.File(schema.Local, items.RejectedKey).Target,
		func(local *jsonedit.Value) (*jsonedit.Value, error) { return withApproval(local, name), nil }), nil
}

func withApproval(local *jsonedit.Value, name string) *jsonedit.Value {
	if rejected := namesAt(local, items.RejectedKey); slices.Contains(rejected, name) {
		rejected = slices.DeleteFunc(rejected, func(other string) bool { return other == name })
		local = local.With(jsonedit.NewStrings(rejected...), items.RejectedKey)
	}
	if approved := namesAt(local, items.ApprovedKey); !slices.Contains(approved, name) {
		local = local.With(jsonedit.NewStrings(append(approved, name)...), items.ApprovedKey)
	}
	return local
}

// namesAt reads a list of names from a file, where a bare name is a list of one.
func namesAt(settings *jsonedit.Value, key string) []string {
	if value := settings.Get(key); value.Is(jsonedit.String) {
		return []string{value.Text}
	}
	return settings.Get(key).Strings()
}
