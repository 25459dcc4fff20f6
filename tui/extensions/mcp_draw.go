package extensions

import (
	"ccdial/claude/mcp"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

const (
	statusWidth = 15
	scopeWidth  = 8
)

func (t *MCPTab) Draw(r screen.Region) {
	switch {
	case t.setup == nil:
		return // the files are read within a frame
	case len(t.servers) == 0:
		advice := rich.Muted("Press a to add one, or install a plugin that brings one.")
		lines := []rich.Line{{rich.Strong("No MCP servers")}, nil, {advice}}
		widget.Notice(r, append(lines, t.problems()...)...)
		return
	}

	top, r := r.SplitTop(1)
	t.search.Draw(top, t.list.Counter())
	r = widget.Paragraphs(widget.Rule(r), t.problems()...)
	list, details := widget.Split(r, 7)
	t.drawList(list)
	if server, ok := t.selected(); ok {
		widget.Paragraphs(details, append([]rich.Line{{rich.Strong(server.Name)}}, server.Summary()...)...)
	}
}

func (t *MCPTab) problems() (lines []rich.Line) {
	switch {
	case t.err != nil:
		lines = append(lines, rich.Failure(t.err.Error()))
	case !t.live:
		lines = append(lines, rich.Line{rich.Muted("Asking Claude Code…")})
	case len(t.servers) > 0:
		lines = append(lines, rich.Line{rich.Muted(report.AboutChild)})
	}
	if t.live && t.setup.Reason != "" {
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
		server := t.shown[i].Server
		size := report.ServerSize(server)
		if gaps := 3 * 2; nameWidth+statusWidth+scopeWidth+gaps+text.Width(size) > row.Width {
			size = report.ToolCount(server)
		}
		remark := rich.Muted(size)
		if unmatched := len(t.shown[i].Unmatched); unmatched > 0 {
			remark = rich.Warn("! " + human.Count(unmatched, "bad rule"))
		}
		widget.Columns(row, []int{nameWidth, statusWidth, scopeWidth},
			rich.Plain(server.Name),
			t.status(server),
			rich.Muted(rich.Capitalize(server.Scope)),
			remark,
		)
	})
}

func (t *MCPTab) status(server mcp.Server) rich.Span {
	if progress := t.working[server.Name]; progress != "" {
		return rich.Muted("… " + progress)
	}
	return report.ServerStatus(server)
}
