package term

import (
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

type system struct {
	outputMode uint32 // as it was found
}

// resized stands in for SIGWINCH, which Windows lacks.
const resized = syscall.Signal(-1)

func (t *Terminal) prepare() error {
	out := windows.Handle(t.out.Fd())
	if err := windows.GetConsoleMode(out, &t.system.outputMode); err != nil {
		return err
	}
	const wanted = windows.ENABLE_PROCESSED_OUTPUT | windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING |
		windows.DISABLE_NEWLINE_AUTO_RETURN
	if err := windows.SetConsoleMode(out, t.system.outputMode|wanted); err != nil {
		return err
	}
	signal.Notify(t.signals, os.Interrupt, syscall.SIGTERM)
	go t.watchSize()
	return nil
}

func (t *Terminal) watchSize() {
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	width, height := t.Size()
	for {
		var changed chan os.Signal
		newWidth, newHeight := t.Size()
		if newWidth != width || newHeight != height {
			changed = t.signals
		}
		select {
		case changed <- resized:
			width = newWidth
			height = newHeight
		case <-ticker.C:
		case <-t.closed:
			return
		}
	}
}

// stopReading cancels until the reader has gone, since it may be between two reads.
func (t *Terminal) stopReading() {
	for isOpen := true; isOpen; {
		windows.CancelIoEx(windows.Handle(t.in.Fd()), nil)
		select {
		case _, isOpen = <-t.input:
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (t *Terminal) resumeReading() error { return nil }

func (t *Terminal) release() {
	windows.CancelIoEx(windows.Handle(t.in.Fd()), nil)
	windows.SetConsoleMode(windows.Handle(t.out.Fd()), t.system.outputMode)
}

func (t *Terminal) read(p []byte) (int, error) {
	n, err := t.in.Read(p)
	if err == io.EOF {
		return 0, nil // how Go reports Ctrl+Z on a console
	}
	return n, err
}

// Fatal returns the signal that ends the screen, now that sig has come, or nil if it
// goes on. The size may then have changed, and everything needs repainting.
func (t *Terminal) Fatal(sig os.Signal) os.Signal {
	if sig == resized {
		return nil
	}
	return sig
}

// Suspend does nothing: Windows has no job control.
func (t *Terminal) Suspend() error { return nil }
