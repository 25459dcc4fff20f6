package items

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// A Server is one declaration of an MCP server. Nothing in it is masked.
type Server struct {
	Name  string // a plugin's is plugin:PLUGIN:SERVER
	Scope Scope
	File  string

	// Declaration is the entry as written, with no ${VARIABLE} filled in.
	Declaration *jsonedit.Value

	State  State
	Reason Reason // why it is not Loaded

	// Consent is given for all but those that the project offers. It holds whatever
	// the state, since a headless session starts a server that lacks it.
	Consent Consent
	// SelfApproved says that the consent stands only in a file that comes with the repository.
	SelfApproved bool

	Plugin *PluginInfo // that brings it, if one does
	Unset  []UnsetVariable

	expanded    *jsonedit.Value
	StoppedBy   *jsonedit.Value // the setting behind the Reason, if there is one
	lacksOption bool            // of its plugin
	inSettings  bool            // declared in managedMcpServers
}

// Line returns the line of the declaration in its file.
func (s Server) Line() int { return s.Declaration.Line() }

// Transport returns stdio, http, sse or another declared type.
func (s Server) Transport() string {
	declared := s.Declaration.Get("type").Str()
	if declared == "streamable-http" {
		return "http"
	}
	return cmp.Or(declared, "stdio")
}

// URL returns the address of a server that is not a program.
func (s Server) URL() string { return s.Declaration.Get("url").Str() }

// missingProgram returns the command, as written, of a local server whose program is not there.
func (s Server) missingProgram(c *config.Config) string {
	command := s.Expanded().Declaration.Get("command").Str()
	canLook := c.Platform.IsNative() && !c.Platform.IsWindows()
	if s.Transport() != "stdio" || !canLook || strings.Contains(command, "${") {
		return ""
	}
	if FindsProgram(c, command) {
		return ""
	}
	return s.Declaration.Get("command").Str()
}

// FindsProgram reports whether a path, or a bare name on the PATH of a session, leads to a file.
func FindsProgram(c *config.Config, command string) bool {
	if strings.Contains(command, "/") {
		return safefile.Exists(paths.Abs("", c.Dir, command))
	}
	path, _ := c.Variable("PATH")
	return slices.ContainsFunc(filepath.SplitList(path.Value), func(folder string) bool {
		return safefile.Exists(c.Abs(filepath.Join(folder, command)))
	})
}

// IsOffered reports whether the project offers the server: in a .mcp.json, or by a plugin in its
// skills folder. Such a server needs the user's approval.
func (s Server) IsOffered() bool {
	inSkills := s.Plugin != nil && s.Plugin.Marketplace() == InSkillsFolder
	return s.Scope == Project || (inSkills && s.Plugin.Scope == Project)
}

// Servers is all that the files say about the servers of a folder.
type Servers struct {
	All []Server // of those with one name, the winner comes first

	// Files are the .mcp.json files of the starting folder and of every parent,
	// nearest first, those of plugins, and managed-mcp.json.
	Files []*File

	// GlobalErr says why .claude.json, with the user's and the local servers, could not be read.
	GlobalErr error
}

// ReadServers reads the declarations of every scope, and works out which ones count.
func ReadServers(c *config.Config) *Servers { return ReadPlugins(c).Servers() }

// ReadPolicyServers reads only the declarations of a policy folder, which need not be installed.
func ReadPolicyServers(c *config.Config, folder string) *Servers {
	return readAlone(c, Managed, filepath.Join(folder, config.ManagedServersName))
}

// ReadServerFile reads only the declarations of a .mcp.json.
func ReadServerFile(c *config.Config, path string) *Servers { return readAlone(c, Project, path) }

func readAlone(c *config.Config, scope Scope, path string) *Servers {
	s := &Servers{}
	s.addFile(new(Disk).readJSON(scope, path))
	s.addManagedSettings(c)
	for i := range s.All {
		s.All[i].expand(c)
	}
	newServerLimits(c, scope == Managed).apply(s.All)
	return s
}

// Servers is [ReadServers] for a caller that has read the plugins.
func (p *Plugins) Servers() *Servers {
	c := p.config
	s := &Servers{}
	global, err := c.Global()
	s.GlobalErr = err
	project := global.Get("projects", c.ProjectKey())

	exclusive := p.disk.readJSON(Managed, c.ManagedDir, config.ManagedServersName)
	s.addFile(exclusive)
	s.addManagedSettings(c)
	s.add(Local, c.GlobalFile, "", project.Get("mcpServers"))
	for _, dir := range paths.Upward(c.Dir) {
		s.addFile(p.disk.readJSON(Project, dir, ".mcp.json"))
	}
	s.add(User, c.GlobalFile, "", global.Get("mcpServers"))
	for _, plugin := range p.All {
		if plugin.Loads() {
			s.addPlugin(plugin)
		}
	}
	for i := range s.All {
		s.All[i].expand(c)
	}

	if len(s.All) > 0 {
		newServerRules(c, project, exclusive != nil).apply(s.All)
	}
	return s
}

// Starts reports whether a session has a server of that name, or would once it is approved.
func (s *Servers) Starts(name string) bool {
	return slices.ContainsFunc(s.All, func(server Server) bool {
		return server.Name == name && (server.State == Loaded || server.State == NeedsApproval)
	})
}

func (s *Servers) add(scope Scope, path, prefix string, declarations *jsonedit.Value) {
	for _, entry := range declarations.Fields() {
		s.All = append(s.All, Server{
			Name:        prefix + entry.Name,
			Scope:       scope,
			File:        path,
			Declaration: entry.Value,
		})
	}
}

func (s *Servers) addManagedSettings(c *config.Config) {
	first := len(s.All)
	for _, f := range slices.Backward(c.Files) {
		if f.Scope == schema.Managed {
			s.add(Managed, f.Path, "", f.Value.Get("managedMcpServers"))
		}
	}
	for i := first; i < len(s.All); i++ {
		s.All[i].inSettings = true
	}
}

func (s *Servers) addFile(f *File) {
	if f != nil {
		s.Files = append(s.Files, f)
		s.add(f.Scope, f.Path, "", f.Root().Get("mcpServers"))
	}
}

func (p *PluginInfo) serverDeclarations() []declaration {
	return p.declarations(oneOrMany(p.ownField("mcpServers")), ".mcp.json")
}

// addPlugin adds the servers of a plugin's manifest, and then those of its .mcp.json.
func (s *Servers) addPlugin(p *PluginInfo) {
	first := len(s.All)
	for _, d := range p.serverDeclarations() {
		if d.file != nil {
			s.Files = append(s.Files, d.file)
		}
		if servers := cmp.Or(d.value.Get("mcpServers"), d.value); servers != nil {
			s.add(Plugin, servers.Position().File, "plugin:"+p.Name+":", servers)
		}
	}
	for i := first; i < len(s.All); i++ {
		s.All[i].Plugin = p
	}
}
