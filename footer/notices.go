package footer

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccdial/claude/jsonl"
	"ccdial/claude/mcp"
	"ccdial/config"
	"ccdial/config/jsonedit"
	"ccdial/config/safefile"
	"ccdial/config/schema"
)

func notices(c *config.Config, now time.Time) []string {
	return slices.DeleteFunc([]string{notLoaded(c), needsSignIn(c, now)}, func(notice string) bool { return notice == "" })
}

func notLoaded(c *config.Config) string {
	dropped := slices.DeleteFunc(c.Distinct(), func(f *config.File) bool { return f.State != config.NotLoaded })
	switch len(dropped) {
	case 0:
		return ""
	case 1:
		line := faultLine(dropped[0])
		return dropped[0].Scope.Title() + " settings not loaded" + when(line > 0, " (line "+strconv.Itoa(line)+")")
	}
	return strconv.Itoa(len(dropped)) + " settings files not loaded"
}

func faultLine(f *config.File) int {
	if syntax, ok := errors.AsType[*jsonedit.SyntaxError](f.Err); ok {
		return syntax.Line
	}
	for _, issue := range f.Issues {
		if issue.Effect == schema.FileDropped {
			return issue.Value.Line()
		}
	}
	return 0
}

// signInLife is how long Claude Code itself believes that a server needs sign-in.
const signInLife = 15 * time.Minute

// needsSignIn reads the list of servers that turned a session away when it started.
func needsSignIn(c *config.Config, now time.Time) string {
	data, _ := safefile.Read(filepath.Join(c.ClaudeDir, "mcp-needs-auth-cache.json"), 1<<20)
	var servers []string
	cache := jsonl.Read(data)
	for name := range cache.Object() {
		server := string(name)
		for key := range cache.Object() {
			if string(key) == "timestamp" && now.Sub(time.UnixMilli(cache.Count())) < signInLife && usesServer(c, server) {
				servers = append(servers, server)
			}
		}
	}
	switch len(servers) {
	case 0:
		return ""
	case 1:
		return servers[0] + " needs sign-in (/mcp)"
	}
	return strconv.Itoa(len(servers)) + " MCP servers need sign-in (/mcp)"
}

// usesServer tells this project's servers from those of others, as all share one list.
func usesServer(c *config.Config, server string) bool {
	if strings.HasPrefix(server, "claude.ai ") { // an account lists connectors that its user never chose
		return false
	}
	global, _ := c.Global()
	if slices.Contains(global.Get("projects", c.ProjectKey(), "disabledMcpServers").Strings(), server) {
		return false
	}
	if rest, ok := strings.CutPrefix(server, "plugin:"); ok {
		plugin, _, _ := strings.Cut(rest, ":")
		return slices.ContainsFunc(c.Merged().Get("enabledPlugins").Fields(), func(m jsonedit.Member) bool {
			return strings.HasPrefix(m.Name, plugin+"@") && !m.Value.False()
		})
	}
	return mcp.Survey(c).Wants(server)
}
