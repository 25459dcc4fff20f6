package push

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"ccdial/config/sets"
)

// InstallPath is where a host gets ccdial. A file that is there becomes PreviousPath, from which
// `update --rollback` takes a release back.
const (
	InstallPath  = "~/" + installPath
	PreviousPath = "~/" + previousPath

	installPath  = ".local/bin/ccdial"
	previousPath = ".local/bin/.ccdial.previous"
)

// Words and lines of shell.
const (
	installed = `"$HOME/` + installPath + `"`
	previous  = `"$HOME/` + previousPath + `"`
	staged    = `"$HOME/.local/bin/.ccdial.update-$$"`
	borrowed  = `"$folder/ccdial"`

	// widenPath adds the usual places of ccdial and claude, which only a profile puts on the PATH.
	widenPath = `PATH="$PATH:$HOME/.local/bin:$HOME/.claude/local:$HOME/.npm-global/bin:$HOME/go/bin` +
		`:/usr/local/bin:/opt/homebrew/bin"`

	describe = `uname -s && uname -m && printf '%s\n' "$folder" "$HOME" && ` +
		`if test -d ` + installed + `; then echo folder; ` +
		`elif test -e ` + installed + ` || test -L ` + installed + `; then echo file; ` +
		`else echo none; fi`

	printDigest = `{ sha256sum || shasum -a 256 || openssl dgst -sha256; } <` + borrowed

	// install renames within one folder, so the path never holds half a program.
	install = `{ mkdir -p "$HOME/.local/bin" && cp ` + borrowed + ` ` + staged + ` && ` +
		`{ ! test -e ` + installed + ` || { rm -f ` + previous + ` && cp -pP ` + installed + ` ` +
		previous + `; }; } && mv -f ` + staged + ` ` + installed + ` || ` +
		`{ rm -f ` + staged + `; echo "ccdial: error: cannot write ` + InstallPath + `" >&2; false; }; }`
)

// A binary is ccdial for one platform.
type binary struct {
	contents []byte
	digest   string
}

func (r *run) binaryFor(platform string) (binary, error) {
	load, _ := r.binaries.LoadOrStore(platform, sync.OnceValues(func() (binary, error) {
		contents, err := r.Binary(platform)
		sum := sha256.Sum256(contents)
		return binary{contents, hex.EncodeToString(sum[:])}, err
	}))
	return load.(func() (binary, error))()
}

// platformOf turns what uname prints into Go's names: Linux and aarch64 are linux/arm64.
func platformOf(system, machine string) string {
	switch machine {
	case "x86_64":
		machine = "amd64"
	case "aarch64":
		machine = "arm64"
	}
	return strings.ToLower(system) + "/" + machine
}

// provideCcdial finds a ccdial on the host that reads the source, or else lends it one.
func (r *run) provideCcdial(h *Host) error {
	result, err := h.shell.Run(describe)
	if err != nil {
		return err
	}
	facts := strings.Split(strings.TrimSpace(result.Stdout), "\n")
	if len(facts) != 5 {
		return errors.Join(errors.New("cannot tell what kind of machine it is"), result.Err())
	}
	h.Platform = platformOf(facts[0], facts[1])
	h.folder = facts[2]
	h.home = facts[3]

	for _, program := range []string{"ccdial", installed} {
		if unfit, err := h.choose(program); err != nil || unfit == nil {
			return err
		}
	}
	if facts[4] == "folder" {
		return errors.New(InstallPath + " is a folder")
	}
	h.Replaces = facts[4] == "file"
	return r.lend(h)
}

// choose takes a program as the host's ccdial, or says why it will not do. The error is the
// connection's.
func (h *Host) choose(program string) (unfit, err error) {
	result, err := h.shell.Run(widenPath + " " + program + " version --json")
	if err != nil {
		return nil, err
	}
	var about struct {
		Version      string `json:"version"`
		SourceFormat int    `json:"sourceFormat"`
	}
	switch {
	case result.Status != 0:
		return fmt.Errorf("does not run on %s: %w", h.Platform, result.Err()), nil
	case json.Unmarshal([]byte(result.Stdout), &about) != nil || about.Version == "":
		return errors.New("is not ccdial"), nil
	case about.SourceFormat < sets.StreamVersion:
		return fmt.Errorf("is ccdial %s, which is too old for a push", about.Version), nil
	}
	h.program = program
	h.Ccdial = about.Version
	return nil, nil
}

// lend puts ccdial in the temporary folder. It may run only once its digest is the right one.
func (r *run) lend(h *Host) error {
	r.Progress(h.Name, "getting ccdial for "+h.Platform)
	program, err := r.binaryFor(h.Platform)
	if err != nil {
		return err
	}
	if err := r.upload(h, "ccdial", program.contents); err != nil {
		return err
	}
	result, err := h.shell.Run(printDigest)
	switch {
	case err != nil:
		return err
	case result.Status != 0:
		return errors.New("ccdial cannot be verified there without sha256sum, shasum or openssl")
	case !strings.Contains(result.Stdout, program.digest):
		return errors.New("ccdial arrived with another SHA-256 than it left with")
	}
	if _, err := h.shell.Run("chmod 755 " + borrowed); err != nil {
		return err
	}
	unfit, err := h.choose(borrowed)
	if unfit != nil {
		return fmt.Errorf("the binary that was sent %w", unfit)
	}
	h.Brought = err == nil
	return err
}
