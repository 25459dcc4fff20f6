package claude

import (
	"context"
	"errors"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/semver"
)

// estimatesSince is the first release known to measure a context by itself. Earlier ones send
// every part of it to the API to be counted.
const estimatesSince = "2.1.287"

// ContextUse is how full a session's context window is.
type ContextUse struct {
	Tokens int
	Max    int
	Model  string
	Parts  []ContextPart // what the tokens are spent on

	WithoutProject bool // see [Info]
}

// A ContextPart is one share of a context window.
type ContextPart struct {
	Name   string
	Tokens int
}

// contextUsage is Claude Code's own account of a context window.
type contextUsage struct {
	Tokens     int    `json:"totalTokens"`
	Max        int    `json:"maxTokens"`
	Model      string `json:"model"`
	Categories []struct {
		Name   string `json:"name"`
		Tokens int    `json:"tokens"`
		Kind   string `json:"kind"` // used, deferred, buffer or free
	} `json:"categories"`
	Tools        []serverShare `json:"mcpTools"`
	Instructions []serverShare `json:"mcpInstructions"`
}

type serverShare struct {
	Server   string `json:"serverName"`
	Tokens   int    `json:"tokens"`
	IsLoaded bool   `json:"isLoaded"`
}

func (c *Client) askContextUsage(ctx context.Context, child *child, info Info) (contextUsage, error) {
	if info.Version == "" {
		info.Version = c.Version(ctx)
	}
	if info.Version == "" || semver.Compare(info.Version, estimatesSince) < 0 {
		return contextUsage{}, &Fault{ErrTooOld, "measuring a context takes " + estimatesSince, updateRemedy}
	}
	var usage contextUsage
	// Any other detail makes Claude Code count tokens through the API.
	request := Request{Subtype: "get_context_usage", Detail: "summary"}
	err := child.request(ctx, c.timeout, request, &usage)
	return usage, err
}

// ContextUse resumes a session, which was started in dir, in a child of its
// own. It changes no file, starts no server and calls no model.
func (c *Client) ContextUse(ctx context.Context, sessionID, dir string) (ContextUse, error) {
	ctx, done, err := c.begin(ctx)
	if err != nil {
		return ContextUse{}, err
	}
	defer done()

	folder := c.survey(dir)
	folder.Dir = dir
	child, info, err := c.initialize(ctx, folder.forFacts(), nil, "--resume="+sessionID)
	if fault, ok := errors.AsType[*Fault](err); ok && strings.HasPrefix(fault.Detail, "No conversation found") {
		return ContextUse{}, errors.New("claude finds no conversation in this session")
	}
	if err != nil {
		return ContextUse{}, err
	}
	defer child.close()

	usage, err := c.askContextUsage(ctx, child, info)
	use := ContextUse{Tokens: usage.Tokens, Max: usage.Max, Model: usage.Model}
	use.WithoutProject = folder.couldRunCode()
	for _, category := range usage.Categories {
		if category.Kind == "used" {
			use.Parts = append(use.Parts, ContextPart{category.Name, category.Tokens})
		}
	}
	return use, err
}

// A ServerCost is what an MCP server takes of the context, in tokens as Claude Code estimates them.
type ServerCost struct {
	AtStart  int `json:"atStart"`  // its instructions, and the tools that are always loaded
	OnDemand int `json:"onDemand"` // the tools that load only once the model looks for them
}

// ServerCosts returns a function that gives the cost of a server of the shared child, by its name.
func (c *Client) ServerCosts(ctx context.Context) (func(server string) ServerCost, error) {
	s, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	usage, err := c.askContextUsage(ctx, s.child, c.infoOf(s))
	defers := false // without tool search, IsLoaded is false though every tool is
	for _, category := range usage.Categories {
		defers = defers || category.Kind == "deferred"
	}
	return func(server string) (cost ServerCost) {
		for _, share := range usage.Instructions {
			if share.Server == server {
				cost.AtStart += share.Tokens
			}
		}
		inToolNames := rule.MCPName(server)
		for _, tool := range usage.Tools {
			switch {
			case tool.Server != inToolNames:
			case defers && !tool.IsLoaded:
				cost.OnDemand += tool.Tokens
			default:
				cost.AtStart += tool.Tokens
			}
		}
		return cost
	}, err
}
