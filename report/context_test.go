package report_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ccdial/config"
	"ccdial/report"
)

// A recordedContext is what Claude Code 2.1.358 loaded from some files. Their names start with
// project/, home/ or etc/.
type recordedContext struct {
	Name     string
	Files    map[string]string
	Base64   map[string][]byte
	Symlinks map[string]string
	Env      map[string]string
	Git      bool
	Cwd      string
	Reads    []string
	Expect   struct {
		Items []map[string]json.RawMessage
		Order []string
	}

	root string
}

// place returns where a recorded name is below the root.
func (r recordedContext) place(name string) string {
	if rest, ok := strings.CutPrefix(name, "home/"); ok {
		name = "home/user/" + rest
	}
	key := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(r.root, "-")
	return filepath.Join(r.root, strings.Replace(name, "/projects/-", "/projects/"+key+"-", 1))
}

func (r recordedContext) read(t *testing.T) report.Context {
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	made := func(name string) string {
		check(os.MkdirAll(filepath.Dir(r.place(name)), 0o700))
		return r.place(name)
	}
	move := strings.NewReplacer(`"/project`, `"`+r.root+"/project", `"/home/`, `"`+r.root+"/home/")
	for name, text := range r.Files {
		if strings.HasSuffix(name, ".json") {
			text = move.Replace(text)
		}
		check(os.WriteFile(made(name), []byte(text), 0o600))
	}
	for name, data := range r.Base64 {
		check(os.WriteFile(made(name), data, 0o600))
	}
	for name, target := range r.Symlinks {
		check(os.Symlink(target, made(name)))
	}
	if r.Git {
		made("project/.git/HEAD")
	}
	env := config.Env{"HOME=" + r.place("home/"), "CCDIAL_MANAGED_DIR=" + r.place("etc/claude-code")}
	for name, value := range r.Env {
		env = append(env, name+"="+strings.Replace(value, "/home/", r.root+"/home/", 1))
	}
	dir := r.place("project/" + r.Cwd)
	check(os.MkdirAll(dir, 0o700))
	places, err := config.Locate(env, dir)
	check(err)
	var reads []string
	for _, name := range r.Reads {
		reads = append(reads, r.place(name))
	}
	return report.ReadContext(config.Load(places), reads, true)
}

// matches reports whether an item has each field that was recorded.
func (r recordedContext) matches(item report.ContextItem, want map[string]json.RawMessage) bool {
	item.Kind = item.Kind.Group()
	var got map[string]json.RawMessage
	data, _ := json.Marshal(item)
	json.Unmarshal(data, &got)
	for field := range maps.Keys(want) {
		wanted := string(want[field])
		have := string(got[field])
		json.Unmarshal(want[field], &wanted) // a number or boolean stays as it is spelt
		json.Unmarshal(got[field], &have)
		if have != wanted && have != r.place(wanted) {
			return false
		}
	}
	return true
}

func TestRecordedContexts(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the recordings depend on links and on letter case")
	}
	data, err := os.ReadFile("testdata/context.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var r recordedContext
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		t.Run(r.Name, func(t *testing.T) {
			r.root, _ = filepath.EvalSymlinks(t.TempDir())
			got := slices.DeleteFunc(r.read(t).Items, func(item report.ContextItem) bool {
				isShown := item.Item.Loads() || item.State == "disabled"
				// What lies above the temporary folder belongs to the machine.
				return !isShown || !strings.HasPrefix(item.Path, r.root)
			})
			for i, name := range r.Expect.Order {
				if i >= len(got) || (got[i].Name != name && got[i].Name != r.place(name)) {
					t.Errorf("instruction file %d is not %s", i+1, name)
				}
			}
			for _, want := range r.Expect.Items {
				i := slices.IndexFunc(got, func(item report.ContextItem) bool { return r.matches(item, want) })
				if i < 0 {
					t.Errorf("missing: %s", want)
					continue
				}
				got = slices.Delete(got, i, i+1)
			}
			for _, item := range got {
				text, _ := json.Marshal(item)
				t.Errorf("Claude Code does not have %s", text)
			}
		})
	}
}
