// Package term owns the terminal while the screen is open: its modes, size,
// input and signals, and putting it back as it was.
package term

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/term"
)

// The alternate screen, no cursor and no wrapping; then bracketed paste, focus
// reports, and the two protocols that tell more keys apart.
const (
	enterModes = "\x1b[?1049h\x1b[?25l\x1b[?7l" + "\x1b[?2004h\x1b[?1004h\x1b[>4;2m\x1b[>1u"
	leaveModes = "\x1b[<u\x1b[>4m\x1b[?1004l\x1b[?2004l" + "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"

	saveTitle    = "\x1b[22;0t"
	restoreTitle = "\x1b[23;0t"
)

// ErrUnusable means that there is no terminal, or one that cannot draw a screen.
var ErrUnusable = errors.New("the screen needs a terminal that can move its cursor")

// A Terminal is a terminal in raw mode on its alternate screen. Its methods are
// for one goroutine.
type Terminal struct {
	in, out *os.File
	getenv  func(string) string

	original *term.State // nil while the terminal is as we found it
	title    string
	system   system

	input   chan []byte
	signals chan os.Signal
	closed  chan struct{}
	close   sync.Once
}

// Usable reports whether in and out are a terminal that can draw a screen.
func Usable(in, out *os.File, getenv func(string) string) bool {
	bothTerminals := term.IsTerminal(int(in.Fd())) && term.IsTerminal(int(out.Fd()))
	return bothTerminals && getenv("TERM") != "dumb"
}

// Open takes the terminal over. The caller must call Restore.
func Open(in, out *os.File, getenv func(string) string) (*Terminal, error) {
	if !Usable(in, out, getenv) {
		return nil, ErrUnusable
	}
	t := &Terminal{
		in:      in,
		out:     out,
		getenv:  getenv,
		input:   make(chan []byte, 16),
		signals: make(chan os.Signal, 16),
		closed:  make(chan struct{}),
	}
	if err := t.prepare(); err != nil {
		return nil, fmt.Errorf("setting up the terminal: %w", err)
	}
	err := t.enter()
	go t.forwardInput()
	if err != nil {
		t.Restore()
		return nil, fmt.Errorf("setting up the terminal: %w", err)
	}
	return t, nil
}

func (t *Terminal) enter() (err error) {
	t.original, err = term.MakeRaw(int(t.in.Fd()))
	if err != nil {
		return err
	}
	_, err = io.WriteString(t.out, enterModes)
	// Leaving gave the window its own name back.
	title := t.title
	t.title = ""
	t.SetTitle(title)
	return err
}

// leave ignores errors, since the terminal may be gone.
func (t *Terminal) leave() {
	if t.original == nil {
		return
	}
	if t.title != "" {
		io.WriteString(t.out, restoreTitle)
	}
	io.WriteString(t.out, leaveModes)
	term.Restore(int(t.in.Fd()), t.original)
	t.original = nil
}

// Restore stops reading and puts the terminal back as it was found. Calling it
// again does nothing.
func (t *Terminal) Restore() {
	t.close.Do(func() {
		close(t.closed)
		t.leave()
		t.release()
		signal.Stop(t.signals)
	})
}

// Run lends the terminal to a program, and returns how that ended. Everything needs repainting
// afterwards. An error says that the terminal could not be taken over again.
func (t *Terminal) Run(cmd *exec.Cmd) (outcome, err error) {
	t.stopReading()
	t.leave()
	cmd.Stdin = t.in
	cmd.Stdout = t.out
	cmd.Stderr = t.out
	outcome = cmd.Run()
	// A Ctrl+C or Ctrl+\ was for the program.
	for range len(t.signals) {
		if sig := <-t.signals; sig != os.Interrupt && sig != syscall.SIGQUIT {
			select {
			case t.signals <- sig:
			default:
			}
		}
	}
	if err := t.resumeReading(); err != nil {
		return outcome, err
	}
	t.input = make(chan []byte, cap(t.input))
	err = t.enter()
	go t.forwardInput()
	return outcome, err
}

// Write sends p to the terminal.
func (t *Terminal) Write(p []byte) (int, error) { return t.out.Write(p) }

// SetTitle names the window, or gives it back its own name if title is empty.
// The caller sanitises the title.
func (t *Terminal) SetTitle(title string) {
	switch {
	case title == t.title:
	case title == "":
		io.WriteString(t.out, restoreTitle)
	case t.title == "":
		io.WriteString(t.out, saveTitle)
		fallthrough
	default:
		io.WriteString(t.out, "\x1b]2;"+title+"\a")
	}
	t.title = title
}

// Input delivers what the terminal sends. It is closed when the terminal is gone.
func (t *Terminal) Input() <-chan []byte { return t.input }

func (t *Terminal) forwardInput() {
	defer close(t.input)
	for {
		chunk := make([]byte, 4096)
		n, err := t.read(chunk)
		if err != nil {
			return
		}
		select {
		case t.input <- chunk[:n]:
		case <-t.closed:
			return
		}
	}
}

// Signals delivers the signals that concern the screen. Pass each to Fatal.
func (t *Terminal) Signals() <-chan os.Signal { return t.signals }

// maxSize bounds the memory that a nonsensical window size can claim.
const maxSize = 1000

// Size returns the terminal's columns and rows. A terminal that does not know
// them is taken to have COLUMNS and LINES, or else 80 and 24.
func (t *Terminal) Size() (width, height int) {
	width, height, _ = term.GetSize(int(t.out.Fd()))
	width = cmp.Or(max(width, 0), t.number("COLUMNS"), 80)
	height = cmp.Or(max(height, 0), t.number("LINES"), 24)
	return min(width, maxSize), min(height, maxSize)
}

// EscDelay returns how long a lone ESC may wait for the rest of a key.
func (t *Terminal) EscDelay() time.Duration {
	milliseconds := 50
	if t.getenv("SSH_CONNECTION") != "" || t.getenv("SSH_TTY") != "" {
		milliseconds = 100
	}
	return time.Duration(cmp.Or(t.number("ESCDELAY"), milliseconds)) * time.Millisecond
}

// ASCII reports whether the locale names an encoding other than UTF-8.
func (t *Terminal) ASCII() bool {
	locale := strings.ToLower(cmp.Or(t.getenv("LC_ALL"), t.getenv("LC_CTYPE"), t.getenv("LANG")))
	if strings.Contains(locale, "utf") {
		return false
	}
	return locale == "c" || locale == "posix" || strings.Contains(locale, ".")
}

func (t *Terminal) number(variable string) int {
	n, _ := strconv.Atoi(t.getenv(variable))
	return max(n, 0)
}
