// Package cli reads the command line into typed options, calls the other packages, and prints what
// they answer. It holds no logic that the screen would need too.
//
// A command is a row of data (see commands.go), which parsing, help and completion all read. Its
// flags are bound to the fields of an options struct (flags.go), and a plain function runs it with
// those and an [app]. What it prints is a report.Result, and leaves through a [printer].
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/doctor"
	"ccdial/internal/shell"
)

// A System is all that ccdial takes from the process that it runs in.
type System struct {
	Args                  []string
	Env                   config.Env
	Now                   func() time.Time
	Stdin, Stdout, Stderr *os.File
}

// An exitStatus, returned as an error, ends the command with that status and no message.
type exitStatus int

const (
	done       exitStatus = 0
	failed     exitStatus = 1 // also: refused, or faults or drift found
	wrongUsage exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// A usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// Run runs the command that the arguments name, and returns its exit status.
func Run(system System) int {
	a := &app{System: system, out: newPrinter(system.Stdout, system.Env)}
	err := parse(a, system.Args)
	if err == nil {
		err = start(a)
	} else if a.command.misused != nil {
		err = a.command.misused(a, err)
	}
	status := conclude(a, cmp.Or(err, a.out.Flush()))
	if a.program != nil {
		a.program.Close()
	}
	if a.command.neverFails {
		return int(done)
	}
	return int(status)
}

func start(a *app) error {
	a.out.reveal = a.shared.reveal
	a.out.dir = a.shared.dir
	if a.shared.scope == schema.Managed && a.shared.file == "" {
		return usagef("--scope managed goes with --file, which names the policy")
	}
	if !a.command.standalone {
		if err := a.locate(); err != nil {
			return err
		}
	}
	return a.command.run(a)
}

// conclude prints the error that a command ended with, and returns the exit status for it.
func conclude(a *app, err error) exitStatus {
	if err == nil {
		return done
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return status
	}
	if a.loaded != nil {
		a.complain("error", a.loaded.Shorten(err))
	} else {
		a.complain("error", err.Error())
	}
	if hint := hintFor(a, err); hint != "" {
		a.complain("hint", hint)
	}
	if _, ok := errors.AsType[usageError](err); ok {
		return wrongUsage
	}
	return failed
}

// hintFor says what to try after an error, where that depends on the command line.
func hintFor(a *app, err error) string {
	_, misused := errors.AsType[usageError](err)
	_, broken := errors.AsType[*store.BrokenFileError](err)
	_, slip := errors.AsType[*store.SlipError](err)
	_, exposes := errors.AsType[*store.ExposureError](err)
	if unknown, ok := errors.AsType[*schema.UnknownKeyError](err); ok && a.loaded != nil {
		if hint := cmp.Or(doctor.KeyAdvice(unknown.Key), keyHint(a, unknown)); hint != "" {
			return hint
		}
	}
	switch {
	case exposes && a.command.takes(scopeFlag):
		return "--scope local keeps it out of git; --yes shares it all the same"
	case exposes && a.command.takes(yesFlag):
		return "--yes shares it all the same"
	case needsManagedScope(err) && a.shared.file != "":
		return "if the file is a policy, add --scope managed"
	case slip && a.command.takes(forceFlag):
		return "--force saves it as it is"
	case misused:
		return "see " + strings.TrimSpace("ccdial help "+a.command.name)
	case broken && a.shared.dir != "":
		return "the file was left as it is; to see how to repair it: ccdial doctor -C " + shell.Quote(a.shared.dir)
	case broken:
		return "the file was left as it is; ccdial doctor shows how to repair it"
	case store.IsSymlink(err) && a.command.takes(followFlag) && !a.shared.followSymlink:
		return "for the User file, --follow-symlink writes to the target; " +
			"ccdial set editing.followSymlink on always does"
	case mayBeNewKey(err) && a.command.takes(forceFlag):
		return "--force writes a key that is newer than Claude Code " + judgedBy(a, err)
	}
	return ""
}

// keyHint helps with a word that is no key but a part of some: it names the one that takes the value
// given, or else the search.
func keyHint(a *app, unknown *schema.UnknownKeyError) (hint string) {
	word := unknown.Key
	nearest, _ := a.loaded.Catalogue.Lookup(unknown.Nearest)
	if nearest.Field != nil && nearest.Holds == schema.ModelEffort {
		return nearest.Help // other keys take an effort too, and do something else
	}
	for _, s := range a.loaded.Catalogue.Settings() {
		if !strings.Contains(strings.ToLower(s.Key()), strings.ToLower(word)) {
			continue
		}
		hint = "ccdial list " + shell.Quote(word) + " finds the keys with that word"
		for _, choice := range s.Choices {
			if len(a.args) == 2 && strings.EqualFold(choice, a.args[1]) {
				return choice + " is a value of " + s.Key()
			}
		}
	}
	return hint
}

// judgedBy names the release that lacks an unknown key: the installed one, if that has been asked.
func judgedBy(a *app, err error) string {
	refused, ok := errors.AsType[*store.RefusedError](err)
	if ok && a.loaded.Release.IsNewer() && refused.Unverified == nil {
		return a.loaded.Release.Version
	}
	return schema.NewestRelease
}

// mayBeNewKey reports whether err is about an unknown key that is no slip for a known one.
func mayBeNewKey(err error) bool {
	if unknown, ok := errors.AsType[*schema.UnknownKeyError](err); ok && unknown.Nearest == "" {
		return true
	}
	refused, ok := errors.AsType[*store.RefusedError](err)
	return ok && refused.Kind == schema.UnknownKey
}

func needsManagedScope(err error) bool {
	refused, ok := errors.AsType[*store.RefusedError](err)
	return ok && refused.Kind == schema.OutOfScope && refused.Cause.WorksIn&schema.Managed != 0
}
