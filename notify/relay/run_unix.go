//go:build linux || darwin

package relay

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"ccdial/internal/pty"
	"ccdial/notify"
)

// Run runs a job to its end. Without a terminal there is no focus to follow,
// so the program replaces this process, and Run returns only if it cannot.
func Run(job Job) (Exit, error) {
	if !term.IsTerminal(int(job.Stdin.Fd())) || !term.IsTerminal(int(job.Stdout.Fd())) {
		err := syscall.Exec(job.Path, append([]string{job.Path}, job.Args...), job.Env)
		return Exit{}, fmt.Errorf("start %s: %w", job.Path, err)
	}
	master, slave, err := pty.Open()
	if err != nil {
		return Exit{}, err
	}
	defer master.Close()
	defer slave.Close()

	// A focus that cannot be noted stays unknown, and alerts still come.
	note := func(focus notify.Focus) { notify.NoteFocus(job.StateDir, os.Getpid(), focus) }
	note(notify.FocusUnknown) // a killed relay may have had this pid
	r := &relay{Job: job, master: master, focus: &focusTracker{focus: notify.FocusUnknown, changed: note}}
	signals := make(chan os.Signal, 16)
	catch(signals, unix.SIGWINCH, unix.SIGCONT,
		unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGUSR1, unix.SIGUSR2, unix.SIGALRM)
	defer signal.Stop(signals)

	if err := pty.CopyModes(slave, job.Stdin); err != nil {
		return Exit{}, fmt.Errorf("copy the terminal's modes: %w", err)
	}
	r.resize()
	if r.modes, err = term.MakeRaw(int(job.Stdin.Fd())); err != nil {
		return Exit{}, fmt.Errorf("set up the terminal: %w", err)
	}
	defer r.restore()
	defer r.focus.set(notify.FocusUnknown)

	if err := r.start(slave); err != nil {
		return Exit{}, err
	}
	defer r.reports.Close()
	slave.Close()
	return r.serve(signals)
}

// catch leaves alone a signal that is ignored, so that the program inherits that.
func catch(to chan<- os.Signal, signals ...os.Signal) {
	signal.Notify(to, slices.DeleteFunc(signals, signal.Ignored)...)
}

type relay struct {
	Job
	master  *os.File
	modes   *term.State // of the terminal, as they were
	focus   *focusTracker
	monitor *exec.Cmd
	reports *os.File
	group   int // the program's pid, and so its process group
}

func (r *relay) start(slave *os.File) error {
	reports, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	r.reports = reports
	command := slices.Concat(r.MonitorCommand, []string{r.Path}, r.Args)
	r.monitor = exec.Command(command[0], command[1:]...)
	r.monitor.Env = append(slices.Clip(r.Env), notify.RunVariable+"="+strconv.Itoa(os.Getpid()))
	r.monitor.Stdin = slave
	r.monitor.Stdout = slave
	r.monitor.Stderr = r.Stderr
	if term.IsTerminal(int(r.Stderr.Fd())) {
		r.monitor.Stderr = slave
	}
	r.monitor.ExtraFiles = []*os.File{theirs}
	r.monitor.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	err = r.monitor.Start()
	theirs.Close()
	if err != nil {
		reports.Close()
		return fmt.Errorf("start the relay's monitor: %w", err)
	}
	first, err := r.report()
	if err == nil && first < 0 {
		err = syscall.Errno(-first)
	}
	if err != nil {
		r.monitor.Wait()
		reports.Close()
		return fmt.Errorf("start %s: %w", r.Path, err)
	}
	r.group = int(first)
	return nil
}

// report reads the monitor's next number.
func (r *relay) report() (n int32, err error) {
	err = binary.Read(r.reports, binary.LittleEndian, &n)
	return n, err
}

func (r *relay) serve(signals <-chan os.Signal) (Exit, error) {
	out := &output{to: r.Stdout, focus: r.focus}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		io.Copy(out, r.master)
		io.Copy(io.Discard, r.master) // a program that outlives its terminal must not block
	}()
	go io.Copy(&input{to: r.master, focus: r.focus}, r.Stdin)

	statuses := make(chan syscall.WaitStatus)
	go func() {
		defer close(statuses)
		for n, err := r.report(); err == nil; n, err = r.report() {
			statuses <- syscall.WaitStatus(n)
		}
	}()
	ticker := time.NewTicker(notify.StuckInterval)
	defer ticker.Stop()

	for {
		select {
		case <-ticker.C:
			out.insert(r.Tick(r.focus.get(), r.ours))
		case received := <-signals:
			r.pass(received.(syscall.Signal))
		case status, ok := <-statuses:
			if ok && status.Stopped() {
				r.suspend()
				continue
			}
			r.monitor.Wait()
			drain(out, drained)
			switch {
			case !ok:
				return Exit{}, errors.New("the relay's monitor was killed")
			case status.Signaled():
				return Exit{128 + int(status.Signal()), status.Signal()}, nil
			}
			return Exit{Code: status.ExitStatus()}, nil
		}
	}
}

// drain waits for the program's last output, however slowly the terminal takes
// it. That output has no end while a process that the program left behind holds
// the terminal, so a pause ends the wait too, as does more than a pty can hold.
func drain(out *output, drained <-chan struct{}) {
	const (
		pause       = 300 * time.Millisecond
		maxBuffered = 256 << 10
	)
	first := out.passed()
	for last := first; ; {
		select {
		case <-drained:
			return
		case <-time.After(pause):
		}
		now := out.passed()
		if now == last || now-first >= maxBuffered {
			return
		}
		last = now
	}
}

func (r *relay) ours(pid int) bool {
	session, err := unix.Getsid(pid)
	return err == nil && session == r.monitor.Process.Pid
}

func (r *relay) pass(received syscall.Signal) {
	switch received {
	case unix.SIGWINCH:
		r.resize() // and the system tells the program
	case unix.SIGCONT:
		r.resume()
	default:
		unix.Kill(r.group, received)
	}
}

func (r *relay) resize() {
	if size, err := unix.IoctlGetWinsize(int(r.Stdout.Fd()), unix.TIOCGWINSZ); err == nil {
		pty.Resize(r.master, size)
	}
}

func (r *relay) restore() { term.Restore(int(r.Stdin.Fd()), r.modes) }

// suspend stops this process as the program has stopped, so that the user's
// shell sees it. With no shell to continue it the signal is discarded, and the
// program goes on at once.
func (r *relay) suspend() {
	const settle = 50 * time.Millisecond
	time.Sleep(settle) // for the program's last output to pass
	r.focus.set(notify.FocusUnknown)
	r.restore()
	unix.Kill(0, unix.SIGTSTP)
	time.Sleep(settle) // for the signal to reach every thread
	r.resume()
}

func (r *relay) resume() {
	term.MakeRaw(int(r.Stdin.Fd()))
	r.resize()
	unix.Kill(-r.group, unix.SIGCONT)
}

// Raise ends this process by the signal that ended the program. It returns for
// a normal exit, and for a signal that Go would answer with a stack trace.
func (e Exit) Raise() {
	switch e.Signal {
	case unix.SIGHUP, unix.SIGINT, unix.SIGTERM, unix.SIGKILL:
		unix.Kill(os.Getpid(), e.Signal.(syscall.Signal))
		time.Sleep(time.Second)
	}
}
