package claude

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// ChildVariable is set to 1 for every process started here. Managed hooks
// cannot be turned off, and use it to tell these from the user's sessions.
const ChildVariable = "CCDIAL_CHILD"

// A Folder is where Claude Code is started, and how far it is trusted. The
// zero values are the safe ones.
type Folder struct {
	Dir        string
	Trusted    bool     // the user accepted Claude Code's trust dialog here
	Servers    bool     // MCP servers may start, if the folder is trusted
	Unapproved []string // the .mcp.json servers that must not
	Revision   string   // changes with whatever a child reads only at its start
}

// flags keep a process from running what an interactive session would have
// asked about first, from firing hooks, and from sweeping old transcripts.
func (f Folder) flags() []string {
	// Marshal cannot fail on these types.
	settings, _ := json.Marshal(struct {
		DisableAllHooks   bool     `json:"disableAllHooks"`
		CleanupPeriodDays int      `json:"cleanupPeriodDays"`
		Unapproved        []string `json:"disabledMcpjsonServers,omitempty"`
	}{true, 36500, f.Unapproved})

	var flags []string
	if !f.Trusted {
		flags = append(flags, "--setting-sources", "user")
	}
	if !f.Trusted || !f.Servers {
		flags = append(flags, "--strict-mcp-config")
	}
	return append(flags, "--settings", string(settings))
}

// command prepares claude with the folder's flags before the given arguments.
func command(environ []string, folder Folder, args ...string) (*exec.Cmd, error) {
	env, path := childEnvironment(environ)
	program, err := Find(path)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(folder.Dir); err != nil {
		return nil, fmt.Errorf("cannot start claude: %w", err)
	}
	cmd := exec.Command(program, append(folder.flags(), args...)...)
	cmd.Dir, cmd.Env = folder.Dir, env
	return cmd, nil
}

// childEnvironment returns a child's variables and its PATH, in which nothing
// is found relative to the project.
func childEnvironment(environ []string) (env []string, path string) {
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		switch name {
		case "CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT":
			// Inherited from a session around ccdial, they would pass the child off as one.
		case "PATH":
			path = strings.Join(absoluteEntries(value), string(os.PathListSeparator))
		default:
			env = append(env, entry)
		}
	}
	return append(env,
		"PATH="+path,
		ChildVariable+"=1",
		"NoDefaultCurrentDirectoryInExePath=1", // Windows looks in the current folder first
		"DISABLE_AUTOUPDATER=1",                // the child may be ended at any moment
		"CLAUDE_CODE_DISABLE_ATTACHMENTS=1",    // an @path in a summarised session stays text
	), path
}
