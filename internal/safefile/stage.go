package safefile

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A stage is the temporary file that is renamed into place. It is named
// .TARGET.RANDOM.ccdial-tmp: hidden, and not taken for a
// file of the target's type by a program that scans the folder.
const stageSuffix = ".ccdial-tmp"

func stagePrefix(target string) string {
	return "." + filepath.Base(target) + "."
}

func createStage(target string, mode fs.FileMode) (*os.File, error) {
	name := stagePrefix(target) + strconv.FormatUint(rand.Uint64(), 36) + stageSuffix
	return openFile(filepath.Join(filepath.Dir(target), name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

// RemoveStages deletes what a killed [Replace] of path has left beside it. The next one does so too.
func RemoveStages(path string) { removeStages(filepath.Dir(path), stagePrefix(path), 0) }

// removeStages deletes the stages that killed writers left in folder, of those
// that start with prefix and are at least minAge old.
func removeStages(folder, prefix string, minAge time.Duration) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) || !strings.HasSuffix(entry.Name(), stageSuffix) {
			continue
		}
		if info, err := entry.Info(); err == nil && (minAge == 0 || time.Since(info.ModTime()) >= minAge) {
			os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// makeFolders is [os.MkdirAll], except that under root each new folder belongs
// to the owner of its parent.
func makeFolders(folder string, mode fs.FileMode) error {
	err := os.Mkdir(folder, mode)
	if parent := filepath.Dir(folder); errors.Is(err, fs.ErrNotExist) && parent != folder {
		if err := makeFolders(parent, mode); err != nil {
			return err
		}
		err = os.Mkdir(folder, mode)
	}
	if err == nil {
		return inheritOwner(folder)
	}
	if info, statErr := os.Stat(folder); statErr == nil && info.IsDir() {
		return nil
	}
	return err
}
