// Package cli turns arguments into calls of the other packages, and their results into output and
// an exit status. It holds no logic that the screen would need too.
//
// A command is a row of data (see commands.go), which parsing, help and completion all read, and
// a function that takes a [call].
package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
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

// A call is one run of a command.
type call struct {
	System
	command command
	args    []string // the operands
	given   []givenFlag
	out     *bufio.Writer

	loaded *config.Config
	colour palette
}

// Run runs the command that the arguments name, and returns its exit status.
func Run(system System) int {
	c := &call{System: system, out: bufio.NewWriterSize(system.Stdout, 16<<10)}
	err := c.parse(system.Args)
	if err == nil {
		err = c.command.run(c)
	} else if c.command.name == "hook" {
		err = c.answerHook(err)
	}
	status := c.report(cmp.Or(err, c.out.Flush()))
	if c.command.neverFails {
		return int(done)
	}
	return int(status)
}

func (c *call) report(err error) exitStatus {
	if err == nil {
		return done
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return status
	}
	if c.loaded != nil {
		c.complain("error", c.loaded.Shorten(err))
	} else {
		c.complain("error", err.Error())
	}
	if hint := c.hintFor(err); hint != "" {
		c.complain("hint", hint)
	}
	if _, ok := errors.AsType[usageError](err); ok {
		return wrongUsage
	}
	return failed
}

// places returns the folders in use, from the starting folder that -C gives.
func (c *call) places() (config.Places, error) {
	return config.Locate(c.Env, cmp.Or(c.value("C"), "."))
}

// config returns the settings, which are read once. With --file, they are those of that file alone.
func (c *call) config() (*config.Config, error) {
	if c.loaded != nil {
		return c.loaded, nil
	}
	places, err := c.places()
	if err != nil {
		return nil, err
	}
	if !c.has("file") {
		c.loaded = config.Load(places)
		if (store.Store{Config: c.loaded}).Recover() {
			c.warn("a save was cut short earlier; its file has been put right")
			c.loaded = config.Load(places)
		}
		return c.loaded, nil
	}
	target := places.TargetAt(c.value("file"))
	if c.has("scope") {
		if target.Scope, err = c.scope(); err != nil {
			return nil, err
		}
	}
	c.loaded = config.LoadOnly(places, target)
	return c.loaded, nil
}

// scope returns the scope that --scope names, which is User by default.
func (c *call) scope() (schema.Scope, error) {
	scope, err := schema.ParseScope(cmp.Or(c.value("scope"), "user"))
	if err != nil {
		return 0, usageError(err.Error())
	}
	return scope, nil
}

// file returns the settings file that --file or --scope chooses for a change to the path.
func (c *call) file(path ...string) (*config.File, error) {
	settings, err := c.config()
	switch {
	case err != nil:
		return nil, err
	case c.has("file") && len(settings.Files) == 0:
		return settings.Preferences(), nil
	case c.has("file"):
		return settings.Files[0], nil
	}
	scope, err := c.scope()
	return settings.File(scope, path...), err
}

// store returns the writer, with the options that the flags give.
func (c *call) store() (store.Store, error) {
	settings, err := c.config()
	return store.Store{Config: settings, Now: c.Now, Force: c.has("force"), FollowSymlink: c.has("follow-symlink")}, err
}
