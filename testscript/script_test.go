//go:build linux || darwin

package testscript_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"ccdial/testscript/sandbox"
)

var update = flag.Bool("update", false, "rewrite the golden sections of the scenarios that run")

// patience bounds every wait. Only a failing scenario ever spends it.
var patience = flag.Duration("patience", 30*time.Second, "how long a scenario waits for the screen or a file")

// Any file of this package may add to these tables from an init function.
var (
	// commands are the script commands beyond testscript's own.
	commands = map[string]func(ts *testscript.TestScript, neg bool, args []string){}

	// programs are run in place of the tests when the test binary is started
	// under their name, and return an exit status. A scenario puts one on its
	// PATH with "fake NAME".
	programs = map[string]func() int{}
)

func TestMain(m *testing.M) {
	if program, ok := programs[filepath.Base(os.Args[0])]; ok {
		os.Exit(program())
	}
	// Programs inherit an ignored signal, as under nohup or after &, but not a caught one.
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
	status := m.Run()
	remove(madeRoot)
	os.Exit(status)
}

func TestScript(t *testing.T) { runScenarios(t, filepath.Join("testdata", "script"), *update) }

func runScenarios(t *testing.T, folder string, update bool) {
	shared := sharedFiles(t)
	t.Cleanup(shared.removeWork)
	deadline, _ := t.Deadline()
	testscript.Run(t, testscript.Params{
		Dir:                folder,
		WorkdirRoot:        shared.root,
		Setup:              shared.setup,
		Cmds:               commands,
		Condition:          shared.condition,
		UpdateScripts:      update,
		RequireUniqueNames: true,
		Deadline:           deadline,
	})
}

// condition answers [root], [sandbox], [smalldisk], and [NAME] for each of the system's tools.
func (s *shared) condition(name string) (bool, error) {
	switch name {
	case "root":
		return os.Geteuid() == 0, nil
	case "sandbox":
		return sandbox.Usable() == nil, nil
	case "smalldisk": // needs bubblewrap 0.7
		return sandbox.Box{SmallDisk: sandbox.Home, DiskSize: 1 << 20}.Try() == nil, nil
	case "strace": // a container may have it and forbid it
		return exec.Command(filepath.Join(s.bin, name), "-o", os.DevNull, filepath.Join(s.bin, "true")).Run() == nil, nil
	}
	if !slices.Contains(tools, name) {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	_, err := os.Stat(filepath.Join(s.bin, name))
	return err == nil, nil
}
