// Package compile builds a program with the README's command: static, stripped and
// reproducible. Releases, scenarios and benchmarks all use it, so they run what users get.
package compile

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// A Program is one binary to build, from anywhere inside the module.
type Program struct {
	Package  string // an import path; empty means ccdial itself
	Output   string
	OS, Arch string   // empty means this machine's
	Stamps   []string // IMPORTPATH.VARIABLE=VALUE, without spaces
}

// Build runs the go command. The variables that would change the result are
// pinned, so the same source and Go version give the same bytes anywhere.
func (p Program) Build() error {
	linkFlags := "-s -w"
	for _, stamp := range p.Stamps {
		linkFlags += " -X " + stamp
	}
	pkg := cmp.Or(p.Package, "ccdial")
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false",
		"-ldflags", linkFlags, "-o", p.Output, pkg)
	cmd.Env = append(os.Environ(),
		"CGO_ENABLED=0", "GOFLAGS=-mod=readonly", "GOWORK=off",
		"GOAMD64=v1", "GOARM64=v8.0", "GOEXPERIMENT=", "GOFIPS140=off",
		"GOOS="+cmp.Or(p.OS, runtime.GOOS), "GOARCH="+cmp.Or(p.Arch, runtime.GOARCH))
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build %s: %w\n%s", pkg, err, strings.TrimSpace(string(output)))
	}
	return nil
}
