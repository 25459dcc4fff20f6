package testscript_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"ccdial/update/release/compile"
)

// layers lists the top-level folders from the top down. A package imports only
// from its own folder and from the folders of later lines.
var layers = []string{
	"testscript",
	".",
	"cli",
	"tui",
	"report",
	"doctor",
	"permit",
	"footer notify update",
	"claude",
	"config",
	"internal",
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

// layerOf returns a package's top-level folder, and that folder's line in layers, or -1.
func layerOf(pkg string) (folder string, line int) {
	folder, _, _ = strings.Cut(pkg, "/")
	line = slices.IndexFunc(layers, func(folders string) bool {
		return slices.Contains(strings.Fields(folders), folder)
	})
	return folder, line
}

// ours returns an import path relative to the module, if it lies inside it.
func ours(importPath string) (pkg string, ok bool) {
	if importPath == compile.Module() {
		return ".", true
	}
	return strings.CutPrefix(importPath, compile.Module()+"/")
}

func TestImportsRunOneWay(t *testing.T) {
	t.Parallel()
	var lines []string
	for _, system := range []string{"linux", "darwin", "windows"} {
		lines = append(lines, goList(t, system, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")...)
	}
	slices.Sort(lines)
	for _, line := range slices.Compact(lines) {
		paths := strings.Fields(line)
		importer, _ := ours(paths[0])
		for _, importPath := range paths[1:] {
			if reason := objection(importer, importPath); reason != "" {
				t.Errorf("%s imports %s: %s", importer, importPath, reason)
			}
		}
	}
}

func objection(importer, importPath string) string {
	from, fromLine := layerOf(importer)
	usesNetwork := from == "update" || from == "testscript" ||
		importer == "permit/hooks/try" || importer == "notify/forward"
	if importPath == "net/http" && !usesNetwork {
		return "only updates, the user's webhook and the trial of an HTTP hook use the network"
	}
	imported, ok := ours(importPath)
	if !ok {
		return ""
	}
	to, toLine := layerOf(imported)
	if from == "cli" && to == "tui" && imported != "tui" {
		return "of the screen, the command line sees only tui itself"
	}
	if from != to && toLine <= fromLine {
		return "that folder is not on a later line of layers"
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
	allowed := strings.Fields(`go.mod go.sum main.go README.md CHANGELOG.md LICENSE .gitignore .gitattributes .ci .github docs`)
	allowed = append(allowed, strings.Fields(strings.Join(layers, " "))...)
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
		if !slices.Contains([]string{"", compile.Module(), "golang.org/x/sys", "golang.org/x/term", "go.yaml.in/yaml/v3"}, module) {
			t.Errorf("the binary links %s, from another module", path)
		}
	}
}
