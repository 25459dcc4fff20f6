package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestRename(t *testing.T) {
	const source = "package a\n\nimport (\n\t\"MODULE/b\"\n\tx \"MODULE/c\"\n\n\t\"oldest/d\"\n)\n\nvar s = \"old/b\"\n"
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"go.mod": {Data: []byte("module old\n")},
		"a/a.go": {Data: []byte(strings.ReplaceAll(source, "MODULE", "old"))},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, address := range []string{"ccdial", "example.com/you/dial", "git@example.com:you/ccdial"} {
		if rename(root, "old", address) == nil {
			t.Errorf("%s was taken", address)
		}
	}
	if err := rename(root, "old", "https://example.com/you/ccdial.git"); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"go.mod": "module MODULE\n", "a/a.go": source} {
		got, _ := os.ReadFile(filepath.Join(root, path))
		if string(got) != strings.ReplaceAll(want, "MODULE", "example.com/you/ccdial") {
			t.Errorf("%s is now:\n%s", path, got)
		}
	}
}
