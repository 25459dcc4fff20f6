package update

import (
	"fmt"
	"strings"
)

// obstacle says why the binary is not ours to replace, and what to do instead.
func (u *Updater) obstacle() error {
	if advice := packageManager(u.Program); advice != "" {
		return fmt.Errorf("%s belongs to a package manager; %s", u.Program, advice)
	}
	return mayReplace(u.Program)
}

// packageManager recognises a managed installation by its path, and returns how
// to update it, or "".
func packageManager(program string) (advice string) {
	path := strings.ToLower(strings.ReplaceAll(program, `\`, "/"))
	under := func(folder string) bool { return strings.HasPrefix(path, folder) }
	within := func(folder string) bool { return strings.Contains(path, folder) }
	switch {
	case within("/cellar/"), within("/caskroom/"):
		return "run brew upgrade ccdial"
	case under("/nix/store/"):
		return "update it with Nix"
	case under("/snap/"), under("/var/lib/snapd/"):
		return "run snap refresh ccdial"
	case within("/scoop/apps/"):
		return "run scoop update ccdial"
	case within("/winget/packages/"):
		return "run winget upgrade ccdial"
	case within("/chocolatey/"):
		return "run choco upgrade ccdial"
	case within("/mise/installs/"):
		return "run mise upgrade ccdial"
	case within("/.asdf/installs/"), within("/node_modules/"), under("/gnu/store/"), under("/opt/local/"),
		under("/usr/bin/"), under("/usr/sbin/"), under("/usr/lib/"), under("/usr/libexec/"), under("/bin/"):
		return "update it the way it was installed"
	}
	return ""
}

// CanInstall reports whether this binary is one that [Updater.Install] may replace.
func (u *Updater) CanInstall() bool { return u.obstacle() == nil }
