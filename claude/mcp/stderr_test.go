package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccdial/claude"
)

func TestAServerThatEndedIsGivenItsOwnWords(t *testing.T) {
	setup := &Setup{
		Folder:  claude.Folder{Dir: "/my project"},
		secrets: strings.NewReplacer("hunter2", "${KEY}"),
		logs:    t.TempDir(),
	}
	start := time.Now()
	log := func(server string, errors ...string) {
		var lines string
		for _, said := range errors {
			lines += fmt.Sprintf(`{"error":%q,"timestamp":%q}`+"\n", said, start.Add(time.Second).Format(time.RFC3339))
		}
		folder := filepath.Join(setup.logs, "-my-project", "mcp-logs-"+server)
		os.MkdirAll(folder, 0o700)
		os.WriteFile(filepath.Join(folder, "2027.jsonl"), []byte(lines), 0o600)
	}
	const failed = "Connection failed (CONNECTION_CLOSED): Connection closed"
	log("my-db", "Server stderr: at main.js\nError: no user hunter2\n\nNode.js v22\n", failed)
	log("quiet", "Server stderr: of an earlier try", failed, failed)

	servers := []Server{
		{Name: "my_db", Transport: "stdio", Error: endedEarly},
		{Name: "quiet", Transport: "stdio", Error: endedEarly},
	}
	setup.addStderr(t.Context(), servers, start)
	if got := servers[0].Error; got != "Connection closed: Error: no user ${KEY}" {
		t.Errorf("got %q", got)
	}
	if got := servers[1].Error; got != endedEarly {
		t.Errorf("got %q", got)
	}
}

func TestATypedTildeBecomesTheHomeVariable(t *testing.T) {
	draft, err := ParseDraft(`DIR=~/data python3 ~/bin/mcp.py "$HOME/a" '~/remote' a~`)
	got := strings.ReplaceAll(strings.Join(append(draft.Env, draft.Words...), " "), homeVariable(), "H")
	if err != nil || got != "DIR=H/data python3 H/bin/mcp.py H/a ~/remote a~" {
		t.Errorf("got %s, %v", got, err)
	}
}
