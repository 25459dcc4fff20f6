package mcp

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"ccdial/claude"
	"ccdial/claude/fake"
	"ccdial/config"
	"ccdial/config/items"
	"ccdial/internal/jsonedit"
)

func TestMain(m *testing.M) { fake.TestMain(m) }

func value(t *testing.T, text string) *jsonedit.Value {
	t.Helper()
	v, err := jsonedit.ParseValue(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// survey looks at a trusted folder with one .mcp.json, below a folder with another.
func survey(t *testing.T, inner, settings, projectState string) *Setup {
	return Survey(config.Load(fake.Project(t, map[string]string{
		".mcp.json":             `{"mcpServers":{"above":{"command":"x"}}}`,
		".claude/settings.json": settings,
		".claude.json":          `{"projects":{"$PROJECT":{"hasTrustDialogAccepted":true` + projectState + `}}}`,
		"project/.mcp.json":     inner,
	})))
}

func TestOnlyApprovedServersMayStart(t *testing.T) {
	const servers = "\ufeff" + `{"mcpServers":{"a":{"command":"x"},"b":{"command":"x"}}}`
	for _, c := range []struct{ file, settings, state, want string }{
		{servers, `{}`, ``, "true [a b above] 0"},
		{servers, `{"enabledMcpjsonServers":["a","b"],"disabledMcpjsonServers":["b"]}`, ``, "true [b above] 0"},
		{servers, `{"enableAllProjectMcpServers":true}`, `,"disabledMcpjsonServers":["a"]`, "true [a] 0"},
		{`{"mcpServers":{"a":{},}}`, `{}`, ``, "true [above] 1"},
		{`{"mcpServers":{"a":{}},"x":` + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + `}`, `{}`, ``, "false [] 1"},
		{servers + strings.Repeat(" ", items.MaxFileSize), `{}`, ``, "false [] 1"},
	} {
		setup := survey(t, c.file, c.settings, c.state)
		if got := fmt.Sprint(setup.Folder.Servers, setup.Folder.Unapproved, len(setup.Problems)); got != c.want {
			t.Errorf("%.60s with %s: got %s, want %s", c.file, c.settings, got, c.want)
		}
	}
}

func TestApprove(t *testing.T) {
	got := withApproval(value(t, `{"disabledMcpjsonServers":["a","b"],"enabledMcpjsonServers":"c"}`), "a")
	if want := `{"disabledMcpjsonServers":["b"],"enabledMcpjsonServers":["c","a"]}`; got.String() != want {
		t.Errorf("got %s", got)
	}
}

func TestAwaitJoinsLiveAndHeldBackServers(t *testing.T) {
	setup := survey(t, `{"mcpServers":{"Db":{"command":"db","args":["--password","hunter2hunter2","a b"]}}}`, "{}", "")
	environ, _ := fake.Environ(t)
	client := claude.New(environ, setup.Folder.Dir, func(string) claude.Folder { return setup.Folder })
	defer client.Close()

	servers, err := Await(t.Context(), client, setup, time.Minute, "")
	var got []string
	for _, s := range servers {
		got = append(got, fmt.Sprint(s.Name, " ", s.Status, " ", s.Scope, " ", len(s.Tools)))
	}
	want := "above unapproved project 0, broken failed user 0, Db unapproved project 0, early connected local 2, " +
		"guarded needs-auth user 0, plugin:asker:asker connected plugin 2"
	if err != nil || strings.Join(got, ", ") != want {
		t.Fatalf("got %q, %v", got, err)
	}
	if want := `db --password [redacted-secret] "a b"`; servers[2].Target != want {
		t.Errorf("got %s, want %s", servers[2].Target, want)
	}
}

func TestPastedRedirect(t *testing.T) {
	const good = "http://localhost:5/callback?code=c&state=s"
	for pasted, want := range map[string]string{
		good: good,
		" 'localhost:5/callback?co\nde=c&state=s' ": good,
		"c":                                      "not an address",
		"https://example.com/authorize?state=s":  "holds no code",
		"http://localhost:5/?code=c&state=other": "another sign-in",
		"http://localhost:5/?error=denied":       "refused the sign-in: denied",
	} {
		got, err := Authorization{State: "s"}.redirect(pasted)
		if !strings.Contains(fmt.Sprint(got, err), want) {
			t.Errorf("%q: got %q, %v", pasted, got, err)
		}
	}
}

func TestOnlyWebLinksOpen(t *testing.T) {
	for link, want := range map[string]bool{"https://example.com/a?b": true, "HTTP://example.com": true,
		"file:///etc/passwd": false, "javascript:alert(1)": false, "-n https://a": false, "https:x": false, "https://a/\x1b": false} {
		if got := CheckLink(link) == nil; got != want {
			t.Errorf("%q: got %v", link, got)
		}
	}
}

func TestErrorNamesTheProgramOfAnOwnServer(t *testing.T) {
	setup := Survey(config.Load(fake.Project(t, map[string]string{
		".claude.json": `{"mcpServers":{"db":{"command":"db-mcp"}}}`,
	})))
	for said, want := range map[string]string{
		`Executable not found in $PATH: "stdio"`: `Executable not found in $PATH: "db-mcp"`,
		`EACCES: posix_spawn 'stdio'`:            `EACCES: posix_spawn 'db-mcp'`,
	} {
		servers := setup.join([]report{{Name: "db", Scope: "dynamic", Status: Failed, Error: said}})
		if got := servers[0].Error; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
