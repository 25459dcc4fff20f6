package config

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/testhome"
)

// A world is a home, a project and an /etc, in the form in which the recordings describe them.
type world struct {
	Files     map[string]string
	Base64    map[string][]byte
	Symlinks  map[string]string
	Git       bool
	Worktrees []string
	Cwd       string
	Env       map[string]string
}

func (w world) load(t *testing.T) *Config {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	slashed := filepath.ToSlash(root)
	inWorld := strings.NewReplacer("/home/user", slashed+"/home", "/project", slashed+"/project")
	place := func(name string) string {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		return path
	}
	write := func(name, text string) { must(t, os.WriteFile(place(name), []byte(text), 0o644)) }

	if w.Git {
		write("project/.git/HEAD", "ref: refs/heads/main\n")
	}
	for _, tree := range w.Worktrees {
		gitDir := "project/.git/worktrees/" + filepath.Base(tree)
		write(gitDir+"/commondir", "../..\n")
		write(gitDir+"/gitdir", filepath.Join(root, "project", tree, ".git")+"\n")
		write("project/"+tree+"/.git", "gitdir: "+filepath.Join(root, gitDir)+"\n")
	}
	for name, text := range w.Files {
		if strings.Contains(text, "CLAUDE_CONFIG_DIR") || name == "home/.claude.json" {
			text = inWorld.Replace(text)
		}
		write(name, text)
	}
	for name, data := range w.Base64 {
		write(name, string(data))
	}
	for name, target := range w.Symlinks {
		must(t, os.Symlink(target, place(name)))
	}
	env := testhome.Environ(filepath.Join(root, "home"), "CCDIAL_MANAGED_DIR="+root+"/etc/claude-code")
	for name, value := range w.Env {
		env = append(env, name+"="+inWorld.Replace(value))
	}
	places, err := Locate(env, filepath.Dir(place("project/"+w.Cwd+"/x")))
	must(t, err)
	return Load(places)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// TestRecorded holds loading to what Claude Code itself reported for the same files, on Linux.
func TestRecorded(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the recordings depend on a case-sensitive file system")
	}
	recordings, _ := filepath.Glob("testdata/*.jsonl")
	for _, path := range recordings {
		data, err := os.ReadFile(path)
		must(t, err)
		for line := range bytes.Lines(data) {
			var c struct {
				world
				Name   string
				Expect struct {
					Effective *jsonedit.Value
					Loaded    map[string]bool
					Refused   bool
				}
			}
			must(t, json.Unmarshal(line, &c))
			t.Run(c.Name, func(t *testing.T) {
				t.Parallel()
				settings := c.load(t)
				if refusal := settings.Refusal(); (refusal != nil) != c.Expect.Refused {
					t.Fatalf("refusal: %v, want one: %v", refusal, c.Expect.Refused)
				} else if refusal != nil {
					return
				}
				if got := settings.Merged(); !jsonedit.Equal(got, c.Expect.Effective) {
					t.Errorf("merged:\n got %s\nwant %s", got, c.Expect.Effective)
				}
				var loaded schema.Scope
				for _, f := range settings.Files {
					if f.State == Loaded {
						loaded |= f.Scope
					}
					if (f.State == NotLoaded) != (f.Problem() != nil) {
						t.Errorf("%s is %s, with the problem %v", f.Path, f.State, f.Problem())
					}
				}
				for _, scope := range (schema.Writable | schema.Managed).Each() {
					if got := loaded&scope != 0; got != c.Expect.Loaded[scope.String()] {
						t.Errorf("%s loaded: %v", scope, got)
					}
				}
			})
		}
	}
}
