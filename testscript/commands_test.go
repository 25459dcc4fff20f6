//go:build linux || darwin

package testscript_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	commands["ccdial"] = runCcdial
	commands["exits"] = positive(runExpectingStatus)
	commands["fake"] = positive(installFakes)
	commands["mode"] = positive(checkMode)
	commands["awaitfile"] = awaitFile
	programs["plainuser"] = execAsPlainUser
}

// positive makes a command that cannot be negated.
func positive(run func(ts *testscript.TestScript, args []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, neg bool, args []string) {
		if neg {
			ts.Fatalf("this command cannot be negated")
		}
		run(ts, args)
	}
}

// operands parses a command's flags, if it has any, and returns the rest, of
// which there must be from least to most; a negative most is no limit.
func operands(ts *testscript.TestScript, flags *flag.FlagSet, args []string, least, most int, usage string) []string {
	if flags != nil {
		flags.SetOutput(io.Discard)
		if err := flags.Parse(args); err != nil {
			ts.Fatalf("%v; usage: %s", err, usage)
		}
		args = flags.Args()
	}
	if len(args) < least || most >= 0 && len(args) > most {
		ts.Fatalf("usage: %s", usage)
	}
	return args
}

// exitStatus runs a program and returns its exit status.
func exitStatus(ts *testscript.TestScript, program string, args []string) int {
	err := ts.Exec(program, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

// runCcdial is "exec ccdial", except that a crash never passes for a refusal.
func runCcdial(ts *testscript.TestScript, neg bool, args []string) {
	status := exitStatus(ts, "ccdial", args)
	if status < 0 || strings.Contains(ts.ReadFile("stderr"), "\ngoroutine ") {
		ts.Fatalf("ccdial crashed")
	}
	if neg != (status != 0) {
		ts.Fatalf("unexpected exit status %d", status)
	}
}

func runExpectingStatus(ts *testscript.TestScript, args []string) {
	args = operands(ts, nil, args, 2, -1, "exits STATUS PROGRAM [ARG...]")
	if status := exitStatus(ts, args[1], args[2:]); strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func installFakes(ts *testscript.TestScript, args []string) {
	w := worldOf(ts)
	for _, name := range operands(ts, nil, args, 1, -1, "fake NAME...") {
		if programs[name] == nil {
			ts.Fatalf("no fake program is named %q", name)
		}
		ts.Check(os.Symlink(w.self, filepath.Join(w.work, "bin", name)))
	}
}

func checkMode(ts *testscript.TestScript, args []string) {
	args = operands(ts, nil, args, 2, -1, "mode OCTAL PATH...")
	for _, name := range args[1:] {
		info, err := os.Stat(ts.MkAbs(name))
		ts.Check(err)
		if mode := fmt.Sprintf("%03o", info.Mode().Perm()); mode != strings.TrimPrefix(args[0], "0") {
			ts.Fatalf("%s has mode %s, want %s", name, mode, args[0])
		}
	}
}

// awaitFile waits until a file exists and matches a pattern, or until it no
// longer does.
func awaitFile(ts *testscript.TestScript, neg bool, args []string) {
	args = append(operands(ts, nil, args, 1, 2, "awaitfile FILE [REGEXP]"), "")
	pattern, err := regexp.Compile("(?m)" + args[1])
	ts.Check(err)
	for deadline := time.Now().Add(*patience); ; time.Sleep(5 * time.Millisecond) {
		data, err := os.ReadFile(ts.MkAbs(args[0]))
		if (err == nil && pattern.Match(data)) != neg {
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("still waiting after %v; reading %s gives %v:\n%s", *patience, args[0], err, data)
		}
	}
}

// execAsPlainUser runs its arguments without root's power to ignore file modes.
// Under root it first gives $WORK to the user nobody.
func execAsPlainUser() int {
	path, err := exec.LookPath(os.Args[1])
	if err == nil && os.Geteuid() == 0 {
		const nobody = 65534
		err = errors.Join(
			filepath.WalkDir(os.Getenv("WORK"), func(path string, _ fs.DirEntry, _ error) error {
				return os.Lchown(path, nobody, nobody)
			}),
			syscall.Setgroups(nil), syscall.Setgid(nobody), syscall.Setuid(nobody))
	}
	if err == nil {
		err = syscall.Exec(path, os.Args[1:], os.Environ())
	}
	return failure(err)
}

// failure reports the error of a helper program, if any, and returns its exit status.
func failure(err error) int {
	if err == nil {
		return 0
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", filepath.Base(os.Args[0]), err)
	return 125
}
