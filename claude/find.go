package claude

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"ccdial/config"
	"ccdial/internal/paths"
)

// Find returns the claude program on the PATH. A project that is not trusted cannot supply it:
// relative entries are passed over, and so is a claude that lies in the project or links into it.
func Find(places config.Places) (string, error) {
	guard := newProjectGuard(places)
	refused := ""
	for _, dir := range absoluteEntries(places.Env.Get("PATH")) {
		program := programIn(dir)
		if program == "" {
			continue
		}
		if !guard.refuses(dir, program) {
			return program, nil
		}
		refused = program
	}
	if refused != "" {
		detail := refused + " lies in a project that is not trusted"
		return "", &Fault{ErrMissing, detail, "install Claude Code outside it, or trust the folder"}
	}
	return "", missing()
}

// SearchPath returns the PATH without the entries that [Find] passes over, so that a script does
// not get its interpreter from the project either.
func SearchPath(places config.Places) string {
	guard := newProjectGuard(places)
	entries := slices.DeleteFunc(absoluteEntries(places.Env.Get("PATH")), func(dir string) bool {
		return guard.refuses(dir, programIn(dir))
	})
	return strings.Join(entries, string(os.PathListSeparator))
}

// Environment returns the user's variables as a child gets them.
func Environment(places config.Places) []string {
	env, _ := childEnvironment(append(slices.Clip(places.Env), "PATH="+SearchPath(places)))
	return env
}

// A projectGuard tells which programs a stranger's project could have supplied.
type projectGuard struct {
	places  config.Places
	trusted func() bool
}

func newProjectGuard(places config.Places) projectGuard {
	return projectGuard{places, sync.OnceValue(func() bool { return places.Trust() != config.Untrusted })}
}

// refuses judges an entry of the PATH, and the claude in it if there is one.
func (g projectGuard) refuses(dir, program string) bool {
	isInside := g.holds(dir) || g.holds(paths.Real(dir)) || (program != "" && g.holds(paths.Real(program)))
	return isInside && !g.trusted()
}

func (g projectGuard) holds(path string) bool {
	projects := []string{g.places.Dir, g.places.Git.Checkout, g.places.Git.Root}
	// npm run adds the node_modules/.bin of every folder above, with or without git.
	modules := string(filepath.Separator) + "node_modules" + string(filepath.Separator)
	if owner, _, found := strings.Cut(path, modules); found && paths.IsInside(owner, g.places.Dir) {
		projects = append(projects, owner)
	}
	return slices.ContainsFunc(projects, func(project string) bool {
		return paths.IsInside(project, path) && !g.isHomeOrAbove(project)
	})
}

// isHomeOrAbove reports whether a folder is one that is nobody's project.
func (g projectGuard) isHomeOrAbove(dir string) bool {
	return g.places.Home != "" && paths.IsInside(dir, paths.Real(g.places.Home))
}

// lookUp is [Find] for a PATH value that has been through [SearchPath].
func lookUp(pathVariable string) (string, error) {
	for _, dir := range absoluteEntries(pathVariable) {
		if program := programIn(dir); program != "" {
			return program, nil
		}
	}
	return "", missing()
}

func missing() *Fault {
	return &Fault{
		ErrMissing,
		"there is no such program on PATH",
		"install Claude Code, or add its folder to PATH",
	}
}

func programIn(dir string) string {
	for _, name := range programNames() {
		if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return program
		}
	}
	return ""
}

// programNames leaves out npm's claude.cmd in favor of the program behind it:
// cmd.exe would read the arguments as shell text.
func programNames() []string {
	if runtime.GOOS == "windows" {
		return []string{"claude.exe", `node_modules\@anthropic-ai\claude-code\bin\claude.exe`}
	}
	return []string{"claude"}
}

func absoluteEntries(pathVariable string) []string {
	return slices.DeleteFunc(filepath.SplitList(pathVariable), func(dir string) bool {
		return !filepath.IsAbs(dir)
	})
}
