//go:build unix

package proc_test

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"ccdial/internal/proc"
)

func shell(script string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", script)
	cmd.Env = []string{"PATH=/usr/bin:/bin"}
	return cmd
}

func TestRunReportsBothStreamsAndTheStatus(t *testing.T) {
	result, err := proc.Run(t.Context(), shell("echo out; echo err >&2; exit 3"), proc.Options{MaxTime: time.Minute})
	exit, _ := errors.AsType[*exec.ExitError](err)
	if result.Stdout != "out\n" || result.Stderr != "err\n" || exit == nil || exit.ExitCode() != 3 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestLimits(t *testing.T) {
	result, err := proc.Run(t.Context(), shell("yes"), proc.Options{MaxTime: time.Minute, MaxOutput: 4})
	if result.Stdout != "y\ny\n" || !errors.Is(err, proc.ErrOutputLimit) {
		t.Errorf("got %+v, %v", result, err)
	}
	_, err = proc.Run(t.Context(), shell("sleep 600"), proc.Options{MaxTime: time.Millisecond})
	if !errors.Is(err, proc.ErrTimeLimit) || err.Error() != "stopped after 1ms" {
		t.Errorf("got %v", err)
	}
}

// The grandchild holds a pipe open, so the pipe's end of file is its death.
func TestNothingStaysBehind(t *testing.T) {
	for _, tethered := range []bool{false, true} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		cmd := shell("sleep 6000 >/dev/null 2>&1 &")
		cmd.ExtraFiles = []*os.File{writer}
		if _, err := proc.Run(t.Context(), cmd, proc.Options{MaxTime: time.Minute, Tethered: tethered}); err != nil {
			t.Fatal(err)
		}
		writer.Close()
		if _, err := io.ReadAll(reader); err != nil {
			t.Error(err)
		}
		reader.Close()
	}
}
