package safefile

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"ccdial/internal/paths"
)

// A Lock is held on behalf of one target file. The system releases it when
// the process ends, however it ends.
type Lock struct {
	file *os.File
}

// Acquire takes the lock for target, which need not exist, and gives up with
// [ErrLocked] once wait has passed; a wait of zero tries once. The lock is an
// empty file in folder that is never deleted: the target cannot carry it,
// because a save replaces the target's inode.
func Acquire(folder, target string, wait time.Duration) (*Lock, error) {
	file, err := openState(filepath.Join(folder, Key(target)+".lock"), os.O_RDWR)
	if err != nil {
		return nil, withPath(target, fmt.Errorf("cannot be locked: %w", withPath(folder, err)))
	}
	deadline := time.Now().Add(wait)
	for pause := time.Millisecond; ; pause = min(2*pause, 16*time.Millisecond) {
		err := tryLock(file)
		if err == nil {
			return &Lock{file}, nil
		}
		if err != ErrLocked || !time.Now().Before(deadline) {
			file.Close()
			return nil, withPath(target, err)
		}
		time.Sleep(pause/2 + rand.N(pause))
	}
}

// Release gives the lock up.
func (l *Lock) Release() {
	unlock(l.file)
	l.file.Close()
}

// Key returns a file name that is the same for every spelling of target's
// path, before and after the target exists.
func Key(target string) string {
	path := paths.Real(target)
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		path = strings.ToLower(path)
	}
	sum := sha256.Sum256([]byte(path))
	return hex.EncodeToString(sum[:16])
}
