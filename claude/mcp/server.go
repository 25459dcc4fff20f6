// Package mcp lists and steers the MCP servers of the claude child, and checks
// the forms that they ask the user to fill in.
package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
	"ccdial/internal/shell"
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
	NotStarted Status = "not-started" // for the reason in [Server.Note]

	// Unchecked is a server that a session starts, by its files. No child has been asked.
	Unchecked Status = "unchecked"
)

// PollInterval is how often to ask again while a server is pending or a
// sign-in is open: no message announces a change.
const PollInterval = 250 * time.Millisecond

// A Server is one MCP server. Secrets are masked in all that it says, and in Target.
type Server struct {
	Name      string `json:"name"`
	Status    Status `json:"status"`
	Scope     string `json:"scope"`     // user, project, local, plugin, managed…
	Transport string `json:"transport"` // stdio, http, sse…
	Target    string `json:"target"`    // the command line or the URL
	Program   string `json:"program,omitempty"`
	Error     string `json:"error,omitempty"`
	Stderr    string `json:"stderr,omitempty"` // of a program that ended as it started
	Note      string `json:"note,omitempty"`   // why the child does not have it
	Cause     string `json:"-"`                // the note without its remedy
	Tools     []Tool `json:"tools"`
	File      string `json:"file,omitempty"` // where it is declared, if known

	Cost *claude.ServerCost `json:"tokens,omitempty"` // nil unless it is known: see [AddDetails]

	item items.Server // of one in [Setup.Declared]
}

// A Tool is something that a connected server offers.
type Tool struct {
	Name        string `json:"name"`
	Rule        string `json:"-"` // its name in a permission rule: mcp__SERVER__TOOL
	Description string `json:"description,omitempty"`
	Annotations struct {
		ReadOnly    bool `json:"readOnly,omitempty"`
		Destructive bool `json:"destructive,omitempty"`
	} `json:"annotations,omitzero"`
}

// Known reports whether the child knows the server, and so can act on it.
func (s *Server) Known() bool { return s.Note == "" }

// NeedsApproval reports whether the child would start the server once the user approves it.
func (s *Server) NeedsApproval() bool {
	return s.Status == Unapproved || s.Status == Rejected || (s.Status == Unchecked && !s.Known())
}

// CheckKnown says why the child cannot act on the server, if it cannot.
func (s *Server) CheckKnown() error {
	switch {
	case s.Known():
		return nil
	case s.NeedsApproval():
		return fmt.Errorf("%s is not approved; run `ccdial mcp approve %s`", s.Name, shell.Quote(s.Name))
	}
	return fmt.Errorf("%s is not started. %s", s.Name, s.Note)
}

// CheckRemote is [Server.CheckKnown] for signing in or out.
func (s *Server) CheckRemote() error {
	if s.Known() && !s.Remote() {
		return fmt.Errorf("%s is a program on this machine, and has no sign-in", s.Name)
	}
	return s.CheckKnown()
}

// Denied reports whether deniedMcpServers keeps the server off, as `context off` does.
func (s *Server) Denied() bool { return s.item.Reason == items.Denied }

// Layer returns the scope that declares the server, or 0 for one that the user cannot edit.
func (s *Server) Layer() schema.Scope {
	scope, _ := schema.ParseScope(s.Scope)
	return scope & schema.Writable
}

// holdBack marks a server that the child does not have. The remedy, a sentence, may be empty.
func (s *Server) holdBack(status Status, cause, remedy string) {
	s.Status = status
	s.Cause = cause
	s.Note = strings.TrimSpace(cause + ". " + remedy)
}

// ToolNames lists the server's tools.
func (s *Server) ToolNames() string {
	var names []string
	for _, tool := range s.Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, ", ")
}

// ToolPrefix is how permission rules for the server's tools begin.
func (s *Server) ToolPrefix() string { return "mcp__" + rule.MCPName(s.Name) + "__" }

// mentions reports whether the declaration names a folder, or something in it.
func (s *Server) mentions(dir string) bool {
	text := s.item.Declaration.String()
	name := strings.Trim(jsonedit.Quote(dir), `"`)
	followedBy := func(next string) bool { return strings.Contains(text, name+next) }
	return slices.ContainsFunc([]string{`/`, `\`, `"`, ` `}, followedBy)
}

// Declaration returns all that its file says about a server in [Setup.Declared], masked.
func (s *Server) Declaration() string { return config.Redact("", s.item.Declaration).Inline() }

// Remote reports whether the server is reached by URL, and so may need a sign-in.
func (s *Server) Remote() bool { return s.Transport != "stdio" && s.Transport != "sdk" }

// describe fills in how a server is reached from its configuration.
func (s *Server) describe(config *jsonedit.Value) {
	item := items.Server{Declaration: config}
	s.Transport = item.Transport()
	s.Tools = []Tool{}
	words := secret.MaskWords(item.CommandLine())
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

// A report is a server as the child describes it.
type report struct {
	Name   string                         `json:"name"`
	Status Status                         `json:"status"`
	Scope  string                         `json:"scope"`
	Source string                         `json:"source"`
	Error  string                         `json:"error"`
	Config *jsonedit.Value                `json:"config"`
	Info   struct{ Name, Version string } `json:"serverInfo"`
	Tools  []Tool                         `json:"tools"`
}

// List returns the child's servers and those that it does not have, by name.
func List(ctx context.Context, client *claude.Client, setup *Setup) ([]Server, error) {
	var status struct {
		Servers []report `json:"mcpServers"`
	}
	if err := client.Do(ctx, claude.Request{Subtype: "mcp_status"}, &status); err != nil {
		return nil, err
	}
	return sortByName(setup.join(status.Servers)), nil
}

// AddDetails fills in what takes a while to learn: what servers cost, and why they ended.
func AddDetails(ctx context.Context, client *claude.Client, setup *Setup, servers []Server) {
	addCosts(ctx, client, servers)
	setup.addStderr(ctx, servers, client.StartedAt())
}

// addCosts fills in what the connected servers take of the context, if this release can tell.
func addCosts(ctx context.Context, client *claude.Client, servers []Server) {
	if !slices.ContainsFunc(servers, func(s Server) bool { return s.Status == Connected }) {
		return
	}
	costOf, err := client.ServerCosts(ctx)
	if err != nil {
		return
	}
	for i, server := range servers {
		if cost := costOf(server.Name); server.Status == Connected && cost != (claude.ServerCost{}) {
			servers[i].Cost = &cost
		}
	}
}

func sortByName(servers []Server) []Server {
	slices.SortStableFunc(servers, func(a, b Server) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return servers
}

// whySkipped explains a declaration that the child was free to start, and does not have.
func (s *Server) whySkipped() string {
	if s.item.Reason == items.NoReason {
		return "Claude Code skips it: the declaration is invalid, repeats another, or is blocked by policy"
	}
	return "Claude Code skips it: " + s.item.Reason.String()
}

// nameProgram puts the program's name into an error. For a server from --mcp-config, Claude Code
// gives the transport in its place.
func (s *Server) nameProgram(message string) string {
	if s.Remote() {
		return message
	}
	program := s.item.Declaration.Get("command").Str()
	return strings.NewReplacer(`"stdio"`, `"`+program+`"`, `'stdio'`, `'`+program+`'`).Replace(message)
}

// join puts what the child reports together with what the files declare.
func (s *Setup) join(reports []report) []Server {
	declarations := map[string]*Server{}
	reported := map[string]bool{}
	for i := range slices.Backward(s.Declared) { // the nearest .mcp.json wins
		declarations[s.Declared[i].Scope+" "+s.Declared[i].Name] = &s.Declared[i]
	}
	servers := []Server{}
	for _, live := range reports {
		server := Server{
			Name:    live.Name,
			Status:  live.Status,
			Scope:   cmp.Or(live.Source, live.Scope),
			Error:   s.mask(live.Error),
			Program: s.mask(strings.TrimSpace(live.Info.Name + " " + live.Info.Version)),
		}
		if server.Scope == "dynamic" && s.Folder.ServerFile != "" {
			server.Scope = "user"
		}
		server.describe(live.Config)
		server.Target = s.mask(server.Target)
		server.Tools = append(server.Tools, live.Tools...)
		for i, tool := range live.Tools {
			server.Tools[i].Rule = server.ToolPrefix() + rule.MCPName(tool.Name)
			server.Tools[i].Name = s.mask(tool.Name)
			server.Tools[i].Description = s.mask(tool.Description)
		}
		if declared := declarations[server.Scope+" "+server.Name]; declared != nil {
			server.Target = declared.Target
			server.File = declared.File
			server.Error = s.mask(declared.nameProgram(live.Error))
		}
		servers = append(servers, server)
		reported[server.Name] = true
	}
	for _, declared := range s.Declared {
		if declared.Known() && !reported[declared.Name] {
			declared.holdBack(NotStarted, declared.whySkipped(), "")
		}
		if !declared.Known() {
			servers = append(servers, declared)
		}
	}
	return servers
}

// Await lists the servers until the named one, or with no name every one, has
// settled or maxWait has passed, and returns the last list either way.
func Await(
	ctx context.Context, client *claude.Client, setup *Setup, maxWait time.Duration, name string,
) ([]Server, error) {
	var expired <-chan time.Time
	for pause := 10 * time.Millisecond; ; pause = min(pause+pause/8, PollInterval) {
		servers, err := List(ctx, client, setup)
		if err != nil || Settled(servers, name) {
			return servers, err
		}
		if expired == nil { // the child's own start is not the servers' time
			expired = time.After(maxWait)
		}
		select {
		case <-time.After(pause):
		case <-expired:
			return servers, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// AwaitOne is [Await] for one server, which it returns.
func AwaitOne(
	ctx context.Context, client *claude.Client, setup *Setup, maxWait time.Duration, name string,
) (Server, error) {
	servers, err := Await(ctx, client, setup, maxWait, name)
	if err != nil {
		return Server{}, err
	}
	return Find(servers, name)
}

// Settled reports whether the named server, or with no name every one, has connected or failed to.
func Settled(servers []Server, name string) bool {
	return !slices.ContainsFunc(servers, func(s Server) bool {
		return s.Status == Pending && (name == "" || s.Name == name)
	})
}

// Names returns the names of servers.
func Names(servers []Server) (names []string) {
	for _, server := range servers {
		names = append(names, server.Name)
	}
	return names
}

// Find returns the server of a name. Of two, it takes the one that the child knows, or else the first.
func Find(servers []Server, name string) (found Server, err error) {
	for _, server := range servers {
		if server.Name == name && (found.Name == "" || (server.Known() && !found.Known())) {
			found = server
		}
	}
	if found.Name == "" {
		return found, unknownServer(name, Names(servers))
	}
	return found, nil
}

func unknownServer(name string, names []string) error {
	hint := schema.DidYouMean(schema.Nearest(name, names))
	return fmt.Errorf("there is no server %q%s", name, cmp.Or(hint, "; ccdial mcp --offline lists them"))
}
