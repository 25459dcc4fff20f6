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
	stopReader, stopWriter *os.File
}

func (t *Terminal) prepare() error {
	if err := t.resumeReading(); err != nil {
		return err
	}
	// SIGTSTP is left alone: once Go has caught it, it never stops the process again.
	signal.Notify(t.signals,
		unix.SIGWINCH, unix.SIGCONT, unix.SIGHUP, unix.SIGTERM, unix.SIGINT, unix.SIGQUIT)
	return nil
}

// resumeReading readies the system for a new reader.
func (t *Terminal) resumeReading() (err error) {
	t.system.stopReader, t.system.stopWriter, err = os.Pipe()
	return err
}

func (t *Terminal) release() { t.stopReading() }

func (t *Terminal) stopReading() {
	t.system.stopWriter.Close()
	for range t.input {
		// Wait for the reader, so that it takes no key meant for the shell.
	}
	t.system.stopReader.Close()
}

// read waits for input, and returns io.EOF once the terminal is gone or has been released.
func (t *Terminal) read(p []byte) (int, error) {
	for {
		n, err := t.readOnce(p)
		if err != unix.EINTR && err != unix.EAGAIN {
			return n, err
		}
	}
}

// readOnce uses select because macOS cannot poll a terminal.
func (t *Terminal) readOnce(p []byte) (int, error) {
	in := int(t.in.Fd())
	stop := int(t.system.stopReader.Fd())
	var ready unix.FdSet
	ready.Set(in)
	ready.Set(stop)
	if _, err := unix.Select(max(in, stop)+1, &ready, nil, nil, nil); err != nil {
		return 0, err
	}
	if ready.IsSet(stop) {
		return 0, io.EOF
	}
	n, err := unix.Read(in, p)
	if err == nil && n == 0 {
		return 0, io.EOF
	}
	return n, err
}

// Fatal returns the signal that ends the screen, now that sig has come, or nil if it
// goes on. The size may then have changed, and everything needs repainting.
func (t *Terminal) Fatal(sig os.Signal) os.Signal {
	switch sig {
	case unix.SIGWINCH:
		return nil
	case unix.SIGCONT:
		// Something else stopped us, and the shell has since set its own modes.
		t.leave()
		if t.enter() == nil {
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
