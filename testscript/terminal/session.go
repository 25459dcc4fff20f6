//go:build linux || darwin

package terminal

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"ccdial/internal/pty"
)

// A Session is a program running on a terminal of its own.
type Session struct {
	cmd      *exec.Cmd
	master   *os.File
	modes    term.State    // the line settings that the program was given
	changed  chan struct{} // holds a token once there is new output
	released chan struct{} // closed when no process has the terminal open
	exited   chan struct{}

	mu    sync.Mutex
	state State
}

// State is what a terminal has received. It is valid only during the call that
// it is passed to.
type State struct {
	*Emulator
	Output  []byte    // every byte so far
	Arrived time.Time // when the last of them was read
}

// Start runs cmd as the leader of a new session, with a terminal of the given
// size as its controlling terminal and its three standard streams. Any line settings
// are applied first, and are spelled as for stty.
func Start(cmd *exec.Cmd, columns, rows int, settings ...string) (*Session, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer slave.Close()
	s := &Session{
		cmd:      cmd,
		master:   master,
		changed:  make(chan struct{}, 1),
		released: make(chan struct{}),
		exited:   make(chan struct{}),
		state:    State{Emulator: NewEmulator(columns, rows)},
	}
	cmd.Stdin = slave
	cmd.Stdout = slave
	cmd.Stderr = slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if len(settings) > 0 {
		stty := exec.Command("/bin/stty", settings...)
		stty.Stdin = slave
		err = stty.Run()
	}
	if err == nil {
		s.modes, err = s.lineSettings()
	}
	if err == nil {
		err = s.Resize(columns, rows)
	}
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		master.Close()
		return nil, err
	}
	go s.read()
	go func() {
		cmd.Wait()
		close(s.exited)
	}()
	return s, nil
}

func (s *Session) read() {
	defer close(s.released)
	buffer := make([]byte, 64<<10)
	for {
		n, err := s.master.Read(buffer)
		if err != nil {
			return
		}
		arrived := time.Now()
		s.mu.Lock()
		s.state.Output = append(s.state.Output, buffer[:n]...)
		s.state.Arrived = arrived
		replies := s.state.Feed(buffer[:n])
		s.mu.Unlock()
		if len(replies) > 0 {
			s.master.Write(replies)
		}
		select {
		case s.changed <- struct{}{}:
		default:
		}
	}
}

func (s *Session) lineSettings() (term.State, error) {
	conn, err := s.master.SyscallConn()
	if err != nil {
		return term.State{}, err
	}
	var state *term.State
	var failure error
	err = conn.Control(func(fd uintptr) { state, failure = term.GetState(int(fd)) })
	if err := errors.Join(err, failure); err != nil {
		return term.State{}, err
	}
	return *state, nil
}

// Pid returns the program's process ID.
func (s *Session) Pid() int { return s.cmd.Process.Pid }

// Inspect calls look with the terminal as it is now.
func (s *Session) Inspect(look func(State)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	look(s.state)
}

// ErrEnded is the error of a wait that the program did not outlive.
var ErrEnded = errors.New("the program has ended")

// Await returns as soon as ready accepts the terminal, which it is never shown
// in the middle of a frame. It fails at the timeout, or at once when no further
// output can come.
func (s *Session) Await(timeout time.Duration, ready func(State) bool) error {
	deadline := time.NewTimer(timeout)
	defer deadline.Stop()
	for over := false; ; {
		var done bool
		s.Inspect(func(state State) { done = (over || !state.Drawing()) && ready(state) })
		if done {
			return nil
		}
		if over {
			return ErrEnded
		}
		select {
		case <-s.changed:
		case <-s.released:
			over = true
		case <-deadline.C:
			return fmt.Errorf("still waiting after %v", timeout)
		}
	}
}

// Send gives the program input.
func (s *Session) Send(input string) error {
	_, err := s.master.WriteString(input)
	return err
}

// Press sends keys, named as for [Emulator.Key].
func (s *Session) Press(names ...string) error {
	for _, name := range names {
		var input string
		var err error
		s.Inspect(func(state State) { input, err = state.Key(name) })
		if err == nil {
			err = s.Send(input)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Resize changes the size of the window, which signals the program.
func (s *Session) Resize(columns, rows int) error {
	s.Inspect(func(state State) { state.Resize(columns, rows) })
	return pty.Resize(s.master, &unix.Winsize{Col: uint16(columns), Row: uint16(rows)})
}

// Signal sends the program a signal.
func (s *Session) Signal(signal os.Signal) error { return s.cmd.Process.Signal(signal) }

// HangUp closes the terminal, as a closed window or a dropped connection does.
func (s *Session) HangUp() error { return s.master.Close() }

// Wait returns once the program has ended and its output has been read. It is
// an error if the program leaves behind a process that holds the terminal open.
func (s *Session) Wait(timeout time.Duration) (*os.ProcessState, error) {
	deadline := time.NewTimer(timeout)
	defer deadline.Stop()
	select {
	case <-s.exited:
	case <-deadline.C:
		return nil, fmt.Errorf("the program is still running after %v", timeout)
	}
	select {
	case <-s.released:
		return s.cmd.ProcessState, nil
	case <-deadline.C:
		return nil, errors.New("the program has ended, but another process holds its terminal open")
	}
}

// Restored reports how the terminal differs from the one the program was given.
func (s *Session) Restored() error {
	var left []string
	s.Inspect(func(state State) { left = state.Leftovers() })
	modes, err := s.lineSettings()
	if err != nil {
		return err
	}
	if modes != s.modes {
		left = append(left, "the line settings have changed")
	}
	if len(left) > 0 {
		return errors.New("the terminal is not restored: " + strings.Join(left, ", "))
	}
	return nil
}

// Close kills the program and its process group if it is still running, and
// closes the terminal.
func (s *Session) Close() {
	select {
	case <-s.exited:
	default:
		unix.Kill(-s.Pid(), unix.SIGKILL)
	}
	s.master.Close()
	<-s.exited
}
