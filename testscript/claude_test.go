//go:build linux || darwin

package testscript_test

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"

	"ccdial/claude/fake"
	"ccdial/internal/jsonedit"
)

func init() {
	programs["claude"] = fake.Main

	// marketplace writes the marketplace "demo" to ~/demo.
	commands["marketplace"] = positive(func(ts *testscript.TestScript, _ []string) {
		ts.Check(fake.WriteMarketplace(filepath.Join(ts.Getenv("HOME"), "demo")))
	})

	// trustfolder accepts Claude Code's trust dialog for the current folder.
	commands["trustfolder"] = positive(func(ts *testscript.TestScript, _ []string) {
		path := filepath.Join(ts.Getenv("HOME"), ".claude.json")
		data, _ := os.ReadFile(path)
		doc, err := jsonedit.Parse(path, data)
		ts.Check(err)
		state := doc.Root.With(jsonedit.NewBool(true), "projects", ts.MkAbs("."), "hasTrustDialogAccepted")
		ts.Check(os.WriteFile(path, []byte(state.Indent()), 0o600))
	})
}
