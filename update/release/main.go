// Release builds ccdial's releases and makes the keys that sign them.
//
//	go run ./update/release rename URL
//	go run ./update/release keygen FILE
//	go run ./update/release build -version 1.2.3 -feed URL -key FILE
//
// docs/dev/releasing.md describes them.
package main

import (
	"fmt"
	"os"
	"strings"

	"ccdial/update/release/compile"
)

const usage = `usage:
  go run ./update/release rename example.com/you/ccdial
  go run ./update/release keygen FILE
  go run ./update/release build -version 1.2.3 -feed URL -key FILE [-trust KEY,...] [-out FOLDER] [-platforms OS/ARCH,...]`

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "rename":
		err = rename(".", compile.Module(), args[1])
	case len(args) == 2 && args[0] == "keygen" && !strings.HasPrefix(args[1], "-"):
		err = keygen(args[1])
	case len(args) > 1 && args[0] == "build":
		err = build(args[1:])
	default:
		fmt.Fprintln(os.Stderr, usage)
		os.Exit(2)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}
