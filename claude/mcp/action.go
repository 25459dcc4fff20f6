package mcp

import (
	"context"

	"ccdial/claude"
)

// An Action is something that can be asked of a server, named by its request.
type Action string

const (
	Reconnect Action = "mcp_reconnect"
	Toggle    Action = "mcp_toggle"
	SignIn    Action = "mcp_authenticate"
	Redirect  Action = "mcp_oauth_callback_url"
	SignOut   Action = "mcp_clear_auth"
)

func (a Action) request(server string) claude.Request {
	return claude.Request{Subtype: string(a), ServerName: server, Pace: claude.Remote}
}

// A Request has the child do something with a server, as [Connect] does.
type Request func(ctx context.Context, client *claude.Client, server string) error

// Connect makes the child connect to a server again, and waits for the outcome.
func Connect(ctx context.Context, client *claude.Client, server string) error {
	return client.Do(ctx, Reconnect.request(server), nil)
}

// Forget signs out of a server.
func Forget(ctx context.Context, client *claude.Client, server string) error {
	return client.Do(ctx, SignOut.request(server), nil)
}
