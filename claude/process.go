package claude

import (
	"bytes"
	"errors"
	"os/exec"
	"sync"
	"time"
)

// grace is how long a process gets to leave by itself once its input is closed.
const grace = time.Second

// A process is a running claude and whatever it starts in turn.
type process struct {
	kill   func() // ends them all; safe to call again
	exited chan struct{}

	// Set once exited is closed.
	exit   error
	stderr capped
}

func startProcess(cmd *exec.Cmd) (*process, error) {
	p := &process{exited: make(chan struct{}), stderr: capped{limit: 8 << 10}}
	cmd.Stderr = &p.stderr
	cmd.WaitDelay = grace / 4 // a grandchild may hold the pipes open
	kill, err := startTethered(cmd)
	if err != nil {
		return nil, &Fault{ErrCrashed, err.Error(), doctorRemedy}
	}
	p.kill = sync.OnceFunc(kill)
	go func() {
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			p.exit = err
		}
		p.kill()
		close(p.exited)
	}()
	return p, nil
}

// end waits up to patience for the process to leave, and then kills it.
func (p *process) end(patience time.Duration) {
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.kill()
		<-p.exited
	}
}

// capped keeps the first bytes written to it and drops the rest.
type capped struct {
	kept     bytes.Buffer
	limit    int
	overflow func() // called for each write that did not fit, if set
}

func (c *capped) Write(data []byte) (int, error) {
	room := c.limit - c.kept.Len()
	c.kept.Write(data[:min(len(data), room)])
	if len(data) > room && c.overflow != nil {
		c.overflow()
	}
	return len(data), nil
}
