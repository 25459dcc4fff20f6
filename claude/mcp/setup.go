package mcp

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/config/items"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
	"ccdial/internal/secret"
)

// A Setup is what the files say about a folder's servers, and how a child must
// be started there so that only the approved ones run.
type Setup struct {
	Folder   claude.Folder
	Reason   string   // why whole scopes of servers are not started, if they are not
	Problems []error  // files that cannot be read
	Declared []Server // Pending stands for any that the child may start

	// Claude Code reports addresses and commands with ${NAME} filled in. This
	// takes the secret ones out again.
	secrets *strings.Replacer
	logs    string // the folder of Claude Code's

	found *items.Servers
}

// Survey reads the declarations, and starts nothing.
func Survey(c *config.Config) *Setup {
	setup := &Setup{
		Folder:  claude.Folder{Dir: c.Dir, Trusted: c.Trust() != config.Untrusted, Servers: true},
		secrets: strings.NewReplacer(secretVariables(c)...),
		logs:    logsFolder(c.Places),
	}
	found := items.ReadServers(c)
	setup.found = found
	if found.GlobalErr != nil {
		setup.Problems = append(setup.Problems, found.GlobalErr)
	}
	for _, file := range found.Files {
		if file.Scope == items.Project && file.Err != nil {
			setup.noteUnreadable(file)
		}
	}
	for _, item := range found.All {
		// The child knows those of plugins and of the organization better than the files do.
		if item.Scope == items.Managed || (item.Scope == items.Plugin && !item.IsOffered()) {
			continue
		}
		setup.Declared = append(setup.Declared, newServer(item, Pending))
	}

	switch {
	case !setup.Folder.Trusted:
		setup.keepToOwnServers(c)
	case !setup.Folder.Servers:
		for i := range setup.Declared {
			setup.Declared[i].holdBack(NotStarted, strings.TrimSuffix(setup.Reason, "."), "")
		}
	default:
		setup.keepToApproved()
	}
	return setup
}

func newServer(item items.Server, status Status) Server {
	server := Server{
		Name:   item.Name,
		Status: status,
		Scope:  string(item.Scope),
		File:   item.File,
		item:   item,
	}
	server.describe(item.Declaration)
	return server
}

// OnDisk lists the servers of every scope as a session of the user's own would find them, by name.
func (s *Setup) OnDisk() []Server {
	servers := []Server{}
	for _, item := range s.found.All {
		server := newServer(item, Unchecked)
		switch {
		case item.Reason == items.SameName:
			continue
		case item.State == items.Disabled:
			server.Status = Disabled
		case item.Consent != items.Given:
			server.holdForConsent()
		case item.State != items.Loaded:
			server.holdBack(NotStarted, server.whySkipped(), "")
		}
		servers = append(servers, server)
	}
	return sortByName(servers)
}

func (s *Setup) mask(text string) string { return secret.Mask(s.secrets.Replace(text)) }

// secretVariables returns pairs of a value and its ${NAME}.
func secretVariables(c *config.Config) (pairs []string) {
	const minLength = 6
	add := func(name, value string) {
		if len(value) >= minLength && secret.Named(name) {
			pairs = append(pairs, value, "${"+name+"}")
		}
	}
	for _, entry := range c.Env {
		name, value, _ := strings.Cut(entry, "=")
		add(name, value)
	}
	for _, entry := range c.Merged().Get("env").Fields() {
		add(entry.Name, entry.Value.Str())
	}
	return pairs
}

// keepToApproved holds back the servers of .mcp.json that a headless session would start unasked.
func (s *Setup) keepToApproved() {
	for i := range s.Declared {
		server := &s.Declared[i]
		switch {
		case server.item.Consent != items.Given:
			server.holdForConsent()
		case server.item.SelfApproved && server.item.State == items.Loaded:
			// A branch that is only being looked at can bring both the server and its approval.
			server.holdBack(Unchecked, "Only the repository approves it, so a session starts it unasked",
				"ccdial starts it once you approve it too.")
		default:
			continue
		}
		s.Folder.Unapproved = append(s.Folder.Unapproved, server.Name)
	}
}

// holdForConsent marks a server of .mcp.json that the user has not agreed to.
func (s *Server) holdForConsent() {
	const offered = "The project offers this server"
	switch {
	case s.item.Flaw() != items.NoReason || s.item.IsForbidden(): // an approval would not start it
		s.holdBack(NotStarted, s.whySkipped(), "")
	case s.item.Consent == items.Refused:
		s.holdBack(Rejected, offered+", and "+items.RejectedKey+" turns it down", "")
	case s.item.Scope == items.Project:
		s.holdBack(Unapproved, offered, "A session in a terminal waits for your approval; claude -p does not.")
	default:
		s.holdBack(Unapproved, offered, "It is not started until you approve it.")
	}
}

const trustRemedy = "To trust it, read `ccdial review`, then run `claude` in it and accept the dialog."

// keepToOwnServers lets only the user's own servers start for an untrusted folder. The child
// runs in an empty one, where npx or python -m cannot pick up the project's code.
func (s *Setup) keepToOwnServers(c *config.Config) {
	global, _ := c.Global()
	disabled := global.Get("projects", c.ProjectKey(), "disabledMcpServers").Strings()
	s.Folder.Dir = filepath.Join(c.StateDir, "empty")
	s.Reason = "This folder is not trusted: only your own servers start, and not in it."
	holdsHome := paths.IsInside(c.Dir, c.Home)
	for i := range s.Declared {
		server := &s.Declared[i]
		switch {
		case server.item.Consent == items.Refused:
			server.holdForConsent()
			continue
		case server.item.Scope != items.User:
			server.holdBack(NotStarted, "It belongs to this folder, which is not trusted", trustRemedy)
			continue
		case slices.Contains(disabled, server.Name):
			server.holdBack(Disabled, "It is off in this folder, which is not trusted", trustRemedy)
		case !holdsHome && server.mentions(c.Dir):
			server.holdBack(NotStarted, "It refers to this folder, which is not trusted", trustRemedy)
		default:
			s.Folder.ServerFile = c.GlobalFile
			continue
		}
		s.Folder.Denied = append(s.Folder.Denied, server.Name)
	}
}

// checkToggle says why the child can turn no server on or off, if it cannot.
func (s *Setup) checkToggle() error {
	if s.Folder.Trusted {
		return nil
	}
	return errors.New("this folder is not trusted, so Claude Code keeps no such choice for it; " +
		"`ccdial context off` and `ccdial context on` work in any folder")
}

// noteUnreadable records a .mcp.json that gave no servers. Claude Code skips one with a
// syntax error too. Any other may hold unapproved servers that it would start, so then none may.
func (s *Setup) noteUnreadable(file *items.File) {
	s.Problems = append(s.Problems, file.Err)
	harmless := errors.Is(file.Err, safefile.ErrFolder) || errors.Is(file.Err, fs.ErrPermission)
	if file.Doc != nil {
		brackets := strings.Count(file.Doc.Text, "[") + strings.Count(file.Doc.Text, "{")
		harmless = utf8.Valid(file.Doc.Bytes()) && brackets < jsonedit.MaxDepth
	}
	if !harmless {
		s.Folder.Servers = false
		s.Reason = "No server is started, because " + file.Path + " could not be checked for unapproved ones."
	}
}

// Offered returns the server of a name in the project's .mcp.json files.
func (s *Setup) Offered(name string) (Server, error) {
	offered := slices.DeleteFunc(slices.Clone(s.Declared), func(server Server) bool {
		return !server.item.IsOffered()
	})
	server, err := Find(offered, name)
	if err != nil {
		return Server{}, fmt.Errorf("in .mcp.json, %w", err)
	}
	return server, nil
}
