package extensions

import (
	"strings"

	"ccdial/claude/mcp"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/widget"
)

// apply makes a change, and shows progress in the server's row meanwhile.
func (t *MCPTab) apply(server, progress string, change mcp.Change, done func(error)) {
	t.working[server] = progress
	t.ws.Write(t.host, change.Commit, func(result store.Result, err error) {
		delete(t.working, server)
		t.refresh()
		if err != nil {
			done(t.ws.Explain(err))
			return
		}
		t.host.Flash(strings.Join(append([]string{change.Summary + "."}, result.Notes...), " "))
		done(nil)
	})
}

// applier returns an action that makes a change, and shows a failure in the status line.
func (t *MCPTab) applier(server, progress string, change mcp.Change) func() {
	return func() { t.apply(server, progress, change, func(err error) { t.finish(server, err) }) }
}

func (t *MCPTab) confirmRemoval(server mcp.Server) {
	change, err := mcp.Remove(t.ws.Config, server.Layer(), server.Name)
	if err != nil {
		t.host.Fail(err)
		return
	}
	body := []rich.Line{
		rich.Textf("It leaves %s: for %s.", server.Layer().Title(), mcp.Reach(server.Layer())),
		nil,
	}
	body = append(body, report.NewServer(server, t.ws.Config.Places).Origin()...)
	if change.Warning != "" {
		body = append(body, nil, rich.Warning(rich.Capitalize(change.Warning)+"."))
	}
	t.host.Push(&widget.Confirm{
		Heading: "Remove " + server.Name + "?",
		Body:    body,
		Yes:     "Remove",
		OnYes:   t.applier(server.Name, "Removing", change),
	})
}

func (t *MCPTab) askForServer() {
	name := schema.Field{Name: "name", Label: "Name", Help: "Its tools will carry it: mcp__NAME__TOOL."}
	target := schema.Field{
		Name:  "target",
		Label: "Server",
		Help:  "An address, JSON, or a command: MODE=fast npx -y server",
	}
	t.host.Push(newAddition("Add an MCP server", t.add, name, target))
}

func (t *MCPTab) add(answers *jsonedit.Value, scope schema.Scope, done func(error)) {
	name := strings.TrimSpace(answers.Get("name").Str())
	change, err := t.addition(scope, name, answers.Get("target").Str())
	if err != nil {
		done(err)
		return
	}
	t.apply(name, "Adding", change, func(err error) {
		done(err)
		if idle := mcp.WhyIdle(t.ws.Config, scope, name); err == nil && idle != "" {
			t.host.Warn("Added to " + scope.Title() + "; " + idle)
		}
	})
}

func (t *MCPTab) addition(scope schema.Scope, name, target string) (mcp.Change, error) {
	if err := mcp.CheckName(name); err != nil {
		return mcp.Change{}, err
	}
	draft, err := mcp.ParseDraft(target)
	if err != nil {
		return mcp.Change{}, err
	}
	declaration, err := draft.Declaration()
	if err != nil {
		return mcp.Change{}, err
	}
	return mcp.Add(t.ws.Config, scope, name, declaration)
}
