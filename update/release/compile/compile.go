// Package compile builds a program the way a release is built: static, stripped
// and reproducible. Scenarios and benchmarks use it too, so that they run what
// users get.
package compile

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// Inlining adds about a tenth to the code, so the packages in compact are compiled without it,
// except where it pays: in tight loops, and where it lets the linker fill in a package's error
// variables, whose code would otherwise be paged in at every start.
const (
	compact    = "ccdial/... net/... crypto/... vendor/... compress/... mime/... encoding/asn1 math/big"
	tightLoops = `config/jsonedit config/permit config/secret config/shell tui/text tui/screen tui/style
		claude/session claude/jsonl claude/usage footer`
	withErrors = "claude claude/summary config/safefile config/store tui/form tui/tabs/plugins tui/tty update"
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
	linkFlags := "-s -w -buildid= -funcalign=16"
	for _, stamp := range p.Stamps {
		linkFlags += " -X " + stamp
	}
	pkg := cmp.Or(p.Package, "ccdial")
	// One small download a day has no use for HTTP/2, or for ciphers in assembly.
	const tags = "-tags=nethttpomithttp2,purego"
	args := []string{"build", "-trimpath", "-buildvcs=false", tags, "-ldflags", linkFlags, "-o", p.Output}
	for pattern := range strings.FieldsSeq(compact) {
		args = append(args, "-gcflags="+pattern+"=-l")
	}
	for path := range strings.FieldsSeq(tightLoops + " " + withErrors) {
		args = append(args, "-gcflags=ccdial/"+path+"=")
	}
	cmd := exec.Command("go", append(args, pkg)...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOFLAGS=-mod=readonly", "GOWORK=off", "GOAMD64=v1", "GOARM64=v8.0",
		"GOEXPERIMENT=", "GOFIPS140=off", "GOOS="+cmp.Or(p.OS, runtime.GOOS), "GOARCH="+cmp.Or(p.Arch, runtime.GOARCH))
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build %s: %w\n%s", pkg, err, strings.TrimSpace(string(output)))
	}
	return nil
}
