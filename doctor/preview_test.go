package doctor

import (
	"testing"

	"ccdial/config/schema"
)

func TestPreviewTellsNewFindingsFromThoseThatMoved(t *testing.T) {
	_, subject := build(t, map[string]string{
		"home/.claude/settings.json": `{"permissions": {"allow": ["Bash(make)"], "deny": ["Write(a)"]}}`,
	})
	user := subject.File(schema.User).Target
	changed := subject.ParseFile(user, []byte(`{"permissions": {
		"allow": ["Bash(make)"],
		"deny": ["Write(b)", "Write(a)", "Bash(make *)"]
	}}`))
	forecast := Preview(subject, subject.With(changed))

	brought := forecast.New()
	if len(brought) != 2 || brought[0].Fix != "write Edit(b)" || brought[1].Check != "shadowed" {
		t.Errorf("the change brings %+v", brought)
	}
	if old := forecast.At(user.Path, []string{"permissions", "deny", "1"}); len(old) != 1 {
		t.Errorf("the rule that was there has %+v", old)
	}
}
