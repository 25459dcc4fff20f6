package mcp

import (
	"context"
	"fmt"

	"ccdial/claude"
	"ccdial/claude/mcp"
	"ccdial/config/secret"
	"ccdial/tui/widget"
)

// actions lists what can be done with a server now. One whose request this
// release of Claude Code has turned down as unknown is left out.
func (t *Tab) actions(server mcp.Server) []widget.Action {
	var actions []widget.Action
	offer := func(when bool, needs mcp.Action, action widget.Action) {
		if when && t.working[server.Name] == "" && !t.Client.Lacks(string(needs)) {
			actions = append(actions, action)
		}
	}
	name, running := server.Name, server.Known() && server.Status != mcp.Disabled
	toggle := func(on bool) request {
		return func(ctx context.Context, client *claude.Client, name string) error {
			return mcp.SetEnabled(ctx, client, name, on)
		}
	}

	offer(server.Status == mcp.Unapproved || server.Status == mcp.Rejected, "",
		widget.Action{Key: "a", Label: "approve", Do: func() { t.confirmApproval(server) }})
	offer(running && server.Remote() && server.Status != mcp.Connected, mcp.SignIn,
		widget.Action{Key: "s", Label: "sign in", Do: func() { t.startSignIn(name) }})
	offer(running, mcp.Reconnect,
		widget.Action{Key: "c", Label: "reconnect", Do: t.sender(name, "Connecting", "Reconnected %s", mcp.Connect)})
	offer(running, mcp.Toggle,
		widget.Action{Key: "space", Label: "disable", Do: t.sender(name, "Disabling", "Disabled %s in this project", toggle(false))})
	offer(server.Status == mcp.Disabled, mcp.Toggle,
		widget.Action{Key: "space", Label: "enable", Do: t.sender(name, "Enabling", "Enabled %s in this project", toggle(true))})
	offer(running && server.Remote() && server.Status != mcp.NeedsAuth, mcp.SignOut,
		widget.Action{Key: "x", Label: "sign out", Quiet: true, Do: func() { t.confirmSignOut(name) }})

	return append(actions, widget.Action{Key: "v", Label: "view details", Quiet: true, Do: func() {
		t.host.Push(&widget.Message{Heading: name, Body: append(t.facts(server), toolLines(server)...)})
	}})
}

// A request is something that the child does with a server.
type request func(ctx context.Context, client *claude.Client, server string) error

// sender returns an action that shows progress in the server's row, and then the outcome.
func (t *Tab) sender(server, progress, success string, send request) func() {
	return func() {
		t.working[server] = progress
		widget.Go(t.host, func(ctx context.Context) (string, error) {
			return fmt.Sprintf(success, server), send(ctx, t.Client, server)
		}, func(message string, err error) {
			if t.finish(server, err) {
				t.host.Flash(message)
			}
			t.refresh()
		})
	}
}

// finish ends the work on a server, and reports whether it succeeded.
func (t *Tab) finish(server string, err error) bool {
	delete(t.working, server)
	if err != nil {
		t.host.Fail(fmt.Errorf("%s: %w", server, err))
	}
	return err == nil
}

func (t *Tab) confirmSignOut(server string) {
	t.host.Push(&widget.Confirm{
		Heading: "Sign out of " + server + "?",
		Body:    []widget.Line{{widget.Plain("Claude Code forgets this sign-in, for every session.")}},
		Yes:     "Sign out",
		OnYes:   t.sender(server, "Signing out", "Signed out of %s", mcp.Forget),
	})
}

func (t *Tab) confirmApproval(server mcp.Server) {
	origin := widget.Line{widget.Muted("From " + t.Shorten(server.File) + ". The approval is saved in Local.")}
	if secret.Masked(server.Declaration) {
		origin = widget.Warning("What looks like a secret is hidden. Read " + t.Shorten(server.File) + " before you approve.")
	}
	t.host.Push(&widget.Confirm{
		Heading: "Approve " + server.Name + "?",
		Body: []widget.Line{
			{widget.Plain("It starts now, and in every later session of this project:")},
			nil,
			{widget.Accent(server.Declaration)},
			nil,
			origin,
		},
		Yes: "Approve",
		OnYes: t.sender(server.Name, "Approving", "Approved %s", func(_ context.Context, _ *claude.Client, name string) error {
			return t.Approve(name)
		}),
	})
}

// linkKeys open a link in the browser, and copy it.
func (t *Tab) linkKeys(openKey, copyKey, link string) []widget.Binding {
	open := func() {
		widget.Go(t.host, func(context.Context) (string, error) { return "Opened in the browser", t.Open(link) },
			func(message string, err error) {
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
