package claude

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"ccdial/internal/semver"
)

// Info is what a new session in the client's folder would have.
type Info struct {
	Version      string    `json:"claude_code_version"`
	Account      Account   `json:"account"`
	Models       []Model   `json:"models"`
	Agents       []Agent   `json:"agents"`
	Commands     []Command `json:"commands"`
	OutputStyles []string  `json:"available_output_styles"`

	// Model and Effort are the applied ones, or empty if the release does not say.
	Model  string `json:"-"`
	Effort string `json:"-"`

	// WithoutProject means that a trusted project's files were left out, as its settings could run code.
	WithoutProject bool `json:"-"`
}

// An Account says how Claude Code is signed in. It holds no secret.
type Account struct {
	Email        string `json:"email,omitempty"`
	Organization string `json:"organization,omitempty"`
	Plan         string `json:"subscriptionType,omitempty"`
	TokenSource  string `json:"tokenSource,omitempty"`
	KeySource    string `json:"apiKeySource,omitempty"`
	Provider     string `json:"apiProvider,omitempty"`
}

// A Model is one choice for the model setting.
type Model struct {
	Value       string   `json:"value"`
	Resolved    string   `json:"resolvedModel"`
	Name        string   `json:"displayName"`
	Description string   `json:"description"`
	Efforts     []string `json:"supportedEffortLevels"`
}

// An Agent is a subagent.
type Agent struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Model       string `json:"model"`
}

// A Command is a slash command, named without the slash.
type Command struct {
	Name         string   `json:"name"`
	Description  string   `json:"description"`
	ArgumentHint string   `json:"argumentHint"`
	Aliases      []string `json:"aliases"`
}

// SignedOut reports whether Claude Code has no way to reach a model.
func (a Account) SignedOut() bool { return a.credential() == "" }

// String describes the account in one line.
func (a Account) String() string {
	return cmp.Or(a.credential(), "Signed out (run `claude auth login`)")
}

func (a Account) credential() string {
	identity := []string{a.Email, a.Organization, a.Plan}
	identity = slices.DeleteFunc(identity, func(s string) bool { return s == "" })
	switch {
	case len(identity) > 0:
		return strings.Join(identity, " · ")
	case a.Provider != "" && a.Provider != "firstParty":
		return "Through " + a.Provider
	case a.KeySource != "" && a.KeySource != "none":
		return "API key from " + a.KeySource
	case a.TokenSource != "" && a.TokenSource != "none":
		return "Token from " + a.TokenSource
	}
	return ""
}

// Info describes a new session. It calls no model, and runs nothing of the project's.
func (c *Client) Info(ctx context.Context) (Info, error) {
	asked, done, err := c.informant(ctx)
	if err != nil {
		return Info{}, err
	}
	defer done()

	var settings struct {
		Applied struct {
			Model  string `json:"model"`
			Effort string `json:"effort"`
		} `json:"applied"`
	}
	err = asked.ask(ctx, Request{Subtype: "get_settings"}, &settings)
	if err != nil && !errors.Is(err, ErrUnsupported) {
		return Info{}, err
	}
	info := asked.info
	if info.Version == "" {
		info.Version = c.Version(ctx)
	}
	info.Model = settings.Applied.Model
	info.Effort = settings.Applied.Effort
	info.Commands = slices.DeleteFunc(slices.Clone(info.Commands), func(command Command) bool {
		return strings.HasPrefix(command.Name, "__") // internal
	})
	return info, nil
}

// An informant is an up-to-date child that answers questions which need no server.
type informant struct {
	info Info // what it said when it started, as amended by plugin reloads
	ask  func(ctx context.Context, request Request, result any) error
}

// informant returns the shared child, or one of its own where starting the shared one would run
// the project's code. Done must be called after the last question.
func (c *Client) informant(ctx context.Context) (_ informant, done func(), err error) {
	if err := c.RestartIfStale(ctx); err != nil {
		return informant{}, nil, err
	}
	folder := c.survey(c.dir)
	wouldStartServers := c.wantsServers.Load() && !c.Started()
	if !folder.couldRunCode() && !wouldStartServers {
		s, err := c.connect(ctx)
		if err != nil {
			return informant{}, nil, err
		}
		return informant{c.infoOf(s), c.ask}, func() {}, nil
	}

	ctx, end, err := c.begin(ctx)
	if err != nil {
		return informant{}, nil, err
	}
	child, info, err := c.initialize(ctx, folder.forFacts(), nil, c.attachedFlags()...)
	if err != nil {
		end()
		return informant{}, nil, err
	}
	info.WithoutProject = folder.couldRunCode()
	ask := func(_ context.Context, request Request, result any) error {
		return child.request(ctx, c.limit(request.Pace), request, result) // ctx ends with the client too
	}
	return informant{info, ask}, func() {
		child.close()
		end()
	}, nil
}

func (c *Client) infoOf(s *session) Info {
	c.mu.Lock()
	defer c.mu.Unlock()
	return s.info
}

// Version asks the program for its release, which older ones leave out of their greeting.
// It is "" if the program does not say.
func (c *Client) Version(ctx context.Context) string {
	output, _ := c.Command(ctx, Quick, "", "--version")
	return VersionIn(output)
}

// VersionIn finds the line "2.1.358 (Claude Code)". A wrapper may print others around it.
func VersionIn(output string) string {
	for line := range strings.Lines(output) {
		version, found := strings.CutSuffix(strings.TrimSpace(line), " (Claude Code)")
		version, _, _ = strings.Cut(version, "-") // 2.2.0-beta.1
		if found && semver.IsPlain(version) {
			return version
		}
	}
	return ""
}
