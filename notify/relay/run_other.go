//go:build !linux && !darwin

package relay

import "errors"

// Run fails: this system has no pseudo-terminals that ccdial can use.
func Run(Job) (Exit, error) {
	return Exit{}, errors.New("ccdial run works on Linux and macOS only; " +
		"start claude directly, and alerts follow its idle notification")
}

// Raise does nothing on this system.
func (Exit) Raise() {}

// Monitor does nothing on this system.
func Monitor(command, env []string) {}
