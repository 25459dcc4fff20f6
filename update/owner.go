package update

import (
	"fmt"
	"runtime"
	"strings"

	"ccdial/internal/safefile"
	"ccdial/internal/shell"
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

// RemoveCommand returns what deletes a binary, the link that it goes by and the release that an
// update kept. It is "" for a binary that belongs to a package manager.
func RemoveCommand(program, link string) string {
	if packageManager(program) != "" {
		return ""
	}
	files := []string{program}
	if link != program {
		files = append(files, link)
	}
	u := Updater{Options: Options{Program: program}}
	if safefile.Exists(u.previousPath()) {
		files = append(files, u.previousPath())
	}
	if runtime.GOOS == "windows" {
		return `cmd /c del "` + strings.Join(files, `" "`) + `"`
	}
	command := "rm"
	for _, file := range files {
		command += " " + shell.Quote(file)
	}
	return command
}
