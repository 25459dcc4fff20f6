// Package ssh runs commands on another machine over one connection of the system's ssh, with the
// user's own configuration.
//
// The login shell, which may be fish or csh, is given one fixed command that starts sh. All else
// goes through standard input, a line a command, so a line that is cut short never runs and
// nothing shows in a list of processes. Each answer is framed by a random mark, which keeps it
// apart from whatever the login prints.
package ssh

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"ccdial/internal/proc"
	"ccdial/internal/text"
)

// bootstrap reads the same in every common login shell.
const bootstrap = `sh -c 'read -r script && eval "$script"'`

// loop runs each line that starts with the mark, and ends at any other: the unread rest of an
// upload must not run. A command outlives the connection, and the folder outlives neither.
const loop = `mark=%s; folder=; trap '' HUP PIPE; trap 'rm -rf "$folder"' EXIT; trap exit INT TERM; ` +
	`cd; while read -r first line && [ "$first" = "$mark" ]; do eval "$line"; done`

// frame prints a command's output, its errors and its status, each after a mark.
const frame = `printf '\n%%s\n' $mark; ` +
	`{ errors=$( { %s; } 2>&1 >&3 3>&- ); status=$?; } 3>&1; ` +
	`printf '\n%%s\n%%s\n%%s\n%%s\n%%s\n' $mark "$errors" $mark $status $mark`

// findFolder passes over a folder in which no program may run.
const findFolder = `for parent in "${TMPDIR:-/tmp}" "$HOME"; do ` +
	`folder=$(mktemp -d "$parent/.ccdial-push.XXXXXXXX" 2>/dev/null) || continue; ` +
	`touch "$folder/try" && chmod 700 "$folder/try" && test -x "$folder/try" && break; ` +
	`rm -rf "$folder"; folder=; done`

const (
	maxAnswerSize = 64 << 20
	maxErrorSize  = 300
	chunkSize     = 64 << 10
)

// CheckHost refuses a name that ssh would take for an option, or that a ProxyCommand would hand
// to a shell as more than a word.
func CheckHost(name string) error {
	isOther := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-@:/%+[]", r)
	}
	hasOption := strings.HasPrefix(name, "-") || text.ContainsAny(name, "@-", "/-")
	if name == "" || hasOption || strings.ContainsFunc(name, isOther) {
		return fmt.Errorf("%q is no host name; options, and odd names, go in ~/.ssh/config", name)
	}
	return nil
}

// Options say how to connect.
type Options struct {
	Program   string // the ssh to run
	Environ   []string
	MayPrompt bool // for a password or a new host key, on this process's terminal

	// How long the host may keep silent: at the login, and then during each command.
	MaxLoginTime, MaxSilence time.Duration
}

// A Shell is sh on another machine, in the home folder. Its commands can use $folder, which is
// private and is deleted when the connection ends.
type Shell struct {
	process    *proc.Process
	input      *os.File
	output     *os.File
	reader     *bufio.Reader
	mark       string
	maxSilence time.Duration
}

// A Result is what a command printed. None of it is to be trusted.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Err returns the end of the command's errors, if it failed.
func (r Result) Err() error {
	if r.Status == 0 {
		return nil
	}
	return errors.New(cmp.Or(lastLines(r.Stderr, 1), fmt.Sprint("exit status ", r.Status)))
}

// lastLines joins the last lines that are not blank.
func lastLines(output string, count int) string {
	lines := strings.FieldsFunc(output, func(r rune) bool { return r == '\n' || r == '\r' })
	return text.Cut(strings.Join(lines[max(len(lines)-count, 0):], " "), maxErrorSize)
}

// Dial logs in. The name has to have passed [CheckHost].
func Dial(host string, options Options) (*Shell, error) {
	s := &Shell{mark: rand.Text(), maxSilence: options.MaxLoginTime}
	if err := s.start(host, options); err != nil {
		return nil, err
	}
	// If ssh has ended already, the command below says why.
	fmt.Fprintf(s.input, loop+"\n%s %s\n", s.mark, s.mark, findFolder)
	result, err := s.Run(`test -n "$folder"`)
	if err == nil && result.Status != 0 {
		err = errors.New("no temporary folder can be made there, in $TMPDIR or at home")
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	s.maxSilence = options.MaxSilence
	return s, nil
}

func (s *Shell) start(host string, options Options) error {
	// As scp does, leave out what the configuration has for a person's sessions.
	args := []string{"-T", "-a", "-x", "-o", "ClearAllForwardings=yes",
		"-o", "RemoteCommand=none", "-o", "PermitLocalCommand=no"}
	start := proc.StartOnTerminal
	if !options.MayPrompt {
		args = append(args, "-o", "BatchMode=yes")
		start = proc.Start
	}
	stdin, input, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	output, stdout, err := os.Pipe()
	if err != nil {
		input.Close()
		return err
	}
	defer stdout.Close()

	cmd := exec.Command(options.Program, append(args, "--", host, bootstrap)...)
	cmd.Env = options.Environ
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	s.process, err = start(cmd)
	if err != nil {
		return errors.Join(err, input.Close(), output.Close())
	}
	s.input = input
	s.output = output
	s.reader = bufio.NewReader(output)
	return nil
}

// Close ends the connection, and gives the host a moment to delete its folder first.
func (s *Shell) Close() {
	s.input.Close()
	s.process.Stop(2 * time.Second)
	s.output.Close()
}

// Run runs one line of shell. An error means that the connection is lost, and that the command has
// either not started or will run to its end.
func (s *Shell) Run(command string) (Result, error) {
	return s.exchange("{ "+command+"; } </dev/null", nil, nil)
}

// Upload writes a file of that name in $folder. Progress is told how many bytes have left.
func (s *Shell) Upload(name string, data []byte, progress func(sent int)) error {
	const receive = `head -c %d >"$folder/%s"`
	result, err := s.exchange(fmt.Sprintf(receive, len(data), name), data, progress)
	return cmp.Or(err, result.Err())
}

// exchange sends a command and its input. No more follows before the answer, so it does no harm
// that head may read ahead.
func (s *Shell) exchange(command string, input []byte, progress func(sent int)) (Result, error) {
	var silent atomic.Bool
	watchdog := time.AfterFunc(s.maxSilence, func() {
		silent.Store(true)
		s.process.Kill()
		s.output.Close() // a shared connection would hold it open
		s.input.Close()
	})
	defer watchdog.Stop()

	var sending sync.WaitGroup
	defer sending.Wait()
	sending.Go(func() {
		fmt.Fprintf(s.input, "%s "+frame+"\n", s.mark, command)
		sent := 0
		for chunk := range slices.Chunk(input, chunkSize) {
			if _, err := s.input.Write(chunk); err != nil {
				return // reading the answer finds out why
			}
			watchdog.Reset(s.maxSilence)
			sent += len(chunk)
			progress(sent)
		}
	})
	result, err := readAnswer(s.reader, s.mark)
	switch {
	case err == nil:
		return result, nil
	case silent.Load():
		return result, fmt.Errorf("no answer for %v", s.maxSilence)
	case !errors.Is(err, io.EOF):
		s.process.Kill()
		return result, err
	}
	s.process.Stop(2 * time.Second)
	reason := lastLines(s.process.Stderr(), 2)
	return result, errors.New(cmp.Or(reason, "the connection ended"))
}

var errGarbled = errors.New("the host's answer is garbled, or larger than 64 MiB")

// readAnswer reads what [frame] prints, and drops what came before it.
func readAnswer(reader *bufio.Reader, mark string) (Result, error) {
	separator := []byte("\n" + mark + "\n")
	var parts []string
	var part []byte
	for len(parts) < 4 {
		line, err := reader.ReadSlice('\n')
		if err != nil && err != bufio.ErrBufferFull {
			return Result{}, err
		}
		part = append(part, line...)
		if len(part) > maxAnswerSize {
			return Result{}, errGarbled
		}
		if body, isWhole := bytes.CutSuffix(part, separator); isWhole {
			parts = append(parts, string(body))
			part = nil
		}
	}
	status, err := strconv.Atoi(parts[3])
	if err != nil {
		return Result{}, errGarbled
	}
	return Result{Stdout: parts[1], Stderr: parts[2], Status: status}, nil
}
