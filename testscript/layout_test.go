package testscript_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers orders the module from the bottom up. A package may import those of
// its own row and of the rows before it; the compiler rules out cycles inside a
// row. A name stands for that package and for all below it that no longer name
// claims.
var layers = []string{
	// Building blocks, which know nothing of settings or screens.
	`config/diff config/jsonedit config/order config/safefile config/secret config/shell config/permit
	claude/jsonl gate/rule tui/human tui/text tui/style tui/input tui/pty`,
	// The terminal toolkit.
	"tui/screen tui/tty tui/widget tui",
	// Settings: described, read, written and judged.
	"config gate",
	// What the product does besides.
	"claude footer notify update",
	// The screen.
	"tui/form tui/workspace",
	"tui/pages",
	"tui/tabs",
	// The command line, which wires everything.
	"cli .",
	// Tools for tests and releases, none of which may reach the binary.
	"testscript update/release claude/fake claude/session/sessiontest tui/tuitest tui/text/gen",
}

// forbidden lists imports that the layers alone would allow: each row is the
// importers, then what they may not import.
var forbidden = [][2]string{
	{"config claude footer gate notify update", "tui tui/screen tui/tty tui/widget"},
	{"tui/form tui/workspace tui/pages tui/tabs", "tui/tty"},
}

// goList returns the lines that "go list" prints for one system.
func goList(t *testing.T, system string, args ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list", "-buildvcs=false"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = "..", append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

// place returns the longest name in layers that stands for a package, and its
// row; the row is -1 for a package that has none or is not ours.
func place(importPath string) (name string, row int) {
	path, ours := strings.CutPrefix(importPath+"/", "ccdial/")
	row = -1
	for i, names := range layers {
		for candidate := range strings.FieldsSeq(names) {
			covers := strings.HasPrefix(path, candidate+"/") || candidate == "." && path == ""
			if ours && covers && len(candidate) > len(name) {
				name, row = candidate, i
			}
		}
	}
	return name, row
}

func TestImportsRunOneWay(t *testing.T) {
	t.Parallel()
	var lines []string
	for _, system := range []string{"linux", "darwin", "windows"} {
		lines = append(lines, goList(t, system, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")...)
	}
	edges := map[[2]string]bool{}
	for _, line := range lines {
		paths := strings.Fields(line)
		if _, row := place(paths[0]); row < 0 {
			t.Fatalf("%s has no row in layers", paths[0])
		}
		for _, imported := range paths[1:] {
			edges[[2]string{paths[0], imported}] = true
		}
	}
	for edge := range edges {
		if reason := objection(edge[0], edge[1]); reason != "" {
			t.Errorf("%s imports %s: %s", edge[0], edge[1], reason)
		}
	}
}

func objection(importer, imported string) string {
	from, fromRow := place(importer)
	to, toRow := place(imported)
	if toRow > fromRow {
		return "that lies in a later row of layers"
	}
	for _, rule := range forbidden {
		if slices.Contains(strings.Fields(rule[0]), from) && slices.Contains(strings.Fields(rule[1]), to) {
			return "that is forbidden"
		}
	}
	if from == "tui/tabs" && to == from && strings.Split(importer, "/")[2] != strings.Split(imported, "/")[2] {
		return "a tab may not import another"
	}
	if imported == "net/http" && from != "update" && fromRow < len(layers)-1 {
		return "only updates use the network"
	}
	return ""
}

func TestEveryPackageHasAComment(t *testing.T) {
	t.Parallel()
	for _, path := range goList(t, "linux", "-f", `{{if and .GoFiles (not .Doc)}}{{.ImportPath}}{{end}}`, "./...") {
		if path != "" {
			t.Errorf("%s has no package comment", path)
		}
	}
}

func TestTopLevel(t *testing.T) {
	allowed := strings.Fields(`go.mod go.sum main.go README.md CHANGELOG.md LICENSE .gitignore .gitattributes .ci .github
		docs cli tui config notify update footer gate claude testscript`)
	// Git knows which files are the project's, and which a developer's own.
	cmd := exec.Command("git", "ls-files")
	cmd.Dir = ".."
	tracked, err := cmd.Output()
	if err != nil {
		t.Skipf("not a git checkout: %v", err)
	}
	for path := range strings.Lines(string(tracked)) {
		if top, _, _ := strings.Cut(strings.TrimSpace(path), "/"); !slices.Contains(allowed, top) {
			t.Errorf("%s does not belong at the top level", top)
			allowed = append(allowed, top)
		}
	}
}

// TestNothingHeavyIsLinked guards the binary's size and its start-up.
func TestNothingHeavyIsLinked(t *testing.T) {
	t.Parallel()
	heavy := strings.Fields(`testing text/template html/template html go/ast database/sql encoding/gob encoding/xml
		archive/tar archive/zip image net/http/httptest net/http/pprof expvar plugin runtime/cgo os/user log/slog`)
	for _, line := range goList(t, "linux", "-deps", "-f", `{{.ImportPath}} {{with .Module}}{{.Path}}{{end}}`, ".") {
		path, module, _ := strings.Cut(line, " ")
		if slices.Contains(heavy, path) {
			t.Errorf("the binary links %s", path)
		}
		if !slices.Contains([]string{"", "ccdial", "golang.org/x/sys", "golang.org/x/term"}, module) {
			t.Errorf("the binary links %s, from another module", path)
		}
	}
}
