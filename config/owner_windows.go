package config

// ownFolder is always false: on Windows, Claude Code takes no local file from the repository root.
func ownFolder(string) bool { return false }
