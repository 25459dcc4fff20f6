package footer

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
)

// signInLife is how long the notice shows, from the refusal or from the session's start.
const signInLife = 15 * time.Minute

// needsSignIn returns the notice about this project's MCP servers that want a sign-in, or "".
func needsSignIn(c *config.Config, started, now time.Time) string {
	servers := refusing(c, started, now)
	if len(servers) > 0 {
		declared := items.ReadServers(c.WithoutGit())
		servers = slices.DeleteFunc(servers, func(name string) bool { return !declared.Starts(name) })
	}
	switch len(servers) {
	case 0:
		return ""
	case 1:
		return servers[0] + " needs sign-in (/mcp)"
	}
	return strconv.Itoa(len(servers)) + " MCP servers need sign-in (/mcp)"
}

// refusing lists the servers, of any project, that have turned a session away. Claude Code removes an
// entry when its server connects. A later session that skips the server leaves the entry's time as it is.
func refusing(c *config.Config, started, now time.Time) (servers []string) {
	recent := func(t time.Time) bool { return now.Sub(t) < signInLife }
	data, _ := safefile.Read(filepath.Join(c.ClaudeDir, "mcp-needs-auth-cache.json"), items.MaxFileSize)
	cache := jsonl.Read(data)
	for name := range cache.Object() {
		server := string(name)
		refused := time.UnixMilli(jsonl.Count(jsonl.Member(cache.Raw(), "timestamp")))
		connector := strings.HasPrefix(server, "claude.ai ") // an account lists some that its user never chose
		if !connector && (recent(refused) || recent(started)) {
			servers = append(servers, server)
		}
	}
	return servers
}
