package footer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccdial/claude/release"
	"ccdial/claude/session"
	"ccdial/config"
	"ccdial/config/profile"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/semver"
)

// Draw returns the status line for a payload, in the environment that Claude Code gave the
// command. The line is good even with an error, which says what of the user's layout was not used.
func Draw(payload []byte, env config.Env, now time.Time) (string, error) {
	s := ParsePayload(payload)
	s.Now = now
	if s.Dir == "" && s.Model == "" { // no payload to speak of, but this runs in the session's folder
		s.Dir, _ = filepath.Abs(".")
	}
	places, err := config.Locate(env, s.ProjectDir)
	if places.Dir == "" { // the folder is gone, but the user's own files still count
		places, err = config.Locate(env, string(filepath.Separator))
	}
	s.Home = places.Home

	layout := ParseLayout(nil)
	padding := 0
	var c *config.Config
	if err == nil {
		c = loadFor(s.Release, places, now)
		layout = ParseLayout(Saved(c))
		padding = Padding(c)
		err = layoutFault(c.Preferences())
	}
	s.gather(layout.needs(), c)

	width := Unlimited
	depth := rich.Colors256 // Claude Code reduces colors to what the terminal has
	if columns, err := strconv.ParseUint(env.Get("COLUMNS"), 10, 16); err == nil && columns > 0 {
		width = Width(int(columns), padding)
	}
	if env.Get("NO_COLOR") != "" {
		depth = rich.NoColor
	}
	return Render(layout.Line(&s, width), depth), err
}

// loadFor reads the settings as the session's release does, as far as that is known without
// starting it. A newer release is looked into only where the catalogue would drop a file.
func loadFor(version string, places config.Places, now time.Time) *config.Config {
	running := config.Release{Version: version}
	if !semver.IsPlain(version) {
		return config.Load(places)
	}
	if !running.IsOlder() {
		if c := config.Load(places); !running.IsNewer() || len(droppedFiles(c)) == 0 {
			return c
		}
	}
	options := release.Options{Named: version, Now: func() time.Time { return now }}
	return config.Load(places.WithProgram(release.New(places, options)))
}

// Preference is the path of the layout in ccdial's preferences.
func Preference() []string { return []string{"presentation", "footer"} }

// Saved returns the user's layout as the file has it, or nil.
func Saved(c *config.Config) *jsonedit.Value { return c.Preferences().Saved(Preference()...) }

func layoutFault(preferences *config.File) error {
	if preferences.Err != nil {
		return fmt.Errorf("the built-in layout is in use: %w", preferences.Err)
	}
	for _, issue := range preferences.Issues {
		if schema.Within(issue.Path, Preference()) {
			return fmt.Errorf("%s: %w", issue.Value.Position(), issue)
		}
	}
	return nil
}

// Padding returns the statusLine.padding in force.
func Padding(c *config.Config) (padding int) {
	for _, f := range c.Files {
		if value := f.Value.Get("statusLine", "padding"); value != nil {
			padding = int(min(max(value.Float(), 0), 1<<16))
		}
	}
	return padding
}

// gather fills in what the payload lacks. Without a home there are no settings, and c is nil.
func (s *Session) gather(needs source, c *config.Config) {
	if needs&gitHead != 0 && s.Dir != "" {
		if gitDir := config.FindRepository(s.Dir).Dir; gitDir != "" {
			s.Branch = branch(gitDir)
		}
	}
	var started time.Time
	var stateDir string
	if c != nil {
		pid, _ := strconv.Atoi(c.Env.Get("CLAUDE_PID"))
		if process, ok := session.Registered(c.ClaudeDir, pid); ok {
			started = process.Started
		}
		stateDir = stateFolder(c)
		s.Notices = notices(c, stateDir, started, s.Now)
	}
	if needs&transcript != 0 {
		s.Mode, s.Ultracode = readTranscript(s.Transcript, bookmarkFolder(stateDir), s.Now).since(started)
	}
	if needs&subagentFiles != 0 {
		s.Subagents = runningSubagents(s.Transcript, started)
	}
	if needs&profileName != 0 && c != nil {
		s.Profile = profile.OfSession(c.Places)
	}
	if needs&providerVariables != 0 && c != nil {
		// The footer has the session's own variables, which the files may no longer give.
		if provider := schema.ProviderOf(c.Env.Get); provider.Name != schema.Anthropic {
			s.Provider = provider.String()
		}
	}
	if needs&hostName != 0 {
		name, _ := os.Hostname()
		s.Host, _, _ = strings.Cut(name, ".")
	}
}

// bookmarkFolder is the one place that the footer writes to, or "".
func bookmarkFolder(stateDir string) string {
	if stateDir == "" {
		return ""
	}
	return filepath.Join(stateDir, "footer")
}

// stateFolder is ccdial's, or "". A repository's env reaches this process, so a variable that its
// settings may have set has no say in where that is.
func stateFolder(c *config.Config) string {
	state := c.StateDir
	env := slices.DeleteFunc(slices.Clone(c.Env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		movesState := strings.EqualFold(name, "CCDIAL_STATE_DIR") || strings.EqualFold(name, "LOCALAPPDATA")
		return movesState && repositoryMaySet(c, name)
	})
	if len(env) < len(c.Env) {
		places, _ := config.Locate(env, c.Dir)
		state = places.StateDir
	}
	return state
}

func repositoryMaySet(c *config.Config, variable string) bool {
	for _, f := range c.Distinct() {
		if f.Scope&schema.Repository == 0 {
			continue
		}
		for _, set := range f.Saved("env").Fields() {
			if strings.EqualFold(set.Name, variable) {
				return true
			}
		}
		if f.Err != nil { // it may have loaded when the session began
			return true
		}
	}
	return false
}
