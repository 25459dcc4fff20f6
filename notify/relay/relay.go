// Package relay runs a program on a pseudo-terminal of its own, and passes
// every byte, signal, resize and exit status through unchanged. On the way it
// reads the terminal's focus reports, which the program keeps to itself.
//
// There are three processes: the relay, a monitor that leads the new terminal's
// session, and the program. Without the monitor the program's process group
// would be orphaned, and the system would discard its Ctrl+Z.
package relay

import (
	"os"

	"ccdial/notify"
)

// A Job is a program to run, and what to do beside it.
type Job struct {
	Path string
	Args []string // without the program's name
	Env  []string

	Stdin, Stdout, Stderr *os.File

	// MonitorCommand is a command line that calls Monitor with the arguments
	// that follow it.
	MonitorCommand []string

	// StateDir is where the program's hooks look for the focus. Each change is
	// there before the program hears of it.
	StateDir string

	// Tick is called now and then with the latest focus, and with a test for
	// the processes of the job. What it returns is added to the output, between
	// escape sequences.
	Tick func(focus notify.Focus, ours func(pid int) bool) string
}

// An Exit is how the program ended.
type Exit struct {
	Code   int       // as a shell reports it: 128 and its number, for a signal
	Signal os.Signal // that killed it, or nil
}
