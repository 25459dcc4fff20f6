package safefile

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Sync makes it durable that these files were created or removed. It waits for many at once,
// which a file system serves with a few writes to its journal, where one by one takes two each.
func Sync(files []string) error {
	const maxAtOnce = 32
	var folders []string
	for _, file := range files {
		folders = append(folders, filepath.Dir(file))
	}
	slices.Sort(folders)
	failures := make([]error, len(files))
	var group sync.WaitGroup
	for worker := range min(len(files), maxAtOnce) {
		group.Go(func() {
			for i := worker; i < len(files); i += maxAtOnce {
				failures[i] = syncFile(files[i])
			}
		})
	}
	group.Wait()
	for _, folder := range slices.Compact(folders) {
		syncFolder(folder)
	}
	return cmp.Or(failures...)
}

func syncFile(path string) error {
	file, _, err := openRegular(path, syncAccess)
	if err != nil {
		return nil // it is gone, or its mode keeps even its owner out
	}
	defer file.Close()
	return withPath(path, file.Sync())
}

// syncFolder makes a rename durable, where the system can.
func syncFolder(folder string) {
	if file, err := os.Open(folder); err == nil {
		file.Sync()
		file.Close()
	}
}
