package permit

import (
	"path"
	"slices"
	"strings"

	"ccdial/internal/ascii"
	"ccdial/internal/paths"
	"ccdial/internal/text"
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

// isAmbiguous reports whether Windows could take a path for another: it has a short name such as
// PROGRA~1, a dot or space at the end of a name, a device for its extension, or a :stream.
// Claude Code minds all but the last on every system.
func (c *Checker) isAmbiguous(name string) bool {
	for i := 1; i < len(name); i++ {
		if name[i-1] == '~' && ascii.IsDigit(name[i]) {
			return true
		}
	}
	if text.ContainsAny(name+"/", "./", " /") || isDevice(strings.TrimPrefix(path.Ext(name), ".")) {
		return true
	}
	return c.platform.IsWindows() && strings.Contains(name, ":")
}

// isDevice reports whether Windows reserves a name, as it does CON and LPT1.
func isDevice(name string) bool {
	name = strings.ToLower(name)
	if len(name) == len("com1") && name[3] >= '1' && name[3] <= '9' {
		return listed("com lpt", name[:3])
	}
	return len(name) == len("con") && listed("con prn aux nul", name)
}
