package form

import (
	"strings"
	"testing"

	"ccdial/internal/jsonedit"
)

func FuzzHiddenSecrets(f *testing.F) {
	for _, seed := range []string{
		`{"API_TOKEN":"hunter2hunter2","PIN_PASSWORD":12345678}`,
		`[{"headers":{"A":"one","B":""}},{"headers":{"A":"two"}}]`,
		`["--token","hunter2hunter2","x PASSWORD=hunter2hunter2 y SECRET=hunter2hunter2 z"]`,
		`{"x TOKEN=hunter2hunter2":["[redacted-secret 1]","a [redacted-secret] b [redacted-secret"]}`,
	} {
		f.Add(seed)
		value, _ := jsonedit.ParseValue(seed)
		if shown := new(hiddenSecrets).hide(value).String(); strings.Contains(shown, "hunter2") || strings.Contains(shown, "1234") {
			f.Errorf("a secret shows in %s", shown)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		value, err := jsonedit.ParseValue(text)
		if err != nil {
			return
		}
		var secrets hiddenSecrets
		shown := secrets.hide(value)
		if restored, err := secrets.restore(shown); err != nil || !jsonedit.Equal(restored, value) {
			t.Errorf("%s was shown as %s and came back as %s, %v", value, shown, restored, err)
		}
	})
}
