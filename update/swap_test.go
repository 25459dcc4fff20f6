package update

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Windows lets a running program be neither replaced nor deleted.
func TestARunningProgramIsSwappedTwice(t *testing.T) {
	if os.Getenv("CCDIAL_TEST_WAIT") != "" {
		io.Copy(io.Discard, os.Stdin)
		return
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	self, err := os.Executable()
	check(err)
	program, err := os.ReadFile(self)
	check(err)
	u := &Updater{Options: Options{Program: filepath.Join(t.TempDir(), "ccdial"+programSuffix)}}
	check(os.WriteFile(u.Program, program, 0o755))

	running := exec.Command(u.Program, "-test.run=^"+t.Name()+"$")
	running.Env = []string{"CCDIAL_TEST_WAIT=1"}
	stdin, err := running.StdinPipe()
	check(err)
	check(running.Start())
	defer running.Wait()
	defer stdin.Close()

	for _, version := range []string{"second", "third"} {
		next := u.scratchPath()
		check(os.WriteFile(next, []byte(version), 0o755))
		check(u.swapIn(next, u.previousPath()))
	}
	for path, want := range map[string]string{u.Program: "third", u.previousPath(): "second"} {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s is not the %s", path, want)
		}
	}
}
