// Package compile builds a program with the README's command: static, stripped and
// reproducible. Releases, scenarios and benchmarks all use it, so they run what users get.
package compile

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"runtime"
	"strings"
)

// Module returns the path of this module, which publishing it under a URL changes.
func Module() string {
	return strings.TrimSuffix(reflect.TypeFor[Program]().PkgPath(), "/update/release/compile")
}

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
	pkg := cmp.Or(p.Package, Module())
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false",
		"-ldflags", linkFlags, "-o", p.Output, pkg)
	cmd.Env = append(os.Environ(),
		"CGO_ENABLED=0", "GOFLAGS=-mod=readonly", "GOWORK=off",
		"GOAMD64=v1", "GOARM64=v8.0", "GOEXPERIMENT=", "GOFIPS140=off",
		"GOOS="+cmp.Or(p.OS, runtime.GOOS), "GOARCH="+cmp.Or(p.Arch, runtime.GOARCH))
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build %s: %w\n%s", pkg, err, strings.TrimSpace(string(output)))
	}
	return p.checkStamps()
}

// checkStamps looks for each value in the binary, since the linker drops in silence a stamp that
// names no variable. Under -trimpath the binary has no record of the linker's flags to be found.
func (p Program) checkStamps() error {
	if len(p.Stamps) == 0 {
		return nil
	}
	binary, err := os.ReadFile(p.Output)
	if err != nil {
		return err
	}
	for _, stamp := range p.Stamps {
		variable, value, _ := strings.Cut(stamp, "=")
		if !bytes.Contains(binary, []byte(value)) {
			return fmt.Errorf("%s has no variable %s to stamp", p.Output, variable)
		}
	}
	return nil
}
