//go:build linux

package real

import (
	"os"
	"strings"
	"testing"
)

func TestWritablePathsUnderPolicyAgreeWithClaudeCode(t *testing.T) {
	policies := []string{
		`{}`,
		`{"sandbox":{"filesystem":{"denyRead":["~/vault"]}}}`,
		`{"sandbox":{"filesystem":{"denyRead":["~/va*"]}}}`,
		`{"sandbox":{"filesystem":{"denyRead":["/srv"]}}}`,
		`{"sandbox":{"credentials":{"files":[{"path":"~/vault","mode":"deny"}]}}}`,
		`{"permissions":{"deny":["Read(~/vault/**)"]}}`,
		`{"sandbox":{"allowUnsandboxedCommands":false}}`,
	}
	folders := []string{"~/out", "~/vault/drafts", "~/private/drafts", "~/own/drafts"}
	sandboxed(t, func(w *world) {
		w.trust("")
		w.write("~/.claude/settings.json", `{"permissions":{"allow":["Bash"]},
			"sandbox":{"enabled":true,"enableWeakerNestedSandbox":true,"filesystem":{"denyRead":["~/private"]}}}`)
		w.write(".claude/settings.local.json", `{"sandbox":{"filesystem":{"denyRead":["~/own"],
			"allowWrite":["`+strings.Join(folders, `","`)+`"]}}}`)
		for _, policy := range policies {
			w.write("/etc/claude-code/managed-settings.json", policy)
			var command strings.Builder
			for _, folder := range folders {
				w.write(folder+"/mark", "")
				command.WriteString("echo x > " + place(folder) + "/mark; ")
			}
			w.makeCallsIn("default", toolCall{"Bash", map[string]string{"command": command.String()}})
			inForce := w.run("ccdial", "get", "sandbox.filesystem.allowWrite", "--json")
			inForce, _, _ = strings.Cut(inForce, `"layers"`)
			for _, folder := range folders {
				mark, _ := os.ReadFile(place(folder) + "/mark")
				if written := len(mark) > 0; written != strings.Contains(inForce, folder) {
					w.Errorf("%s: written is %v for %s, but get has %s", policy, written, folder, inForce)
				}
			}
		}
	})
}
