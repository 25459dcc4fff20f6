//go:build linux

package real

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"ccdial/notify/forward"
	"ccdial/testscript/sandbox"
)

// The server answers only after Claude Code has exited, which shows that nothing waits for it.
func TestAnAlertReachesAWebhook(t *testing.T) {
	sandboxed(t, func(w *world) {
		messages := make(chan forward.Message, 10)
		exited := make(chan struct{})
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			var message forward.Message
			json.NewDecoder(r.Body).Decode(&message)
			messages <- message
			select {
			case <-exited:
			case <-time.After(patience):
			}
		}))
		w.run("ccdial", "set", "notifications.webhook", server.URL)
		s := w.interactive("claude", "--permission-mode", "default")
		s.prompt("hello")

		var got forward.Message
		select {
		case got = <-messages:
		case <-time.After(patience):
			w.Fatalf("nothing arrived; the log says:\n%s", w.run("ccdial", "notify", "log"))
		}
		host, _ := os.Hostname()
		transcripts, _ := filepath.Glob(place("~/.claude/projects/*/" + got.Session + ".jsonl"))
		if got.Body != finished || got.Host != host || got.Project != sandbox.Project || len(transcripts) != 1 {
			w.Errorf("got %+v", got)
		}
		s.alerts(finished)
		s.prompt("/exit")
		s.finish()
		close(exited)
		s.logged("Forward", 1)
	})
}
