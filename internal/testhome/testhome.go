// Package testhome gives a test a home folder on any system.
package testhome

import "path/filepath"

// Environ returns the variables that make dir the home, followed by the extra ones. Windows' own
// folders for programs are put where Linux has them.
func Environ(dir string, extra ...string) []string {
	return append([]string{
		"HOME=" + dir,
		"USERPROFILE=" + dir,
		"APPDATA=" + filepath.Join(dir, ".config"),
		"LOCALAPPDATA=" + filepath.Join(dir, ".local", "state"),
	}, extra...)
}
