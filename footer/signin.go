package footer

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
)

const (
	signInLife   = 15 * time.Minute // of the notice, from the refusal or from the session's start
	maxStateFile = 16 << 20
)

func needsSignIn(c *config.Config, started, now time.Time) string {
	servers := refusing(c, started, now)
	if len(servers) > 0 {
		declared, disabled := serverNames(c)
		servers = slices.DeleteFunc(servers, func(server string) bool {
			return slices.Contains(disabled, server) || !slices.Contains(declared, server) && !ofEnabledPlugin(c, server)
		})
	}
	switch len(servers) {
	case 0:
		return ""
	case 1:
		return servers[0] + " needs sign-in (/mcp)"
	}
	return strconv.Itoa(len(servers)) + " MCP servers need sign-in (/mcp)"
}

// refusing lists the servers, of any project, that have turned a session away. An entry goes when
// its server connects, and a later session that knows better than to try leaves it as old as it is.
func refusing(c *config.Config, started, now time.Time) (servers []string) {
	recent := func(t time.Time) bool { return now.Sub(t) < signInLife }
	cache := readJSON(c.ClaudeDir, "mcp-needs-auth-cache.json")
	for name := range cache.Object() {
		server := string(name)
		connector := strings.HasPrefix(server, "claude.ai ") // an account lists some that its user never chose
		for key := range cache.Object() {
			if string(key) == "timestamp" && !connector && (recent(time.UnixMilli(cache.Count())) || recent(started)) {
				servers = append(servers, server)
			}
		}
	}
	return servers
}

// serverNames lists the servers that files declare for this project, and those switched off in
// it. It skims: building a tree of a large .claude.json would cost ten times a whole run.
func serverNames(c *config.Config) (declared, disabled []string) {
	var skim func(*jsonl.Cursor)
	skim = func(file *jsonl.Cursor) {
		for key := range file.Object() {
			switch string(key) {
			case "mcpServers":
				for name := range file.Object() {
					declared = append(declared, string(name))
				}
			case "disabledMcpServers":
				for range file.Array() {
					disabled = append(disabled, file.Text())
				}
			case "projects":
				for project := range file.Object() {
					if string(project) == c.ProjectKey() {
						skim(file)
					}
				}
			}
		}
	}
	skim(readJSON(c.GlobalFile))
	skim(readJSON(c.ManagedDir, "managed-mcp.json"))
	for dir, below := c.Dir, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		skim(readJSON(dir, ".mcp.json"))
	}
	return declared, disabled
}

// ofEnabledPlugin knows a plugin's server by its name, plugin:PLUGIN:SERVER.
func ofEnabledPlugin(c *config.Config, server string) bool {
	rest, ok := strings.CutPrefix(server, "plugin:")
	plugin, _, _ := strings.Cut(rest, ":")
	return ok && slices.ContainsFunc(c.Merged().Get("enabledPlugins").Fields(), func(m jsonedit.Member) bool {
		return strings.HasPrefix(m.Name, plugin+"@") && !m.Value.False()
	})
}

// readJSON returns a cursor on a file, which is empty if the file cannot be read.
func readJSON(path ...string) *jsonl.Cursor {
	data, _ := safefile.Read(filepath.Join(path...), maxStateFile)
	cursor := jsonl.Read(data)
	return &cursor
}
