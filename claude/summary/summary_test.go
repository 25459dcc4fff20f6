package summary

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"ccdial/claude"
	"ccdial/claude/fake"
)

func TestMain(m *testing.M) { fake.TestMain(m) }

type fixture struct {
	*Service
	options Options
	now     time.Time
	log     func() string
}

func newFixture(t *testing.T) *fixture {
	environ, log := fake.Environ(t)
	client := claude.New(environ, t.TempDir(), nil)
	t.Cleanup(client.Close)
	f := &fixture{options: Options{true, 10 * time.Minute, 2, "haiku"}, now: time.Unix(1e9, 0), log: log}
	f.Service = New(client, t.TempDir(), func() Options { return f.options }, func() time.Time { return f.now })
	return f
}

func saying(text string) func() (string, error) { return func() (string, error) { return text, nil } }

func TestOffSpendsNothing(t *testing.T) {
	f := newFixture(t)
	f.options.Enabled = false
	if _, err := f.Summarize(t.Context(), "s", saying("hi")); err != ErrOff || f.log() != "" {
		t.Errorf("got %v after %q", err, f.log())
	}
}

func TestCachedUntilStale(t *testing.T) {
	f := newFixture(t)
	for _, step := range []struct {
		wait  time.Duration
		calls int
	}{{0, 1}, {9 * time.Minute, 1}, {time.Minute, 2}} {
		f.now = f.now.Add(step.wait)
		summary, err := f.Summarize(t.Context(), "s", saying("export DB_PASSWORD=hunter2hunter2\n"+strings.Repeat("é ", 1<<20)))
		if calls := strings.Count(f.log(), "claude "); err != nil || summary.Text == "" || calls != step.calls {
			t.Fatalf("after %v: %v, %v, %d calls", step.wait, summary, err, calls)
		}
	}
	log := f.log()
	if strings.Contains(log, "hunter2") || len(log) > 130<<10 || !strings.Contains(log, "--no-session-persistence --tools  --disable") {
		t.Errorf("sent %d bytes: %.600s", len(log), log)
	}
}

func TestNewerCacheIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	const newer = `{"version":2,"text":"later"}`
	os.WriteFile(f.path("s"), []byte(newer), 0o600)
	summary, err := f.Summarize(t.Context(), "s", saying("hi"))
	if kept, _ := os.ReadFile(f.path("s")); err != nil || summary.Text == "later" || string(kept) != newer {
		t.Errorf("got %v, %v and %s", summary, err, kept)
	}
}

func TestLimitsConcurrentWork(t *testing.T) {
	f := newFixture(t)
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	for _, step := range []struct {
		session string
		want    error
	}{{"a", nil}, {"a", context.Canceled}, {"b", nil}, {"c", context.Canceled}} {
		if err := f.acquire(impatient, step.session); !errors.Is(err, step.want) {
			t.Fatalf("%s: got %v, want %v", step.session, err, step.want)
		}
	}
	go f.release("a")
	if err := f.acquire(t.Context(), "c"); err != nil {
		t.Error(err)
	}
}
