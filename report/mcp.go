package report

import (
	"cmp"
	"strings"

	"ccdial/claude"
	"ccdial/claude/mcp"
	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
	"ccdial/permit/policy"
)

// Servers lists the MCP servers of a folder.
type Servers struct {
	Servers []Server `json:"servers"`
	Note    string   `json:"note,omitempty"`     // why whole scopes of servers are not started
	Broken  []string `json:"problems,omitempty"` // the files that cannot be read
}

// NewServers puts the servers together with what their files gave.
func NewServers(servers []mcp.Server, setup *mcp.Setup, settings *config.Config) Servers {
	result := Servers{Servers: []Server{}, Note: setup.Reason}
	rules := policy.Rules(settings)
	for _, server := range servers {
		result.Servers = append(result.Servers, NewServer(server, settings.Places).WithRules(rules))
	}
	for _, problem := range setup.Problems {
		result.Broken = append(result.Broken, settings.Short(problem.Error()))
	}
	return result
}

// NewServersOnDisk lists the servers as their files have them. No child was held back from any.
func NewServersOnDisk(setup *mcp.Setup, settings *config.Config) Servers {
	result := NewServers(setup.OnDisk(), setup, settings)
	result.Note = ""
	return result
}

// Lines gives each server a row, with its status as JSON spells it.
func (s Servers) Lines() (lines []rich.Line) {
	for _, server := range s.Servers {
		status := ServerStatus(server.Server)
		status.Text = string(server.Status)
		remark := cmp.Or(server.Error, server.Target)
		switch server.Status {
		case mcp.Connected:
			remark = ServerSize(server.Server)
			if server.Cost != nil && server.Cost.OnDemand > 0 {
				remark += "; " + tokens(server.Cost.OnDemand) + " on demand"
			}
		case mcp.NotStarted, mcp.Unchecked:
			remark = cmp.Or(server.Cause, remark)
		}
		lines = append(
			lines,
			rich.Row(rich.Plain(server.Name), status, rich.Plain(server.Scope), rich.Muted(remark)),
		)
	}
	if len(lines) == 0 {
		lines = append(lines, rich.Advice("No MCP servers. To add one", "ccdial mcp add NAME TARGET"))
	}
	if s.Note != "" {
		lines = append(lines, rich.Line{rich.Muted(s.Note)})
	}
	return lines
}

// Cautions names the files that gave no servers, and the rules that match no tool.
func (s Servers) Cautions() (cautions []string) {
	for _, problem := range s.Broken {
		cautions = append(cautions, "not loaded: "+problem)
	}
	for _, server := range s.Servers {
		cautions = append(cautions, server.RuleCautions()...)
	}
	return cautions
}

// A Server is one MCP server.
type Server struct {
	mcp.Server
	Unmatched []UnmatchedRule `json:"unmatchedRules,omitempty"` // see [Server.WithRules]

	// Brief leaves the details out of the lines.
	Brief bool `json:"-"`

	places config.Places
	denied map[string]bool // by the rule of a tool
}

// NewServer describes a server.
func NewServer(server mcp.Server, places config.Places) Server {
	return Server{Server: server, places: places}
}

// Lines gives the name and the status, and then the details.
func (s Server) Lines() []rich.Line {
	lines := []rich.Line{{rich.Strong(s.Name + "  "), ServerStatus(s.Server)}}
	if s.Brief {
		return lines
	}
	return append(lines, s.Details()...)
}

// Details describes the server and each of its tools.
func (s Server) Details() []rich.Line {
	lines := rich.Facts(s.facts()...)
	if s.Stderr != "" {
		lines = append(lines, nil, rich.Line{rich.Strong("It printed")})
		for _, line := range text.Lines(s.Stderr) {
			lines = append(lines, rich.Line{rich.Plain(line)})
		}
	}
	if s.Status != mcp.Connected {
		return lines
	}
	lines = append(lines, nil, rich.Line{rich.Strong(ToolCount(s.Server))})
	for _, tool := range s.Tools {
		line := rich.Line{rich.Accent(tool.Name)}
		if remark := s.ToolRemark(tool); remark.Text != "" {
			line = append(line, rich.Plain("  "), remark)
		}
		if tool.Description != "" {
			line = append(line, rich.Plain("  "+tool.Description))
		}
		lines = append(lines, line)
	}
	return lines
}

// ToolRemark says what most matters about one of the server's tools, if anything.
func (s Server) ToolRemark(tool mcp.Tool) rich.Span {
	switch {
	case s.denied[tool.Rule]:
		return rich.Bad("denied")
	case tool.Annotations.Destructive:
		return rich.Warn("destructive")
	case tool.Annotations.ReadOnly:
		return rich.Muted("read-only")
	}
	return rich.Span{}
}

// Summary describes the server, and only names its tools.
func (s Server) Summary() []rich.Line {
	var denied, others []string
	for _, tool := range s.Tools {
		if s.denied[tool.Rule] {
			denied = append(denied, tool.Name)
		} else {
			others = append(others, tool.Name)
		}
	}
	return rich.Facts(append(s.facts(),
		rich.NewFact("Denied", rich.Plain(strings.Join(denied, ", "))),
		rich.NewFact("Tools", rich.Plain(strings.Join(others, ", "))),
	)...)
}

// Origin says what the server is, and where it is declared.
func (s Server) Origin() []rich.Line {
	s.Error = ""
	s.Note = ""
	s.Program = ""
	s.Cost = nil
	return rich.Facts(s.facts()...)
}

// A SwitchedServer is the answer to turning a server on or off: what was saved, and its state.
type SwitchedServer struct {
	mcp.Server
	Save
}

// Lines names the change, and then the state.
func (s SwitchedServer) Lines() []rich.Line {
	return append(s.Save.Lines(), Server{Server: s.Server, Brief: true}.Lines()...)
}

// AboutChild says whose connections the commands and the tabs show.
const AboutChild = "Reconnecting acts on ccdial's own session. In yours, use /mcp."

// facts puts what is wrong first.
func (s Server) facts() []rich.Fact {
	target := rich.NewFact("Command", rich.Plain(s.Target))
	if s.Remote() {
		target = rich.NewFact("Address", rich.Plain(s.Target+" ("+s.Transport+")"))
	}
	origin := rich.Capitalize(s.Scope)
	if s.File != "" {
		origin += " · " + s.places.Short(s.File)
	}
	var facts []rich.Fact
	for _, caution := range s.RuleCautions() {
		facts = append(facts, rich.NewFact("Warning", rich.Warn(rich.Capitalize(caution))))
	}
	return append(facts,
		rich.NewFact("Error", rich.Bad(s.Error)),
		rich.NewFact("Note", rich.Warn(s.Note)),
		target,
		rich.NewFact("Scope", rich.Plain(origin)),
		rich.NewFact("Server", rich.Plain(s.Program)),
		rich.NewFact("Context", rich.Plain(costInWords(s.Cost))),
	)
}

// Approval shows what approving a server of .mcp.json agrees to.
func (s Server) Approval() []rich.Line {
	file := s.places.Short(s.File)
	origin := rich.Line{rich.Muted("From " + file + ". The approval is saved in Local.")}
	if secret.Masked(s.Declaration()) {
		origin = rich.Warning("What looks like a secret is hidden. Read " + file + " before you approve.")
	}
	intro := rich.Textf("Once approved, this starts in every session of the project:")
	return []rich.Line{intro, nil, {rich.Accent(s.Declaration())}, nil, origin}
}

// ServerStatus names the state of a server, with a sign.
func ServerStatus(server mcp.Server) rich.Span {
	switch server.Status {
	case mcp.Connected:
		return rich.Good("● Connected")
	case mcp.Pending:
		return rich.Muted("… Connecting")
	case mcp.Failed:
		return rich.Bad("✗ Failed")
	case mcp.NeedsAuth:
		return rich.Warn("! Needs sign-in")
	case mcp.Unapproved:
		return rich.Warn("? Not approved")
	case mcp.Unchecked:
		return rich.Muted("· Not checked")
	}
	return rich.Muted("○ " + rich.Capitalize(strings.ReplaceAll(string(server.Status), "-", " ")))
}

// ToolCount counts the tools of a connected server, and is "" for any other.
func ToolCount(server mcp.Server) string {
	if server.Status != mcp.Connected {
		return ""
	}
	return human.Count(len(server.Tools), "tool")
}

// ServerSize is [ToolCount], and what the server takes of every session's context if that is known.
func ServerSize(server mcp.Server) string {
	if server.Cost == nil || server.Cost.AtStart == 0 {
		return ToolCount(server)
	}
	return ToolCount(server) + ", " + tokens(server.Cost.AtStart)
}

func costInWords(cost *claude.ServerCost) string {
	const onDemand = " as Claude looks its tools up"
	switch {
	case cost == nil:
		return ""
	case cost.OnDemand == 0:
		return tokens(cost.AtStart) + " in every session"
	case cost.AtStart == 0:
		return "Up to " + tokens(cost.OnDemand) + onDemand
	}
	return tokens(cost.AtStart) + " in every session, and up to " + human.Compact(cost.OnDemand) + onDemand
}

func tokens(count int) string {
	if count == 1 {
		return "1 token"
	}
	return human.Compact(count) + " tokens"
}

// SignInSteps tells the user where to approve a sign-in. The address only works whole, so it is not masked.
func SignInSteps(authorization mcp.Authorization) []rich.Line {
	return []rich.Line{
		rich.Textf("Open this address in a browser, and approve:"),
		nil,
		rich.Unwrapped(rich.Accent(authorization.URL)).Reveal(),
		nil,
		rich.Textf("With a browser on this machine, that is all. One on another machine, as over SSH, " +
			"ends on a localhost page that does not load: paste the address of that page below."),
	}
}
