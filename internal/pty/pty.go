// Package pty opens pseudo-terminals on Linux and macOS.
package pty

import (
	"fmt"
	"os"
)

// Open returns both ends of a new pseudo-terminal. It does not become the
// caller's controlling terminal, and its size is 0x0 until someone sets it.
func Open() (master, slave *os.File, err error) {
	master, slave, err = open()
	if err != nil {
		return nil, nil, fmt.Errorf("open a pseudo-terminal: %w", err)
	}
	return master, slave, nil
}
