package sessiontest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"ccdial/config"
)

// A Home is a throwaway home folder with a clock that a test moves.
type Home struct {
	Dir   string
	Clock time.Time

	Project string // where sessions start; at first /src/shop

	t      testing.TB
	config *config.Config
}

// NewHome returns an empty home, at noon on 2 January 2027.
func NewHome(t testing.TB) *Home {
	noon := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	return &Home{t: t, Dir: t.TempDir(), Clock: noon, Project: "/src/shop"}
}

// Now reads the clock.
func (h *Home) Now() time.Time { return h.Clock }

// Config returns the settings for the folder ~/shop, as of the last Write.
func (h *Home) Config() *config.Config {
	if h.config == nil {
		h.must(os.MkdirAll(h.Path("shop"), 0o700))
		places, err := config.Locate(config.Env{
			"HOME=" + h.Dir, "USERPROFILE=" + h.Dir, "CCDIAL_MANAGED_DIR=" + h.Path("managed"),
			"CCDIAL_CONFIG_DIR=" + h.Path("config"), "CCDIAL_STATE_DIR=" + h.Path("state"),
		}, h.Path("shop"))
		h.must(err)
		h.config = config.Load(places)
	}
	return h.config
}

// Path returns the place of a file in the home.
func (h *Home) Path(name string) string { return filepath.Join(h.Dir, name) }

// Write replaces a file in the home.
func (h *Home) Write(name, contents string) {
	h.must(os.MkdirAll(filepath.Dir(h.Path(name)), 0o700))
	h.must(os.WriteFile(h.Path(name), []byte(contents), 0o600))
	h.config = nil
}

// Say adds records, each given as its fields, to the transcript of a session in
// the project, and returns its path. Every record takes a second.
func (h *Home) Say(id string, records ...string) string {
	folder := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(h.Project, "-")
	path := h.Path(".claude/projects/" + folder + "/" + id + ".jsonl")
	var lines strings.Builder
	for _, fields := range records {
		h.Clock = h.Clock.Add(time.Second)
		fmt.Fprintf(
			&lines,
			`{"timestamp":%q,"cwd":%q,"gitBranch":"main",%s}`+"\n",
			h.Clock.Format(time.RFC3339),
			h.Project,
			fields,
		)
	}
	h.must(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	h.must(err)
	defer file.Close()
	_, err = file.WriteString(lines.String())
	h.must(err)
	return path
}

// Run registers the test's own process as a session in some state.
func (h *Home) Run(id, state string) {
	h.Write(fmt.Sprintf(".claude/sessions/%d.json", os.Getpid()),
		fmt.Sprintf(
			`{"sessionId":%q,"cwd":%q,"status":%q,"statusUpdatedAt":%d}`,
			id,
			h.Project,
			state,
			h.Clock.UnixMilli(),
		))
}

func (h *Home) must(err error) {
	if err != nil {
		h.t.Fatal(err)
	}
}

// Prompt returns the fields of a prompt. Texts here are as inside a JSON string.
func Prompt(text string) string { return `"type":"user","message":{"content":"` + text + `"}` }

// Reply returns the fields of a reply that ends its turn.
func Reply(text string) string {
	return `"type":"assistant","message":{"model":"claude-opus-5","stop_reason":"end_turn","content":[{"type":"text","text":"` + text + `"}]}`
}

// Call returns the fields of a tool call, whose input is JSON.
func Call(id, tool, input string) string {
	return fmt.Sprintf(
		`"type":"assistant","message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}`,
		id,
		tool,
		input,
	)
}

// Result returns the fields of the answer to a call.
func Result(id, text string) string {
	return `"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"` + id + `","content":"` + text + `"}]}`
}
