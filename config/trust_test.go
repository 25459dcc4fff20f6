package config

import (
	"os"
	"path/filepath"
	"testing"

	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
)

func TestTrustKeys(t *testing.T) {
	for _, c := range []struct {
		platform   paths.Platform
		dir, key   string
		lowerDrive bool
		want       Trust
	}{
		{paths.Windows, `C:\x`, "C:/x", false, Trusted},
		{paths.Windows, `C:\x`, `C:\x`, false, Untrusted},
		{paths.Windows, `C:\x`, "c:/x", false, Untrusted},
		{paths.Windows, `C:\x`, "c:/x", true, Trusted},
		{paths.Windows, `C:\x`, "C:/x", true, Trusted},
		{paths.MacOS, "/cafe\u0301", "/caf\u00e9", false, Trusted},
		{paths.MacOS, "/cafe\u0301/x", "/caf\u00e9", false, TrustedAbove},
		{paths.Linux, "/cafe\u0301", "/caf\u00e9", false, Untrusted},
		{paths.Linux, "/cafe\u0301", "/cafe\u0301", false, Trusted},
	} {
		places := Places{Platform: c.platform, Dir: c.dir, hasLowerCaseDrive: c.lowerDrive}
		places.GlobalFile = filepath.Join(t.TempDir(), ".claude.json")
		state := `{"projects": {` + jsonedit.Quote(c.key) + `: {"hasTrustDialogAccepted": true}}}`
		if err := os.WriteFile(places.GlobalFile, []byte(state), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := places.Trust(); got != c.want {
			t.Errorf("%s on %s, with the key %s: %s, want %s", c.dir, c.platform, c.key, got, c.want)
		}
	}
}
