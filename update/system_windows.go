package update

import (
	"errors"
	"io/fs"
	"os"
)

const programSuffix = ".exe"

// mayReplace leaves access lists to the first write, which then gives the cause.
func mayReplace(string) error { return nil }

// keepGroup has nothing to do: a new file inherits its folder's access list.
func keepGroup(*os.File, fs.FileInfo) {}

// swapIn makes next the binary, and keeps the present one as keep. Windows lets a
// running program be renamed but neither replaced nor deleted, so files move
// aside, and the path is empty for the instant between two renames.
func (u *Updater) swapIn(next, keep string) error {
	discard := u.scratchPath()
	defer os.Remove(discard) // if it is still running, a later update deletes it
	if err := os.Rename(keep, discard); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(u.Program, keep); err != nil {
		return err
	}
	if err := os.Rename(next, u.Program); err != nil {
		return errors.Join(err, os.Rename(keep, u.Program))
	}
	return nil
}
