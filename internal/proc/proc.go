// Package proc runs other programs so that none can hold its caller up or stay behind.
//
// A program has no terminal to prompt on, a time limit and a limit on its output.
// Whatever it starts in turn ends when it does.
package proc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"time"
)

const (
	defaultMaxTime   = 5 * time.Second
	defaultMaxOutput = 1 << 20
	maxStderr        = 8 << 10

	// pipeDelay is how long a grandchild may hold the pipes open once the program has ended.
	pipeDelay = 250 * time.Millisecond
)

// The reasons why [Run] stops a program, for use with [errors.Is].
var (
	ErrTimeLimit   = errors.New("stopped") // reads "stopped after 5s"
	ErrOutputLimit = errors.New("stopped for printing too much")
)

// Options bound one run. The zero value suits a small program of the system's.
type Options struct {
	MaxTime   time.Duration // five seconds if zero
	MaxOutput int           // bytes of standard output; 1 MiB if zero

	// Tethered also ends the program if this process is killed. That costs a
	// second process on Unix, and is for programs that may never end by themselves.
	Tethered bool
}

// A Result is what a program wrote, and how long it ran.
type Result struct {
	Stdout string
	Stderr string // its first 8 KiB
	Took   time.Duration
}

// Run runs cmd to its end. It sets the output streams and the process attributes;
// the caller sets the rest. The error is that of [exec.Cmd.Run], or a limit, or
// the cause of ctx's end. The result holds what was written in any case.
func Run(ctx context.Context, cmd *exec.Cmd, options Options) (Result, error) {
	maxTime := cmp.Or(options.MaxTime, defaultMaxTime)
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, fmt.Errorf("%w after %v", ErrTimeLimit, maxTime))
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}

	stdout := cappedBuffer{max: cmp.Or(options.MaxOutput, defaultMaxOutput)}
	stdout.onOverflow = func() { stop(ErrOutputLimit) }
	cmd.Stdout = &stdout
	p, err := start(cmd, options.Tethered)
	if err != nil {
		return Result{}, err
	}
	started := time.Now()
	select {
	case <-p.Done():
	case <-ctx.Done():
		p.Stop(0)
	}
	result := Result{Stdout: stdout.kept.String(), Stderr: p.Stderr(), Took: time.Since(started)}
	return result, cmp.Or(context.Cause(ctx), p.Err())
}

// A Process is a running program, and whatever it starts in turn.
type Process struct {
	kill   func()
	done   chan struct{}
	err    error
	stderr cappedBuffer
}

// Start starts a program that the caller talks to through cmd's standard input
// and output. It has no time limit, and is tethered.
func Start(cmd *exec.Cmd) (*Process, error) { return start(cmd, true) }

// StartOnTerminal is [Start] for a program that may have to prompt, as ssh does for a password. It
// shares this process's terminal and signals, and what it starts in turn is not ended with it.
func StartOnTerminal(cmd *exec.Cmd) (*Process, error) {
	return watch(cmd, func() (kill func(), err error) {
		return func() { cmd.Process.Kill() }, cmd.Start()
	})
}

func start(cmd *exec.Cmd, tethered bool) (*Process, error) {
	return watch(cmd, func() (kill func(), err error) { return startGroup(cmd, tethered) })
}

func watch(cmd *exec.Cmd, launch func() (kill func(), err error)) (*Process, error) {
	p := &Process{done: make(chan struct{}), stderr: cappedBuffer{max: maxStderr}}
	cmd.Stderr = &p.stderr
	cmd.WaitDelay = pipeDelay
	kill, err := launch()
	if err != nil {
		return nil, err
	}
	p.kill = sync.OnceFunc(kill)
	go func() {
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			p.err = err
		}
		p.kill()
		close(p.done)
	}()
	return p, nil
}

// Done is closed once the program has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Err waits for the program's end, and returns the error of [exec.Cmd.Wait].
func (p *Process) Err() error {
	<-p.done
	return p.err
}

// Stderr waits for the program's end, and returns the start of its standard error.
func (p *Process) Stderr() string {
	<-p.done
	return p.stderr.kept.String()
}

// Kill ends the program and all that it started, without waiting.
func (p *Process) Kill() { p.kill() }

// Stop gives the program some time to end by itself, kills it otherwise, and returns once it is gone.
func (p *Process) Stop(wait time.Duration) {
	select {
	case <-p.done:
	case <-time.After(wait):
		p.kill()
		<-p.done
	}
}

// A cappedBuffer keeps the first bytes written to it and drops the rest.
type cappedBuffer struct {
	kept       bytes.Buffer
	max        int
	onOverflow func() // may be nil
}

func (b *cappedBuffer) Write(data []byte) (int, error) {
	room := b.max - b.kept.Len()
	b.kept.Write(data[:min(len(data), room)])
	if len(data) > room && b.onOverflow != nil {
		b.onOverflow()
	}
	return len(data), nil
}
