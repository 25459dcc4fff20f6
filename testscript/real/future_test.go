//go:build linux

package real

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ccdial/update/release/compile"
)

// cutBack makes 2.1.328 the newest release that the schema package knows, and forgets all later keys.
const cutBack = `package schema

import (
	"slices"
	"sync"
)

var cutBack = sync.OnceValue(func() *Catalogue {
	c := derive(NewestRelease)
	forget(&c.root)
	return c
})

func forget(f *Field) {
	f.Fields = slices.DeleteFunc(f.Fields, func(inner Field) bool { return inner.Since != "" })
	for _, fields := range [][]Field{f.Fields, f.Variants} {
		for i := range fields {
			forget(&fields[i])
		}
	}
	if f.Each != nil {
		forget(f.Each)
	}
}
`

// buildCutBack builds ccdial-2.1.328. The change is an overlay, so the product needs no switch for it.
func buildCutBack(t *testing.T) {
	schema, err := filepath.Abs("../../config/schema")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	replaced := map[string]string{}
	put := func(name, text string) {
		replaced[filepath.Join(schema, name)] = filepath.Join(dir, name)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	edit := func(name string, pairs ...string) {
		source, _ := os.ReadFile(filepath.Join(schema, name))
		for i := 0; i < len(pairs); i += 2 {
			if !strings.Contains(string(source), pairs[i]) {
				t.Fatalf("%s no longer has %q", name, pairs[i])
			}
		}
		put(name, strings.NewReplacer(pairs...).Replace(string(source)))
	}
	put("cut_back.go", cutBack)
	edit("catalogue.go", "const NewestRelease =", `const NewestRelease, _ = "2.1.328",`, "return newest()", "return cutBack()")
	// The rest of the code is today's, and names some of the later keys.
	edit("setting.go", `panic("schema: no setting " + strings.Join(path, "."))`, "return newest().Known(path...)")
	edit("release.go", "*Newest()", "*newest()")
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": replaced})
	put("overlay.json", string(overlay))

	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false",
		"-overlay", filepath.Join(dir, "overlay.json"), "-o", filepath.Join(bin, "ccdial-2.1.328"), compile.Module())
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// TestFuture has a ccdial that knows only 2.1.328 meet the real program, which is then from its future.
func TestFuture(t *testing.T) {
	if os.Getenv(programVariable) != "" && os.Getenv(insideVariable) == "" && fillBin() == nil {
		buildCutBack(t)
	}
	sandboxed(t, func(w *world) {
		const old = "ccdial-2.1.328"
		fails := func(args ...string) string {
			w.Helper()
			output, err := exec.Command(old, args...).CombinedOutput()
			if err == nil {
				w.Errorf("%q succeeded:\n%s", args, output)
			}
			return string(output)
		}
		const hook = `[{"hooks": [{"type": "command", "command": "true"}]}]`
		w.write("~/.claude/settings.json", `{
			"customHeadersHelper": "true",
			"permissions": {"deny": ["Bash(rm *)"]},
			"sandbox": {"enabled": false, "credentials": {"preset": "standard"}},
			"hooks": {"Interrupt": `+hook+`, "PreSkillShellCommand": `+hook+`}
		}`)
		w.want(fails("doctor", "--release", "2.1.328"), "Interrupt")
		report := w.run(old, "doctor")
		w.want(report, "newer than ccdial's catalogue, 2.1.328", "No problems found")
		if strings.Contains(report, "[key]") || strings.Contains(report, "unverified") {
			w.Error(report)
		}
		w.want(w.run(old, "effective"), `"preset": "standard"`, "Interrupt", "customHeadersHelper")

		w.run(old, "set", "sandbox.credentials.preset", "none")
		w.want(fails("set", "sandbox.credentials.preset", "off"), "rejects it", "standard")
		w.want(fails("set", "noSuchKey", "1"), "unknown setting")

		w.write("~/.claude/settings.json",
			`{"permissions": {"deny": ["Bash(rm *)"]}, "sandbox": {"credentials": {"preset": "off"}}}`)
		w.want(fails("doctor", "--json"), `"effect": "file-not-loaded"`, "sandbox.credentials.preset")
		w.want(w.run(old, "check", "Bash(rm x)", "--json"), `"decision": "ask"`)

		w.write("~/.claude/settings.json", `{}`)
		w.api.namesModel = true
		w.run("claude", "-p", "hello")
		var usage struct{ Total struct{ Cost float64 } }
		json.Unmarshal([]byte(w.run(old, "usage", "--json")), &usage)
		if usage.Total.Cost <= 0 {
			w.Errorf("a default session has no cost:\n%s", w.run(old, "usage"))
		}
	})
}
