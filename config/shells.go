package config

import (
	"os"
	"path/filepath"
	"slices"

	"ccdial/internal/paths"
)

// PowerShellIsOn reports whether a session has the PowerShell tool, which Bash rules and
// matchers do not reach. On Windows it has unless it is told otherwise.
func (c *Config) PowerShellIsOn() bool {
	if variable, ok := c.Variable("CLAUDE_CODE_USE_POWERSHELL_TOOL"); ok {
		return variable.on()
	}
	return c.Platform.IsWindows()
}

// RunsLinesInPowerShell reports whether PowerShell runs the status line and the hooks without
// args, as it does on a Windows machine that lacks Git Bash.
func (c *Config) RunsLinesInPowerShell() bool {
	return c.Platform.IsWindows() && c.Platform.IsNative() && !c.hasGitBash()
}

func (c *Config) hasGitBash() bool {
	named, _ := c.Variable("CLAUDE_CODE_GIT_BASH_PATH")
	candidates := []string{named.Value, filepath.Join(c.Env.Get("ProgramFiles"), "Git", "bin", "bash.exe")}
	for _, git := range paths.Programs(c.Env.Get("PATH"), "git.exe") {
		// Git puts Git\cmd on the PATH, and Bash in Git\bin.
		candidates = append(candidates, filepath.Join(git, "..", "..", "bin", "bash.exe"))
	}
	return slices.ContainsFunc(candidates, isFile)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && filepath.IsAbs(path) && !info.IsDir()
}
