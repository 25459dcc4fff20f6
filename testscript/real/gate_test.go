//go:build linux

package real

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
)

// A toolCall is a call that the model is to make.
type toolCall struct {
	tool  string
	input map[string]string
}

func bash(command string) toolCall { return toolCall{"Bash", map[string]string{"command": command}} }

// makeCalls runs a headless session in which the model makes the calls one after
// another. Nobody answers there, so a call that would ask is refused. It returns
// what the model is told of each.
func (w *world) makeCalls(calls ...toolCall) []string { return w.makeCallsIn("default", calls...) }

// makeCallsIn is makeCalls in a permission mode.
func (w *world) makeCallsIn(mode string, calls ...toolCall) []string {
	var mutex sync.Mutex
	results := make([]string, len(calls))
	next := 0
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		body, _ := io.ReadAll(r.Body)
		if !readResults(body, results) || next == len(calls) {
			streamReply(reply, `{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`, "end_turn")
			return
		}
		input, _ := json.Marshal(calls[next].input)
		quoted, _ := json.Marshal(string(input))
		block := fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, next, calls[next].tool)
		streamReply(reply, block, `{"type":"input_json_delta","partial_json":`+string(quoted)+"}", "tool_use")
		next++
	}))
	defer server.Close()
	w.Setenv("ANTHROPIC_BASE_URL", server.URL)
	w.run("claude", "-p", "go", "--permission-mode", mode)

	mutex.Lock()
	defer mutex.Unlock()
	if next < len(calls) {
		w.Fatalf("only %d of %d calls were made", next, len(calls))
	}
	return results
}

// readResults notes the results in a request, and reports whether it offers tools.
func readResults(body []byte, results []string) bool {
	var request struct {
		Tools    []json.RawMessage
		Messages []struct{ Content json.RawMessage }
	}
	json.Unmarshal(body, &request)
	for _, message := range request.Messages {
		var blocks []struct {
			ID      string `json:"tool_use_id"`
			Content json.RawMessage
		}
		json.Unmarshal(message.Content, &blocks)
		for _, block := range blocks {
			var index int
			if _, err := fmt.Sscanf(block.ID, "toolu_%d", &index); err == nil {
				results[index] = string(block.Content)
			}
		}
	}
	return len(request.Tools) > 0
}

func (w *world) addGateRule(action, tool, kind, pattern string) {
	w.run("ccdial", "gate", "add", "--action", action, "--tool", tool, "--"+kind, pattern)
}

func exists(path string) bool {
	_, err := os.Lstat(place(path))
	return err == nil
}

// Each line runs under gate allows exactly when it runs under the same rules of Claude Code's own.
func TestGateAllowsWhatClaudeCodesOwnRulesWould(t *testing.T) {
	lines := []struct {
		command string
		runs    bool
	}{
		{"cp x copy", true},
		{"rm -rf build", true},
		{"git add x && git commit -m \"$(cat <<'EOF'\nAdd x\n\nIt was missing.\nEOF\n)\"", true},
		{"git init -q lib && ls lib", true},
		{`git commit --allow-empty -m "$(whoami)"`, false},
		{"cp -f x .claude/settings.json", false},
		{"cp x .git/hooks/pre-commit", false},
		{"cp -f x ~/.bashrc", false},
		{"(rm -rf .git)", false},
		{"cd .claude && rm settings.json", false},
		{"rm -rf /tmp/x ~/work", false},
		{"rm secrets/key", false},
		{"cd .claude", true}, // the shell stays there for the next call
		{"rm settings.json", false},
		{"rm ../secrets/key", false},
	}
	sandboxed(t, func(w *world) {
		w.trust("")
		w.write("~/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
		w.write("~/work/kept", "")
		w.write("secrets/key", "")
		w.write(".claude/settings.json", `{"permissions":{"deny":["Edit(secrets/**)"]}}`)
		w.run("git", "init", "-q")
		var calls []toolCall
		for i, line := range lines {
			// The quotes keep a refusal that repeats the command from looking like its output.
			calls = append(calls, bash(fmt.Sprintf("%s && echo 'ran'-%d", line.command, i)))
		}
		try := func(how string) {
			w.write("x", how)
			for i, result := range w.makeCalls(calls...) {
				ran := strings.HasSuffix(strings.TrimSuffix(result, `"`), fmt.Sprintf("ran-%d", i))
				if ran != lines[i].runs {
					w.Errorf("under %s, %q: ran is %v: %s", how, lines[i].command, ran, result)
				}
			}
		}

		w.write("~/.claude/settings.json",
			`{"permissions":{"allow":["Bash(cp *)","Bash(rm *)","Bash(cd *)","Bash(git *)","Bash(echo *)"]}}`)
		try("Claude Code's rules")

		w.write("~/.claude/settings.json", "{}")
		w.run("ccdial", "setup", "gate", "--yes")
		for _, pattern := range []string{"cp *", "rm *", "cd *", "git *", "echo *"} {
			w.addGateRule("allow", "Bash", "glob", pattern)
		}
		try("the gate's rules")
	})
}

func TestGateDeniesAndMatchesFromTheRoot(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.trust("")
		w.write("kept", "")
		w.write("key.pem", "")
		w.run("ccdial", "setup", "gate", "--yes")
		w.addGateRule("allow", "Bash", "glob", "git *")
		w.addGateRule("allow", "Write", "regex", "src/.*")
		w.addGateRule("deny", "Bash", "regex", "push.*--force")
		w.addGateRule("deny", "Bash", "glob", "rm *")
		w.addGateRule("deny", "Edit", "glob", ".env")
		w.addGateRule("deny", "Read", "glob", "*.pem")
		write := func(path string) toolCall {
			return toolCall{"Write", map[string]string{"file_path": place(path), "content": "x"}}
		}

		denied := []toolCall{
			bash("git push --force"), bash("echo kept | xargs sudo rm"), bash("sudo --user root rm kept"),
			bash("bash -c 'rm kept'"), bash("cat key.pem"), write("/project/src/.env"),
		}
		results := w.makeCalls(append(denied, write("/project/src/a"), write("~/src/a"))...)
		for i := range denied {
			w.want(results[i], "ccdial gate: rule")
		}
		if !exists("src/a") || exists("~/src/a") {
			w.Errorf("only the write inside the project should have run: %q", results[len(denied):])
		}
	})
}

func TestGateAllowsNothingUnderAManagedLock(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.trust("")
		w.run("ccdial", "setup", "gate", "--yes")
		w.addGateRule("allow", "Bash", "glob", "touch *")
		w.makeCalls(bash("touch before"))
		w.write("/etc/claude-code/managed-settings.json", `{"allowManagedPermissionRulesOnly":true}`)
		w.makeCalls(bash("touch after"))
		if !exists("before") || exists("after") {
			w.Errorf("only the call before the lock should have run:\n%s", w.run("ccdial", "gate", "log"))
		}
	})
}
