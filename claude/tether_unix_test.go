//go:build unix

package claude_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"ccdial/claude"
)

// The child and its own child hold a FIFO open, so its end of file is their death.
func TestNothingOutlivesAKilledParent(t *testing.T) {
	if dir := os.Getenv("TETHER_DIR"); dir != "" {
		claude.New([]string{"PATH=" + dir + ":/usr/bin:/bin", claude.TimeoutVariable + "=1h"}, dir, untrusted).Info(t.Context())
		return
	}
	dir := t.TempDir()
	fifo := filepath.Join(dir, "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Skip(err)
	}
	script := fmt.Sprintf("#!/bin/sh\ntrap '' TERM HUP INT\nread request\nexec 3>'%s'\nsleep 600 &\nwait\n", fifo)
	if err := os.WriteFile(filepath.Join(dir, "claude"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	self, _ := os.Executable()
	parent := exec.Command(self, "-test.run=^TestNothingOutlivesAKilledParent$")
	parent.Env = []string{"TETHER_DIR=" + dir}
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	held, err := os.Open(fifo)
	parent.Process.Kill()
	parent.Wait()
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	if _, err := io.ReadAll(held); err != nil {
		t.Error(err)
	}
}
