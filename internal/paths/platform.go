package paths

import (
	"path"
	"runtime"
	"strings"

	"ccdial/internal/ascii"
)

// A Platform is a system's way of naming files. Its methods read only the text
// of a name, so each platform can be tried on any other.
//
// They work with portable paths, which have forward slashes and start at one
// root. On Windows, C:\dir is /c/dir and \\host\share is //host/share.
type Platform uint8

const (
	Native Platform = iota // the system that this program runs on
	Linux                  // and every other Unix
	MacOS
	Windows
)

// Platforms lists the systems by which a file can be judged.
var Platforms = [...]Platform{Linux, MacOS, Windows}

// PlatformNamed is the reverse of [Platform.String].
func PlatformNamed(name string) (Platform, bool) {
	for _, p := range Platforms {
		if strings.EqualFold(name, p.String()) || name == p.GOOS() {
			return p, true
		}
	}
	return Native, false
}

// GOOS returns the name that Go has for the system.
func (p Platform) GOOS() string {
	return [...]string{Native: runtime.GOOS, Linux: "linux", MacOS: "darwin", Windows: "windows"}[p]
}

func (p Platform) IsWindows() bool { return p.GOOS() == "windows" }
func (p Platform) IsMacOS() bool   { return p.GOOS() == "darwin" }

// IsNative reports whether this machine's files and programs say anything about the platform.
func (p Platform) IsNative() bool { return p.GOOS() == runtime.GOOS }

func (p Platform) String() string {
	switch {
	case p.IsWindows():
		return "Windows"
	case p.IsMacOS():
		return "macOS"
	}
	return "Linux"
}

// ToSlash turns each separator into a slash.
func (p Platform) ToSlash(name string) string {
	if p.IsWindows() {
		return strings.ReplaceAll(name, `\`, "/")
	}
	return name
}

// HasDrive reports whether a name starts as C:\ or C:/ does.
func HasDrive(name string) bool {
	return hasDriveLetter(name) && len(name) > len("C:") && (name[2] == '/' || name[2] == '\\')
}

func hasDriveLetter(name string) bool {
	return len(name) > 1 && name[1] == ':' && ascii.IsLetter(name[0])
}

// IsAbs reports whether a name starts at a root: that of a drive, a share or the current drive.
func (p Platform) IsAbs(name string) bool {
	if p.IsWindows() && (HasDrive(name) || strings.HasPrefix(name, `\`)) {
		return true
	}
	return strings.HasPrefix(name, "/")
}

// Portable respells a name, and does not clean it. A relative one stays relative.
func (p Platform) Portable(name string) string {
	switch {
	case p.IsMacOS():
		return Compose(name)
	case !p.IsWindows():
		return name
	}
	name = p.ToSlash(name)
	if HasDrive(name) {
		name = "/" + name[:1] + name[len("C:"):]
	}
	if drive := p.Drive(name); drive != "" {
		return strings.ToLower(drive) + name[len(drive):]
	}
	return name
}

// Drive returns the /c at the start of a portable path on Windows, or "".
func (p Platform) Drive(name string) string {
	const length = len("/c")
	if !p.IsWindows() || len(name) < length || name[0] != '/' || !ascii.IsLetter(name[1]) {
		return ""
	}
	if len(name) > length && name[length] != '/' {
		return ""
	}
	return name[:length]
}

// IsUNC reports whether a portable path names a network share or a device, as
// //host/share and //?/C:/dir do on Windows.
func (p Platform) IsUNC(name string) bool { return p.IsWindows() && strings.HasPrefix(name, "//") }

// Join returns the clean, portable path that a name has when seen from a portable folder.
func (p Platform) Join(folder, name string) string {
	if p.IsWindows() && hasDriveLetter(name) && !HasDrive(name) {
		// C:dir starts at the folder if that is on the same drive.
		drive := "/" + strings.ToLower(name[:1])
		if drive != p.Drive(folder) {
			folder = drive
		}
		name = "./" + name[len("C:"):]
	}
	name = p.Portable(name)
	if !path.IsAbs(name) && folder != "" {
		name = strings.TrimSuffix(folder, "/") + "/" + name
	}
	return p.clean(name)
}

// Abs is [Platform.Join], with ~/ for the home folder. Even on Windows, ~\ is an ordinary name.
func (p Platform) Abs(home, folder, name string) string {
	if name == "~" || strings.HasPrefix(name, "~/") {
		return p.Join(home, "."+name[1:])
	}
	return p.Join(folder, name)
}

// OnDrive puts a portable path that has no drive, as \dir on Windows, on that of a folder.
func (p Platform) OnDrive(folder, name string) string {
	if p.root(name) != "" {
		return name
	}
	return p.Drive(folder) + name
}

// clean keeps a .. from leaving its drive or share.
func (p Platform) clean(name string) string {
	root := p.root(name)
	if root == "" {
		return path.Clean(name)
	}
	return root + strings.TrimSuffix(path.Clean("/"+name[len(root):]), "/")
}

// root returns the drive or the share of a portable path, or "".
func (p Platform) root(name string) string {
	if !p.IsUNC(name) {
		return p.Drive(name)
	}
	host, rest, _ := strings.Cut(name[len("//"):], "/")
	share, _, _ := strings.Cut(rest, "/")
	return strings.TrimSuffix("//"+host+"/"+share, "/")
}

// IsNearRoot reports whether a clean, portable path is a root or lies directly in one.
func (p Platform) IsNearRoot(name string) bool {
	return strings.Count(name[len(p.root(name)):], "/") <= 1
}

// Spell writes a portable path as the system and its users read it: /c/dir is C:/dir on Windows.
func (p Platform) Spell(name string) string {
	drive := p.Drive(name)
	if drive == "" {
		return name
	}
	return strings.ToUpper(drive[1:]) + ":/" + strings.TrimPrefix(name[len(drive):], "/")
}

// Plain returns the file that a portable path opens. Windows passes over a
// leading \\?\, a :stream, and the dots and spaces at the end of a name.
func (p Platform) Plain(name string) string {
	if !p.IsWindows() {
		return name
	}
	if strings.HasPrefix(name, "//?/") || strings.HasPrefix(name, "//./") {
		name = name[len("//?/"):]
		if host, share, _ := strings.Cut(name, "/"); strings.EqualFold(host, "UNC") {
			name = "//" + share
		} else {
			name = p.Portable(name + "/")
		}
	}
	names := strings.Split(name, "/")
	for i, whole := range names {
		file, _, _ := strings.Cut(whole, ":")
		file = strings.TrimRight(file, ". ")
		if file != "" {
			names[i] = file
		}
	}
	return p.clean(strings.Join(names, "/"))
}

// Follow returns where a portable path leads, given a function such as [Real].
// It leaves a share alone, since a look at one signs in to its host.
func (p Platform) Follow(name string, follow func(string) string) string {
	if p.IsUNC(name) {
		return name
	}
	if !p.IsWindows() {
		return p.Portable(follow(name))
	}
	return p.Join("", follow(strings.ReplaceAll(p.Spell(name), "/", `\`)))
}
