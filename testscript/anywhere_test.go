//go:build linux || darwin

package testscript_test

import (
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"

	"ccdial/testscript/sandbox"
)

func init() {
	commands["installclone"] = positive(installFromClone)
	commands["freeport"] = positive(chooseFreePort)
	programs["sandboxed"] = execSandboxed
}

// installFromClone installs ccdial as a user of the repository would, and then
// deletes the source.
func installFromClone(ts *testscript.TestScript, args []string) {
	operands(ts, nil, args, 0, 0, "installclone")
	repository, err := filepath.Abs("..")
	ts.Check(err)
	if _, err := os.Stat(filepath.Join(repository, ".git")); err != nil {
		worldOf(ts).test.Skip("not a git checkout")
	}
	work := worldOf(ts).work
	clone, trust := filepath.Join(work, "clone"), filepath.Join(work, "gitconfig")
	ts.Check(os.WriteFile(trust, []byte("[safe]\ndirectory = *\n"), 0o644)) // the checkout may be another user's
	ts.Check(ts.Exec("env", "GIT_CONFIG_GLOBAL="+trust, "git", "clone", "-q", "--depth=1", "file://"+repository, clone))

	// With -trimpath, a clone at a new path is not compiled afresh. The commit is
	// stamped in as it is by default, however Go is configured here.
	install := exec.Command("go", "install", "-trimpath", "-buildvcs=true", ".")
	install.Dir, install.Env = clone, append(os.Environ(), "CGO_ENABLED=0", "GOBIN="+filepath.Join(work, "bin"))
	if output, err := install.CombinedOutput(); err != nil {
		ts.Fatalf("%v\n%s", err, output)
	}
	ts.Check(os.RemoveAll(clone))
}

func chooseFreePort(ts *testscript.TestScript, args []string) {
	operands(ts, nil, args, 0, 0, "freeport")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	defer listener.Close()

	// A connection that this end closes first keeps the port in TIME_WAIT. The system then gives
	// it to no other test, and a server that asks for it by number still gets it.
	client, err := net.Dial("tcp", listener.Addr().String())
	ts.Check(err)
	defer client.Close()
	accepted, err := listener.Accept()
	ts.Check(err)
	ts.Check(accepted.Close())
	ts.Setenv("PORT", fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
}

// execSandboxed runs its arguments where the user database, too, gives the
// scenario's home: sshd goes by that, and not by $HOME.
func execSandboxed() int {
	work := os.Getenv("WORK")
	box := sandbox.Box{
		Dir: work, ReadOnly: []string{filepath.Dir(work)}, Writable: []string{work}, Env: os.Environ(), SharedNetwork: true,
	}
	flags := flag.NewFlagSet("sandboxed", flag.ExitOnError)
	flags.StringVar(&box.SmallDisk, "disk", "", "the `folder` to make a small disk of")
	flags.IntVar(&box.DiskSize, "size", 256<<10, "its `bytes`")
	flags.Parse(os.Args[1:])
	cmd, err := box.Command(flags.Arg(0), flags.Args()[1:]...)
	if err == nil {
		err = syscall.Exec(cmd.Path, cmd.Args, cmd.Environ())
	}
	return failure(err)
}
