package claude

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"ccdial/internal/jsonedit"
	"ccdial/internal/text"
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

	// Helpers are the settings in which the project names a credential helper or the like.
	// They are turned off.
	Helpers []string
	// SetsVariables means that the project's env could load a program or divert a request.
	SetsVariables bool

	// ServerFile declares servers that start even without trust, but for those
	// in Denied. Dir must then hold nobody's code.
	ServerFile string
	Denied     []string

	safeMode bool
}

// couldRunCode reports whether a mere start with the project's settings would be unsafe.
func (f *Folder) couldRunCode() bool {
	return f.Trusted && (len(f.Helpers) > 0 || f.SetsVariables)
}

// forFacts returns how to start a child that only answers questions: with no server, and
// with the project's files only if nothing in them can run.
func (f *Folder) forFacts() Folder {
	return Folder{Dir: f.Dir, Trusted: f.Trusted && !f.couldRunCode()}
}

// flags keep a process from running what an interactive session would have
// asked about first, from firing hooks, and from sweeping old transcripts.
func (f *Folder) flags() (flags []string) {
	if !f.Trusted {
		flags = append(flags, "--setting-sources", "user")
	}
	switch {
	case f.safeMode:
		flags = append(flags, "--safe-mode")
	case f.ServerFile != "":
		flags = append(flags, "--strict-mcp-config", "--mcp-config", f.ServerFile)
	case !f.Trusted || !f.Servers:
		flags = append(flags, "--strict-mcp-config")
	}
	return append(flags, "--settings", f.settings().String())
}

// settings override those of every file but the managed ones.
func (f *Folder) settings() *jsonedit.Value {
	const century = 100 * 365
	settings := jsonedit.NewObject().
		With(jsonedit.NewBool(true), "disableAllHooks").
		With(jsonedit.NewNumber(century), "cleanupPeriodDays")
	if len(f.Unapproved) > 0 {
		settings = settings.With(jsonedit.NewStrings(f.Unapproved...), "disabledMcpjsonServers")
	}
	var denied []*jsonedit.Value
	for _, name := range f.Denied {
		denied = append(denied, jsonedit.NewObject().With(jsonedit.NewString(name), "serverName"))
	}
	if denied != nil {
		settings = settings.With(jsonedit.NewArray(denied...), "deniedMcpServers")
	}
	for _, key := range f.Helpers {
		settings = settings.With(jsonedit.NewString(""), key)
	}
	return settings
}

// fallBack reports whether a start is worth repeating. Managed policy can forbid
// the flags that choose servers; safe mode starts none, and is allowed.
func (f *Folder) fallBack(err error) bool {
	if !forbidsServerFlags(err.Error()) || f.safeMode {
		return false
	}
	f.safeMode = true
	return true
}

// forbidsServerFlags knows that refusal by its words, as Claude Code gives it no code.
func forbidsServerFlags(message string) bool {
	return text.ContainsAny(message, "enterprise MCP config", "--mcp-config is disabled")
}

// command prepares claude with the folder's flags before the given arguments.
func command(environ []string, folder Folder, args ...string) (*exec.Cmd, error) {
	env, path := childEnvironment(environ)
	program, err := lookUp(path)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(folder.Dir); err != nil {
		return nil, fmt.Errorf("cannot start claude: %w", err)
	}
	cmd := exec.Command(program, append(folder.flags(), args...)...)
	cmd.Dir = folder.Dir
	cmd.Env = append(env, "PWD="+folder.Dir)
	if !folder.Servers {
		// An @path in a summarised session stays text. Servers' instructions are attachments too.
		cmd.Env = append(cmd.Env, "CLAUDE_CODE_DISABLE_ATTACHMENTS=1")
	}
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
	), path
}
