//go:build !linux

package safefile

// openForWriting has no way to find out on this system.
func openForWriting(string) bool { return false }
