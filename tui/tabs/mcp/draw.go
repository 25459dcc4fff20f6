package mcp

import (
	"strings"

	"ccdial/claude/mcp"
	"ccdial/config"
	"ccdial/internal/human"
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

func (t *Tab) Draw(r screen.Region) {
	switch {
	case t.err != nil || !t.loaded:
		widget.Pending(r, "Asking Claude Code…", t.err)
		return
	case len(t.servers) == 0:
		advice := widget.Muted("Add one with `claude mcp add`, or install a plugin that brings one.")
		widget.Notice(r, append([]widget.Line{{widget.Strong("No MCP servers")}, nil, {advice}}, t.problems()...)...)
		return
	}

	top, r := r.SplitTop(1)
	t.search.Draw(top, t.list.Counter())
	r = widget.Paragraphs(widget.Rule(r), t.problems()...)
	list, details := widget.Split(r, 7)
	t.drawList(list)
	if server, ok := t.selected(); ok {
		facts := facts(server, t.ws.Config.Places)
		if len(server.Tools) > 0 {
			facts = append(facts, widget.Line{widget.Label("Tools", labelWidth), widget.Plain(toolNames(server))})
		}
		widget.Paragraphs(details, append([]widget.Line{{widget.Strong(server.Name)}}, facts...)...)
	}
}

func (t *Tab) problems() (lines []widget.Line) {
	if t.setup.Reason != "" {
		lines = append(lines, widget.Line{widget.Muted(t.setup.Reason)})
	}
	for _, problem := range t.setup.Problems {
		lines = append(lines, widget.Warning("Not loaded: "+t.ws.Config.Short(problem.Error())))
	}
	return lines
}

func (t *Tab) drawList(r screen.Region) {
	nameWidth := 0
	for _, server := range t.servers {
		nameWidth = max(nameWidth, text.Width(server.Name))
	}
	nameWidth = min(nameWidth, r.Width*2/5)

	t.list.Empty = "Nothing matches."
	t.list.Draw(r, func(i int, row screen.Region) {
		server := t.shown[i]
		widget.Columns(row, []int{nameWidth, statusWidth, scopeWidth}, widget.Plain(server.Name), t.status(server),
			widget.Muted(widget.Capitalize(server.Scope)), widget.Muted(countTools(server)))
	})
}

func (t *Tab) status(server mcp.Server) widget.Span {
	if progress := t.working[server.Name]; progress != "" {
		return widget.Muted("… " + progress)
	}
	return Status(server)
}

// Status names the state of a server, with a sign.
func Status(server mcp.Server) widget.Span {
	switch server.Status {
	case mcp.Connected:
		return widget.Good("● Connected")
	case mcp.Pending:
		return widget.Muted("… Connecting")
	case mcp.Failed:
		return widget.Bad("✗ Failed")
	case mcp.NeedsAuth:
		return widget.Warn("! Needs sign-in")
	case mcp.Unapproved:
		return widget.Warn("? Not approved")
	}
	return widget.Muted("○ " + widget.Capitalize(strings.ReplaceAll(string(server.Status), "-", " ")))
}

// Details describes a server and each of its tools.
func Details(server mcp.Server, places config.Places) []widget.Line {
	return append(facts(server, places), toolLines(server)...)
}

// Declaration shows what approving a server of .mcp.json agrees to.
func Declaration(server mcp.Server, places config.Places) []widget.Line {
	origin := widget.Line{widget.Muted("From " + places.Short(server.File) + ". The approval is saved in Local.")}
	if secret.Masked(server.Declaration()) {
		origin = widget.Warning("What looks like a secret is hidden. Read " + places.Short(server.File) + " before you approve.")
	}
	intro := widget.Line{widget.Plain("Once approved, this starts in every session of the project:")}
	return []widget.Line{intro, nil, {widget.Accent(server.Declaration())}, nil, origin}
}

// facts describes a server, what is wrong with it first.
func facts(server mcp.Server, places config.Places) (lines []widget.Line) {
	add := func(label string, value widget.Span) {
		if value.Text != "" {
			lines = append(lines, widget.Line{widget.Label(label, labelWidth), value})
		}
	}
	add("Error", widget.Bad(server.Error))
	add("Note", widget.Warn(server.Note))
	if server.Remote() {
		add("Address", widget.Plain(server.Target+" ("+server.Transport+")"))
	} else {
		add("Command", widget.Plain(server.Target))
	}
	origin := widget.Capitalize(server.Scope)
	if server.File != "" {
		origin += " · " + places.Short(server.File)
	}
	add("Scope", widget.Plain(origin))
	add("Server", widget.Plain(server.Program))
	return lines
}

func toolLines(server mcp.Server) []widget.Line {
	if server.Status != mcp.Connected {
		return nil
	}
	lines := []widget.Line{nil, {widget.Strong(countTools(server))}}
	for _, tool := range server.Tools {
		line := widget.Line{widget.Accent(tool.Name)}
		if tool.Annotations.Destructive {
			line = append(line, widget.Warn("  destructive"))
		} else if tool.Annotations.ReadOnly {
			line = append(line, widget.Muted("  read-only"))
		}
		if tool.Description != "" {
			line = append(line, widget.Plain("  "+tool.Description))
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
