package loop

import (
	"encoding/base64"
	"os"
	"syscall"
	"time"

	"ccdial/internal/rich"
	"ccdial/tui/screen"
	"ccdial/tui/term"
)

// Killed is the error of a screen that a signal ended, or whose terminal went away.
type Killed struct{ Signal os.Signal }

func (k Killed) Error() string { return k.Signal.String() }

// Run shows the screen on a terminal. It returns nil when the user closes it,
// and otherwise [Killed], [term.ErrUnusable], or an error that describes a
// panic. In every case the terminal is restored and saves have finished.
func Run(in, out *os.File, getenv func(string) string, options Options) (err error) {
	terminal, err := term.Open(in, out, getenv)
	if err != nil {
		return err
	}
	l := &loop{
		terminal: terminal,
		getenv:   getenv,
		renderer: screen.Renderer{Depth: rich.Detect(getenv), ASCII: terminal.ASCII()},
	}
	defer func() {
		if value := recover(); value != nil {
			err = asCrash(value)
		}
		// Signals stay caught until the saves are done.
		if l.app != nil {
			l.app.work.saves.Wait()
			defer l.app.Close()
		}
		terminal.Restore()
	}()

	width, height := terminal.Size()
	l.app = newHolding(options, width, height)
	return l.run()
}

// A loop connects an App to a terminal and a clock.
type loop struct {
	app      *App
	terminal *term.Terminal
	getenv   func(string) string
	renderer screen.Renderer
	decoder  term.Decoder

	lastTick   time.Time
	keyTimeout <-chan time.Time // when to stop waiting for the rest of a key
}

func (l *loop) run() error {
	l.lastTick = time.Now()
	for !l.app.Done() {
		// Keys that are already waiting come before the frame.
		if len(l.terminal.Input()) == 0 {
			if err := l.draw(); err != nil {
				return Killed{syscall.SIGHUP}
			}
		}
		l.app.work.release()
		if err := l.step(); err != nil {
			return err
		}
	}
	return nil
}

// step waits for one thing to happen, and acts on it.
func (l *loop) step() error {
	var due <-chan time.Time
	if timers := l.app.timers; len(timers) > 0 {
		due = time.After(timers[0].due - l.app.clock - time.Since(l.lastTick))
	}
	select {
	case data, open := <-l.terminal.Input():
		if !open {
			return Killed{syscall.SIGHUP}
		}
		events := l.decoder.Feed(data)
		l.keyTimeout = nil
		if timeout := l.decoder.Timeout(l.terminal.EscDelay()); timeout > 0 {
			l.keyTimeout = time.After(timeout)
		}
		return l.handle(events)
	case <-l.keyTimeout:
		// If the loop was slow, the rest of the key may be here by now.
		if len(l.terminal.Input()) == 0 {
			return l.handle(l.decoder.Flush())
		}
	case sig := <-l.terminal.Signals():
		if fatal := l.terminal.Fatal(sig); fatal != nil {
			return Killed{fatal}
		}
		l.repaint()
	case <-l.app.Wake():
		l.tick()
		l.app.RunPosted()
	case <-due:
		l.tick()
	}
	return nil
}

func (l *loop) tick() {
	now := time.Now()
	l.app.Advance(now.Sub(l.lastTick))
	l.lastTick = now
}

func (l *loop) handle(events []term.Event) error {
	l.tick()
	for _, event := range events {
		switch event.Key {
		case "ctrl+z":
			if err := l.terminal.Suspend(); err != nil {
				return err
			}
			l.repaint()
		case "ctrl+l":
			l.repaint()
		default:
			l.app.Handle(event)
		}
		if request := l.app.EditRequest(); request != nil {
			if err := l.edit(request); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loop) repaint() {
	l.app.Resize(l.terminal.Size())
	l.renderer.Invalidate()
}

func (l *loop) draw() error {
	l.terminal.SetTitle(l.app.windowTitle)
	frame := append(l.renderer.Frame(l.app.Draw()), l.app.Alerts()...)
	if copied := l.app.Clipboard(); copied != "" {
		frame = append(frame, "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(copied))+"\a"...)
	}
	if len(frame) == 0 {
		return nil
	}
	_, err := l.terminal.Write(frame)
	return err
}
