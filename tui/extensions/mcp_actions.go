package extensions

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"ccdial/claude/mcp"
	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// actions lists what can be done with a server now. One whose request this
// release of Claude Code has turned down as unknown is left out.
func (t *MCPTab) actions(described report.Server) []widget.Action {
	server := described.Server
	var actions []widget.Action
	offer := func(when bool, needs mcp.Action, action widget.Action) {
		if when && t.working[server.Name] == "" && !t.client.Lacks(string(needs)) {
			actions = append(actions, action)
		}
	}
	name := server.Name
	running := t.live && server.Known() && server.Status != mcp.Disabled

	needsApproval := server.NeedsApproval()
	offer(needsApproval, "",
		widget.Action{Key: "space", Label: "approve", Do: func() { t.confirmApproval(server) }})
	offer(running && server.Remote() && server.Status != mcp.Connected, mcp.SignIn,
		widget.Action{Key: "s", Label: "sign in", Do: func() { t.startSignIn(name) }})
	offer(running, mcp.Reconnect,
		widget.Action{
			Key:   "c",
			Label: "reconnect",
			Do:    t.sender(name, "Connecting", "Reconnected %s, in ccdial's own session only", mcp.Connect),
		})
	change, err := t.setup.Switch(t.ws.Config, server, isOff(server))
	turn := widget.Action{Key: "space", Label: "turn off", Do: t.applier(name, "Disabling", change)}
	if isOff(server) {
		turn = widget.Action{Key: "space", Label: "turn on", Do: t.applier(name, "Enabling", change)}
	}
	offer(t.live && err == nil && !needsApproval, mcp.Toggle, turn)
	offer(running && server.Remote() && server.Status != mcp.NeedsAuth, mcp.SignOut,
		widget.Action{Key: "x", Label: "sign out", Quiet: true, Do: func() { t.confirmSignOut(name) }})
	offer(len(server.Tools) > 0, "",
		widget.Action{Key: "t", Label: "deny a tool", Do: func() { t.pickToolToDeny(described) }})
	remove := func() { t.confirmRemoval(server) }
	offer(server.Layer() != 0, "", widget.Action{Key: "delete", Label: "remove", Quiet: true, Do: remove})

	return append(actions, widget.ViewAction(func() {
		t.host.Push(&widget.Message{Heading: name, Body: described.Details()})
	}))
}

// explainSwitch answers the key that turns a server on or off, where it can do neither.
func (t *MCPTab) explainSwitch(server mcp.Server) {
	_, err := t.setup.Switch(t.ws.Config, server, isOff(server))
	t.host.Fail(cmp.Or(err, t.err, errors.New("Claude Code cannot turn "+server.Name+" on or off just now")))
}

func isOff(server mcp.Server) bool { return server.Status == mcp.Disabled || server.Denied() }

// sender returns an action that shows progress in the server's row, and then the outcome.
func (t *MCPTab) sender(server, progress, success string, send mcp.Request) func() {
	return func() {
		t.working[server] = progress
		widget.Go(t.host, func(ctx context.Context) (string, error) {
			return fmt.Sprintf(success, server), send(ctx, t.client, server)
		}, func(message string, err error) {
			if t.finish(server, err) {
				t.host.Flash(message)
			}
			t.refresh()
		})
	}
}

// finish ends the work on a server, and reports whether it succeeded.
func (t *MCPTab) finish(server string, err error) bool {
	delete(t.working, server)
	if err != nil {
		t.host.Fail(fmt.Errorf("%s: %w", server, err))
	}
	return err == nil
}

func (t *MCPTab) confirmSignOut(server string) {
	t.host.Push(&widget.Confirm{
		Heading: "Sign out of " + server + "?",
		Body:    []rich.Line{{rich.Plain("Claude Code forgets this sign-in, for every session.")}},
		Yes:     "Sign out",
		OnYes:   t.sender(server, "Signing out", "Signed out of %s", mcp.Forget),
	})
}

func (t *MCPTab) confirmApproval(server mcp.Server) {
	t.ws.Propose(t.host, func(planner store.Store) (workspace.Proposal, error) {
		edit, err := mcp.Approval(planner.Config, server.Name)
		if err != nil {
			return workspace.Proposal{}, err
		}
		proposal, err := workspace.NewProposal(planner, "mcp approve "+server.Name, edit)
		proposal.Heading = "Approve " + server.Name + "?"
		proposal.Yes = "Approve"
		proposal.Summary = report.NewServer(server, planner.Config.Places).Approval()
		proposal.Done = func(result store.Result, err error) {
			t.ws.Report(t.host, result, err)
			t.refresh()
		}
		return proposal, err
	})
}

// linkKeys open a link in the browser, and copy it.
func (t *MCPTab) linkKeys(openKey, copyKey, link string) []widget.Binding {
	open := func() {
		widget.Go(t.host, func(context.Context) (string, error) {
			return "Opened in the browser", t.browse(link)
		}, func(message string, err error) {
			if err != nil {
				t.host.Fail(err)
				return
			}
			t.host.Flash(message)
		})
	}
	return []widget.Binding{
		widget.Key(openKey, "open", open).When(mcp.CheckLink(link) == nil),
		widget.Key(copyKey, "copy", func() { t.host.Copy(link) }),
	}
}
