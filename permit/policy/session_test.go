package policy

import (
	"fmt"
	"os"
	"testing"

	"ccdial/claude/session/sessiontest"
	"ccdial/config/rule"
	"ccdial/permit"
)

// The decisions are those of Claude Code 2.1.358.
func TestASkillIsDeniedByAnyOfItsNames(t *testing.T) {
	for _, test := range []struct {
		list, rule, call string
		want             rule.List
	}{
		{"deny", "alias", "p:folder", rule.Deny},
		{"deny", "ali:*", "p:folder", rule.Deny},
		{"deny", "p:alias", "p:folder", rule.Deny},
		{"deny", "p:folder", "alias", rule.Deny},
		{"deny", "folder", "p:folder", rule.Ask},
		{"deny", "second", "own", rule.Deny},
		{"deny", "own", "second", rule.Deny},
		{"deny", "unused", "command", rule.Ask},
		{"allow", "alias", "alias", rule.Allow},
		{"allow", "alias", "p:folder", rule.Ask},
		{"allow", "p:folder", "p:alias", rule.Allow},
		{"allow", "other", "second", rule.Ask},
	} {
		home := sessiontest.NewHome(t)
		home.Write(".claude/skills/p/.claude-plugin/plugin.json", `{"name":"p"}`)
		for path, name := range map[string]string{
			"skills/p/skills/folder/SKILL.md": "alias",
			"skills/own/SKILL.md":             "second",
			"commands/command.md":             "unused",
		} {
			home.Write(".claude/"+path, "---\nname: "+name+"\ndescription: d\nallowed-tools: Bash\n---\n")
		}
		home.Write(".claude/settings.json", fmt.Sprintf(`{"permissions":{%q:["Skill(%s)"]}}`, test.list, test.rule))
		got := New(home.Config(), Trial{}).Check(permit.CallAbout("Skill", test.call))
		if got.Decision != test.want {
			t.Errorf("%s Skill(%s) on %s: got %s, want %s", test.list, test.rule, test.call, got.Decision, test.want)
		}
	}
}

func TestTheTargetOfALinkedSettingsFileIsProtected(t *testing.T) {
	home := sessiontest.NewHome(t)
	home.Write(".claude/keep", "")
	home.Write("shop/user.json", `{"permissions":{"defaultMode":"acceptEdits"}}`)
	if err := os.Symlink(home.Path("shop/user.json"), home.Path(".claude/settings.json")); err != nil {
		t.Skip(err)
	}
	for call, want := range map[[2]string]rule.List{
		{"Edit", "user.json"}:        rule.Ask,
		{"Bash", "echo > user.json"}: rule.Ask,
		{"Edit", "other.json"}:       rule.Allow,
	} {
		if got := New(home.Config(), Trial{}).Check(permit.CallAbout(call[0], call[1])); got.Decision != want {
			t.Errorf("%s: got %s, want %s", call, got.Decision, want)
		}
	}
}
