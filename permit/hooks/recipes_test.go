//go:build unix

package hooks

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Claude Code 2.1.358 and 2.1.287 select the same files with these patterns after a cd.
func TestProtectHoldsAfterCd(t *testing.T) {
	project := t.TempDir()
	if err := os.Mkdir(filepath.Join(project, "bin"), 0o700); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"migrations/**":  "/migrations/**",
		"./db/a.sql":     "/db/a.sql",
		".env":           "/**/.env",
		"db/":            "/**/db/",
		".":              "/**",
		"*.pem":          "*.pem",
		"**/db/**":       "**/db/**",
		"**/secrets":     "/**/secrets",
		"~/notes/**":     "~/notes/**",
		"../other/**":    "/" + filepath.Dir(project) + "/other/**",
		"/migrations/**": "/migrations/**",
		"/etc/hosts":     "//etc/hosts",
		"//etc/hosts":    "//etc/hosts",
		"/bin/**":        "/bin/** //bin/**",
	} {
		if got := strings.Join(patternsFor(path, place{project: project}), " "); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestCommandsRunAtTheTopOfTheirCheckout(t *testing.T) {
	project := filepath.Join(t.TempDir(), "my project")
	for folder, want := range map[string]string{
		"pkg":                     "",
		".claude/worktrees/w":     ".claude/worktrees/w",
		".claude/worktrees/w/pkg": ".claude/worktrees/w",
	} {
		cmd := exec.Command("/bin/sh", "-c", VerifyingLine("pwd"))
		cmd.Dir = filepath.Join(project, folder)
		cmd.Env = []string{"PATH=/usr/bin:/bin", "PWD=" + cmd.Dir, "CLAUDE_PROJECT_DIR=" + project}
		if err := os.MkdirAll(cmd.Dir, 0o700); err != nil {
			t.Fatal(err)
		}
		got, err := cmd.CombinedOutput()
		if err != nil || string(got) != filepath.Join(project, want)+"\n" {
			t.Errorf("from %s: ran in %s, %v", folder, got, err)
		}
	}
}
