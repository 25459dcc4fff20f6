package try

import (
	"testing"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit/hooks"
)

// Whatever a hook prints is explained, and its exit 2 blocks a call.
func FuzzAnswer(f *testing.F) {
	for _, seed := range []string{
		"", "text", `{"decision": "block", "reason": "no"}`, `{"continue": false, "stopReason": null}`,
		`{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": {}}}`,
		`{"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": [1]}}`,
		`{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny"}}}`,
	} {
		f.Add(seed, uint8(0))
	}
	plan := Plan{config: &config.Config{Places: config.Places{Catalogue: schema.Newest()}}}
	handler := jsonedit.NewObject().With(jsonedit.NewString("command"), "type")
	f.Fuzz(func(t *testing.T, output string, exit uint8) {
		for _, event := range schema.Newest().Events {
			run := &Run{Hook: &hooks.Hook{Event: event, Handler: handler}, End: Exited, Exit: int(exit), Stdout: output}
			answer := plan.readAnswer(run)
			mustBlock := event.Name == preToolUse && exit == blockingExit && !asksForBackground(output)
			if len(answer.Meaning) == 0 || (mustBlock && answer.Decision != Block) {
				t.Errorf("%s: %+v", event.Name, answer)
			}
		}
	})
}
