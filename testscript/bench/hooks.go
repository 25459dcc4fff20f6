//go:build linux

package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

func measureHooks(b *bench) {
	const command = "git add -A && git commit -m 'Fix the parser' && go test ./config/... | tail -20"
	small := b.withGateRules(100)
	large := b.withGateRules(100)
	many := b.withGateRules(1000)
	large.logCalls(1_000_000)
	seasoned := b.withRules(250)
	seasoned.writeState(200)
	seasoned.writeGateRules(100)

	ours := small.hookCall("100 rules", command)
	logged := large.hookCall("100 rules, a million logged calls", command)
	edit := small.hookEvent("100 rules, a file edit", `"hook_event_name":"PreToolUse","tool_name":"Write",`+
		`"tool_input":{"file_path":"`+small.project+`/src/app/main.go","content":"`+strings.Repeat(`package main\n`, 800)+`"}`, `"allow"`)
	alert := small.hookEvent("An alert", `"hook_event_name":"Stop","last_assistant_message":"Done."`, "terminalSequence")
	alert.env = []string{"TERM=xterm-kitty"}
	b.compare("One hook call, logging included, where only the last rules match", 300,
		small.floor(), ours, logged, edit, alert, many.hookCall("1,000 rules", command),
		seasoned.hookCall("100 rules, beside 250 of Claude Code's and 1 MB in .claude.json", command))

	first := large.ccdial("`gate list`, counting the whole log", "gate", "list")
	again := large.ccdial("`gate log`", "gate", "log")
	first.before = func() { os.Remove(filepath.Join(large.home, ".local/state/ccdial/approvals-summary.json")) }
	search := large.ccdial("`gate log WORD`, for the oldest call", "gate", "log", "tool0 run 0")
	search.want = "tool0 run 0"
	b.compare("Reading a log of a million calls", 5, first, again, search, large.floor())

	measureLargeEvents(b)
	measurePromptHook(b)
	measureForwarding(b)
	measureRelay(b)
}

// measureLargeEvents shows whether memory follows the size of an MCP tool's data, whatever its shape.
func measureLargeEvents(b *bench) {
	const size = 10e6
	w := b.withGateRules(100)
	event := func(name, event, member, data string) *rival {
		const fields = `"hook_event_name":%q,"tool_name":"mcp__db__query",%q:{"data":%s}`
		return w.hookEvent(name, fmt.Sprintf(fields, event, member, data), "")
	}
	text := `"` + strings.Repeat(`A line.\n `, size/10) + `"`
	numbers := "[" + strings.Repeat("1,", size/2) + "1]"
	b.compare("A hook call with 10 MB from an MCP tool", 5,
		event("Its input is one text", "PreToolUse", "tool_input", text),
		event("Its input is five million numbers", "PreToolUse", "tool_input", numbers),
		event("Its result is five million numbers", "PostToolUse", "tool_response", numbers))
}

// measurePromptHook times the hook that notes what other programs have changed.
func measurePromptHook(b *bench) {
	const prompt = `{"hook_event_name": "UserPromptSubmit", "session_id": "s%d", "cwd": %q, "prompt": "hi"}`
	w := footerWorld(b)
	first := w.ccdial("A session's first", "hook")
	session := 0
	first.before = func() {
		session++
		first.stdin = fmt.Sprintf(prompt, session, w.project)
	}
	later := w.ccdial("A later one", "hook")
	later.stdin = fmt.Sprintf(prompt, 0, w.project)
	b.compare("The hook at a prompt", 200, w.floor(), first, later)
}

// measureForwarding times the hook alone: nothing waits for the process that it leaves behind.
func measureForwarding(b *bench) {
	alert := func(name, preferences string) *rival {
		w := b.newWorld()
		w.write("home/.config/ccdial/settings.json", preferences)
		w.write("home/.local/state/ccdial/focus/1", "unfocused")
		hook := w.hookEvent(name, `"hook_event_name":"Stop"`, "terminalSequence")
		hook.env = []string{"TERM=xterm-kitty", "CCDIAL_RUN=1"}
		return hook
	}
	b.compare("An alert that is also forwarded", 40,
		alert("To a command that takes a second", `{"notifications": {"command": "sleep 1"}}`),
		alert("Not forwarded", "{}"))
}

func (b *bench) withGateRules(count int) *world {
	w := b.newWorld()
	w.writeGateRules(count)
	return w
}

// writeGateRules writes rules of all three kinds in equal parts.
func (w *world) writeGateRules(count int) {
	last := []string{
		`{"tool":"Bash","regex":"^git (add|commit) ","action":"allow"}`, `{"tool":"Bash","glob":"go test *","action":"allow"}`,
		`{"tool":"Bash","literal":"tail -20","action":"allow"}`, `{"tool":"Edit|Write","glob":"src/**","action":"allow"}`,
	}
	var rules []string
	for i := range count - len(last) {
		pattern := [...]string{`"literal":"tool%d run"`, `"glob":"tool%d * --force"`, `"regex":"^tool%d (build|test)( -[a-z]+)*$"`}[i%3]
		action := [...]string{"allow", "deny", "allow", "ask"}[i%4]
		tool := [...]string{"Bash", "Bash", "Bash", "Bash", "Edit|Write"}[i%5]
		rules = append(rules, fmt.Sprintf(`{"name":"rule %d","tool":%q,`+pattern+`,"action":%q}`, i, tool, i, action))
	}
	w.write("home/.config/ccdial/settings.json", `{"gate":{"rules":[`+strings.Join(append(rules, last...), ",\n")+"]}}")
}

func (w *world) hookEvent(name, fields, want string) *rival {
	r := w.ccdial(name, "hook")
	r.stdin = `{"session_id":"43641ada","cwd":"` + w.project + `","permission_mode":"default",` + fields + "}"
	r.want = want
	return r
}

func (w *world) hookCall(name, command string) *rival {
	return w.hookEvent(name, `"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"`+command+`"}`, `"allow"`)
}

// logCalls fills the gate log with variations on a line that the hook wrote.
func (w *world) logCalls(count int) {
	w.hookCall("", "tail -20").once()
	path := filepath.Join(w.home, ".local/state/ccdial/approvals.jsonl")
	line, err := os.ReadFile(path)
	must(err)
	before, after, _ := strings.Cut(string(line), "tail -20")
	file, err := os.Create(path)
	must(err)
	out := bufio.NewWriter(file)
	for i := range count {
		fmt.Fprintf(out, "%stool%d run %d%s", before, i%100, i, after)
	}
	must(out.Flush())
	must(file.Close())
}

// measureRelay times a key's echo from a stand-in for claude, with and without run between.
func measureRelay(b *bench) {
	w := b.newWorld()
	claude := w.write("bin/claude", "#!/bin/sh\nPATH=/usr/bin:/bin\nstty raw -echo\nprintf ready\nexec cat\n")
	must(os.Chmod(claude, 0o755))
	direct := w.rival("Directly", claude)
	relayed := w.ccdial("Through `run`", "run")
	relayed.env = []string{"PATH=" + filepath.Dir(claude)}
	for _, r := range []*rival{direct, relayed} {
		d, _ := r.open("ready")
		defer d.Close()
		r.sample = func() sample {
			time.Sleep(time.Millisecond) // keys come to a process that is asleep
			cpu := d.cpu()
			latency, _ := d.press("x")
			return sample{latency, d.cpu() - cpu, highWaterMark(d.Pid())}
		}
	}
	b.compare("From a key to its echo", 300, relayed, direct)
}
