package release

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/internal/proc"
	"ccdial/internal/safefile"
	"ccdial/internal/semver"
)

const (
	maxVersionWait  = 2 * time.Second // the program itself takes a tenth of that at most
	maxManifestSize = 1 << 20

	// wrapperPeriod is how long a wrapper's answer holds. What it runs changes while it stays the same.
	wrapperPeriod = time.Hour
)

// statedVersion reads the version from the layout of an install, or returns "".
func statedVersion(real string) string {
	folder := filepath.Dir(real)
	name := strings.TrimSuffix(filepath.Base(real), ".exe")
	// The native installer's is ~/.local/share/claude/versions/2.1.358.
	if strings.HasSuffix(filepath.ToSlash(folder), "/claude/versions") && semver.IsPlain(name) {
		return name
	}
	for _, dir := range []string{folder, filepath.Dir(folder)} {
		if version := packageVersion(dir); version != "" {
			return version
		}
	}
	return ""
}

// packageVersion returns the release in a folder's package.json, if that is Claude Code's or its SDK's.
func packageVersion(dir string) string {
	data, _ := safefile.Read(filepath.Join(dir, "package.json"), maxManifestSize)
	var manifest struct{ Name, Version string }
	if json.Unmarshal(data, &manifest) != nil || !semver.IsPlain(manifest.Version) {
		return ""
	}
	// Each has a package for every system too, as in claude-code-linux-x64.
	if strings.HasPrefix(manifest.Name, "@anthropic-ai/claude-code") {
		return manifest.Version
	}
	patch, isPaired := strings.CutPrefix(manifest.Version, "0.3.")
	if isPaired && strings.HasPrefix(manifest.Name, "@anthropic-ai/claude-agent-sdk") {
		return "2.1." + patch
	}
	return ""
}

// version returns that of an install: as it states, as remembered, or as it says when asked.
func (p *Program) version(found *install, mayStart bool) (string, error) {
	if found.stated != "" {
		return found.stated, nil
	}
	name := digest("version", found.identity)
	if mayStart && !p.memory.recall(name).holdsAt(p.Now()) {
		p.starting.Lock()
		defer p.starting.Unlock()
		if !p.memory.recall(name).holdsAt(p.Now()) { // unless another caller has just asked
			p.keep(name, p.askVersion(found))
		}
	}
	switch said := p.memory.recall(name); {
	case said == nil:
		return "", config.ErrNotAsked
	case semver.IsPlain(said.Version):
		return said.Version, nil
	default:
		return "", errors.New(said.Failure)
	}
}

func (p *Program) askVersion(found *install) *record {
	cmd := exec.Command(found.path, "--version")
	cmd.Dir = filepath.VolumeName(found.path) + string(filepath.Separator) // a shim reads its folder's files
	cmd.Env = claude.Environment(p.places)
	timeout := claude.Timeout(p.places.Env, maxVersionWait)
	options := proc.Options{MaxTime: timeout, MaxOutput: 64 << 10, Tethered: true}
	output, err := proc.Run(p.closing, cmd, options)

	said := &record{Version: claude.VersionIn(output.Stdout)}
	switch {
	case said.Version == "" && err != nil:
		return p.failure(fmt.Errorf("claude --version failed: %w", err))
	case said.Version == "":
		said.Failure = "claude --version printed no version of Claude Code"
	}
	if said.Version == "" || isWrapper(found.real) {
		said.Until = p.Now().Add(wrapperPeriod)
	}
	return said
}

// isWrapper reports whether a program is a script, or a version manager that stands in for many.
func isWrapper(real string) bool {
	if !strings.HasPrefix(filepath.Base(real), "claude") {
		return true
	}
	file, err := os.Open(real)
	if err != nil {
		return true
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 2))
	return string(start) == "#!"
}
