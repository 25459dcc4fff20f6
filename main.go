// Ccdial shows, explains and safely changes how Claude Code is set up.
package main

import (
	"os"
	"time"

	"ccdial/cli"
)

func main() {
	os.Exit(cli.Run(cli.System{
		Args: os.Args[1:], Env: os.Environ(), Now: time.Now,
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	}))
}
