package claude

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"ccdial/internal/secret"
)

// The kinds of [Fault], for use with [errors.Is].
var (
	ErrMissing     = errors.New("claude is missing")
	ErrTooOld      = errors.New("claude is too old")
	ErrSignedOut   = errors.New("claude is signed out")
	ErrHung        = errors.New("claude does not answer")
	ErrCrashed     = errors.New("claude stopped")
	ErrGarbled     = errors.New("claude's output is unreadable")
	ErrUnsupported = errors.New("this Claude Code release lacks the request")
)

var errClosed = errors.New("claude was shut down")

// A Fault is a reason why Claude Code gave no answer. An answer of "no" is an
// ordinary error that carries Claude Code's own words.
type Fault struct {
	Kind   error  // one of the Err variables
	Detail string // what was seen, if anything
	Remedy string // what the user can do
}

func (f *Fault) Error() string {
	if f.Detail == "" {
		return fmt.Sprintf("%v; %s", f.Kind, f.Remedy)
	}
	return fmt.Sprintf("%v: %s; %s", f.Kind, f.Detail, f.Remedy)
}

func (f *Fault) Unwrap() error { return f.Kind }

// Refusal returns Claude Code's reason for a "no" as an error: masked, and on one line.
func Refusal(reason string) error {
	words := strings.Fields(secret.Mask(reason))
	return errors.New(cmp.Or(strings.Join(words, " "), "claude reported a failure, and no reason"))
}

const (
	updateRemedy = "run `claude update`"
	doctorRemedy = "run `claude doctor` to check the installation"
)

func signedOut() *Fault {
	return &Fault{Kind: ErrSignedOut, Remedy: "run `claude auth login`"}
}

func hung(waited time.Duration) *Fault {
	return &Fault{ErrHung, fmt.Sprintf("waited %v", waited),
		"check that `claude` starts in this folder, or raise " + TimeoutVariable}
}

func garbled(output string) *Fault {
	return &Fault{ErrGarbled, fmt.Sprintf("it printed %q", excerpt(output)),
		"check that the `claude` on PATH is Claude Code"}
}

// UnknownShape is the fault of an answer that is JSON, but not what was asked for.
func UnknownShape(request string) *Fault {
	return &Fault{
		ErrGarbled,
		"the answer to " + request + " has an unknown shape",
		"update Claude Code and ccdial",
	}
}

// stopped explains the end of a process that still owed an answer.
func stopped(exit error, stdout, stderr string) *Fault {
	warning, rest, _ := strings.Cut(stderr, "\n")
	if strings.HasPrefix(warning, "Warning:") && excerpt(rest) != "" {
		return stopped(exit, stdout, rest)
	}
	switch {
	case isTooOld(stderr):
		return &Fault{ErrTooOld, strings.TrimPrefix(excerpt(stderr), "error: "), updateRemedy}
	case exit != nil && excerpt(stderr) != "":
		return &Fault{ErrCrashed, fmt.Sprintf("%s (%v)", excerpt(stderr), exit), doctorRemedy}
	case excerpt(stdout) != "":
		return garbled(stdout)
	case exit != nil:
		return &Fault{ErrCrashed, exit.Error(), doctorRemedy}
	}
	return &Fault{ErrCrashed, "it ended without an answer", doctorRemedy}
}

func isTooOld(stderr string) bool {
	return strings.Contains(stderr, "unknown option") || strings.Contains(stderr, "unknown command")
}

// excerpt returns the first line of output, masked and short enough to quote.
func excerpt(output string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	return fmt.Sprintf("%.200s", secret.Mask(strings.TrimSpace(line)))
}
