package compile

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAStampThatNamesNothingFailsTheBuild(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs go")
	}
	program := Program{
		Package: Module() + "/testscript/bench/floor",
		Output:  filepath.Join(t.TempDir(), "floor"),
		Stamps:  []string{"moved/update.feed=https://example.com/feed/"},
	}
	if err := program.Build(); err == nil || !strings.Contains(err.Error(), "moved/update.feed") {
		t.Errorf("got %v", err)
	}
}
