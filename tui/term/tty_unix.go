//go:build unix

package term

import (
	"io"
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

// system holds a pipe whose closing wakes the reader, as a read of the
// terminal itself cannot be interrupted.
type system struct {
	woken, wake *os.File
}

func (t *Terminal) prepare() (err error) {
	if t.system.woken, t.system.wake, err = os.Pipe(); err != nil {
		return err
	}
	// SIGTSTP is left alone: once Go has caught it, it never stops the process again.
	signal.Notify(t.signals, unix.SIGWINCH, unix.SIGCONT, unix.SIGHUP, unix.SIGTERM, unix.SIGINT, unix.SIGQUIT)
	return nil
}

func (t *Terminal) release() {
	t.system.wake.Close()
	for range t.input {
		// Wait for the reader, so that it takes no key meant for the shell.
	}
	t.system.woken.Close()
}

// read uses select because macOS cannot poll a terminal.
func (t *Terminal) read(p []byte) (int, error) {
	in, woken := int(t.in.Fd()), int(t.system.woken.Fd())
	for {
		var ready unix.FdSet
		ready.Set(in)
		ready.Set(woken)
		n, err := unix.Select(max(in, woken)+1, &ready, nil, nil, nil)
		if err == nil && !ready.IsSet(woken) {
			n, err = unix.Read(in, p)
		} else if err == nil {
			n = 0
		}
		switch {
		case err == unix.EINTR, err == unix.EAGAIN:
		case err == nil && n == 0:
			return 0, io.EOF
		default:
			return n, err
		}
	}
}

// Fatal returns the signal that ends the screen, now that sig has come, or nil if it
// goes on. The size may then have changed, and everything needs repainting.
func (t *Terminal) Fatal(sig os.Signal) os.Signal {
	switch sig {
	case unix.SIGWINCH:
		return nil
	case unix.SIGCONT:
		// Something else stopped us, and the shell has since set its own modes.
		if t.leave(); t.enter() == nil {
			return nil
		}
		return unix.SIGHUP // a hangup sends both signals, which can arrive in either order
	}
	return sig
}

// Suspend hands the terminal to the shell until the job is resumed. Everything
// needs repainting afterwards.
func (t *Terminal) Suspend() error {
	t.leave()
	unix.Kill(0, unix.SIGTSTP)

	// Without a job-control shell the signal is discarded and no SIGCONT comes.
	select {
	case sig := <-t.signals:
		if sig != unix.SIGCONT {
			unix.Kill(os.Getpid(), sig.(unix.Signal))
		}
	case <-time.After(200 * time.Millisecond):
	}
	return t.enter()
}
