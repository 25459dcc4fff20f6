//go:build linux || darwin

package testscript_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"ccdial/update/release/compile"
)

// The footer and the hooks start the binary all the time, so what happens
// before main is capped, by a count rather than a clock.
const (
	maxInitAllocations        = 800 // the standard library takes about 300, and YAML as many
	maxPackageInitAllocations = 12  // in a package of ours: room for error values, not for a regexp
)

func TestStartUpAllocatesLittle(t *testing.T) {
	t.Parallel()
	if coverageFolder() != "" {
		t.Skip("the counters for coverage allocate at start-up")
	}
	cmd := exec.Command(sharedFiles(t).ccdial(), "version")
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"GODEBUG=inittrace=1", "HOME=" + cmd.Dir, "CCDIAL_MANAGED_DIR=" + cmd.Dir, "CCDIAL_NO_UPDATE_CHECK=1"}
	trace, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, trace)
	}
	total := 0
	for line := range strings.Lines(string(trace)) {
		var pkg string
		var at, clock float64
		var bytes, allocations int
		const format = "init %s @%f ms, %f ms clock, %d bytes, %d allocs"
		if _, err := fmt.Sscanf(line, format, &pkg, &at, &clock, &bytes, &allocations); err != nil {
			continue
		}
		total += allocations
		if strings.HasPrefix(pkg, compile.Module()) && allocations > maxPackageInitAllocations {
			t.Errorf("%s allocates %d times at start-up; use literals or sync.OnceValue", pkg, allocations)
		}
	}
	if total == 0 || total > maxInitAllocations {
		t.Errorf("start-up allocates %d times, want 1 to %d:\n%s", total, maxInitAllocations, trace)
	}
}
