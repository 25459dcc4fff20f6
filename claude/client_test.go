package claude_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"ccdial/claude"
	"ccdial/claude/fake"
)

func TestMain(m *testing.M) { fake.TestMain(m) }

func trusted(dir string) claude.Folder { return claude.Folder{Dir: dir, Trusted: true, Servers: true} }

func untrusted(dir string) claude.Folder { return claude.Folder{Dir: dir} }

func start(t *testing.T, survey func(string) claude.Folder, variables ...string) (*claude.Client, func() string) {
	environ, log := fake.Environ(t, variables...)
	client := claude.New(environ, t.TempDir(), survey)
	t.Cleanup(client.Close)
	return client, log
}

func TestOneLazyChildServesEveryone(t *testing.T) {
	client, log := start(t, trusted)
	if client.Started() || log() != "" {
		t.Fatal("a child was started before it was needed")
	}
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			info, err := client.Info(t.Context())
			if err != nil {
				t.Error(err)
				return
			}
			got := []any{info.Version, info.Model, info.Effort, info.Account.String(), len(info.Commands), info.Agents[3].Model, info.Models[1].Efforts[4]}
			want := []any{"2.1.328", "claude-opus-5-5", "medium", "API key from ANTHROPIC_API_KEY", 3, "haiku", "max"}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
	callers.Wait()
	if n := strings.Count(log(), "claude "); n != 1 {
		t.Errorf("%d children were started", n)
	}
}

func TestFlagsFollowTrust(t *testing.T) {
	const guards = `"disableAllHooks":true,"cleanupPeriodDays":36500`
	for want, folder := range map[string]claude.Folder{
		`claude --setting-sources user --strict-mcp-config --settings {` + guards + `} -p`: {Servers: true},
		`claude --strict-mcp-config --settings {` + guards + `} -p`:                        {Trusted: true},
		`claude --settings {` + guards + `,"disabledMcpjsonServers":["a"]} -p`:             {Trusted: true, Servers: true, Unapproved: []string{"a"}},
	} {
		client, log := start(t, func(dir string) claude.Folder { folder.Dir = dir; return folder })
		if err := client.Do(t.Context(), claude.Request{Subtype: "mcp_status"}, nil); err != nil {
			t.Fatal(err)
		}
		if !strings.HasPrefix(log(), want) || !strings.Contains(log(), "--no-session-persistence") {
			t.Errorf("%+v: started as %s", folder, log())
		}
	}
}

func TestFactsComeWithoutAProjectThatCouldRunCode(t *testing.T) {
	for _, folder := range []claude.Folder{
		{Trusted: true, Servers: true, Helpers: []string{"apiKeyHelper"}},
		{Trusted: true, Servers: true, SetsVariables: true},
	} {
		client, log := start(t, func(dir string) claude.Folder { folder.Dir = dir; return folder })
		info, err := client.Info(t.Context())
		if err != nil || !info.WithoutProject {
			t.Errorf("%+v: Info = %+v, %v", folder, info, err)
		}
		client.Title(t.Context(), "text")
		client.ContextUse(t.Context(), "id", t.TempDir())
		if n := strings.Count(log(), "claude --setting-sources user --strict-mcp-config"); n != 3 {
			t.Errorf("%+v: %d of 3 children read no project:\n%s", folder, n, log())
		}
		client.Do(t.Context(), claude.Request{Subtype: "mcp_status"}, nil)
		if strings.Contains(log(), `"apiKeyHelper":""}`) != (folder.Helpers != nil) {
			t.Errorf("%+v: started as\n%s", folder, log())
		}
	}
}

func TestServersStartOnlyWhenAskedAbout(t *testing.T) {
	client, log := start(t, trusted, "FAKE_CLAUDE=subscriber")
	_, limitsErr := client.Limits(t.Context())
	_, infoErr := client.Info(t.Context())
	serversErr := client.Do(t.Context(), claude.Request{Subtype: "mcp_status"}, nil)
	_, laterErr := client.Info(t.Context())
	if err := errors.Join(limitsErr, infoErr, serversErr, laterErr); err != nil {
		t.Fatal(err)
	}
	var starts []string
	for line := range strings.Lines(log()) {
		if flags, _, isStart := strings.Cut(line, " --settings "); isStart {
			starts = append(starts, flags)
		}
	}
	want := []string{"claude --setting-sources user --strict-mcp-config", "claude --strict-mcp-config", "claude"}
	if !reflect.DeepEqual(starts, want) {
		t.Errorf("started as %q, want %q", starts, want)
	}
}

func TestFaultsAreToldApart(t *testing.T) {
	for variable, want := range map[string]error{
		"PATH=/nowhere":       claude.ErrMissing,
		"FAKE_CLAUDE=old":     claude.ErrTooOld,
		"FAKE_CLAUDE=hung":    claude.ErrHung,
		"FAKE_CLAUDE=crash":   claude.ErrCrashed,
		"FAKE_CLAUDE=garbage": claude.ErrGarbled,
	} {
		variables := []string{variable}
		if want == claude.ErrHung {
			variables = append(variables, claude.TimeoutVariable+"=100ms")
		}
		client, _ := start(t, untrusted, variables...)
		_, fromChild := client.Info(t.Context())
		fromCommand := client.Run(t.Context(), claude.Quick, []string{"plugin", "list"}, new(struct{}))
		if !errors.Is(fromChild, want) || !errors.Is(fromCommand, want) {
			t.Errorf("%s: got %v and %v, want %v", variable, fromChild, fromCommand, want)
		}
	}
}

func TestSignedOutSpendsNothing(t *testing.T) {
	client, log := start(t, trusted, "FAKE_CLAUDE=signed-out")
	if info, err := client.Info(t.Context()); err != nil || !info.Account.SignedOut() {
		t.Errorf("Info = %+v, %v", info.Account, err)
	}
	_, limits := client.Limits(t.Context())
	_, title := client.Title(t.Context(), "a long enough opening")
	_, complete := client.Complete(t.Context(), t.TempDir(), "haiku", "x", "y")
	for _, err := range []error{limits, title, complete} {
		if !errors.Is(err, claude.ErrSignedOut) {
			t.Errorf("got %v", err)
		}
	}
	if strings.Contains(log(), "generate_session_title") {
		t.Error("a title was asked for")
	}
}

func TestUnknownRequestCostsOnlyItself(t *testing.T) {
	client, _ := start(t, trusted, fake.Script(t,
		`{"request":{"subtype":"get_settings"},"response":{"subtype":"error","error":"Unsupported control request subtype: get_settings"}}`))
	info, err := client.Info(t.Context())
	if err != nil || info.Version == "" || info.Model != "" || !client.Lacks("get_settings") || client.Lacks("mcp_status") {
		t.Errorf("Info = %+v, %v", info, err)
	}
}

func TestDeadChildIsReplaced(t *testing.T) {
	client, log := start(t, trusted, fake.Script(t, `{"request":{"subtype":"get_usage"},"exit":3}`))
	if _, err := client.Limits(t.Context()); !errors.Is(err, claude.ErrCrashed) || !strings.Contains(err.Error(), "exit status 3") {
		t.Fatalf("got %v", err)
	}
	if _, err := client.Info(t.Context()); err != nil || strings.Count(log(), "claude ") != 2 {
		t.Errorf("got %v after\n%s", err, log())
	}
}

func TestLimits(t *testing.T) {
	client, _ := start(t, trusted, "FAKE_CLAUDE=subscriber")
	limits, err := client.Limits(t.Context())
	if err != nil || limits.Plan != "max" || len(limits.Windows) != 3 {
		t.Fatalf("got %+v, %v", limits, err)
	}
	first, last := limits.Windows[0], limits.Windows[2]
	if first.Percent != 42 || !first.ResetsAt.Equal(time.Date(2030, 1, 1, 17, 0, 0, 0, time.UTC)) || last != (claude.Window{Name: "Week, Fable"}) {
		t.Errorf("got %+v", limits)
	}
}

func TestContextUseAndTitle(t *testing.T) {
	client, log := start(t, trusted)
	use, err := client.ContextUse(t.Context(), "--help", t.TempDir())
	if err != nil || use.Tokens != 14422 || use.Max != 1000000 || len(use.Parts) != 4 {
		t.Errorf("got %+v, %v", use, err)
	}
	if !strings.Contains(log(), "--strict-mcp-config") || !strings.Contains(log(), "--resume=--help") {
		t.Errorf("started as %s", log())
	}
	if title, err := client.Title(t.Context(), "Please tidy all of this"); title != "Tidy the demo project" {
		t.Errorf("got %q, %v", title, err)
	}
	if _, err := client.Title(t.Context(), "hi"); err == nil {
		t.Error("no title is no error")
	}
}

func TestQuestionsQueueAndSettleOnce(t *testing.T) {
	ask := func(id string) string {
		return `{"type":"control_request","request_id":"` + id + `","request":{"subtype":"elicitation","message":"` + id + `"}}`
	}
	client, log := start(t, trusted, fake.Script(t, `{"request":{"subtype":"ask"},"response":{"subtype":"success"},"then":[`+
		ask("a")+","+ask("b")+","+ask("c")+`,{"type":"control_cancel_request","request_id":"b"}]}`))
	sync := func() {
		if _, err := client.Info(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	client.Do(t.Context(), claude.Request{Subtype: "ask"}, nil)
	sync()
	open := client.Questions.Open()
	if len(open) != 2 || open[0].Message != "a" || open[1].Message != "c" {
		t.Fatalf("open: %+v", open)
	}
	first := client.Questions.Answer(t.Context(), open[0], claude.Answer{Action: "decline"})
	second := client.Questions.Answer(t.Context(), open[0], claude.Answer{Action: "accept"})
	sync()
	if first != nil || second != claude.ErrWithdrawn || strings.Count(log(), `"action"`) != 1 {
		t.Errorf("got %v and %v after\n%s", first, second, log())
	}
	client.Restart()
	for len(client.Questions.Open()) > 0 {
		<-client.Questions.Changed()
	}
}

func TestAnOversizedQuestionIsRefused(t *testing.T) {
	question := `{"type":"control_request","request_id":"q","request":{"subtype":"elicitation","message":"` +
		strings.Repeat("x", 300<<10) + `"}}`
	client, _ := start(t, trusted,
		fake.Script(t, `{"request":{"subtype":"ask"},"response":{"subtype":"success"},"then":[`+question+`]}`))
	client.Do(t.Context(), claude.Request{Subtype: "ask"}, nil)
	_, err := client.Info(t.Context()) // its answer follows the question
	if open := client.Questions.Open(); err != nil || len(open) > 0 {
		t.Errorf("%d are open, %v", len(open), err)
	}
}

func TestCloseEndsWorkInFlight(t *testing.T) {
	client, _ := start(t, trusted, "FAKE_CLAUDE=hung", claude.TimeoutVariable+"=1h")
	var callers sync.WaitGroup
	callers.Go(func() { client.Info(context.Background()) })
	callers.Go(func() { client.Run(context.Background(), claude.Download, []string{"plugin", "list"}, nil) })
	for !client.Started() {
		time.Sleep(time.Millisecond)
	}
	client.Close()
	callers.Wait()
	if _, err := client.Info(t.Context()); err == nil {
		t.Error("a closed client started a child")
	}
}
