package policy

import (
	"ccdial/config"
	"ccdial/config/schema"
)

// Base returns the folder that a leading / stands for in the path rules of a file.
func Base(c *config.Config, file config.Target) string {
	if file.Scope == schema.User {
		return c.ClaudeDir
	}
	return c.Dir
}
