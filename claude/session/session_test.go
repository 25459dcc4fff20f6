package session

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"ccdial/internal/jsonl"
)

func write(t *testing.T, path, contents string) string {
	t.Helper()
	os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRunning(t *testing.T) {
	dir := t.TempDir()
	register := func(name any, entry string) { write(t, filepath.Join(dir, "sessions", fmt.Sprint(name)), entry) }
	register(fmt.Sprint(os.Getpid(), ".json"), `{"sessionId":"live","status":"waiting","waitingFor":"input needed"}`)
	register(fmt.Sprint(os.Getpid(), ".key"), `{"sessionId":"key"}`)
	register("2000000000.json", `{"sessionId":"killed"}`)
	register(fmt.Sprint(os.Getppid(), ".json"), `{"sessionId":"reused pid","procStart":"-1","startedAt":1000}`)
	if got := Running(dir); len(got) != 1 || got[0].ID != "live" || got[0].State != Waiting {
		t.Errorf("on %s got %+v", runtime.GOOS, got)
	}
}

func TestRecordedSession(t *testing.T) {
	all, _ := Files("testdata/claude")
	past, _ := Past("testdata/claude")
	if len(all) != 2 || all[0].ID != all[1].ID || len(past) != 1 {
		t.Fatalf("found %+v, of which sessions: %+v", all, past)
	}
	s := Summarize(past)[0]
	got := fmt.Sprintln(s.Title(), s.Prompt, s.Dir, s.Branch, s.Model, s.Active.Format("15:04"))
	if want := "Demo session Tidy up the demo project for me please /project main claude-opus-5-5 05:53\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestListGoesByMessagesAndNotByFileTimes(t *testing.T) {
	dir := t.TempDir()
	for day := 1; day <= 9; day++ {
		path := write(t, filepath.Join(dir, "projects", "p", fmt.Sprint(day, ".jsonl")),
			fmt.Sprintf(`{"type":"user","timestamp":"2020-01-0%dT00:00:00Z","message":{"content":"Hi"}}`, day))
		os.Chtimes(path, time.Time{}, time.Date(2021, 1, 10-day, 0, 0, 0, 0, time.UTC))
	}
	register := func(pid int, entry string) { write(t, filepath.Join(dir, "sessions", fmt.Sprint(pid, ".json")), entry) }
	register(os.Getpid(), `{"sessionId":"4","entrypoint":"cli"}`)
	register(os.Getppid(), `{"sessionId":"a child","entrypoint":"sdk-cli"}`)
	list, _ := List(dir, 2, nil)
	var got []string
	for _, l := range list {
		got = append(got, l.ID, l.State())
	}
	if want := "4 starting 9 ended 8 ended"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestTitles(t *testing.T) {
	const (
		echo   = `{"type":"user","message":{"content":"<command-name>/clear</command-name>"}}` + "\n"
		prompt = `{"type":"user","timestamp":"2027-01-01T00:00:00Z","message":{"content":[{"type":"text","text":"Fix\nit"}]}}` + "\n"
		custom = `{"type":"custom-title","customTitle":"Mine"}` + "\n"
		ai     = `{"aiTitle":"Theirs","type":"ai-title"}` + "\n"
	)
	padding := `{"type":"attachment","text":"` + strings.Repeat("x", 3*nearEnd) + "\"}\n"
	for i, test := range [][2]string{
		{echo + prompt, "Fix it"}, {padding + prompt + padding, "Fix it"}, {prompt + ai, "Theirs"},
		{prompt + custom + ai, "Mine"}, {custom + prompt + padding + prompt + ai, "Mine"}, {"", ""},
		{strings.Replace(prompt, `Fix\nit`, strings.Repeat("注文", 100), 1), strings.Repeat("注文", 66) + "注 …"},
		{strings.Replace(prompt, `\nit`, strings.Repeat(" ", 380)+"ghp_"+strings.Repeat("a1B2", 9), 1), "Fix …"},
	} {
		f := File{Path: write(t, filepath.Join(t.TempDir(), "s.jsonl"), test[0]), Size: int64(len(test[0]))}
		if got := Summarize([]File{f})[0].Title(); got != test[1] {
			t.Errorf("case %d: got %q, want %q", i, got, test[1])
		}
	}
}

func TestRename(t *testing.T) {
	f := File{ID: "s", Path: write(t, filepath.Join(t.TempDir(), "s.jsonl"), `{"type":"user","torn`)}
	write(t, f.titleFile(), `{"customTitle":"Old"}`)
	for _, bad := range []string{" ", "a\x1bb", strings.Repeat("x", 201)} {
		if Rename(f, bad) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
	if err := Rename(f, ` A "new"  name `); err != nil {
		t.Fatal(err)
	}
	want := `{"type":"user","torn
{"type":"custom-title","customTitle":"A \"new\" name","sessionId":"s"}
{"type":"agent-name","agentName":"A \"new\" name","sessionId":"s"}
`
	transcript, _ := os.ReadFile(f.Path)
	if second, _ := os.ReadFile(f.titleFile()); string(transcript) != want || jsonl.Field(second, "customTitle") != `A "new" name` {
		t.Errorf("got %s and %s", transcript, second)
	}
	os.Remove(f.Path)
	if Rename(f, "Gone") == nil {
		t.Error("a deleted transcript was made again")
	}
}

func TestProject(t *testing.T) {
	for _, test := range [][3]string{
		{"-src-shop", "/src/shop/web", "/src/shop"}, {"-src-shop", "/src/shop-api", ""},
		{"-src-shop", "/src", ""}, {"-caf----", "/café/🎉/x", "/café/🎉"}, {"C--src", `C:\src\web`, `C:\src`},
	} {
		if got := (File{Folder: test[0]}).Project(test[1]); got != test[2] {
			t.Errorf("%s in %s: got %s", test[1], test[0], got)
		}
	}
}
