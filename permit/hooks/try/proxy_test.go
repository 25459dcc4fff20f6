//go:build unix

package try

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

// The choices are those of Claude Code 2.1.358.
func TestWhichProxyAHookGets(t *testing.T) {
	for _, c := range []struct{ env, host, want string }{
		{"HTTPS_PROXY=http://b", "corp.test", "b"},
		{"HTTPS_PROXY=http://b https_proxy=http://c", "corp.test", "c"},
		{"", "corp.test", "a"},
		{"", "localhost", ""},
		{"", "127.0.0.2", ""},
		{"NO_PROXY=corp.test", "corp.test", ""},
		{"NO_PROXY=corp.test", "a.corp.test", "a"},
		{"NO_PROXY=x,.corp.test", "corp.test", ""},
		{"NO_PROXY=x,.corp.test", "a.corp.test", ""},
		{"NO_PROXY=x,.corp.test", "xcorp.test", "a"},
		{"NO_PROXY=*.corp.test", "a.corp.test", "a"},
		{"NO_PROXY=corp.test:80", "corp.test", ""},
		{"NO_PROXY=corp.test:1", "corp.test", "a"},
		{"NO_PROXY=x,*", "corp.test", "a"},
		{"NO_PROXY=corp.test no_proxy=x", "corp.test", "a"},
	} {
		env := strings.Fields("HTTP_PROXY=http://a " + c.env)
		proxy, err := proxyFor(env, &url.URL{Scheme: "http", Host: c.host})
		got := ""
		if proxy != nil {
			got = proxy.Host
		}
		if got != c.want || err != nil {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestHTTPHookBehindAProxy(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isKnown := r.Header.Get("Proxy-Authorization") == "Basic dTpw"
		if r.Method != http.MethodConnect || r.Host != "guard.test:80" || !isKnown {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n")
		if post, err := http.ReadRequest(bufio.NewReader(conn)); err == nil {
			io.Copy(io.Discard, post.Body)
			fmt.Fprint(conn, "HTTP/1.0 200 OK\r\n\r\n", `{"decision": "block", "reason": "no"}`)
		}
	}))
	defer proxy.Close()
	for host, want := range map[string]Outcome{"guard.test": Denied, "unreachable.test": Allowed} {
		settings := fmt.Sprintf(`{"env": {"HTTP_PROXY": "http://u:p@%s"},
			"hooks": {"PreToolUse": [{"hooks": [{"type": "http", "url": "http://%s/"}]}]}}`,
			proxy.Listener.Addr(), host)
		w := newWorld(t, map[string]string{"home/.claude/settings.json": settings})
		result := w.try(preToolUse, `{"tool": "Bash", "input": {"command": "ls"}}`)
		namesProxy := strings.Contains(fmt.Sprint(result.Runs[0].Meaning), "through the proxy")
		if result.Outcome != want || namesProxy != (want == Allowed) {
			t.Errorf("%s: got %s, %q", host, result.Outcome, result.Runs[0].Meaning)
		}
	}
}
