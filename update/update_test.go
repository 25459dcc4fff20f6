package update

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// testUpdater returns release 1.0.0, whose feed accepts connections and never answers.
func testUpdater(t *testing.T, now *time.Time) *Updater {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { silent.Close() })
	options := Options{Program: filepath.Join(t.TempDir(), "ccdial"), StateDir: t.TempDir(), Now: func() time.Time { return *now }}
	if err := os.WriteFile(options.Program, nil, 0o755); err != nil {
		t.Fatal(err)
	}
	return &Updater{Options: options, version: "1.0.0", feed: "https://" + silent.Addr().String(), stallLimit: time.Millisecond}
}

func TestSilentServerIsGivenUpOn(t *testing.T) {
	err := testUpdater(t, new(time.Now())).download(t.Context(), "file", 1, io.Discard)
	if err == nil || !strings.HasSuffix(err.Error(), "the server sent nothing for 1ms") {
		t.Errorf("got %v", err)
	}
}

func TestFailedCheckIsCachedForADay(t *testing.T) {
	start := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	now := start
	u := testUpdater(t, &now)

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if u.Refresh(cancelled); !u.checkIsDue() {
		t.Error("a check that was cut short by the exit counts")
	}
	u.Refresh(t.Context())
	for later, want := range map[time.Duration]bool{0: false, 24*time.Hour - time.Second: false, 24 * time.Hour: true, -time.Hour: true} {
		if now = start.Add(later); u.checkIsDue() != want {
			t.Errorf("%v later, due is %t", later, !want)
		}
	}
}

func TestNotice(t *testing.T) {
	u := testUpdater(t, new(time.Now()))
	expect := func(automatic bool, want Notice) {
		t.Helper()
		if got := u.Notice(automatic); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	offline := errors.New("offline")
	u.recordCheck("", offline)
	expect(false, Notice{})
	expect(true, Notice{"The check for updates failed: offline", "", true})

	offer := Notice{Text: "ccdial 1.1.0 is available: run ccdial update", Badge: "1.1.0 available"}
	u.recordCheck("1.1.0", nil)
	u.recordCheck("", offline)
	expect(false, offer)

	lock, err := u.lock()
	if err != nil {
		t.Fatal(err)
	}
	u.store(installFile, "1.1.0", started, nil)
	expect(true, Notice{Text: "ccdial 1.1.0 is available and will be installed after you leave", Badge: offer.Badge})
	lock.Release()
	expect(false, offer)
	expect(true, Notice{"The update to 1.1.0 failed: the installer was stopped before it had finished", "update failed", true})

	u.recordCheck("1.1.0", nil)
	u.store(installFile, "1.1.0", rolledBack, nil)
	expect(true, Notice{})

	u.store(installFile, "1.1.0", done, offline)
	u.version = "1.1.0" // installed by hand since
	expect(true, Notice{})
}

func TestRecordOfALaterReleaseIsKept(t *testing.T) {
	u := testUpdater(t, new(time.Now()))
	path, later := filepath.Join(u.StateDir, checkFile), `{"time": [1], "format": 2}`
	if err := os.WriteFile(path, []byte(later), 0o600); err != nil {
		t.Fatal(err)
	}
	u.recordCheck("1.1.0", nil)
	if data, _ := os.ReadFile(path); string(data) != later || u.checkIsDue() {
		t.Errorf("the record is %s, and due is %t", data, u.checkIsDue())
	}
}

func TestPackageManager(t *testing.T) {
	for path, managed := range map[string]bool{
		"/opt/homebrew/Cellar/ccdial/1.0.0/bin/ccdial":  true,
		"/nix/store/abc-ccdial/bin/ccdial":              true,
		`C:\Users\a\scoop\apps\ccdial\1.0.0\ccdial.exe`: true,
		"/usr/bin/ccdial":                               true,
		"/usr/local/bin/ccdial":                         false,
		"/home/a/snap/bin/ccdial":                       false,
	} {
		if got := packageManager(path); (got != "") != managed {
			t.Errorf("%s: got %q", path, got)
		}
	}
}
