package usage

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ccdial/claude/session"
	"ccdial/claude/session/sessiontest"
)

var newYear = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

// A world is a Claude Code folder and a ledger.
type world struct {
	testing.TB
	Options
}

func newWorld(t testing.TB) world {
	dir := t.TempDir()
	return world{t, Options{ClaudeDir: dir, Ledger: filepath.Join(dir, "state", "usage.ledger"), Locks: filepath.Join(dir, "locks")}}
}

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) path(name string) string {
	return filepath.Join(w.ClaudeDir, "projects", "-src", name+".jsonl")
}

func (w world) write(name string, lines ...string) {
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o700))
	w.must(os.WriteFile(w.path(name), []byte(strings.Join(lines, "")), 0o600))
}

func (w world) generate(size int64, seed uint64) sessiontest.Tokens {
	want, err := sessiontest.Write(w.ClaudeDir, size, seed, newYear)
	w.must(err)
	return want
}

func (w world) load() *History {
	h, err := Load(context.Background(), w.Options)
	w.must(err)
	return h
}

func (w world) wantOutput(want int64) *History {
	w.Helper()
	h := w.load()
	if got := tokens(h).Output; got != want {
		w.Errorf("got %d output tokens, want %d", got, want)
	}
	return h
}

func tokens(h *History) sessiontest.Tokens {
	t := h.Report(Query{By: Day, Zone: time.UTC}).Total
	return sessiontest.Tokens{Input: t.Input, Output: t.Output, CacheCreation: t.CacheCreation, CacheRead: t.CacheRead}
}

func reply(id string, output int) string {
	return replyAt("2027-01-01T10:00:00Z", id, "claude-opus-5", fmt.Sprintf(`"output_tokens":%d`, output))
}

func replyAt(at, id, model, usage string) string {
	return fmt.Sprintf(`{"type":"assistant","timestamp":%q,"cwd":"/src/web","message":{"id":%q,"model":%q,"usage":{%s}}}`+"\n", at, id, model, usage)
}

func TestRecordedSession(t *testing.T) {
	h, _ := Load(context.Background(), Options{ClaudeDir: "../session/testdata/claude"})
	// Claude Code's own figures, from the session's cost-state record.
	want := Totals{Input: 22800, Output: 760, CacheCreation: 5700, CacheRead: 171000, Responses: 19, Cost: 0.1691}
	want.SubagentCost = 2 * want.Cost / 19 // the responses are all alike
	want.round()
	report := h.Report(Query{By: Session, Zone: time.UTC})
	if report.Total != want || len(report.Rows) != 1 || h.Skipped != (Lines{}) {
		t.Errorf("got %+v and skipped %+v, want %+v", report, h.Skipped, want)
	}
}

func TestGeneratedHistories(t *testing.T) {
	for seed := range uint64(4) {
		w := newWorld(t)
		want := w.generate(3_000_000, seed)
		cold, warm := w.load(), w.load()
		if tokens(cold) != want || cold.Skipped != (Lines{Unfinished: 1}) || !reflect.DeepEqual(cold, warm) {
			t.Errorf("seed %d: got %v, then %v, want %v; skipped %+v", seed, tokens(cold), tokens(warm), want, cold.Skipped)
		}
		for _, by := range Groupings {
			if got := warm.Report(Query{By: by, Zone: time.UTC}).Total.Output; got != want.Output {
				t.Errorf("seed %d: by %s the output is %d, want %d", seed, by, got, want.Output)
			}
		}
		w.must(os.RemoveAll(filepath.Join(w.ClaudeDir, "projects")))
		if got := tokens(w.load()); got != want {
			t.Errorf("seed %d: without transcripts got %v, want %v", seed, got, want)
		}
	}
}

func TestGrowingAtAnyByteGivesTheSameTotals(t *testing.T) {
	w := newWorld(t)
	want := w.generate(300_000, 9)
	files, _ := session.Files(w.ClaudeDir)
	contents := map[string][]byte{}
	for _, f := range files {
		contents[f.Path], _ = os.ReadFile(f.Path)
	}
	var h *History
	for part := 1; part <= 7; part++ {
		for path, whole := range contents {
			w.must(os.WriteFile(path, whole[:len(whole)*part/7], 0o600))
		}
		h = w.load()
	}
	if tokens(h) != want || h.Skipped != (Lines{Unfinished: 1}) {
		t.Errorf("got %v, want %v; skipped %+v", tokens(h), want, h.Skipped)
	}
}

func TestOnlyWhatWasAppendedIsRead(t *testing.T) {
	w := newWorld(t)
	padding := `{"type":"user","text":"` + strings.Repeat("x", 2000) + "\"}\n"
	w.write("s", reply("a", 1), padding)
	w.wantOutput(1)
	w.write("s", reply("z", 9), padding, reply("b", 20))
	w.wantOutput(21)
}

func TestReplacedTranscriptIsReadAgain(t *testing.T) {
	w := newWorld(t)
	w.write("s", reply("a", 1), "junk\n")
	w.wantOutput(1)
	w.write("s", reply("b", 20), reply("a", 1), reply("c", 300))
	w.wantOutput(321)
	w.write("s", reply("d", 4000))
	if h := w.wantOutput(4321); h.Skipped != (Lines{}) {
		t.Errorf("still counts %+v", h.Skipped)
	}
}

func TestTranscriptsChangingInMidScan(t *testing.T) {
	w := newWorld(t)
	for i := range 200 {
		w.write(fmt.Sprint(i), reply("shared", 5))
	}
	w.Progress = func(int64, int64) {
		os.Remove(w.path("150"))
		os.Truncate(w.path("160"), 0)
	}
	if h := w.wantOutput(5); len(h.Unreadable) > 0 {
		t.Error(h.Unreadable)
	}
}

func TestBadLinesAreCounted(t *testing.T) {
	w := newWorld(t)
	huge := strings.Replace(reply("huge", 20), `"usage"`, `"content":"`+strings.Repeat(`\"`, 3<<20)+`","usage"`, 1)
	w.write("s", "\ufeff", reply("a", 1), "\r\n", huge, `{"type":"novel"}`+"\n", "junk\n", reply("b", 1)[:90]+"\n",
		reply("absurd", 1<<40), "\x00\x00", reply("c", 300), strings.TrimSuffix(reply("d", 4000), "}\n"))
	if h := w.wantOutput(321); h.Skipped != (Lines{Damaged: 3, Unfinished: 1, Unknown: 1}) {
		t.Errorf("skipped %+v", h.Skipped)
	}
}

func TestForkIsNotChargedForItsParent(t *testing.T) {
	w := newWorld(t)
	w.write("z-parent", reply("a", 10))
	w.write("a-fork", reply("a", 10), reply("b", 1))
	w.must(os.Chtimes(w.path("z-parent"), time.Time{}, time.Unix(1e9, 0)))
	rows := w.load().Report(Query{By: Session, Zone: time.UTC}).Rows
	if len(rows) != 2 || rows[0].Key != "z-parent" || rows[0].Output != 10 || rows[0].Project != "/src" {
		t.Errorf("got %+v", rows)
	}
}

func TestParentThatOutlivesItsForkKeepsItsResponses(t *testing.T) {
	w := newWorld(t)
	marked := strings.Replace(reply("a", 10), "{", `{"session_id":"parent",`, 1)
	w.write("parent", marked)
	w.write("fork", marked)
	w.must(os.Chtimes(w.path("fork"), time.Time{}, time.Unix(1e9, 0)))
	if rows := w.load().Report(Query{By: Session, Zone: time.UTC}).Rows; len(rows) != 1 || rows[0].Key != "parent" {
		t.Errorf("got %+v", rows)
	}
}

func TestSessionThatWandersStaysInItsProject(t *testing.T) {
	w := newWorld(t)
	elsewhere := func(id string) string { return strings.Replace(reply(id, 1), "/src/web", "/tmp", 1) }
	w.write("s", reply("a", 1), elsewhere("b"))
	w.load()
	w.write("s", reply("a", 1), elsewhere("b"), elsewhere("c"))
	w.write("s/subagents/agent-1", elsewhere("d"))
	if rows := w.load().Report(Query{By: Project, Zone: time.UTC}).Rows; len(rows) != 1 || rows[0].Key != "/src" || rows[0].Output != 4 {
		t.Errorf("got %+v", rows)
	}
}

func TestUnlikelyTimesGiveWayToTheFiles(t *testing.T) {
	w := newWorld(t)
	for _, at := range []string{"9999-12-31T23:59:59Z", "0000-01-01T00:00:00Z", "soon"} {
		w.write(at[:4], replyAt(at, at, "m", `"output_tokens":1`))
		w.must(os.Chtimes(w.path(at[:4]), time.Time{}, newYear))
	}
	if rows := w.load().Report(Query{By: Day, Zone: time.UTC}).Rows; len(rows) != 1 || rows[0].Key != "2027-01-01" {
		t.Errorf("got %+v", rows)
	}
}

func TestRacingLoads(t *testing.T) {
	w := newWorld(t)
	var group sync.WaitGroup
	w.write("first", reply("first", 1))
	for i := range 3 {
		w.write(fmt.Sprint(i), reply(fmt.Sprint(i), 10))
		group.Go(func() {
			if h, _ := Load(context.Background(), w.Options); h.LedgerTrouble != nil {
				t.Error(h.LedgerTrouble)
			}
		})
	}
	group.Wait()
	w.must(os.RemoveAll(filepath.Join(w.ClaudeDir, "projects")))
	w.wantOutput(31)
}

func TestDamagedLedgerIsKeptAndRebuilt(t *testing.T) {
	w := newWorld(t)
	w.write("s", reply("a", 7))
	w.load()
	good, _ := os.ReadFile(w.Ledger)
	for i := range good {
		if _, condition, _ := decodeLedger(good[:i]); !condition.damaged {
			t.Fatalf("a ledger cut to %d bytes passes", i)
		}
	}
	bad := bytes.Replace(good, []byte("opus"), []byte("opux"), 1)
	w.must(os.WriteFile(w.Ledger, bad, 0o600))
	if h := w.wantOutput(7); h.LedgerTrouble == nil {
		t.Error("the damage went unreported")
	}
	if kept, _ := os.ReadFile((&ledger{path: w.Ledger, contents: bad}).damagedCopy()); !bytes.Equal(kept, bad) {
		t.Error("the damaged ledger is gone")
	}
	if h := w.wantOutput(7); h.LedgerTrouble != nil {
		t.Error(h.LedgerTrouble)
	}
}

func TestOneDamagedByteCostsAtMostOneBlock(t *testing.T) {
	const responses = 3 * responsesPerBlock
	w := newWorld(t)
	var lines []string
	for i := range responses {
		lines = append(lines, reply(fmt.Sprint(i), 1))
	}
	w.write("s", lines...)
	good := encodeLedger(w.load())
	for i := range good {
		bad := bytes.Clone(good)
		bad[i] ^= byte(1 + i%255)
		h, condition, err := decodeLedger(bad)
		if err != nil || !condition.damaged || h.marks != nil {
			t.Fatalf("byte %d: got %+v, %v", i, condition, err)
		}
		h.misses = h.findCacheMisses()
		total := h.Report(Query{By: Model, Zone: time.UTC}).Total
		if total.Output != total.Responses || total.Responses < responses-responsesPerBlock || total.Unpriced > 0 {
			t.Fatalf("byte %d: got %+v", i, total)
		}
	}
}

func TestOneDamagedByteOfVersion1CostsAtMostOneResponse(t *testing.T) {
	good, _ := os.ReadFile("testdata/version1.ledger")
	for i := range good {
		bad := bytes.Clone(good)
		bad[i] ^= byte(1 + i%255)
		if h, _, err := decodeLedger(bad); err != nil || len(h.responses) < 18 || len(h.responses) > 19 {
			t.Fatalf("byte %d: got %+v, %v", i, h, err)
		}
	}
}

func FuzzLedger(f *testing.F) {
	first, _ := os.ReadFile("testdata/version1.ledger")
	h, _, _ := decodeLedger(first)
	f.Add(first)
	f.Add(encodeLedger(h))
	f.Fuzz(func(t *testing.T, contents []byte) {
		h, _, err := decodeLedger(contents)
		if err != nil {
			return
		}
		again, condition, err := decodeLedger(encodeLedger(h))
		if err != nil || condition.damaged || !slices.Equal(again.responses, h.responses) {
			t.Errorf("saved and read again, it is %+v, %v", condition, err)
		}
	})
}

func TestNewerLedgerIsLeftAlone(t *testing.T) {
	w := newWorld(t)
	w.write("s", reply("a", 7))
	w.load()
	const newer = "ccdial usage ledger 3\nwho knows"
	w.must(os.WriteFile(w.Ledger, []byte(newer), 0o600))
	h := w.wantOutput(7)
	if after, _ := os.ReadFile(w.Ledger); string(after) != newer || !strings.Contains(fmt.Sprint(h.LedgerTrouble), "newer ccdial") {
		t.Errorf("the ledger holds %q, and the trouble is %v", after, h.LedgerTrouble)
	}
}

// The file was written by the first release, from the recorded session, and must open in every later one.
func TestVersion1GainsWhatTheTranscriptsStillHold(t *testing.T) {
	w := newWorld(t)
	contents, _ := os.ReadFile("testdata/version1.ledger")
	w.must(os.MkdirAll(filepath.Dir(w.Ledger), 0o700))
	w.must(os.WriteFile(w.Ledger, contents, 0o600))

	// One of its 19 responses, at $0.0089 each, turns out to have been kept to the US and advised.
	recorded, _ := filepath.Glob("../session/testdata/claude/projects/*/*.jsonl")
	transcript, _ := os.ReadFile(recorded[0])
	id := regexp.MustCompile(`msg_\w+`).Find(transcript)
	w.write("s", replyAt("2027-01-02T00:00:00Z", string(id), "claude-opus-5-5", `"output_tokens":40,"inference_geo":"us",`+
		`"iterations":[{"type":"advisor_message","model":"claude-opus-5","input_tokens":200000}]`))
	for range 2 {
		h := w.load()
		total := h.Report(Query{By: Day, Zone: time.UTC}).Total
		if total.Cost != 1.26999 || total.Responses != 20 || h.LedgerTrouble != nil {
			t.Errorf("got %+v, %v", total, h.LedgerTrouble)
		}
		w.must(os.RemoveAll(w.path("s")))
	}
}

func BenchmarkColdScan(b *testing.B) {
	const size = 50_000_000
	w := newWorld(b)
	w.generate(size, 1)
	w.Ledger = ""
	b.SetBytes(size)
	for b.Loop() {
		w.load()
	}
}
