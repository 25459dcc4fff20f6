// Package mcp lists and steers the MCP servers of the claude child, and checks
// the forms that they ask the user to fill in.
package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"ccdial/claude"
	"ccdial/config/jsonedit"
	"ccdial/config/order"
	"ccdial/config/secret"
)

// A Status is the state of a server's connection.
type Status string

const (
	Pending   Status = "pending"
	Connected Status = "connected"
	Failed    Status = "failed"
	NeedsAuth Status = "needs-auth"
	Disabled  Status = "disabled"

	// These are ccdial's own, for servers that the child was kept from starting.
	Unapproved Status = "unapproved"  // in .mcp.json, and not yet approved
	Rejected   Status = "rejected"    // in .mcp.json, and turned down
	NotStarted Status = "not-started" // see [Setup.Reason]
)

// PollInterval is how often to ask again while a server is pending or a
// sign-in is open: no message announces a change.
const PollInterval = 250 * time.Millisecond

// A Server is one MCP server. Secrets in Target and Error are masked.
type Server struct {
	Name      string `json:"name"`
	Status    Status `json:"status"`
	Scope     string `json:"scope"`     // user, project, local, plugin, managed…
	Transport string `json:"transport"` // stdio, http, sse…
	Target    string `json:"target"`    // the command line or the URL
	Program   string `json:"program,omitempty"`
	Error     string `json:"error,omitempty"`
	Tools     []Tool `json:"tools"`
	File      string `json:"file,omitempty"` // where it is declared, if known

	declaration *jsonedit.Value
}

// A Tool is something that a connected server offers.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Annotations struct {
		ReadOnly    bool `json:"readOnly,omitempty"`
		Destructive bool `json:"destructive,omitempty"`
	} `json:"annotations,omitzero"`
}

// Known reports whether the child knows the server, and so can act on it.
func (s Server) Known() bool {
	return s.Status != Unapproved && s.Status != Rejected && s.Status != NotStarted
}

// Advice says what the user can do about a server that the child does not know.
func (s Server) Advice(setup Setup) string {
	switch s.Status {
	case Unapproved:
		return "The project offers this server. It is not started until you approve it."
	case Rejected:
		return "The project offers this server, and disabledMcpjsonServers turns it down."
	case NotStarted:
		return setup.Reason
	}
	return ""
}

// Declaration returns all that its file says about a server in [Setup.Declared], masked.
func (s Server) Declaration() string { return secret.Mask(s.declaration.Inline()) }

// Remote reports whether the server is reached by URL, and so may need a sign-in.
func (s Server) Remote() bool { return s.Transport != "stdio" && s.Transport != "sdk" }

// describe fills in how a server is reached from its configuration.
func (s *Server) describe(config *jsonedit.Value) {
	s.Transport, s.Tools = cmp.Or(config.Get("type").Str(), "stdio"), []Tool{}
	words := append([]string{config.Get("command").Str()}, config.Get("args").Strings()...)
	for i, word := range words {
		if strings.ContainsAny(word, " \t\n\"'") {
			words[i] = jsonedit.Quote(word)
		}
	}
	s.Target = secret.Mask(strings.Join(words, " "))
	if s.Remote() {
		s.Target = secret.Mask(config.Get("url").Str())
	}
}

// List returns the child's servers and those that setup kept from it, by name.
func List(ctx context.Context, client *claude.Client, setup Setup) ([]Server, error) {
	var status struct {
		Servers []struct {
			Name   string                         `json:"name"`
			Status Status                         `json:"status"`
			Scope  string                         `json:"scope"`
			Source string                         `json:"source"`
			Error  string                         `json:"error"`
			Config *jsonedit.Value                `json:"config"`
			Info   struct{ Name, Version string } `json:"serverInfo"`
			Tools  []Tool                         `json:"tools"`
		} `json:"mcpServers"`
	}
	if err := client.Do(ctx, claude.Request{Subtype: "mcp_status"}, &status); err != nil {
		return nil, err
	}

	type identity struct{ name, scope string }
	files := map[identity]string{}
	servers := []Server{}
	for _, declared := range setup.Declared {
		files[identity{declared.Name, declared.Scope}] = declared.File
		if !declared.Known() {
			servers = append(servers, declared)
		}
	}
	for _, live := range status.Servers {
		server := Server{Name: live.Name, Status: live.Status, Scope: cmp.Or(live.Source, live.Scope),
			Error: secret.Mask(live.Error), Program: strings.TrimSpace(live.Info.Name + " " + live.Info.Version)}
		server.describe(live.Config)
		server.Tools = append(server.Tools, live.Tools...)
		server.File = files[identity{server.Name, server.Scope}]
		servers = append(servers, server)
	}
	order.By(servers, func(a, b Server) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return servers, nil
}

// Await lists the servers until settled accepts them or patience runs out,
// and returns the last list either way.
func Await(ctx context.Context, client *claude.Client, setup Setup, patience time.Duration, settled func([]Server) bool) ([]Server, error) {
	var expired <-chan time.Time
	for {
		servers, err := List(ctx, client, setup)
		if err != nil || settled(servers) {
			return servers, err
		}
		if expired == nil { // the child's own start is not the servers' time
			expired = time.After(patience)
		}
		select {
		case <-time.After(PollInterval / 5):
		case <-expired:
			return servers, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// NonePending reports whether every server has finished connecting or failed to.
func NonePending(servers []Server) bool {
	return !slices.ContainsFunc(servers, func(s Server) bool { return s.Status == Pending })
}

// Names returns the names of servers.
func Names(servers []Server) (names []string) {
	for _, server := range servers {
		names = append(names, server.Name)
	}
	return names
}
