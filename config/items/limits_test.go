//go:build unix

package items

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"ccdial/config"
)

// A project is a temporary folder to put files in.
type project struct {
	*testing.T
	dir string
}

func (p project) check(err error) {
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) path(name string) string {
	path := filepath.Join(p.dir, name)
	p.check(os.MkdirAll(filepath.Dir(path), 0o700))
	return path
}

func (p project) write(name, text string) { p.check(os.WriteFile(p.path(name), []byte(text), 0o600)) }

func (p project) reasons() (found []Reason) {
	home := p.TempDir()
	places, err := config.Locate(config.Env{"HOME=" + home, "CCDIAL_MANAGED_DIR=" + home}, p.dir)
	p.check(err)
	options := Options{Subfolders: true, Reads: []string{filepath.Join(places.Dir, "src", "a.ts")}}
	for _, item := range Read(config.Load(places), options).Items {
		if !strings.HasPrefix(item.Path, places.Dir) {
			continue
		}
		found = append(found, item.Cause.Reason)
		for _, flaw := range item.Flaws {
			found = append(found, flaw.Reason)
		}
	}
	return slices.Compact(found)
}

func TestBadInput(t *testing.T) {
	bomb := "---\nname: a\ndescription: b\nl0: &l0 [x, x]\n"
	for i := 1; i < 60; i++ {
		bomb += fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d]\n", i, i-1)
	}
	const agent = ".claude/agents/a.md"
	tests := []struct {
		name string
		make func(project)
		want []Reason
	}{
		{"link loop", func(p project) {
			p.check(os.Symlink("CLAUDE.md", p.path("CLAUDE.md")))
		}, []Reason{Unreadable}},
		{"folder that holds itself", func(p project) {
			p.write(".claude/rules/a.md", "Text.")
			p.check(os.Symlink(".", p.path(".claude/rules/again")))
		}, []Reason{NoReason}},
		{"import cycle", func(p project) {
			p.write("CLAUDE.md", "@a.md")
			p.write("a.md", "@CLAUDE.md @a.md")
		}, []Reason{NoReason}},
		{"FIFOs", func(p project) {
			for _, name := range []string{"CLAUDE.md", ".claude/skills/a/SKILL.md", agent, ".claude/commands"} {
				p.check(syscall.Mkfifo(p.path(name), 0o600))
			}
		}, []Reason{Unreadable}},
		{"huge file", func(p project) {
			p.write("CLAUDE.md", "")
			p.check(os.Truncate(p.path("CLAUDE.md"), 1<<32))
		}, []Reason{TooLarge}},
		{"binary file", func(p project) { p.write("CLAUDE.md", "\x7fELF\x00\xff") }, []Reason{NoReason, Garbled}},
		{"YAML bomb", func(p project) { p.write(agent, bomb+"---\n") }, []Reason{BrokenHeader}},
		{"alias of itself", func(p project) { p.write(agent, "---\na: &a [*a]\n---\n") }, []Reason{BrokenHeader}},
		{"brace bomb", func(p project) {
			p.write(".claude/rules/a.md", "---\npaths: x"+strings.Repeat("{a,b}", 60)+"\n---\nText.")
		}, []Reason{WaitsForPaths}},
		{"markup that is never closed", func(p project) {
			p.write("CLAUDE.md", strings.Repeat("@ [a]( <!-- *a <b ", 50_000))
		}, []Reason{NoReason}},
		{"too many files", func(p project) {
			p.write("empty", "")
			for i := range maxFolderEntries + 1 {
				p.check(os.Link(p.dir+"/empty", p.path(fmt.Sprintf(".claude/skills/%d", i))))
			}
		}, []Reason{PastLimit}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := project{t, t.TempDir()}
			test.make(p)
			if got := p.reasons(); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
