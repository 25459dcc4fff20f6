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

// askName is the first of the two steps that add a server.
func (t *MCPTab) askName() {
	t.host.Push(&widget.Prompt{
		Heading: "Add an MCP server",
		Body:    []rich.Line{rich.Textf("Its name, which its tools will carry: mcp__NAME__TOOL.")},
		Verb:    "next",
		Field:   widget.Field{Validate: mcp.CheckName},
		Accept: func(name string, done func(error)) {
			done(nil)
			t.askTarget(name)
		},
	})
}

func (t *MCPTab) askTarget(name string) {
	validate := func(line string) error {
		_, err := typedDeclaration(line)
		return err
	}
	prompt := &widget.Prompt{Heading: "Add " + name, Verb: "add", Field: widget.Field{Validate: validate}}
	chosen := offerScopes(prompt, "An address, JSON, or a command: MODE=fast npx -y server")
	prompt.Accept = func(line string, done func(error)) {
		scope := chosen()
		declaration, _ := typedDeclaration(line) // the field has accepted it
		change, err := mcp.Add(t.ws.Config, scope, name, declaration)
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
	t.host.Push(prompt)
}

func typedDeclaration(line string) (*jsonedit.Value, error) {
	draft, err := mcp.ParseDraft(line)
	if err != nil {
		return nil, err
	}
	return draft.Declaration()
}

// offerScopes has a prompt say where it saves, and lets Tab change that. It returns the choice.
func offerScopes(prompt *widget.Prompt, intro string) (chosen func() schema.Scope) {
	scopes := schema.Writable.Each()
	describe := func() {
		scope := scopes[0]
		reach := rich.Muted(": for " + mcp.Reach(scope) + ".")
		prompt.Body = []rich.Line{
			{rich.Plain(intro)},
			{rich.Muted("Saved in "), rich.Accent(scope.Title()), reach},
		}
	}
	describe()
	prompt.Extra = []widget.Binding{widget.Key("tab", "scope", func() {
		scopes = append(scopes[1:], scopes[0])
		describe()
	})}
	return func() schema.Scope { return scopes[0] }
}
