package claude

import (
	"context"
	"os/exec"
	"time"
)

// Captured is what a command wrote, up to a limit, and how long it ran.
type Captured struct {
	Stdout, Stderr string
	Took           time.Duration
}

// Capture runs a command from the user's settings as Claude Code would, with
// no terminal. Whatever the command starts ends with it, or when ctx does.
func Capture(ctx context.Context, cmd *exec.Cmd, limit int) (Captured, error) {
	stdout := capped{limit: limit}
	cmd.Stdout = &stdout
	p, err := startProcess(cmd)
	if err != nil {
		return Captured{}, err
	}
	start := time.Now()
	select {
	case <-p.exited:
		err = p.exit
	case <-ctx.Done():
		p.end(0)
		err = context.Cause(ctx)
	}
	return Captured{stdout.kept.String(), p.stderr.kept.String(), time.Since(start)}, err
}
