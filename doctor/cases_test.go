package doctor

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

// A testCase is a world, and what the doctor must find and do in it.
type testCase struct {
	Name   string
	Files  map[string]string
	Expect []spot

	labelled       bool              // Expect is complete, notes included
	fixed, granted map[string]string // by file: its JSON after --fix, or after --fix --grant
}

type spot struct {
	File   string
	Line   int
	Effect Effect
}

const trusted = `{"projects": {"/project": {"hasTrustDialogAccepted": true}}}`

// readCases reads the recorded cases, and those in the form that testdata/faults.txt describes.
func readCases(t testing.TB) (cases []*testCase) {
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	for line := range strings.Lines(read("conformance.jsonl") + read("model-labelled.jsonl")) {
		c := &testCase{}
		if err := json.Unmarshal([]byte(line), c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	paths := map[string]string{
		"user": "home/.claude/settings.json", "project": "project/.claude/settings.json",
		"local": "project/.claude/settings.local.json", "managed": "etc/claude-code/managed-settings.json",
	}
	for _, name := range []string{"faults.txt", "healthy.txt"} {
		for _, text := range strings.Split(read(name), "\n=== ")[1:] {
			lines := strings.Split(strings.TrimSpace(text), "\n")
			c := &testCase{
				Name: lines[0], labelled: true, Files: map[string]string{"home/.claude.json": trusted},
				fixed: map[string]string{}, granted: map[string]string{},
			}
			file := ""
			for _, line := range lines[1:] {
				switch mark, rest, _ := strings.Cut(line, " "); {
				case mark == "---" && rest != "": // alone, it is the fence of a header
					file = cmp.Or(paths[rest], rest)
					c.Files[file] = ""
				case mark == ">>>":
					c.fixed[file] = rest
				case mark == "+++":
					c.granted[file] = rest
				default:
					line, effect, marked := strings.Cut(line, " <- ")
					if c.Files[file] += line + "\n"; marked {
						c.Expect = append(c.Expect, spot{file, strings.Count(c.Files[file], "\n"), Effect(effect)})
					}
				}
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// build lays out a world, and returns its folder and its settings.
func build(t testing.TB, files map[string]string) (string, Subject) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the cases have Unix paths and scripts")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	project := filepath.Join(root, "project")
	err = cmp.Or(err, os.Mkdir(project, 0o700))
	for name, text := range files {
		path, mode := filepath.Join(root, name), os.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o700
		}
		text = strings.ReplaceAll(text, `"/project"`, jsonedit.Quote(project))
		err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), mode))
	}
	bin := filepath.Join(root, "bin")
	err = cmp.Or(err, os.Mkdir(bin, 0o700))
	for _, program := range []string{"sh", "bash", "python3", "node", "bwrap", "socat"} {
		err = cmp.Or(err, os.WriteFile(filepath.Join(bin, program), []byte("#!/bin/sh\n"), 0o700))
	}
	places, failure := config.Locate(config.Env{
		"HOME=" + filepath.Join(root, "home"), "PATH=" + bin,
		"CCDIAL_MANAGED_DIR=" + filepath.Join(root, "etc/claude-code"), "CCDIAL_CONFIG_DIR=" + filepath.Join(root, "preferences"),
	}, project)
	if err = cmp.Or(err, failure); err != nil {
		t.Fatal(err)
	}
	return root, Subject{Config: config.Load(places)}
}

func sorted(spots []spot) (lines []string) {
	for _, s := range spots {
		lines = append(lines, fmt.Sprint(s))
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func TestCases(t *testing.T) {
	for _, c := range readCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			root, subject := build(t, c.Files)
			report := Examine(subject)
			found := report.Findings
			if c.labelled {
				found = slices.Concat(found, report.Notes)
			}
			var got []spot
			var messages []string
			for _, f := range found {
				for _, line := range append(f.AlsoOn, f.Line) {
					got = append(got, spot{strings.TrimPrefix(f.File, root+"/"), line, cmp.Or(f.Effect, "note")})
				}
				messages = append(messages, f.Message)
				if f.Message == "" || f.Fix == "" || f.Loses == "" && !f.IsNote() {
					t.Errorf("incomplete: %+v", f)
				}
			}
			if !slices.Equal(sorted(got), sorted(c.Expect)) {
				t.Errorf("got %v, want %v\n%s", sorted(got), sorted(c.Expect), strings.Join(messages, "\n"))
			}
			checkRepairs(t, c, root, subject)
		})
	}
}

func madeAllOffered(t *testing.T, plan Plan, grant bool) {
	for _, f := range plan.Left.Findings {
		if f.Fixable && (grant || f.Grants == nil) {
			t.Errorf("grant %v: the repair of %q in %s is offered, and not made", grant, f.Message, f.Source)
		}
	}
}

func checkRepairs(t *testing.T, c *testCase, root string, subject Subject) {
	for _, grant := range []bool{false, true} {
		plan := Fix(subject, grant)
		madeAllOffered(t, plan, grant)
		changed := map[string]*config.File{}
		for _, file := range plan.files {
			if changed[strings.TrimPrefix(file.Path, root+"/")] = file; file.State == config.NotLoaded && grant {
				t.Errorf("after its repair: %v", file.Problem())
			}
		}
		for name := range c.Files {
			text := c.fixed[name]
			if grant {
				text = cmp.Or(c.granted[name], text)
			}
			var got *jsonedit.Value
			if changed[name] != nil {
				got = changed[name].Saved()
			}
			if want, _ := jsonedit.ParseValue(text); c.labelled && !jsonedit.Equal(got, want) {
				t.Errorf("grant %v: %s becomes %s, want %s", grant, name, got, want)
			}
		}
	}
}

func TestFixOneGoesOnUntilTheFileLoads(t *testing.T) {
	_, subject := build(t, map[string]string{
		"home/.claude/settings.json": "// mine\n{\"verbose\": \"true\", \"permissions\": {\"deny\": [\"Write(.env)\",]}}",
	})
	plan := FixOne(subject, Examine(subject).Findings[0])
	var lines []int
	for _, f := range plan.Repaired {
		lines = append(lines, f.Line)
	}
	if want := []int{1, 2, 0}; !slices.Equal(lines, want) {
		t.Errorf("repaired the lines %v, want %v", lines, want)
	}
	if left := plan.Left.Findings; len(left) != 1 || left[0].Check != "rule" {
		t.Errorf("left %+v, want the rule alone", left)
	}
}

func TestEveryUnknownKeyIsExamined(t *testing.T) {
	const variables = 1000
	var text strings.Builder
	for i := range variables {
		fmt.Fprintf(&text, "%q: 1,\n", fmt.Sprintf("WAIT_%d_MS", i))
	}
	_, subject := build(t, map[string]string{"home/.claude/settings.json": "{" + text.String() + `"deny": ["WebSearch"]}`})
	plan := Fix(subject, false)
	root := plan.files[0].Saved()
	if root.Len() != 2 || root.Get("env").Len() != variables || root.Get("permissions", "deny") == nil {
		t.Errorf("%d findings are left", len(plan.Left.Findings))
	}
}

// PowerShell's > writes UTF-16, which Claude Code reads in settings and nowhere else.
func TestServersSavedAsUTF16(t *testing.T) {
	saved := &jsonedit.Document{Text: `{"mcpServers": {"a": {"command": "sh"}}}`, Encoding: jsonedit.UTF16LEWithBOM}
	_, subject := build(t, map[string]string{"project/.mcp.json": string(saved.Bytes())})
	found := Examine(subject).Findings
	if len(found) != 1 || found[0].Effect != FileNotLoaded || !found[0].NeedsGrant() {
		t.Fatalf("found %+v", found)
	}
	if _, err := (store.Store{Config: subject.Config, Now: time.Now}).Commit("fix", Fix(subject, true).Edits()...); err != nil {
		t.Fatal(err)
	}
	if data, _ := os.ReadFile(found[0].File); string(data) != saved.Text {
		t.Errorf("it becomes %q", data)
	}
}

func TestSandboxThatCannotStart(t *testing.T) {
	root, subject := build(t, map[string]string{"home/.claude/settings.json": `{"sandbox": {"enabled": true}}`})
	if runtime.GOOS != "linux" {
		t.Skip("only Linux uses bubblewrap")
	}
	const refusing = "#!/bin/sh\necho 'cannot mount proc' >&2; exit 1\n"
	if err := os.WriteFile(filepath.Join(root, "bin", "bwrap"), []byte(refusing), 0o700); err != nil {
		t.Fatal(err)
	}
	if notes := Examine(subject).Notes; len(notes) != 1 || !strings.HasSuffix(notes[0].Message, "cannot mount proc") {
		t.Errorf("noted %+v", notes)
	}
}
