package scriptfile

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestFlaws(t *testing.T) {
	for _, test := range []struct {
		path     string
		mode     fs.FileMode
		contents string
		want     []Flaw
	}{
		{"a.sh", 0o755, "#!/bin/sh\ntrue\n", nil},
		{"a.sh", 0o755, "# comment\r\ntrue\n", nil},
		{"a.sh", 0o644, "true\n", []Flaw{NotExecutable}},
		{"a.sh", 0o644, "true\r\n", []Flaw{NotExecutable, BrokenCommands}},
		{"a", 0o755, "#!/usr/bin/env bash\r\ntrue\r\n", []Flaw{BrokenFirstLine, BrokenCommands}},
		{"a.py", 0o755, "#!/usr/bin/python3\r\n", []Flaw{BrokenFirstLine}},
		{"a.py", 0o755, "#!/usr/bin/env -S uv run\r\n", nil},
	} {
		if got := Flaws(test.path, test.mode, test.contents); !slices.Equal(got, test.want) {
			t.Errorf("%s, %v, %q: got %q, want %q", test.path, test.mode, test.contents, got, test.want)
		}
	}
}

var helperTests = []struct{ path, contents, helper string }{
	{"a.sh", "bash tools/b.sh", "tools/b.sh"},
	{"a.sh", `. "$(dirname "$0")/common"`, "common"},
	{"a.sh", "if true; then\n  source $ROOT/lib/common\nfi", "lib/common"},
	{"a.py", "import os, rules as r\r\n", "rules.py"},
	{"a.py", "from lib import rules", "lib/rules.py"},
	{"a.py", "from .rules import check", "rules.py"},
	{"a.py", "from . import rules", "rules.py"},
	{"a", "#!/usr/bin/env python3\nimport lib.rules", "lib/__init__.py"},
	{"a.js", "const lib = require('./lib')", "lib/index.js"},
	{"a.ts", `import { check } from "../rules"`, "../rules.ts"},
}

func TestHelpers(t *testing.T) {
	for _, test := range helperTests {
		got := Helpers(test.path, test.contents)
		if !slices.ContainsFunc(got, func(h string) bool { return path.Clean(h) == test.helper }) {
			t.Errorf("%q: got %q, want %s among them", test.contents, got, test.helper)
		}
	}
}

func FuzzHelpersAreFew(f *testing.F) {
	for _, test := range helperTests {
		f.Add(test.path, test.contents)
		f.Add(test.path, strings.Repeat(test.contents+"\n", 1000))
	}
	f.Fuzz(func(t *testing.T, path, contents string) {
		if count := len(Helpers(path, contents)); count > 2*maxImportedFiles {
			t.Errorf("%d helpers", count)
		}
	})
}
