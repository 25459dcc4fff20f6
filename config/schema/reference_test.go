package schema

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md")

const referenceHead = `# Keys

Every setting that ccdial knows, for Claude Code %s. This page is written from the catalogue by
` + "`go test ./config/schema -update`" + `.

Unless its notes say otherwise, a setting works in User, Project, Local and managed files, applies to new sessions, and
with a wrong value makes Claude Code drop its whole file.
`

func TestReferencePage(t *testing.T) {
	const path = "../../docs/keys.md"
	var page strings.Builder
	fmt.Fprintf(&page, referenceHead, Newest().Release)
	settings := Newest().Settings()
	slices.SortFunc(settings, func(a, b Setting) int { return strings.Compare(a.Key(), b.Key()) })
	section := func(title string, belongs func(Setting) bool) {
		fmt.Fprintf(&page, "\n## %s\n\n| Key | Values | Does | Notes |\n|---|---|---|---|\n", title)
		for _, s := range settings {
			if belongs(s) {
				cells := strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`)
				fmt.Fprintf(&page, "| `%s` | %s | %s | %s |\n", s.Key(), s.Expects(), cells.Replace(s.Help), strings.Join(notes(s), "; "))
			}
		}
	}
	for pane := range Pane(PaneCount) {
		section(pane.String(), func(s Setting) bool { return s.Pane == pane && !s.Own() })
	}
	section("ccdial's own", Setting.Own)

	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if have, _ := os.ReadFile(path); string(have) != page.String() {
		t.Error("docs/keys.md is out of date; run go test ./config/schema -update")
	}
}

func notes(s Setting) (notes []string) {
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	note(s.Default != "", "default `"+s.Default+"`")
	if s.Own() {
		return notes
	}
	note(s.Scopes&Writable != Writable, s.Scopes.OnlyIn())
	note(s.Live, "reaches running sessions")
	note(s.NeedsTrust, "a repository's waits for trust")
	note(s.Variable != "", "`"+s.Variable+"` beats it")
	for _, name := range s.AlsoDisabledBy {
		note(true, "`"+name+"` turns it off")
	}
	note(s.Needs != "" && s.Needs != s.Key(), "needs `"+s.Needs+"`")
	note(s.Cost == Ignored, "a wrong value is ignored")
	note(s.Deprecated, "deprecated")
	return notes
}
