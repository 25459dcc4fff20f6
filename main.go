// Ccdial shows, explains and safely changes how Claude Code is set up.
package main

import (
	"os"
	"time"

	"ccdial/cli"
)

func main() {
	reserveStack(false)
	os.Exit(cli.Run(cli.System{
		Args: os.Args[1:], Env: os.Environ(), Now: time.Now,
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	}))
}

// reserveStack makes the stack grow now, while it is two frames deep. Growing it later has the
// runtime look up every function on it, which pages in most of a megabyte of the binary's tables
// in each run of the footer and the hook. The frame is only reserved, never touched.
//
//go:noinline
func reserveStack(touch bool) byte {
	if touch {
		var room [24 << 10]byte
		return room[len(os.Args)]
	}
	return 0
}
