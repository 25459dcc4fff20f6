package settings

import (
	"fmt"
	"strings"
	"testing"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/tui/screen"
	"ccdial/tui/term"
	"ccdial/tui/tuitest"
	"ccdial/tui/widget"
)

const someRules = `{"permissions":{
	"allow":["Bash(npm test *)","Read(./src/**)","Bash(git push *)","Write(docs/**)","webfetch","Bash(curl -H 'Authorization: Bearer a8Kd72hQpw0Zx1' *)"],
	"deny":["Bash(git push *)"]}}`

func TestRules(t *testing.T) {
	w := openEditor(t, "permissions.allow", schema.User, files{user: someRules, local: `{"permissions":{"allow":["WebSearch"]}}`})
	w.Press("down", "down")
	w.Golden("editor-rules")
	w.Resize(120, 16)
	w.Golden("editor-rules-wide")
	w.Resize(40, 14)
	w.Golden("editor-rules-small")
	w.Resize(80, 24)

	w.Type("aBash(make")
	w.Golden("editor-rule-typed")
	w.Press("ctrl+u")
	w.Type("Read(./src/**)")
	w.Want("the list has this already")
	w.Paste("\nbash")
	w.Press("home", "ctrl+up", "esc")

	w.Type("/BASH push")
	w.Golden("editor-rules-filtered")
	w.Press("enter", "esc")
	w.Want("3/6")
	w.Type("/a8Kd")
	w.Want("Nothing matches")
}

func TestRulesMoveInOneSave(t *testing.T) {
	w := openEditor(t, "permissions.deny", schema.User, files{user: `{"permissions":{"deny":["Bash(rm *)","Read(/notes)","mcp__*"]}}`})
	w.Press("m")
	w.Golden("editor-move")
	w.Press("down", "enter", "m", "end", "enter")
	w.Want("Its leading / will then stand for ~/shop.", "2 entries move on save")
	w.Press("m", "enter")
	w.Want("not moved: in an allow rule")
	w.holds(local, "")

	var tried *config.Config
	w.editor.Playground = func(c *config.Config) widget.View {
		tried = c
		return tuitest.Blank{}
	}
	w.Press("t", "esc")
	if got := tried.Merged().String(); got != `{"permissions":{"deny":["mcp__*","Read(/notes)"],"ask":["Bash(rm *)"]}}` {
		t.Errorf("the playground got %s", got)
	}

	w.Press("ctrl+s")
	w.Want("Loosen permissions?", "Deny rules will no longer have Bash(rm *)")
	w.Press("y")
	w.holds(user, `{"permissions":{"deny":["mcp__*"],"ask":["Bash(rm *)"]}}`)
	w.holds(local, `{"permissions":{"deny":["Read(/notes)"]}}`)
}

func TestDirectories(t *testing.T) {
	w := openEditor(t, "permissions.additionalDirectories", schema.User, files{
		user: `{"permissions":{"additionalDirectories":["~/gone","../shop","README"]}}`,
	})
	w.Golden("editor-directories")
}

const someHooks = `{"hooks":{
	"PreToolUse":[{"matcher":"Bash","note":"mine","hooks":[
		{"type":"command","command":"guard","args":["--token","t0pS3cretValue"],"timeout":90,"later":true},
		{"type":"http","url":"https://example.com/a","headers":{"X-Team":"blue"},"onFailure":"block"}]}],
	"Stop":[{"hooks":[{"type":"prompt","prompt":"Is it done?"}]}]}}`

func TestHookList(t *testing.T) {
	w := openEditor(t, "hooks", schema.User, files{user: someHooks})
	w.Golden("editor-hooks")
	w.Press("enter")
	w.Golden("editor-hook")
	w.Press("down", "down", "enter")
	w.WantNot("t0pS3cretValue")
	w.Press("esc", "esc", "down", "enter", "down", "down", "enter")
	w.Want("X-Team")
	w.WantNot("blue")
	w.Press("esc")
	w.Type("/failure\r")
	w.Press("delete", "esc", "esc", "m", "ctrl+u")
	w.Type("edit")
	w.Golden("editor-matcher")
	w.Press("ctrl+u")
	w.Type("Edit\r")
	w.Press("end", "delete", "ctrl+s", "y")
	w.holds(user, `{"hooks":{"PreToolUse":[{"matcher":"Edit","note":"mine","hooks":[`+
		`{"type":"command","command":"guard","args":["--token","t0pS3cretValue"],"timeout":90,"later":true},`+
		`{"type":"http","url":"https://example.com/a","headers":{"X-Team":"blue"}}]}]}}`)
}

func TestGuidedHook(t *testing.T) {
	w := openEditor(t, "hooks", schema.User, nil)
	w.Press("a")
	w.Golden("editor-guide-event")
	w.Press("enter")
	w.Type("Bash\r")
	w.Golden("editor-guide-action")
	w.Press("end", "enter")
	w.Type("\rdocs\rlint\r")
	w.Golden("editor-guide-review")
	for _, step := range []string{"› lint", "› docs", "MCP tool ●", "› Bash", "PreToolUse ●"} {
		w.Press("esc")
		w.Want(step)
	}
	w.Type("\r\r\r\r\r\r")
	w.Type("/timeout\r\r0")
	w.Want("expected a number above 0")
	w.Press("ctrl+u")
	w.Type("5000")
	w.Want("That is 1 hour 23 minutes: timeouts are in seconds.")
	w.Type("\r\x13")
	w.holds(user, `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"mcp_tool","server":"docs","tool":"lint","timeout":5000}]}]}}`)
}

func TestAHookCanChangeItsAction(t *testing.T) {
	w := openEditor(t, "hooks", schema.User, files{user: `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"x","once":true}]}]}}`})
	w.Press("enter", "enter", "down", "enter")
	w.Type("Done?\r\x13")
	w.holds(user, `{"hooks":{"Stop":[{"hooks":[{"type":"prompt","once":true,"prompt":"Done?"}]}]}}`)
}

func TestMalformedHooksAreWithinReach(t *testing.T) {
	w := openEditor(t, "hooks", schema.User, files{
		user: `{"hooks":{"stop":[{"hooks":[{"type":"command","command":"x"}]}],"Setup":7,"Stop":[{"command":"x"},3,{"hooks":[{"type":"shell"}]}]}}`,
	})
	w.Golden("editor-hooks-malformed")
	w.Press("delete", "delete", "delete", "delete", "delete", "ctrl+s")
	w.holds(user, `{"hooks":{}}`)
}

func TestSandboxForms(t *testing.T) {
	w := openEditor(t, "sandbox.network.tlsTerminate", schema.User, nil)
	w.Type("\rca.pem\r\x13")
	w.Golden("editor-tls")
	w.Press("down")
	w.Type("\rca.key\r\x13")
	w.holds(user, `{"sandbox":{"network":{"tlsTerminate":{"caCertPath":"ca.pem","caKeyPath":"ca.key"}}}}`)

	w = openEditor(t, "sandbox.credentials", schema.User, nil)
	w.Press("down", "enter", "a")
	w.Paste("ghp_" + "Zk39dLq0Xv7Bn2Mw8Rt5Yc1Hs6Jf4Gp9Ae0U")
	w.Want("this looks like a secret")
	w.Press("ctrl+u")
	w.Type("GH_TOKEN\r\r")
	w.Golden("editor-credential")
	w.Press("delete")
	w.Want("Name is required")
	w.Press("ctrl+s")
	w.holds(user, `{"sandbox":{"credentials":{"envVars":[{"name":"GH_TOKEN","mode":"deny"}]}}}`)

	w = openEditor(t, "sandbox.ignoreViolations", schema.User, nil)
	w.Type("agit *\ra/tmp\r")
	w.Press("esc")
	w.Golden("editor-violations")
	w.Press("ctrl+s", "y")
	w.holds(user, `{"sandbox":{"ignoreViolations":{"git *":["/tmp"]}}}`)

	w = openEditor(t, "sandbox.ripgrep", schema.User, nil)
	w.Press("down")
	w.Type("\ra--hidden\r\x13")
	w.Want("Not saved: ripgrep.command is required")
	w.Press("esc", "up")
	w.Golden("editor-ripgrep")
	w.Type("\rrg\r\x13")
	w.holds(user, `{"sandbox":{"ripgrep":{"args":["--hidden"],"command":"rg"}}}`)
}

func TestVariables(t *testing.T) {
	w := openEditor(t, "env", schema.Project, files{
		project: `{"env":{"API_TOKEN":"hunter2hunter2","EDITOR":"vim","TMPDIR":"/t","PAGER":"less","DB_PASSWORD":81726354}}`,
		local:   `{"env":{"PAGER":"cat"}}`,
	}, "EDITOR=nano")
	w.Golden("editor-variables")
	w.Press("enter")
	w.WantNot("hunter2")
	w.Press("ctrl+t")
	w.Want("hunter2hunter2")
	w.Press("esc", "a")
	for name, refusal := range map[string]string{"1X": "start with a digit", "HOME": "works only in User", "EDITOR": "there already"} {
		w.Paste(name)
		w.Want(refusal)
		w.Press("ctrl+u")
	}
	w.Type("DEBUG\rtrue\r")
	w.Press("ctrl+j")
	w.Golden("editor-variables-json")
	w.Press("down", "ctrl+right", "left", "left")
	w.Type("_2\x13")
	w.holds(project, `{"env":{"API_TOKEN_2":"hunter2hunter2","EDITOR":"vim","TMPDIR":"/t","PAGER":"less","DB_PASSWORD":81726354,"DEBUG":"true"}}`)
}

func TestADamagedMaskIsNeverSaved(t *testing.T) {
	w := openEditor(t, "env", schema.User, files{user: `{"env":{"API_TOKEN":"hunter2hunter2"}}`})
	w.Press("ctrl+j", "down", "end", "left", "backspace", "ctrl+s")
	w.Want("Not saved: this holds a mask")
}

func BenchmarkKeyInLongList(b *testing.B) {
	rules := make([]string, 3000)
	for i := range rules {
		rules[i] = fmt.Sprintf(`"Bash(tool%d run *)"`, i)
	}
	for _, c := range [][3]string{
		{"move", "", "down up"},
		{"filter", "/", "1 backspace"},
		{"type", "a", "B backspace"},
		{"reorder", "", "ctrl+down ctrl+up"},
		{"json", "ctrl+j", "space backspace"},
	} {
		b.Run(c[0], func(b *testing.B) {
			w := openEditor(b, "permissions.allow", schema.User, files{user: `{"permissions":{"allow":[` + strings.Join(rules, ",") + `]}}`})
			w.Press(strings.Fields(c[1])...)
			keys := strings.Fields(c[2])
			var renderer screen.Renderer
			for i := 0; b.Loop(); i++ {
				w.App.Handle(term.Press(keys[i%len(keys)]))
				renderer.Frame(w.App.Draw())
			}
		})
	}
}
