package extensions

import (
	"ccdial/claude/mcp"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/permit/policy"
	"ccdial/report"
	"ccdial/tui/widget"
)

// pickToolToDeny asks for one of a server's tools, and then where to deny it.
func (t *MCPTab) pickToolToDeny(server report.Server) {
	picker := &widget.Picker{
		Heading: "Deny a tool of " + server.Name,
		OnPick:  func(i int) { t.pickScopeToDeny(server.Tools[i]) },
	}
	for _, tool := range server.Tools {
		choice := widget.Choice{Label: tool.Name, Detail: server.ToolRemark(tool).Text}
		picker.Choices = append(picker.Choices, choice)
	}
	t.host.Push(picker)
}

func (t *MCPTab) pickScopeToDeny(tool mcp.Tool) {
	scopes := schema.Writable.Each()
	picker := &widget.Picker{Heading: tool.Rule, OnPick: func(i int) { t.deny(tool, scopes[i]) }}
	for _, scope := range scopes {
		choice := widget.Choice{Label: "Deny in " + scope.Title(), Detail: mcp.Reach(scope)}
		picker.Choices = append(picker.Choices, choice)
	}
	t.host.Push(picker)
}

func (t *MCPTab) deny(tool mcp.Tool, scope schema.Scope) {
	setting := t.ws.Config.Catalogue.Known(policy.ListPath(rule.Deny)...)
	target := t.ws.Config.FileFor(setting, scope).Target
	edit := store.Add(target, setting.Path, jsonedit.NewString(tool.Rule))
	title := "add " + setting.Key()
	t.ws.Save(t.host, title, []store.Edit{edit}, t.ws.ReportOn(t.host, target, setting))
}
