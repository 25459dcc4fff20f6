// Package sandbox runs other people's programs, Claude Code among them, where
// they can neither see nor change this machine's home, /etc, environment or
// network. It needs Linux and bubblewrap.
package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// Where a program inside finds the folders of a [Box].
const (
	Home    = "/home/user"
	Project = "/project"
)

// A Box is a throwaway world. Its only network is a loopback of its own, new
// for each command, so a server and its client must start from one command.
type Box struct {
	Dir      string   // holds home, project and etc, which are made if missing
	ReadOnly []string // further paths, each shown at its own place
	Writable []string
	Env      []string // NAME=VALUE, over a minimal environment

	// SmallDisk is a folder that becomes an empty file system of DiskSize bytes.
	SmallDisk string
	DiskSize  int

	// SharedNetwork keeps this machine's network, for a test of our own
	// programs whose server runs outside the box.
	SharedNetwork bool
}

// Usable returns why no box can be made on this machine, or nil.
func Usable() error { return Box{}.Try() }

// Try returns why a box with these options cannot be made, or nil.
func (b Box) Try() error {
	dir, err := os.MkdirTemp("", "box")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b.Dir = dir
	cmd, err := b.Command("true")
	if err != nil {
		return err
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("bubblewrap does not work here: %w: %s", err, output)
	}
	return nil
}

// Command returns a command that runs a program inside the box, as a plain
// user, in the project folder. Everything it starts ends with it.
func (b Box) Command(program string, args ...string) (*exec.Cmd, error) {
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, fmt.Errorf("the sandbox needs bubblewrap: %w", err)
	}
	if err := b.furnish(); err != nil {
		return nil, err
	}
	options := strings.Fields(`--unshare-all --die-with-parent --uid 1000 --gid 1000
		--ro-bind /usr /usr --tmpfs /usr/local --proc /proc --dev /dev --tmpfs /tmp`)
	for _, name := range []string{"bin", "sbin", "lib", "lib64"} {
		options = append(options, "--symlink", "usr/"+name, "/"+name)
	}
	options = append(options,
		"--bind", filepath.Join(b.Dir, "etc"), "/etc",
		"--bind", filepath.Join(b.Dir, "home"), Home,
		"--bind", filepath.Join(b.Dir, "project"), Project,
		"--chdir", Project)
	if b.SharedNetwork {
		options = append(options, "--share-net")
	}
	for _, path := range b.ReadOnly {
		options = append(options, "--ro-bind", path, path)
	}
	for _, path := range b.Writable {
		options = append(options, "--bind", path, path)
	}
	if b.SmallDisk != "" {
		options = append(options, "--size", strconv.Itoa(b.DiskSize), "--tmpfs", b.SmallDisk)
	}
	cmd := exec.Command(bwrap, append(append(options, program), args...)...)
	cmd.Env = append([]string{"HOME=" + Home, "USER=user", "SHELL=/bin/sh", "PATH=/usr/bin:/bin",
		"LANG=C.UTF-8", "TERM=xterm-256color"}, b.Env...)
	return cmd, nil
}

func (b Box) furnish() error {
	for _, name := range []string{"home", "project", "etc"} {
		if err := os.MkdirAll(filepath.Join(b.Dir, name), 0o755); err != nil {
			return err
		}
	}
	for name, line := range map[string]string{
		"passwd": "user:x:1000:1000::" + Home + ":/bin/sh",
		"group":  "user:x:1000:",
		"hosts":  "127.0.0.1 localhost",
	} {
		if err := os.WriteFile(filepath.Join(b.Dir, "etc", name), []byte(line+"\n"), 0o644); err != nil {
			return err
		}
	}
	return nil
}
