package try

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"ccdial/config/schema"
	"ccdial/internal/proc"
	"ccdial/permit/hooks"
)

// post sends the payload to an HTTP hook, and follows no redirect.
func (s *session) post(ctx context.Context, run *Run, limit time.Duration) error {
	if run.Idle.Kind == hooks.ForbiddenURL {
		return errors.New("allowedHttpHookUrls leaves out its address")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w after %v", proc.ErrTimeLimit, limit))
	defer cancel()
	url := run.Handler.Get("url").Str()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(s.payload))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	for _, header := range run.Handler.Get("headers").Fields() {
		request.Header.Set(header.Name, s.fillHeader(run, header.Value.Str()))
	}
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	response, err := s.send(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxOutput))
	run.End = Replied
	run.Exit = response.StatusCode
	run.Stdout = string(body)
	if len(body) == maxOutput {
		return proc.ErrOutputLimit
	}
	return err
}

// send takes the route that a session would: through its proxy, or else directly.
func (s *session) send(request *http.Request) (*http.Response, error) {
	proxy, err := proxyFor(s.ownEnv, request.URL)
	if err != nil {
		return nil, err
	}
	transport := http.Transport{DisableKeepAlives: true}
	if proxy == nil {
		dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
			return refusePrivate(address)
		}}
		transport.DialContext = dialer.DialContext
		return transport.RoundTrip(request)
	}
	transport.DialContext = func(_ context.Context, _, address string) (net.Conn, error) {
		return tunnel(request.Context(), proxy, address)
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		const advice = "NO_PROXY can exempt the hook's host"
		cause := cmp.Or(context.Cause(request.Context()), err)
		return nil, fmt.Errorf("through the proxy at %s: %w; %s", proxy.Host, cause, advice)
	}
	return response, nil
}

// fillHeader puts in each $NAME or ${NAME} that is written in capitals, and takes out line breaks.
func (s *session) fillHeader(run *Run, value string) string {
	reference := regexp.MustCompile(`\$[A-Z_][A-Z0-9_]*|\$\{[A-Z_][A-Z0-9_]*\}`)
	value = reference.ReplaceAllStringFunc(value, func(written string) string {
		return s.headerVariable(run, strings.Trim(written, "${}"))
	})
	return strings.NewReplacer("\r", "", "\n", "", "\x00", "").Replace(value)
}

// headerVariable returns a variable that both the hook and the settings allow, or else "".
func (s *session) headerVariable(run *Run, name string) string {
	limit := s.config.Resolve(s.config.Catalogue.Known("httpHookAllowedEnvVars")).Value
	isAllowed := slices.Contains(run.Handler.Get("allowedEnvVars").Strings(), name) &&
		(limit == nil || slices.Contains(limit.Strings(), name))
	if !isAllowed || schema.WithheldFromHeaders(name) {
		return ""
	}
	return s.ownEnv.Get(name)
}

// refusePrivate fails for the addresses that Claude Code keeps its hooks from. Loopback is free.
func refusePrivate(address string) error {
	peer, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	ip := peer.Addr().Unmap()
	isCarrier := netip.MustParsePrefix("100.64.0.0/10").Contains(ip)
	if ip.IsPrivate() || ip.IsLinkLocalUnicast() || ip.IsUnspecified() || isCarrier {
		return errors.New("a private or link-local address gets no post from Claude Code")
	}
	return nil
}
