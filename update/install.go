package update

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"ccdial/internal/proc"
	"ccdial/internal/safefile"
	"ccdial/internal/semver"
	"ccdial/update/manifest"
)

// ErrBusy means that another process is changing the same binary.
var ErrBusy = errors.New("another update of this ccdial is running")

// An Outcome gives the version on disk before and after. They are equal when
// there was nothing to do.
type Outcome struct {
	From, To string
}

// Progress is told how many bytes of a version have arrived.
type Progress func(version string, received, total int64)

// Install puts the feed's release in place of the binary, if it is newer, and
// gives up after limit. After any error the old binary is still there.
func (u *Updater) Install(ctx context.Context, limit time.Duration, progress Progress) (Outcome, error) {
	return u.install(ctx, limit, "", progress)
}

// install is Install, except that it leaves out the version named by skip.
func (u *Updater) install(
	ctx context.Context, limit time.Duration, skip string, progress Progress,
) (Outcome, error) {
	ctx, cancel := withLimit(ctx, limit)
	defer cancel()
	lock, current, err := u.begin(ctx)
	if err != nil {
		return Outcome{}, err
	}
	defer lock.Release()

	release, err := u.fetchManifest(ctx)
	target := release.Version
	if err != nil {
		target = u.load(checkFile).Version
	}
	if !manifest.Newer(target, current) || target == skip {
		return Outcome{current, current}, err
	}

	// From here on there is an installation, whose end the next start reports.
	if err := u.store(installFile, target, started, nil); err != nil {
		return Outcome{}, err
	}
	os.Remove(u.LogPath())
	u.log(fmt.Sprintf("updating %s from %s to %s", u.Program, current, target))
	if err == nil {
		err = u.replaceWith(ctx, release, progress)
	}
	u.store(installFile, target, done, err)
	if err != nil {
		u.log("failed: " + err.Error())
		return Outcome{}, err
	}
	u.log("installed " + target)
	return Outcome{current, target}, nil
}

// begin takes the lock and returns the version on disk, which may no longer be
// the one that is running.
func (u *Updater) begin(ctx context.Context) (lock *safefile.Lock, current string, err error) {
	if err := u.obstacle(); err != nil {
		return nil, "", err
	}
	lock, err = u.lock()
	if errors.Is(err, safefile.ErrLocked) {
		return nil, "", ErrBusy
	}
	if err != nil {
		return nil, "", err
	}
	u.removeLeftovers()
	if current, err = u.versionOf(ctx, u.Program); err != nil {
		lock.Release()
		return nil, "", fmt.Errorf("%s %w", u.Program, err)
	}
	return lock, current, nil
}

func (u *Updater) replaceWith(ctx context.Context, release manifest.Manifest, progress Progress) error {
	binary, err := release.For(runtime.GOOS + "/" + runtime.GOARCH)
	if err != nil {
		return err
	}
	stage := u.scratchPath()
	defer os.Remove(stage)
	report := func(received int64) { progress(release.Version, received, binary.Size) }
	if err := u.stage(ctx, stage, binary, report); err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			return fmt.Errorf("cannot write to %s: %w", filepath.Dir(stage), failure.Err)
		}
		return err
	}
	u.log(fmt.Sprintf("downloaded %d bytes with the signed SHA-256 %s", binary.Size, binary.SHA256))

	// A binary that cannot start would break the footer and every hook.
	reported, err := u.versionOf(ctx, stage)
	if err != nil {
		return fmt.Errorf("the new binary %w", err)
	}
	if reported != release.Version {
		return fmt.Errorf("the new binary says that it is %s, not %s", reported, release.Version)
	}
	return u.swapIn(stage, u.previousPath())
}

// stage downloads a binary to path, which becomes executable only once its
// size and hash are the signed ones.
func (u *Updater) stage(
	ctx context.Context, path string, binary manifest.Binary, report func(received int64),
) error {
	old, err := os.Stat(u.Program)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()

	if err := u.downloadBinary(ctx, binary, file, report); err != nil {
		return err
	}
	keepGroup(file, old)
	return errors.Join(file.Chmod(old.Mode().Perm()), file.Sync(), file.Close())
}

// downloadBinary fails unless what it wrote has the signed size and hash.
func (u *Updater) downloadBinary(
	ctx context.Context, binary manifest.Binary, w io.Writer, report func(received int64),
) error {
	hash := sha256.New()
	received := &counter{report: report}
	if err := u.download(ctx, binary.URL, binary.Size, io.MultiWriter(w, hash, received)); err != nil {
		return err
	}
	if received.total < binary.Size {
		return errCutOff
	}
	if hex.EncodeToString(hash.Sum(nil)) != binary.SHA256 {
		return errors.New("the download does not have the SHA-256 that the manifest gives")
	}
	return nil
}

type counter struct {
	total  int64
	report func(total int64)
}

func (c *counter) Write(data []byte) (int, error) {
	c.total += int64(len(data))
	c.report(c.total)
	return len(data), nil
}

// versionOf runs a binary's version command, whose output starts "ccdial 1.2.3"
// in every release. An error reads as the rest of a sentence about the binary.
func (u *Updater) versionOf(ctx context.Context, program string) (string, error) {
	cmd := exec.Command(program, "version")
	cmd.Env = u.Environ
	output, err := proc.Run(ctx, cmd, proc.Options{MaxTime: time.Minute})
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return "", fmt.Errorf("cannot run: %w", err)
	}
	words := strings.Fields(output.Stdout)
	if len(words) < 2 || words[0] != manifest.Product || !semver.IsPlain(words[1]) {
		return "", errors.New("is not a release of ccdial")
	}
	return words[1], nil
}

// Rollback puts back the binary that the latest update replaced. Automatic
// updates then leave out the version that was rolled back.
func (u *Updater) Rollback(ctx context.Context) (Outcome, error) {
	lock, current, err := u.begin(ctx)
	if err != nil {
		return Outcome{}, err
	}
	defer lock.Release()

	errNone := fmt.Errorf("no version before %s is kept, so there is nothing to go back to", current)
	if _, err := os.Stat(u.previousPath()); err != nil {
		return Outcome{}, errNone
	}
	previous, err := u.versionOf(ctx, u.previousPath())
	if err != nil {
		return Outcome{}, fmt.Errorf("%s %w", u.previousPath(), err)
	}
	if !manifest.Newer(current, previous) {
		return Outcome{}, errNone
	}
	if err := u.store(installFile, current, rolledBack, nil); err != nil {
		return Outcome{}, err
	}
	discard := u.scratchPath()
	defer os.Remove(discard)
	if err := u.swapIn(u.previousPath(), discard); err != nil {
		return Outcome{}, err
	}
	u.log(fmt.Sprintf("rolled back from %s to %s", current, previous))
	return Outcome{current, previous}, nil
}

// sibling names a hidden file beside the binary. Only there is a rename sure to
// be atomic, and a program sure to be allowed to run.
func (u *Updater) sibling(suffix string) string {
	return filepath.Join(filepath.Dir(u.Program), "."+filepath.Base(u.Program)+suffix)
}

const scratchMark = ".update-"

func (u *Updater) previousPath() string { return u.sibling(".previous" + programSuffix) }
func (u *Updater) scratchPath() string {
	return u.sibling(scratchMark + rand.Text()[:8] + programSuffix)
}

// removeLeftovers deletes the scratch files of installers that were killed.
func (u *Updater) removeLeftovers() {
	folder, prefix := filepath.Split(u.sibling(scratchMark))
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
