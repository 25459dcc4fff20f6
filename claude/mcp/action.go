package mcp

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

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

// Connect makes the child connect to a server again, and waits for the outcome.
func Connect(ctx context.Context, client *claude.Client, server string) error {
	return client.Do(ctx, Reconnect.request(server), nil)
}

// Enable turns a server on, for this project's later sessions too. Claude Code
// keeps the choice in .claude.json.
func Enable(ctx context.Context, client *claude.Client, server string) error {
	return setEnabled(ctx, client, server, true)
}

// Disable is the opposite of [Enable].
func Disable(ctx context.Context, client *claude.Client, server string) error {
	return setEnabled(ctx, client, server, false)
}

func setEnabled(ctx context.Context, client *claude.Client, server string, enabled bool) error {
	request := Toggle.request(server)
	request.Enabled = &enabled
	return client.Do(ctx, request, nil)
}

// Forget signs out of a server.
func Forget(ctx context.Context, client *claude.Client, server string) error {
	return client.Do(ctx, SignOut.request(server), nil)
}

// An Authorization is a sign-in that waits for the user's browser. It ends when
// the browser reaches the child on localhost, or by [Authorization.Finish].
type Authorization struct {
	Server string `json:"-"`
	URL    string `json:"authUrl"` // empty if the user has nothing to do
	State  string `json:"state"`
}

// Authorize starts a sign-in.
func Authorize(ctx context.Context, client *claude.Client, server string) (Authorization, error) {
	authorization := Authorization{Server: server}
	err := client.Do(ctx, SignIn.request(server), &authorization)
	return authorization, err
}

// Done reports whether a list of servers shows that the sign-in has worked.
func (a Authorization) Done(servers []Server) bool {
	return slices.ContainsFunc(servers, func(s Server) bool { return s.Name == a.Server && s.Status == Connected })
}

// Finish takes the address that the browser was sent to, for when it runs on
// another machine than the child, and connects.
func (a Authorization) Finish(ctx context.Context, client *claude.Client, pasted string) error {
	redirect, err := a.redirect(pasted)
	if err != nil {
		return err
	}
	request := Redirect.request(a.Server)
	request.CallbackURL = redirect
	if err := client.Do(ctx, request, nil); err != nil {
		return err
	}
	return Connect(ctx, client, a.Server)
}

// redirect checks a pasted address, because a wrong one would end the sign-in.
// Its errors never quote the address, which holds a code.
func (a Authorization) redirect(pasted string) (string, error) {
	pasted = strings.Trim(strings.Join(strings.Fields(pasted), ""), `"'<>`) // a terminal wraps long lines
	if strings.HasPrefix(pasted, "localhost") || strings.HasPrefix(pasted, "127.0.0.1") {
		pasted = "http://" + pasted // address bars hide the scheme
	}
	address, err := url.Parse(pasted)
	if err != nil || address.Host == "" {
		return "", errors.New("that is not an address; paste all of it from the browser's address bar")
	}
	switch query := address.Query(); {
	case query.Has("error"):
		reason := strings.TrimSpace(query.Get("error") + " " + query.Get("error_description"))
		return "", errors.New("the server refused the sign-in: " + reason)
	case query.Get("code") == "":
		return "", errors.New("that address holds no code; paste the one that the browser ends on")
	case a.State != "" && query.Get("state") != a.State:
		return "", errors.New("that address is cut short, or belongs to another sign-in")
	}
	return pasted, nil
}
