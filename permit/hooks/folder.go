package hooks

// This file has what keeps a hook working after a cd. Claude Code runs a hook in whatever folder
// Claude has changed to, and reads a relative path in its "if" from there.

import (
	"path"
	"strings"

	"ccdial/permit"
)

// toProject goes before a command that has to run in the project's folder. In a worktree that
// Claude has entered it goes to the top of that, as the variable still names the main checkout.
const toProject = `cd "$(pwd | grep -o '.*/\.claude/worktrees/[^/]*' || echo "$CLAUDE_PROJECT_DIR")" && `

// AnchoredPattern returns the path pattern for an "if" that selects after any cd what the given one
// selects before it. One leading slash means the project there, in the file of any scope.
func AnchoredPattern(pattern string) string {
	// Such a pattern is also tried on the whole path, where it has to reach the file's own name.
	fitsAnywhere := strings.HasPrefix(pattern, "*") && !strings.HasSuffix(pattern, "/")
	relative := strings.TrimPrefix(pattern, "./")
	switch {
	case pattern == "", fitsAnywhere, permit.IsWindowsPattern(pattern), path.IsAbs(pattern):
		return pattern
	case strings.HasPrefix(pattern, "~/"):
		return pattern
	case relative == "" || relative == ".":
		return "/**"
	case strings.Contains(strings.TrimSuffix(relative, "/"), "/"): // migrations/**
		return "/" + relative
	}
	return "/**/" + relative // .env, at any depth
}
