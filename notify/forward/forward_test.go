package forward

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var sample = Message{
	Category: "turnComplete", Urgency: "critical", Title: "Claude Code · a&b on box",
	Body: `@x "$(touch ran)" <!channel>`, Host: "box", Project: "/src/a&b", Session: "s1",
}

// webhookAt returns a webhook on loopback, with a password and a secret path.
func webhookAt(t *testing.T, format Format, handler http.HandlerFunc) (Webhook, *httptest.Server) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	address := url.URL{Scheme: "http", User: url.UserPassword("", "hidden"), Path: "/hidden"}
	address.Host = server.Listener.Addr().String()
	return Webhook{address, format}, server
}

func TestFormats(t *testing.T) {
	for format, want := range map[Format]string{
		Auto: ` {"time":"0001-01-01T00:00:00Z","category":"turnComplete","urgency":"critical",` +
			`"title":"Claude Code · a\u0026b on box","body":"@x \"$(touch ran)\" \u003c!channel\u003e",` +
			`"host":"box","project":"/src/a\u0026b","session":"s1"}`,
		Ntfy: "priority=urgent&title=Claude+Code+%C2%B7+a%26b+on+box " + sample.Body + "\nSession s1",
		Slack: ` {"text":"Claude Code · a\u0026amp;b on box: @x \"$(touch ran)\" \u0026lt;!channel\u0026gt;` +
			`\nSession s1","mrkdwn":false,"unfurl_links":false,"unfurl_media":false}`,
	} {
		webhook, _ := webhookAt(t, format, func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			_, password, _ := r.BasicAuth()
			if got := r.URL.RawQuery + " " + string(body); got != want || password != "hidden" {
				t.Errorf("%s: got %s, with the password %q", format, got, password)
			}
		})
		if err := webhook.deliver(t.Context(), sample); err != nil {
			t.Errorf("%s: %v", format, err)
		}
	}
}

func TestFormatFollowsTheHost(t *testing.T) {
	for host, want := range map[string]Format{
		"ntfy.sh": Ntfy, "NTFY.example.com:8443": Ntfy, "hooks.slack.com": Slack, "example.com": JSON,
	} {
		if got := (Webhook{url.URL{Host: host}, Auto}).format(); got != want {
			t.Errorf("%s: got %s", host, got)
		}
	}
}

func TestFailuresNameTheCauseAndNoSecret(t *testing.T) {
	ctx, giveUp := context.WithCancelCause(t.Context())
	defer giveUp(nil)
	redirects, _ := webhookAt(t, JSON, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/hidden" {
			t.Error("the redirect was followed")
		}
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	})
	refuses, _ := webhookAt(t, JSON, http.NotFound)
	hangsUp, _ := webhookAt(t, JSON, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	slow, _ := webhookAt(t, JSON, func(_ http.ResponseWriter, r *http.Request) {
		io.Copy(io.Discard, r.Body)
		giveUp(errors.New("too slow"))
		<-r.Context().Done()
	})
	results := append(Send(ctx, sample, []Destination{redirects, refuses, hangsUp}),
		Send(ctx, sample, []Destination{slow})...)
	for i, want := range []string{"307 Temporary Redirect, and a redirect is not followed", "404", "", "too slow"} {
		if results[i].Failure == nil {
			t.Fatalf("number %d succeeded", i)
		}
		got := results[i].Destination + results[i].Failure.Error()
		if !strings.Contains(got, want) || strings.Contains(got, "hidden") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTextStaysTextInACommand(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the line is one for sh")
	}
	command := Command{Line: `read -r json; echo "$json" $CCDIAL_BODY >got`, Dir: t.TempDir()}
	if err := command.deliver(t.Context(), sample); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(filepath.Join(command.Dir, "got"))
	files, _ := os.ReadDir(command.Dir)
	if !strings.HasSuffix(string(got), `"session":"s1"} Says: `+sample.Body+"\n") || len(files) != 1 {
		t.Errorf("got %q, in one of %d files", got, len(files))
	}
}
