package mcp

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
	"ccdial/internal/secret"
)

// maxProjectFile is the size past which a .mcp.json is not read.
const maxProjectFile = 4 << 20

// A Setup is what the files say about a folder's servers, and how a child must
// be started there so that only the approved ones run.
type Setup struct {
	Folder   claude.Folder
	Reason   string   // why whole scopes of servers are not started, if they are not
	Problems []error  // files that cannot be read
	Declared []Server // Pending stands for any that the child may start

	// Claude Code reports addresses and commands with ${NAME} filled in. These
	// pairs of a value and its ${NAME} take the secret ones out again.
	secrets []string
}

// Survey reads the declarations, and starts nothing.
func Survey(c *config.Config) *Setup {
	setup := &Setup{Folder: claude.Folder{Dir: c.Dir, Trusted: c.Trust() != config.Untrusted, Servers: true}, secrets: secretVariables(c)}
	declare := func(scope, file string, servers *jsonedit.Value) {
		for _, entry := range servers.Fields() {
			server := Server{Name: entry.Name, Status: Pending, Scope: scope, File: file, declaration: entry.Value}
			server.describe(entry.Value)
			setup.Declared = append(setup.Declared, server)
		}
	}
	global, err := c.Global()
	if err != nil {
		setup.Problems = append(setup.Problems, err)
	}
	project := global.Get("projects", c.ProjectKey())
	declare("user", c.GlobalFile, global.Get("mcpServers"))
	declare("local", c.GlobalFile, project.Get("mcpServers"))

	// Claude Code reads the .mcp.json of every folder up to the root.
	for dir, below := c.Dir, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		file := filepath.Join(dir, ".mcp.json")
		declare("project", file, setup.readProjectFile(file).Get("mcpServers"))
	}

	switch {
	case !setup.Folder.Trusted:
		setup.keepToOwnServers(c, project.Get("disabledMcpServers").Strings())
	case !setup.Folder.Servers:
		for i := range setup.Declared {
			setup.Declared[i].holdBack(NotStarted, setup.Reason)
		}
	default:
		setup.keepToApproved(readConsent(c.Merged(), project))
	}
	return setup
}

func secretVariables(c *config.Config) (pairs []string) {
	const shortest = 6
	add := func(name, value string) {
		if len(value) >= shortest && secret.Named(name) {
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
func (s *Setup) keepToApproved(consent consent) {
	for i := range s.Declared {
		server := &s.Declared[i]
		switch status := consent.status(server.Name); {
		case server.Scope != "project" || status == Pending:
			continue
		case status == Rejected:
			server.holdBack(status, "The project offers this server, and "+rejectedKey+" turns it down.")
		default:
			server.holdBack(status, "The project offers this server. It is not started until you approve it.")
		}
		s.Folder.Unapproved = append(s.Folder.Unapproved, server.Name)
	}
}

const trustRemedy = "To trust it, run `claude` in it and accept the dialog."

// keepToOwnServers lets only the user's own servers start for an untrusted folder. The child
// runs in an empty one, where npx or python -m cannot pick up the project's code.
func (s *Setup) keepToOwnServers(c *config.Config, disabled []string) {
	s.Folder.Dir = filepath.Join(c.StateDir, "empty")
	s.Reason = "This folder is not trusted: only your own servers start, and not in it."
	_, holdsHome := config.Inside(c.Dir, c.Home)
	for i := range s.Declared {
		server := &s.Declared[i]
		switch {
		case server.Scope != "user":
			server.holdBack(NotStarted, "It belongs to this folder, which is not trusted. "+trustRemedy)
			continue
		case slices.Contains(disabled, server.Name):
			server.holdBack(Disabled, "It is off in this folder, which is not trusted. "+trustRemedy)
		case !holdsHome && server.mentions(c.Dir):
			server.holdBack(NotStarted, "It refers to this folder, which is not trusted. "+trustRemedy)
		default:
			s.Folder.ServerFile = c.GlobalFile
			continue
		}
		s.Folder.Denied = append(s.Folder.Denied, server.Name)
	}
}

// CheckToggle says why no server can be turned on or off, if none can.
func (s *Setup) CheckToggle() error {
	if s.Folder.Trusted {
		return nil
	}
	return errors.New("servers are turned on and off by folder, and this one is not trusted; run `claude` in it to trust it")
}

// readProjectFile returns a .mcp.json, or nil. Claude Code skips one with a
// syntax error; any other that cannot be read here may hold unapproved servers
// that it would start, so then none may.
func (s *Setup) readProjectFile(file string) *jsonedit.Value {
	data, err := safefile.Read(file, maxProjectFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	harmless := errors.Is(err, safefile.ErrFolder) || errors.Is(err, fs.ErrPermission)
	if err == nil {
		var doc *jsonedit.Document
		if doc, err = jsonedit.Parse(file, data); err == nil {
			return doc.Root
		}
		harmless = utf8.Valid(data) && strings.Count(string(data), "[")+strings.Count(string(data), "{") < jsonedit.MaxDepth
	}
	s.Problems = append(s.Problems, err)
	if !harmless {
		s.Folder.Servers = false
		s.Reason = "No server is started, because " + file + " could not be checked for unapproved ones."
	}
	return nil
}
