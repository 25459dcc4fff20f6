//go:build linux || darwin

package testscript_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"

	"ccdial/internal/safefile"
)

func init() { commands["webhook"] = positive(startWebhook) }

// startWebhook serves $WEBHOOK on loopback, and notes each request in $WORK/posts. The path /moved
// redirects, and /held answers only once /release has been asked for. $DEAF refuses connections.
func startWebhook(ts *testscript.TestScript, args []string) {
	operands(ts, nil, args, 0, 0, "webhook")
	posts := filepath.Join(worldOf(ts).work, "posts")
	released := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		safefile.AppendLine(posts, fmt.Appendf(nil, "%s %s", r.URL, body))
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/elsewhere", http.StatusFound)
		case "/release":
			close(released)
		case "/held":
			select {
			case <-released:
			case <-r.Context().Done():
			}
		}
	}))
	ts.Defer(server.Close)
	ts.Setenv("WEBHOOK", server.URL)
	ts.Setenv("DEAF", fmt.Sprint("http://127.0.0.1:", deafPort(ts)))
}
