package footer

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	os.MkdirAll(filepath.Dir(path), 0o755)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestBranch(t *testing.T) {
	const commit = "1a2b3c4d5e6f708192a3b4c5d6e7f8091a2b3c4d\n"
	for _, c := range []struct{ head, rebasing, want string }{
		{"ref: refs/heads/feature/x\r\n", "", "feature/x"},
		{commit, "", "1a2b3c4 (detached)"},
		{commit, "refs/heads/topic\n", "topic (rebasing)"},
		{commit, "detached HEAD\n", "1a2b3c4 (detached)"},
		{"rubbish", "", ""},
		{"", "", ""},
		{"ref: refs/heads/.invalid\n", "", ""},
	} {
		dir := t.TempDir()
		write(t, dir+"/HEAD", c.head)
		write(t, dir+"/rebase-merge/head-name", c.rebasing)
		if got := branch(dir); got != c.want {
			t.Errorf("HEAD %q gives %q, want %q", c.head, got, c.want)
		}
	}
	// Both were made by git 2.56; the second has SHA-256 ids.
	for repository, want := range map[string]string{"branch": "feature/login", "detached": "6e355c8 (detached)"} {
		if got := branch("testdata/reftable/" + repository); got != want {
			t.Errorf("reftable gives %q, want %q", got, want)
		}
	}
}

func FuzzReftable(f *testing.F) {
	tables, _ := filepath.Glob("testdata/reftable/*/reftable/*.ref")
	for _, path := range tables {
		table, _ := os.ReadFile(path)
		f.Add(table)
	}
	f.Fuzz(func(t *testing.T, table []byte) {
		if target, ok := strings.CutPrefix(tableHead(table), "ref: "); ok && !strings.Contains(string(table), target) {
			t.Errorf("made up %q", target)
		}
	})
}

const (
	stamp    = `"timestamp":"2027-01-02T06:00:00.000Z"}` + "\n"
	prompt   = `{"type":"user","message":{"role":"user","content":"hi"},"permissionMode":"plan",` + stamp
	turnOn   = `{"type":"user","message":{"content":"<local-command-stdout>Ultracode on (this session only)</local-command-stdout>"},` + stamp
	entered  = `{"attachment":{"type":"ultra_effort_enter"},"type":"attachment",` + stamp
	exited   = `{"attachment": {"type": "ultra_effort_exit"}, "type": "attachment", ` + stamp
	imitated = `{"type":"user","message":{"content":[{"type":"tool_result","content":"<local-command-stdout>Ultracode on"}]},` +
		`"toolUseResult":{"permissionMode":"auto","attachment":{"type":"ultra_effort_enter"}},` + stamp
)

func TestTranscriptIsFollowed(t *testing.T) {
	path, bookmarks := filepath.Join(t.TempDir(), "s.jsonl"), t.TempDir()
	long := `"` + strings.Repeat("x", 300_000) + `"`
	filler := `{"type":"assistant","text":` + long + "}\n"
	whole := ""
	for i, step := range []struct {
		added, mode string
		ultracode   bool
	}{
		{imitated, "", false},
		{prompt + filler, "plan", false},
		{turnOn[:60], "plan", false},
		{turnOn[60:] + filler, "plan", true},
		{"not JSON\n" + exited + imitated, "plan", false},
		{strings.Replace(prompt, `"hi"},"permissionMode":"plan"`, long+`},"permissionMode":"dontAsk"`, 1), "dontAsk", false},
		{strings.Replace(imitated, `"tool_result"`, long, 1), "dontAsk", false},
		{entered + `{"type":"permission-mode","permissionMode":"auto"}` + "\n" + filler, "auto", true},
	} {
		whole += step.added
		write(t, path, whole)
		if mode, on := readTranscript(path, bookmarks, time.Now()).since(time.Time{}); mode != step.mode || on != step.ultracode {
			t.Errorf("step %d: mode %q, Ultracode %t", i, mode, on)
		}
	}

	write(t, path, strings.Repeat(" ", len(whole)-2000)+whole[len(whole)-2000:])
	if !readTranscript(path, bookmarks, time.Now()).ultracode {
		t.Error("what had been read was read again")
	}
	write(t, path, strings.Repeat(" ", len(whole)-1)+"\n")
	if readTranscript(path, bookmarks, time.Now()).ultracode {
		t.Error("a transcript of the same length was taken for the old one")
	}
	write(t, path, prompt)
	if mark := readTranscript(path, bookmarks, time.Now()); mark.ultracode || mark.mode != "plan" {
		t.Errorf("a replaced transcript gives %+v", mark)
	}

	write(t, path+"2", prompt)
	readTranscript(path+"2", bookmarks, time.Now().Add(2*bookmarkLife))
	if left, _ := os.ReadDir(bookmarks); len(left) != 1 {
		t.Errorf("bookmarks left: %v", left)
	}
}

func TestReadingATranscriptTakesLittleMemory(t *testing.T) {
	path, long := filepath.Join(t.TempDir(), "s.jsonl"), strings.Replace(prompt, "hi", strings.Repeat("x", 70_000), 1)
	write(t, path, strings.Repeat(prompt, 20_000)+strings.Repeat(long, 300))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	readTranscript(path, "", time.Now())
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 512<<10 {
		t.Errorf("it allocates %d bytes", used)
	}
}

func TestResumingForgetsModeAndUltracode(t *testing.T) {
	before := bookmark{mode: "plan", promptAt: 1000, ultracode: true, switchedAt: 1000}
	if mode, on := before.since(time.UnixMilli(2000)); mode != "" || on {
		t.Errorf("before a prompt: %q, %t", mode, on)
	}
	before.promptAt = 3000 // and no record that Ultracode ended
	if mode, on := before.since(time.UnixMilli(2000)); mode != "plan" || !on {
		t.Errorf("after a prompt: %q, %t", mode, on)
	}
}

func TestRunningSubagents(t *testing.T) {
	const interrupted = `{"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user for tool use]"}]}}` + "\n"
	for _, c := range []struct {
		meta, transcript string
		started          time.Duration
		want             int
	}{
		{`{}`, "", -time.Hour, 1},
		{`{"finished":false}`, interrupted + prompt, -time.Hour, 1},
		{`{}`, "", time.Hour, 0},
		{`{"finished":true}`, "", -time.Hour, 0},
		{`{"stoppedByUser":true}`, "", -time.Hour, 0},
		{`{"isObserver":true}`, "", -time.Hour, 0},
		{`{"agentType":`, "", -time.Hour, 0},
		{`{}`, prompt + interrupted + entered, -time.Hour, 0},
		{`{}`, `{"type":"assistant","isApiErrorMessage":true,"message":{"content":"API Error"}}`, -time.Hour, 0},
	} {
		dir := t.TempDir()
		write(t, dir+"/s/subagents/agent-a.meta.json", c.meta)
		write(t, dir+"/s/subagents/agent-a.jsonl", c.transcript)
		if got := runningSubagents(dir+"/s.jsonl", time.Now().Add(c.started)); got != c.want {
			t.Errorf("%+v counts %d", c, got)
		}
	}
}
