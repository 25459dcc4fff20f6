package permit

import (
	"slices"
	"strings"

	"ccdial/internal/paths"
)

// Protected reports whether Claude Code asks before changing a slash-separated
// path, whatever the allow rules say: such files can make other programs run code.
func Protected(name string) bool {
	names := paths.Names(strings.ToLower(name))
	for i, folder := range names {
		switch folder {
		case ".claude":
			if i+1 == len(names) || names[i+1] != "worktrees" {
				return true
			}
		case ".git", ".vscode", ".idea", ".husky", ".cargo", ".devcontainer", ".yarn", ".mvn":
			return true
		case "git":
			if i > 0 && names[i-1] == ".config" {
				return true
			}
		}
	}
	return len(names) > 0 && slices.Contains(protectedFiles[:], names[len(names)-1])
}

var protectedFiles = [...]string{
	".gitconfig", ".gitmodules", ".mcp.json", ".claude.json", ".devcontainer.json",
	".envrc", ".ripgreprc", "pyrightconfig.json",
	".profile", ".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases",
	".zshrc", ".zshenv", ".zprofile", ".zlogin", ".zlogout",
	".npmrc", ".yarnrc", ".yarnrc.yml", ".pnp.cjs", ".pnp.loader.mjs", ".pnpmfile.cjs",
	"bunfig.toml", ".bunfig.toml",
	".bazelrc", ".bazelversion", ".bazeliskrc", "gradle-wrapper.properties", "maven-wrapper.properties",
	".pre-commit-config.yaml", "lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml",
}

// isAmbiguousOnWindows reports whether a path has a short name such as
// PROGRA~1, or a dot or space at its end.
func isAmbiguousOnWindows(name string) bool {
	for i := 1; i < len(name); i++ {
		if name[i-1] == '~' && name[i] >= '0' && name[i] <= '9' {
			return true
		}
	}
	return strings.HasSuffix(name, ".") || strings.HasSuffix(name, " ") || strings.Contains(name, "/.../")
}
