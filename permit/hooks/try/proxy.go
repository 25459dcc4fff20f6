package try

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"ccdial/config"
)

// proxyFor returns the proxy through which Claude Code posts to an address, or nil. Its choice is
// not that of net/http: one variable serves both schemes, and a bare name exempts no subdomain.
func proxyFor(env config.Env, target *url.URL) (*url.URL, error) {
	written := cmp.Or(
		env.Get("https_proxy"), env.Get("HTTPS_PROXY"), env.Get("http_proxy"), env.Get("HTTP_PROXY"))
	if written == "" || isExempt(cmp.Or(env.Get("no_proxy"), env.Get("NO_PROXY")), target) {
		return nil, nil
	}
	proxy, err := url.Parse(written)
	if err != nil || (proxy.Scheme != "http" && proxy.Scheme != "https") {
		return nil, errors.New("the proxy variable holds no http:// or https:// address")
	}
	return proxy, nil
}

// isExempt reports whether an address is on this machine, or in a NO_PROXY list.
func isExempt(list string, target *url.URL) bool {
	host := strings.ToLower(target.Hostname())
	if list == "*" || host == "localhost" || net.ParseIP(host).IsLoopback() {
		return true
	}
	entries := strings.Fields(strings.ReplaceAll(strings.ToLower(list), ",", " "))
	return slices.ContainsFunc(entries, func(entry string) bool {
		inDomain := strings.HasPrefix(entry, ".") && strings.HasSuffix("."+host, entry)
		return inDomain || entry == host || entry == strings.ToLower(hostAndPort(target))
	})
}

func hostAndPort(u *url.URL) string {
	port := "80"
	if u.Scheme == "https" {
		port = "443"
	}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
}

// tunnel reaches an address with CONNECT, which Claude Code uses for plain HTTP too.
// The connection is closed when ctx ends.
func tunnel(ctx context.Context, proxy *url.URL, address string) (net.Conn, error) {
	dial := new(net.Dialer).DialContext
	if proxy.Scheme == "https" {
		dial = new(tls.Dialer).DialContext
	}
	conn, err := dial(ctx, "tcp", hostAndPort(proxy))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	request := &http.Request{
		Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{},
	}
	if user := proxy.User; user != nil {
		password, _ := user.Password()
		credentials := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
		request.Header.Set("Proxy-Authorization", "Basic "+credentials)
	}
	if err := request.Write(conn); err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answers with the status %d", response.StatusCode)
	}
	return conn, nil
}
