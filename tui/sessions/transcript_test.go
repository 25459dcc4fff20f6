package sessions

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccdial/claude/session"
	"ccdial/claude/session/sessiontest"
	"ccdial/tui/tuitest"
)

type viewing struct {
	*tuitest.Screen
	page *Transcript
}

func open(t *testing.T, home *sessiontest.Home, path string, height int) viewing {
	files, _ := session.Past(filepath.Join(path, "..", "..", ".."))
	page := NewTranscript(session.Summarize(files[:1])[0], NewTranscriptEnv(home.Config, home.Now))
	return viewing{tuitest.ShowPage(t, 80, height, page), page}
}

func (v viewing) poll() {
	for range 5 {
		v.Advance(200 * time.Millisecond)
	}
}

// top returns the first rows of the text.
func (v viewing) top() string {
	rows := strings.Split(v.String(), "\n")[3:9]
	for i := range rows {
		rows[i] = strings.TrimRight(rows[i], " ↑")
	}
	return strings.Join(rows, "\n")
}

func chat(home *sessiontest.Home, from, to int) (path string) {
	for i := from; i < to; i++ {
		path = home.Say("s", sessiontest.Prompt(fmt.Sprintf("question %d.", i)), sessiontest.Reply(fmt.Sprintf("answer %d.", i)))
	}
	return path
}

func TestRecordedSession(t *testing.T) {
	home := sessiontest.NewHome(t)
	home.Write(".claude/settings.json", `{"showMessageTimestamps": true, "timeFormat": "24-hour-utc"}`)
	v := open(t, home, "../../claude/session/testdata/claude/projects/-project/43641ada-03fa-4101-90c9-ab224f222eb0.jsonl", 50)
	v.Golden("transcript-end")
	v.Press("home")
	v.Golden("transcript-start")

	v.Press("a")
	v.Want("general-purpose: Read the readme")
	v.Press("enter")
	v.Want("Read /project/README.md", "Subagent")
	v.Press("esc")
	v.Want("Demo session")
}

func TestFollowingAndPausing(t *testing.T) {
	home := sessiontest.NewHome(t)
	home.Run("s", "idle")
	v := open(t, home, chat(home, 0, 30), 24)
	chat(home, 30, 31)
	v.poll()
	v.Want("answer 30.", "Following")

	v.Press("pgup")
	place := v.top()
	chat(home, 31, 40)
	v.poll()
	v.Resize(60, 30)
	v.Resize(80, 24)
	if v.top() != place {
		t.Errorf("the reading position moved from\n%s\nto\n%s", place, v.top())
	}
	v.Press("ctrl+end")
	chat(home, 40, 41)
	v.poll()
	v.Want("answer 40.", "Following")
}

func TestAutoScrollOffJumpsOnce(t *testing.T) {
	home := sessiontest.NewHome(t)
	home.Run("s", "idle")
	home.Write(".claude/settings.json", `{"autoScrollEnabled": false}`)
	v := open(t, home, chat(home, 0, 30), 24)
	for i := 30; i < 32; i++ {
		chat(home, i, i+1)
		v.poll()
		v.WantNot(fmt.Sprint("answer ", i))
		v.Press("ctrl+end")
		v.Want(fmt.Sprint("answer ", i))
	}
}

func TestPagingReachesEveryLine(t *testing.T) {
	home := sessiontest.NewHome(t)
	const turns = 300
	v := open(t, home, chat(home, 0, turns), 60)
	if len(v.page.items) > turns {
		t.Errorf("opening read %d entries", len(v.page.items))
	}
	pageThrough := func(key string, order func(int) int) {
		for i := range turns {
			if want := fmt.Sprintf("answer %d.", order(i)); !strings.Contains(v.String(), want) {
				v.Press(key)
				v.Want(want)
			}
		}
	}
	pageThrough("pgup", func(i int) int { return turns - 1 - i })
	v = open(t, home, v.page.session.Path, 60)
	v.Press("home")
	pageThrough("pgdown", func(i int) int { return i })
}

func TestObservedTimes(t *testing.T) {
	home := sessiontest.NewHome(t)
	home.Run("s", "busy")
	home.Write(".claude/settings.json", `{"showMessageTimestamps": true, "prefersReducedMotion": true, "timeFormat": "%T"}`)
	const unstamped = `,"timestamp":null`
	v := open(t, home, home.Say("s", sessiontest.Prompt("old")+unstamped, sessiontest.Reply("old")+unstamped), 30)
	v.WantNot("12:00", "Observed")

	home.Say("s", sessiontest.Prompt("new")+unstamped, sessiontest.Call("c", "Bash", `{"command":"make"}`))
	v.poll()
	home.Clock = home.Clock.Add(12 * time.Second)
	v.poll()
	v.Want("12:00:04 (observed)", "◆ Working · Bash ≥ 12s")

	home.Say("s", sessiontest.Result("c", "built")+`,"toolUseResult":{"totalDurationMs":42000}`, sessiontest.Reply("done"))
	v.poll()
	v.Want("task time 42s", "Observed 14s · Done 12:00:18")
	home.Say("s", `"type":"system","subtype":"turn_duration","durationMs":15000`)
	v.poll()
	v.Want("Took 15s")
	v.WantNot("Observed")

	home.Write(".claude/settings.json", `{"showTurnDuration": false}`)
	v.poll()
	v.WantNot("12:00", "Took", "task time", "◆")
}

func TestCopyingAndUntrustedText(t *testing.T) {
	home := sessiontest.NewHome(t)
	key := "sk-ant-api03-" + strings.Repeat("a1B2", 20)
	v := open(t, home, home.Say("s", sessiontest.Prompt("use "+key), sessiontest.Reply(`first\n`+key), sessiontest.Reply(`\u001b]0;owned\u0007`)), 24)
	v.Want(`\x1b]0;owned`)
	v.WantNot("a1B2")
	v.Press("left", "c")
	if got := v.App.Clipboard(); got != "first\n[redacted-secret]" {
		t.Errorf("copied %q", got)
	}
}

func TestTornReplacedAndDeleted(t *testing.T) {
	home := sessiontest.NewHome(t)
	const name = ".claude/projects/-src-shop/s.jsonl"
	whole := "junk\n{" + sessiontest.Prompt("one") + "}\n{" + sessiontest.Reply("two") + "}\n"
	home.Write(name, whole[:len(whole)-20])
	v := open(t, home, home.Path(name), 24)
	v.WantNot("two")
	home.Write(name, whole)
	v.poll()
	v.Want("two", "skipped 1 unreadable line")

	home.Write(name, "{"+sessiontest.Reply(strings.Repeat("three ", 40))+"}\n")
	v.poll()
	v.Want("three")
	v.WantNot("two")
	os.Remove(home.Path(name))
	v.poll()
	v.Want("three", "no longer on disk")
}

func TestSearchingTheWholeTranscript(t *testing.T) {
	home := sessiontest.NewHome(t)
	output := `one\ntwo\nthree\n\u001b[1;31mNeed\u001b[0m\u001b[Kle in the output`
	home.Say("s", sessiontest.Call("c", "Bash", `{"command":"make"}`), sessiontest.Result("c", output))
	chat(home, 0, 300)
	home.Say("s", sessiontest.Reply("A needle in the middle"))
	v := open(t, home, chat(home, 300, 600), 16)
	v.Type("/NEEDLE")
	v.Advance(time.Second)
	v.Want("A needle in the middle", "2/2")
	v.Press("enter", "n")
	v.Golden("transcript-found")
	v.Press("N")
	v.Want("A needle in the middle")
	v.Press("esc", "end")
	v.Want("answer 599.")
	v.Type("/nowhere")
	v.Advance(time.Second)
	v.Want("No match", "answer 599.")
}

func TestATranscriptThatIsLoadingEmptyOrGone(t *testing.T) {
	home := sessiontest.NewHome(t)
	path := home.Say("s", `"type":"summary","summary":"Nothing yet"`)
	files, _ := session.Past(home.Path(".claude"))
	listing := session.Summarize(files)[0]
	env := NewTranscriptEnv(home.Config, home.Now)

	s := showUnsettled(t, NewTranscript(listing, env))
	s.Golden("transcript-loading")
	s.Settle()
	s.Golden("transcript-empty")

	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	tuitest.ShowPage(t, 200, 24, NewTranscript(listing, env)).Want("✗")
}
