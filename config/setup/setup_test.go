package setup

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

type home struct {
	*testing.T
	places config.Places
}

func newHome(t *testing.T, settings string) home {
	dir := t.TempDir()
	env := config.Env{"HOME=" + dir, "USERPROFILE=" + dir, "CCDIAL_MANAGED_DIR=" + dir + "/managed",
		"CCDIAL_CONFIG_DIR=" + dir + "/config", "CCDIAL_STATE_DIR=" + dir + "/state"}
	places, err := config.Locate(env, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	h := home{t, places}
	os.Mkdir(places.ClaudeDir, 0o755)
	h.write(settings)
	return h
}

func (h home) write(settings string) {
	if err := os.WriteFile(h.places.UserFile().Path, []byte(settings), 0o644); err != nil {
		h.Fatal(err)
	}
}

func (h home) read() string {
	data, _ := os.ReadFile(h.places.UserFile().Path)
	return string(data)
}

func (h home) setup() Setup {
	return Setup{store.Store{Config: config.Load(h.places), Now: time.Now}, "/opt/my tools/ccdial"}
}

func (h home) do(makePlan func(Setup, ...*Part) (*Plan, error), parts ...*Part) {
	h.Helper()
	s := h.setup()
	plan, err := makePlan(s, parts...)
	if err == nil {
		_, err = plan.Commit(s.Store)
	}
	if err != nil {
		h.Fatal(err)
	}
}

func (h home) wantSettings(want string) {
	h.Helper()
	value, _ := jsonedit.ParseValue(want)
	if got := h.setup().userFile().Saved(); !jsonedit.Equal(got, value) {
		h.Errorf("got %s\nwant %s", got, want)
	}
}

func TestAnyOrderGivesTheFileBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, original := range []string{
		"", " \n", "{}", "{\n}\n", `{"hooks":null}`,
		"\ufeff{\r\n\t\"hooks\" : { },\r\n\t\"preferredNotifChannel\" : \"notifications_disabled\"\r\n}",
		"\xff\xfe{\x00}\x00",
		"{\"language\":\"caf\xe9\"}",
		`{"statusLine":{"type":"command","command":"a"},"statusLine":{"command":"\u0062",   "type":"command"}}`,
		`{"hooks":{"Stop":[{"hooks":[]},{"hooks":[{"type":"command","command":"ccdial hook | tee log"}]}]}}`,
	} {
		h := newHome(t, original)
		for range 6 {
			part := Parts[random.IntN(len(Parts))]
			action, want := Setup.Install, Installed
			if random.IntN(3) == 0 {
				action, want = Setup.Remove, Missing
			}
			if h.do(action, part); h.setup().Status(part).State != want {
				t.Fatalf("%q: %s is not %s in %s", original, part.Name, want, h.read())
			}
		}
		if h.do(Setup.Remove, Parts...); h.read() != original {
			t.Errorf("%q came back as %q", original, h.read())
		}
	}
}

func TestRemovalKeepsLaterEdits(t *testing.T) {
	h := newHome(t, `{"statusLine":{"type":"command","command":"old"},"preferredNotifChannel":"kitty"}`)
	h.do(Setup.Install, Parts...)
	mine, _ := jsonedit.ParseValue(`{"type":"command","command":"mine"}`)
	root := h.setup().userFile().Saved()
	group := []string{"hooks", "Stop", "0", "hooks"}
	h.write(root.With(mine, "statusLine").With(jsonedit.NewArray(root.Get(group...).Items[0], mine), group...).Indent())

	h.do(Setup.Remove, Parts...)
	h.wantSettings(`{"statusLine":` + mine.String() + `,"preferredNotifChannel":"kitty","hooks":{"Stop":[{"hooks":[` + mine.String() + `]}]}}`)
}

func TestEntriesWrittenByHandAreTakenOver(t *testing.T) {
	h := newHome(t, `{"statusLine":{"type":"command","command":"~/bin/ccdial footer","refreshInterval":9},
		"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"ccdial hook","timeout":5}]},
		{"hooks":[{"type":"command","command":"/old/ccdial","args":["hook"]}]}]}}`)
	if status := h.setup().Status(&Footer); status.State != OtherBinary || status.Entries[0].Program != filepath.Join(h.places.Home, "bin", "ccdial") {
		t.Errorf("status %+v", status)
	}
	h.do(Setup.Install, &Footer, &Gate)
	program := "'/opt/my tools/ccdial'"
	if h.places.Platform.IsWindows() {
		program = "/opt/'my tools'/ccdial"
	}
	h.wantSettings(`{"statusLine":{"type":"command","command":"` + program + ` footer","refreshInterval":9},
		"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"/opt/my tools/ccdial","timeout":5,"args":` +
		jsonedit.NewStrings(h.setup().hookArguments()...).String() + `}]}]}}`)
	h.do(Setup.Remove, Parts...)
	h.wantSettings(`{}`)
}

func TestUndoingARemovalKeepsTheMemory(t *testing.T) {
	const original = `{"statusLine": {"type": "command", "command": "old"}}`
	h := newHome(t, original)
	h.do(Setup.Install, &Footer)
	installed := h.read()
	h.do(Setup.Remove, &Footer)
	h.write(installed)
	if h.do(Setup.Remove, &Footer); h.read() != original {
		t.Errorf("got %s", h.read())
	}
}

func TestRefusals(t *testing.T) {
	for settings, want := range map[string]string{
		`{"model": }`:                "settings.json:1:11",
		`{"hooks": []}`:              "hooks is a list, not an object",
		`{"hooks": {"Stop": "say"}}`: "hooks.Stop is text, not a list",
	} {
		if _, err := newHome(t, settings).setup().Install(Parts...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", settings, err, want)
		}
	}

	h := newHome(t, `{}`)
	s := h.setup()
	plan, _ := s.Install(&Footer)
	const theirs = `{"statusLine": {"type": "command", "command": "just installed"}}`
	h.write(theirs)
	if _, err := plan.Commit(s.Store); err == nil || h.read() != theirs {
		t.Errorf("a status line installed meanwhile: %v, %s", err, h.read())
	}

	h.do(Setup.Install, &Footer)
	saved, _ := os.ReadFile(s.recordPath())
	os.WriteFile(s.recordPath(), bytes.Replace(saved, []byte(`"version": 1`), []byte(`"version": 2`), 1), 0o600)
	if _, err := h.setup().Remove(&Footer); err == nil || !strings.Contains(err.Error(), "newer ccdial") {
		t.Errorf("a newer record: %v", err)
	}
}
