package extensions

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"ccdial/claude"
	"ccdial/claude/fake"
	"ccdial/claude/mcp"
	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/tui/tuitest"
	"ccdial/tui/workspace"
)

func TestMain(m *testing.M) { fake.TestMain(m) }

type fixture struct {
	*tuitest.Screen
	t      *testing.T
	client *claude.Client
	log    func() string
	opened []string
}

// openMCP shows the recorded servers, and one of the project's, once they have settled.
func openMCP(t *testing.T, variables ...string) *fixture {
	places := fake.Project(t, map[string]string{"project/.mcp.json": `{"mcpServers":{"theirs":{"command":"./run","args":["\u001b[2J"]}}}`})
	environ, log := fake.Environ(t, variables...)
	places.Env = append(environ, places.Env...)
	f := &fixture{t: t, log: log, client: mcp.NewClient(places, time.Now)}
	t.Cleanup(f.client.Close)
	ws := workspace.New(config.Load(places), time.Now)
	ws.Delegate = mcp.Delegate(t.Context(), f.client, places, time.Now)
	f.Screen = tuitest.Show(t, 80, 24, NewMCPTab(ws, f.client, func(link string) error {
		f.opened = append(f.opened, link)
		return nil
	}))
	f.Advance(mcp.PollInterval)
	return f
}

// wantAnswers checks all that the child has been told in reply to its questions.
func (f *fixture) wantAnswers(want ...string) {
	f.t.Helper()
	f.client.Info(f.t.Context()) // its reply follows whatever was sent before
	var got []string
	for line := range strings.Lines(f.log()) {
		if message, _ := jsonedit.ParseValue(line); message.Get("response") != nil {
			got = append(got, message.Get("response", "response").String())
		}
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("answers: got %q, want %q", got, want)
	}
}

// asking makes a reconnect send messages.
func asking(t *testing.T, messages ...string) string {
	return fake.Script(t, `{"request":{"subtype":"mcp_reconnect"},"response":{"subtype":"success"},"then":[`+strings.Join(messages, ",")+`]}`,
		`{"request":{"subtype":"withdraw"},"response":{"subtype":"success"},"then":[{"type":"control_cancel_request","request_id":"b"}]}`)
}

func question(id, fields string) string {
	return fmt.Sprintf(`{"type":"control_request","request_id":%q,"request":{"subtype":"elicitation","mcp_server_name":"s","message":"Question %[1]s",%s}}`, id, fields)
}

func formOf(properties string) string {
	return `"requested_schema":{"type":"object","properties":{` + properties + `}}`
}

func TestSpaceSaysWhyAServerStaysOff(t *testing.T) {
	const unknown = `{"request":{"subtype":"mcp_toggle"},"response":{"subtype":"error","error_code":"unsupported_request"}}`
	f := openMCP(t, fake.Script(t, unknown))
	f.Press("space", "space")
	f.Want("cannot turn broken on or off")
}

func TestTheMenuTakesTheKeysThatItLists(t *testing.T) {
	f := openMCP(t)
	f.Press("down", "enter", "v")
	f.Want("form  read-only")
	f.Press("esc", "enter", "space")
	f.Want("○ Disabled")
}

func TestList(t *testing.T) {
	f := openMCP(t)
	f.Golden("mcp-list")
	f.Press("down", "v")
	f.Want("2 tools", "form  read-only")
	f.Press("esc", "space")
	f.Want("○ Disabled", "Space turn on")
	f.Resize(120, 14)
	f.Golden("mcp-wide")
	f.Resize(40, 14)
	f.Golden("mcp-narrow")
}

func TestDenyingATool(t *testing.T) {
	f := openMCP(t)
	f.Press("down", "t", "down", "enter")
	f.Want("__link", "Deny in Local")
	f.Press("enter")
	f.Advance(mcp.PollInterval)
	f.Want("Saved.", "Denied", "link")
	f.WantNot("bad rule")
	f.Press("u", "y")
	f.Want("Undid: add permissions.deny in ~/.claude/settings.json")
	f.WantNot("Denied")
}

func TestAddAndRemove(t *testing.T) {
	f := openMCP(t)
	enter(f.Screen, "a", "docs")
	f.Press("ctrl+s")
	f.Want("Server is required")
	f.Paste("https://example.com/mcp")
	f.Press("tab", "right")
	f.Golden("mcp-add")
	f.Press("ctrl+s")
	f.Want("docs starts once it is approved")
	f.Press("home", "down", "delete")
	f.Golden("mcp-remove")
}

func TestApproval(t *testing.T) {
	f := openMCP(t)
	f.Press("end", "space")
	f.Golden("mcp-approve")
	f.Press("y")
	if starts := strings.Split(f.log(), "claude "); len(starts) != 3 || !strings.Contains(starts[1], `["theirs"]`) || strings.Contains(starts[2], "theirs") {
		t.Errorf("the children were started as\n%s", f.log())
	}
}

func TestSignInByPaste(t *testing.T) {
	f := openMCP(t)
	f.Press("down", "down", "s")
	f.Golden("mcp-sign-in")
	f.Press("ctrl+y", "ctrl+o")
	if copied := f.App.Clipboard(); len(f.opened) != 1 || copied != f.opened[0] || !strings.Contains(copied, "/authorize?") {
		t.Errorf("copied %q, opened %q", copied, f.opened)
	}
	f.Paste("http://localhost:49667/callback?code=demo&state=stale")
	f.Press("enter")
	f.Want("belongs to another sign-in", "state=stale")
	f.Press("ctrl+u")
	f.Paste("http://localhost:49667/callback?code=demo&state=soxfc5rnZrcxYjaoamFce8igpizAe3tW6Nql0lECqr8\n")
	f.Press("enter")
	f.Want("Signed in to guarded")
	f.Press("x", "y")
	f.Want("Needs sign-in")
}

func TestLackingRequestTurnsOffOneAction(t *testing.T) {
	f := openMCP(t, fake.Script(t, `{"request":{"subtype":"mcp_authenticate"},"response":{"subtype":"error","error_code":"unsupported_request"}}`))
	f.Press("down", "down", "s")
	f.Want("lacks the request", "c reconnect")
	f.WantNot("s sign in")
}

func TestFaultAndRetry(t *testing.T) {
	f := openMCP(t, "FAKE_CLAUDE=garbage")
	f.Golden("mcp-garbage")
	f.Press("r")
	if starts := strings.Count(f.log(), "claude "); starts != 2 {
		t.Errorf("%d starts", starts)
	}
}

func TestFormThenLink(t *testing.T) {
	f := openMCP(t)
	f.Press("down", "c")
	f.WaitFor("1 more waiting")
	f.Golden("mcp-form")
	f.Type("v")
	f.Press("ctrl+enter")
	f.Want("Name must be at least 2 characters")
	f.Type("1")
	f.Press("enter", "0", "tab", "tab", "tab", "right", "right", "down", "space", "right", "space", "right", "space", "enter", "enter")
	f.Golden("mcp-form-invalid")
	f.Press("space", "ctrl+enter", "enter")
	f.Golden("mcp-link")
	if len(f.opened) > 0 {
		t.Error("the link opened by itself")
	}
	f.Press("o", "enter")
	f.wantAnswers(`{"action":"accept","content":{"name":"v1","count":0,"draft":false,"track":"b","tags":["a","b"]}}`, `{"action":"accept"}`)
	if !slices.Equal(f.opened, []string{"https://example.com/confirm"}) {
		t.Errorf("opened %q", f.opened)
	}
}

func TestOmittedDiffersFromEmpty(t *testing.T) {
	f := openMCP(t, asking(t, question("a", formOf(`"empty":{"type":"string"},"omitted":{"type":"string"},"dropped":{"type":"number","default":1.5},"no":{"type":"boolean"}`))))
	f.Press("c")
	f.WaitFor("Question a")
	f.Press("ctrl+o", "down", "down", "ctrl+o", "down", "ctrl+o", "ctrl+enter")
	f.wantAnswers(`{"action":"accept","content":{"empty":"","no":false}}`)
}

func TestQueueAndWithdrawal(t *testing.T) {
	text := formOf(`"x":{"type":"string"}`)
	f := openMCP(t, asking(t, question("a", text), question("b", text), question("c", formOf(`"x":{"type":"object"}`)), question("d", `"mode":"url","url":"file:///etc/passwd"`)))
	f.Press("c")
	f.WaitFor("3 more waiting")
	f.Type("draft")
	f.client.Do(t.Context(), claude.Request{Subtype: "withdraw"}, nil)
	f.WaitFor("2 more waiting")
	f.Want("draft")
	f.Press("esc")
	f.Want("Question c", `"x" has the type "object"`)
	f.WantNot("Accept")
	f.Press("ctrl+enter", "enter", "enter")
	f.Want("only http and https")
	f.Press("o")
	f.wantAnswers(`{"action":"cancel"}`, `{"action":"decline"}`)
	f.client.Restart()
	f.WaitFor("s withdrew its request")
	if f.WantNot("Question d"); len(f.opened) > 0 {
		t.Errorf("opened %q", f.opened)
	}
}
