package settings

import (
	"strings"
	"testing"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/tui/widget"
)

func TestRowsShowWhatIsInForce(t *testing.T) {
	const helper = "/usr/local/bin/fetch-the-key --profile production --region eu-west-1"
	f := open(t, map[string]string{
		user:    `{"apiKeyHelper": "` + helper + `", "permissions": {"deny": ["Read", "Edit"]}}`,
		project: `{"permissions": {"defaultMode": "acceptEdits", "deny": ["WebFetch"]}}`,
	})
	f.Resize(120, 35)
	f.goTo("permissions.deny")
	f.Want("3 rules", "2 scopes", "Accept edits")
	f.Golden("full")
	f.goTo("apiKeyHelper")
	f.Want("/usr/local/bin/fetch-the-key", "eu-west-1")
	f.goTo("permissions.defaultMode")
	f.Resize(200, 50)
	f.Golden("full-wide")
}

func TestARowThatPolicyDecidesTakesNoChange(t *testing.T) {
	f := open(t, map[string]string{user: "{}", managed: `{"fastMode": false}`})
	f.goTo("fastMode")
	f.Press("enter", "space", "right")
	f.Want("Locked", "managed settings decide it")
	f.wantFile(user, "{}")
}

func TestASaveThatChangesNothingSaysSo(t *testing.T) {
	f := open(t, map[string]string{project: `{"fastMode": false}`})
	f.goTo("fastMode")
	f.Press("enter")
	f.Want("! Saved. The User value is overridden by Project.")
}

func TestEnterNeverClosesFromARow(t *testing.T) {
	f := open(t, nil)
	for _, r := range f.tab.all {
		if _, act := f.tab.action(r); act == nil {
			t.Errorf("Enter does nothing on %s", r.label)
		}
	}
	f.Golden("empty")
	f.Press("]", "c", "enter")
	f.Golden("nothing-changed")
	if f.App.Done() {
		t.Error("Enter closed the screen")
	}
}

func TestChangedOnly(t *testing.T) {
	f := open(t, map[string]string{user: `{"editorMode": "vim", "timeZone": "UTC"}`})
	f.Press("c")
	f.Want("changed only · 1/2", "Editor mode", "Time zone")
	f.WantNot("Default model")
}

func TestSearchFindsAnEarlierLabel(t *testing.T) {
	f := open(t, nil)
	f.tab.ShowPane("hooks")
	f.Press("/")
	f.Type("definitions")
	f.Want("› Hooks")
}

func TestOpeningTheFileAtTheValue(t *testing.T) {
	f := open(t, map[string]string{project: "{\n\n\"model\": \"opus\"}"})
	f.Press("e")
	if request := f.App.EditRequest(); request == nil || request.Line != 3 || !strings.HasSuffix(request.Path, project) {
		t.Errorf("e asked for %+v", request)
	}
}

func TestOwnHooksFold(t *testing.T) {
	const own = `[{"hooks": [{"type": "command", "command": "ccdial hook"}]}]`
	f := open(t, map[string]string{user: `{"hooks": {"Stop": ` + own + `, "SessionEnd": ` + own + `}}`})
	f.tab.Edit = func(s schema.Setting) widget.View {
		editor := NewEditor(f.tab.ws, s)
		editor.IsOwnHook = func(*jsonedit.Value) bool { return true }
		return editor
	}
	f.goTo("hooks")
	f.Press("enter", "delete", "m")
	f.Want("2 hooks of its own")
	f.WantNot("SessionEnd", "unsaved")
	f.Press("enter")
	f.Want("SessionEnd")
}

func TestABrokenFileShowsItsCause(t *testing.T) {
	f := open(t, map[string]string{user: `{"model": "opus",}`})
	f.Want("User is not loaded")
	f.Golden("failed")
}
