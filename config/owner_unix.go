//go:build unix

package config

import (
	"os"
	"syscall"
)

// ownFolder reports whether Claude Code would take a local file from this repository root.
func ownFolder(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
