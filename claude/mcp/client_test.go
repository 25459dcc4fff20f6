package mcp

import (
	"fmt"
	"testing"

	"ccdial/claude"
	"ccdial/claude/session/sessiontest"
)

func TestWhatAProjectWouldRun(t *testing.T) {
	for settings, want := range map[string]string{
		`{"model":"haiku","env":{"TZ":"UTC"}}`:      "[] false",
		`{"apiKeyHelper":"a","gcpAuthRefresh":"b"}`: "[apiKeyHelper gcpAuthRefresh] false",
		`{"otelHeadersHelper":"a","model":1}`:       "[otelHeadersHelper] false",
		`{"env":{"LD_PRELOAD":"./a.so"}}`:           "[] true",
		`{"env":{"NEVER_HEARD_OF":"1"}}`:            "[] true",
	} {
		home := sessiontest.NewHome(t)
		home.Write(".claude/settings.json", `{"awsAuthRefresh":"mine","env":{"PATH":"/bin"}}`)
		home.Write("shop/.claude/settings.json", settings)
		var folder claude.Folder
		noteWhatRuns(home.Config(), &folder)
		if got := fmt.Sprint(folder.Helpers, folder.SetsVariables); got != want {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
}
