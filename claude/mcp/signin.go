package mcp

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"ccdial/claude"
)

const maxSignIn = 5 * time.Minute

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
	return slices.ContainsFunc(servers, func(s Server) bool {
		return s.Name == a.Server && s.Status == Connected
	})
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

// Wait returns once the browser has reached the child, or a pasted address has
// finished the sign-in. Retry hears of a wrong address, and says whether to wait for another.
func (a Authorization) Wait(
	ctx context.Context, client *claude.Client, pasted <-chan string, retry func(error) bool,
) error {
	expired := time.After(maxSignIn)
	for {
		select {
		case line := <-pasted:
			if strings.TrimSpace(line) == "" {
				continue
			}
			err := a.Finish(ctx, client, line)
			if err == nil || !retry(err) {
				return err
			}
		case <-time.After(PollInterval):
			servers, err := List(ctx, client, &Setup{secrets: strings.NewReplacer()})
			if err != nil || a.Done(servers) {
				return err
			}
		case <-expired:
			return errors.New("the sign-in was not finished in five minutes")
		}
	}
}
