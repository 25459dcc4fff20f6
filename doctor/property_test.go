package doctor

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
)

const madeUpToken = "ghp_TeKdNnFRIBXuDL7DxtpYlSXpfKtHF4vUCsMe"

const sound = `{
  "model": "opus", "verbose": true, "cleanupPeriodDays": 30,
  "env": {"GITHUB_TOKEN": "` + madeUpToken + `", "TZ": "UTC"},
  "permissions": {
    "allow": ["Bash(make *)", "Edit(src/**)", "Bash(gh auth ` + madeUpToken + `)"],
    "deny": ["Read(.env)", "Bash(sudo *)"], "defaultMode": "acceptEdits", "additionalDirectories": ["../lib"]
  },
  "sandbox": {"enabled": true, "network": {"allowedDomains": ["a.example"]}},
  "statusLine": {"type": "command", "command": "echo"},
  "enabledPlugins": {"a@b": true},
  "hooks": {
    "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo a", "if": "Bash(git *)", "timeout": 5}]}],
    "Stop": [{"hooks": [{"type": "command", "command": "echo ` + madeUpToken + `"}]}]
  }
}`

// allPaths lists the path of every value below v.
func allPaths(v *jsonedit.Value, outer ...string) (all [][]string) {
	var steps []string
	for i := range v.Items {
		steps = append(steps, strconv.Itoa(i))
	}
	for _, m := range v.Fields() {
		steps = append(steps, m.Name)
	}
	for _, step := range steps {
		path := append(slices.Clone(outer), step)
		all = append(append(all, path), allPaths(v.Get(step), path...)...)
	}
	return all
}

// damage makes one of the slips that people make with a tree of settings.
func damage(random *rand.Rand, root *jsonedit.Value) *jsonedit.Value {
	all := allPaths(root)
	path, other := all[random.IntN(len(all))], all[random.IntN(len(all))]
	v, outer, name := root.Get(path...), path[:len(path)-1], path[len(path)-1]
	inObject := root.Get(outer...).Is(jsonedit.Object)
	switch choice := random.IntN(9); {
	case choice == 0 && !v.IsContainer():
		return root.With(jsonedit.NewString(strings.ToLower(v.Text)), path...)
	case choice == 1:
		return root.With(jsonedit.NewArray(v), path...)
	case choice == 2 && len(v.Items) > 0:
		return root.With(v.Items[0], path...)
	case choice == 3:
		return root.With(&jsonedit.Value{Text: "null"}, path...)
	case choice == 4 && inObject:
		return root.Without(path...).With(v, append(slices.Clone(outer), strings.ToUpper(name[:1])+strings.ToLower(name[1:]))...)
	case choice == 5 && inObject && len(outer) > 0:
		return root.Without(path...).With(v, name)
	case choice == 6 && inObject:
		members := append(slices.Clone(root.Get(outer...).Members), jsonedit.Member{Name: name, Value: root.Get(other...)})
		return root.With(jsonedit.NewObject(members...), outer...)
	case choice == 7:
		return root.With(root.Get(other...), path...)
	}
	return root.Without(path...)
}

// keepsPromises holds the doctor to what it promises of any project file.
func keepsPromises(t *testing.T, world Subject, text string) {
	file := world.ParseFile(world.File(schema.Project).Target, []byte(text))
	subject := Subject{Config: world.With(file)}
	report := Examine(subject)
	if _, explained := report.Cause(file.Path); explained != (file.State == config.NotLoaded) {
		t.Fatalf("the file is %s, and the findings are %+v\n%s", file.State, report.Findings, text)
	}
	shown, _ := json.Marshal(report)
	if !strings.Contains(secret.Mask(text), madeUpToken) && strings.Contains(string(shown), madeUpToken) {
		t.Fatalf("the token shows in %s", shown)
	}
	for _, f := range slices.Concat(report.Findings, report.Notes) {
		if f.Caret < 0 || f.Caret > len(f.Source) {
			t.Fatalf("the caret is outside the source: %+v", f)
		}
	}
	for _, grant := range []bool{false, true} {
		plan := Fix(subject, grant)
		after := plan.after.File(schema.Project)
		if !subject.isSafe(file, after, grant) {
			t.Fatalf("grant %v: unsafe repair of\n%s\nto\n%s", grant, text, after.Doc.Text)
		}
		if again := Fix(plan.after, grant); len(again.Repaired) > 0 {
			t.Fatalf("grant %v: a second run repairs %q in\n%s", grant, again.Repaired[0].Message, after.Doc.Text)
		}
		madeAllOffered(t, plan, grant)
	}
}

func TestRandomDamage(t *testing.T) {
	_, world := build(t, map[string]string{"home/.claude.json": trusted})
	random := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		root, _ := jsonedit.ParseValue(sound)
		for range 1 + random.IntN(3) {
			root = damage(random, root)
		}
		keepsPromises(t, world, root.Indent())
	}
}

func FuzzExamine(f *testing.F) {
	_, world := build(f, map[string]string{"home/.claude.json": trusted})
	f.Add(sound)
	for _, c := range readCases(f) {
		f.Add(c.Files["home/.claude/settings.json"] + c.Files["project/.claude/settings.json"])
	}
	f.Fuzz(func(t *testing.T, text string) { keepsPromises(t, world, text) })
}

func TestLongLinesAreCutAroundTheFault(t *testing.T) {
	padding := strings.Repeat(`"Bash(make é)",`, 40)
	rules := padding + `"Bash(x ` + madeUpToken + `)","bash(a)",` + padding + `"Read"`
	_, subject := build(t, map[string]string{"home/.claude/settings.json": `{"permissions":{"allow":[` + rules + `]}}`})
	f := Examine(subject).Findings[0]
	if !strings.HasPrefix(f.Source[f.Caret:], `"bash(a)"`) || len(f.Source) > 400 || strings.Contains(f.Source, "ghp_") || f.Column != 677 {
		t.Errorf("column %d, caret %d in %s", f.Column, f.Caret, f.Source)
	}
}

func BenchmarkExamine(b *testing.B) {
	for _, kind := range []struct{ name, allow string }{
		{"sound", "Bash(tool%d run *)"}, {"shadowed", "Bash(tool%d drop now)"}, {"dead", "Write(src/%d/**)"},
	} {
		for _, n := range []int{3000, 30000} {
			var allow, deny []string
			for i := range n / 2 {
				allow, deny = append(allow, fmt.Sprintf(kind.allow, i)), append(deny, fmt.Sprintf("Bash(tool%d drop *)", i))
			}
			root := jsonedit.NewObject().With(jsonedit.NewStrings(allow...), "permissions", "allow")
			root = root.With(jsonedit.NewStrings(deny...), "permissions", "deny")
			_, subject := build(b, map[string]string{"home/.claude/settings.json": root.String()})
			b.Run(fmt.Sprint(kind.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					Examine(subject)
				}
			})
		}
	}
}

// Whatever an item's file holds, each finding lies within it, and says what to do.
func FuzzItems(f *testing.F) {
	f.Add("---\nname: a\ndescription: \"x\" y\ntools: read\nallowed-tools: bash(a)\npaths: ./a\n---\n@b.md !`c`")
	f.Add("---\r\nname: a\r\ndescription: b\r\nhooks:\r\n  Stop:\r\n  - hooks: [{type: command, command: ./a}]\r\n---")
	f.Add(`{"name": "a b", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./a"}]}]}}`)
	f.Add(`{"mcpServers": {"a": {"command": ["a"], "env": {"A": 1}}}, "bindings": [{"context": "chat", "bindings": {"a-b": null}}]}`)
	names := []string{
		"project/CLAUDE.md", "project/.claude/rules/a.md", "project/.claude/skills/a/SKILL.md",
		"project/.claude/agents/a.md", "project/.claude/output-styles/a.md", "project/.mcp.json",
		"home/.claude/keybindings.json", "home/.claude/skills/kit/.claude-plugin/plugin.json",
	}
	files := map[string]string{"home/.claude.json": trusted}
	for _, name := range names {
		files[name] = ""
	}
	root, subject := build(f, files)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range names {
			if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		plan := Fix(subject, true)
		for _, found := range slices.Concat(plan.Repaired, plan.Left.Findings, plan.Left.Notes) {
			if found.Line > strings.Count(text, "\n")+strings.Count(text, "\r")+1 || found.Fix == "" {
				t.Errorf("%+v", found)
			}
		}
	})
}
