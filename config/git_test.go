package config

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTracksInEveryKindOfIndex(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	for _, reshape := range []string{
		"status", "update-index --index-version 3", "update-index --index-version 4",
		"update-index --split-index", "sparse-checkout set --cone --sparse-index src",
	} {
		dir := t.TempDir()
		env := Env{"HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1"}
		git := func(line string) error {
			cmd := exec.Command("git", strings.Fields(line)...)
			cmd.Dir, cmd.Env = dir, env
			return cmd.Run()
		}
		local := filepath.Join(dir, ".claude", "settings.local.json")
		must(t, os.Mkdir(filepath.Dir(local), 0o755))
		must(t, os.WriteFile(local, []byte("{}"), 0o644))
		must(t, os.WriteFile(filepath.Join(dir, ".claude", "settings.json"), []byte("{}"), 0o644))
		must(t, git("init"))
		must(t, git("add .claude/settings.json"))
		repository := FindRepository(dir)
		if repository.mayTrack("settings.local.json") {
			t.Error("git would be asked about a file that the index does not name")
		}

		must(t, git("add ."))
		must(t, git("-c user.name=test -c user.email=test@example.com commit -m start"))
		if git(reshape) == nil && !repository.Tracks(env, local) { // an older git lacks some of them
			t.Errorf("after git %s, a tracked file is missed", reshape)
		}
	}
}
