package mcp

import (
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

// consent is what the user has said about the servers of .mcp.json.
type consent struct {
	all    bool
	byName map[string]Status
}

// readConsent reads the same three keys from each place; a refusal wins.
func readConsent(places ...*jsonedit.Value) consent {
	c := consent{byName: map[string]Status{}}
	for _, place := range places {
		c.all = c.all || place.Get("enableAllProjectMcpServers").True()
		for _, name := range place.Get(approvedKey).Strings() {
			if c.byName[name] != Rejected {
				c.byName[name] = Pending
			}
		}
		for _, name := range place.Get(rejectedKey).Strings() {
			c.byName[name] = Rejected
		}
	}
	return c
}

func (c consent) status(name string) Status {
	if status, said := c.byName[name]; said {
		return status
	}
	if c.all {
		return Pending
	}
	return Unapproved
}

const (
	approvedKey = "enabledMcpjsonServers"
	rejectedKey = "disabledMcpjsonServers"
)

// Approval returns the edit that records consent to a server of .mcp.json as
// Claude Code's own dialog does, in the Local settings.
func Approval(c *config.Config, name string) (store.Edit, error) {
	for _, file := range c.Files {
		if file.Scope != schema.Local && slices.Contains(file.Value.Get(rejectedKey).Strings(), name) {
			return store.Edit{}, fmt.Errorf("%s lists %s in %s, which beats any approval", c.Short(file.Path), name, rejectedKey)
		}
	}
	return store.Transform(c.File(schema.Local, rejectedKey).Target,
		func(local *jsonedit.Value) (*jsonedit.Value, error) { return withApproval(local, name), nil }), nil
}

func withApproval(local *jsonedit.Value, name string) *jsonedit.Value {
	if rejected := namesAt(local, rejectedKey); slices.Contains(rejected, name) {
		rejected = slices.DeleteFunc(rejected, func(other string) bool { return other == name })
		local = local.With(jsonedit.NewStrings(rejected...), rejectedKey)
	}
	if approved := namesAt(local, approvedKey); !slices.Contains(approved, name) {
		local = local.With(jsonedit.NewStrings(append(approved, name)...), approvedKey)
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
