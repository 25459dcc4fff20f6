package extensions

import (
	"strings"

	"ccdial/claude/mcp"
	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

const (
	labelWidth  = 9
	statusWidth = 15
	scopeWidth  = 8
)

func (t *MCPTab) Draw(r screen.Region) {
	switch {
	case t.err != nil || !t.loaded:
		widget.Pending(r, "Asking Claude Code…", t.err)
		return
	case len(t.servers) == 0:
		advice := rich.Muted("Add one with `claude mcp add`, or install a plugin that brings one.")
		widget.Notice(r, append([]rich.Line{{rich.Strong("No MCP servers")}, nil, {advice}}, t.problems()...)...)
		return
	}

	top, r := r.SplitTop(1)
	t.search.Draw(top, t.list.Counter())
	r = widget.Paragraphs(widget.Rule(r), t.problems()...)
	list, details := widget.Split(r, 7)
	t.drawList(list)
	if server, ok := t.selected(); ok {
		facts := serverFacts(server, t.ws.Config.Places)
		if len(server.Tools) > 0 {
			facts = append(facts, rich.Line{rich.Label("Tools", labelWidth), rich.Plain(toolNames(server))})
		}
		widget.Paragraphs(details, append([]rich.Line{{rich.Strong(server.Name)}}, facts...)...)
	}
}

func (t *MCPTab) problems() (lines []rich.Line) {
	if t.setup.Reason != "" {
		lines = append(lines, rich.Line{rich.Muted(t.setup.Reason)})
	}
	for _, problem := range t.setup.Problems {
		lines = append(lines, rich.Warning("Not loaded: "+t.ws.Config.Short(problem.Error())))
	}
	return lines
}

func (t *MCPTab) drawList(r screen.Region) {
	nameWidth := 0
	for _, server := range t.servers {
		nameWidth = max(nameWidth, text.Width(server.Name))
	}
	nameWidth = min(nameWidth, r.Width*2/5)

	t.list.Empty = "Nothing matches."
	t.list.Draw(r, func(i int, row screen.Region) {
		server := t.shown[i]
		widget.Columns(row, []int{nameWidth, statusWidth, scopeWidth}, rich.Plain(server.Name), t.status(server),
			rich.Muted(rich.Capitalize(server.Scope)), rich.Muted(countTools(server)))
	})
}

func (t *MCPTab) status(server mcp.Server) rich.Span {
	if progress := t.working[server.Name]; progress != "" {
		return rich.Muted("… " + progress)
	}
	return Status(server)
}

// Status names the state of a server, with a sign.
func Status(server mcp.Server) rich.Span {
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
	}
	return rich.Muted("○ " + rich.Capitalize(strings.ReplaceAll(string(server.Status), "-", " ")))
}

// Details describes a server and each of its tools.
func Details(server mcp.Server, places config.Places) []rich.Line {
	return append(serverFacts(server, places), toolLines(server)...)
}

// Declaration shows what approving a server of .mcp.json agrees to.
func Declaration(server mcp.Server, places config.Places) []rich.Line {
	origin := rich.Line{rich.Muted("From " + places.Short(server.File) + ". The approval is saved in Local.")}
	if secret.Masked(server.Declaration()) {
		origin = rich.Warning("What looks like a secret is hidden. Read " + places.Short(server.File) + " before you approve.")
	}
	intro := rich.Line{rich.Plain("Once approved, this starts in every session of the project:")}
	return []rich.Line{intro, nil, {rich.Accent(server.Declaration())}, nil, origin}
}

// serverFacts describes a server, what is wrong with it first.
func serverFacts(server mcp.Server, places config.Places) (lines []rich.Line) {
	add := func(label string, value rich.Span) {
		if value.Text != "" {
			lines = append(lines, rich.Line{rich.Label(label, labelWidth), value})
		}
	}
	add("Error", rich.Bad(server.Error))
	add("Note", rich.Warn(server.Note))
	if server.Remote() {
		add("Address", rich.Plain(server.Target+" ("+server.Transport+")"))
	} else {
		add("Command", rich.Plain(server.Target))
	}
	origin := rich.Capitalize(server.Scope)
	if server.File != "" {
		origin += " · " + places.Short(server.File)
	}
	add("Scope", rich.Plain(origin))
	add("Server", rich.Plain(server.Program))
	return lines
}

func toolLines(server mcp.Server) []rich.Line {
	if server.Status != mcp.Connected {
		return nil
	}
	lines := []rich.Line{nil, {rich.Strong(countTools(server))}}
	for _, tool := range server.Tools {
		line := rich.Line{rich.Accent(tool.Name)}
		if tool.Annotations.Destructive {
			line = append(line, rich.Warn("  destructive"))
		} else if tool.Annotations.ReadOnly {
			line = append(line, rich.Muted("  read-only"))
		}
		if tool.Description != "" {
			line = append(line, rich.Plain("  "+tool.Description))
		}
		lines = append(lines, line)
	}
	return lines
}

func countTools(server mcp.Server) string {
	if server.Status != mcp.Connected {
		return ""
	}
	return human.Count(len(server.Tools), "tool")
}

func toolNames(server mcp.Server) string {
	var names []string
	for _, tool := range server.Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, ", ")
}
