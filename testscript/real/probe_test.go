//go:build linux

package real

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccdial/claude"
)

// TestProberRunsNothing shows the program settings in which all that can run would leave a mark.
func TestProberRunsNothing(t *testing.T) {
	sandboxed(t, func(w *world) {
		const settings = `{
			"apiKeyHelper": RUN, "awsAuthRefresh": RUN, "awsCredentialExport": RUN, "gcpAuthRefresh": RUN,
			"otelHeadersHelper": RUN, "proxyAuthHelper": RUN, "customHeadersHelper": RUN,
			"statusLine": HANDLER, "fileSuggestion": HANDLER, "disableAllHooks": false,
			"hooks": {"SessionStart": HOOKS, "Setup": HOOKS, "ConfigChange": HOOKS, "SessionEnd": HOOKS}
		}`
		const run = `"touch /tmp/ran"`
		const handler = `{"type": "command", "command": ` + run + `}`
		text := strings.NewReplacer("RUN", run, "HANDLER", handler, "HOOKS", `[{"hooks": [`+handler+`]}]`).Replace(settings)

		options := claude.ProbeOptions{Path: "/usr/bin:/bin", Timeout: patience}
		prober, err := claude.StartProber(w.Context(), os.Getenv(programVariable), options)
		if err != nil {
			w.Fatal(err)
		}
		// So many questions outlast the program's start, and its watch on the file.
		for range 300 {
			if probed, err := prober.Ask(w.Context(), []byte(text)); err != nil || probed.Settings.Get("hooks") == nil {
				w.Fatal(probed, err)
			}
		}
		prober.Close()
		for _, pattern := range []string{"/tmp/ran", "/tmp/ccdial-probe-*", place("~/.claude*")} {
			if left, _ := filepath.Glob(pattern); left != nil {
				w.Errorf("it left %s", left)
			}
		}
	})
}
