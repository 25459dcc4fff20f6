package permissions

import (
	"testing"

	"ccdial/claude/session/sessiontest"
	"ccdial/config"
	"ccdial/permit/replay"
	"ccdial/tui/tuitest"
)

func TestDraft(t *testing.T) {
	home := sessiontest.NewHome(t)
	if _, err := sessiontest.Write(home.Path(".claude"), 1_500_000, 1, home.Now()); err != nil {
		t.Fatal(err)
	}
	home.Say("s", sessiontest.Call("c", "Bash", `{"command":"go run ./wipe"}`), sessiontest.Result("c", "")+`,"toolDenialKind":"user-rejected"`)
	draft := home.Config().ParseFile(home.Config().UserFile(), []byte(`{"permissions": {"allow": ["Bash(go *)"], "deny": ["Bash(git push *)"]}}`))
	tuitest.ShowPage(t, 80, 30, NewPastCalls(home.Config(), replay.Options{Drafts: []*config.File{draft}})).Golden("pastcalls-draft")
}
