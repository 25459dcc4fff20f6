// Catalogue compares a release of Claude Code with ccdial's catalogue, and prints the entries to
// add and the recorded cases that have changed. Run it from the repository's root:
//
//	go run ./testscript/catalogue [-from RELEASE] [-only PARTS] latest|RELEASE|PROGRAM
//
// A release is installed with npm into a temporary folder. The program runs only inside a
// sandbox, against a stand-in for its API. The exit status is 1 if anything differs.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/semver"
	"ccdial/testscript/sandbox"
)

const (
	sdkPackage = "@anthropic-ai/claude-agent-sdk"
	managedDir = "/etc/claude-code"

	// insideFile exists only in the sandbox, and holds the path of the repository.
	insideFile = "/etc/ccdial-catalogue-sandbox"
)

// A comparison holds one program against one catalogue.
type comparison struct {
	catalogue  *schema.Catalogue
	program    string
	release    string // the program's
	repository string
}

// isOlderRelease reports whether the program is the older release that the catalogue is derived
// for. Such a catalogue only promises never to say wrongly that a file loads or a call is denied.
func (c comparison) isOlderRelease() bool {
	return c.catalogue.IsOlder() && semver.Compare(c.release, c.catalogue.Release) <= 0
}

// A section is a titled list of differences.
type section struct {
	title string
	lines []string
}

var parts = []struct {
	name    string
	compare func(comparison) ([]section, error)
}{
	{"keys", comparison.keys},
	{"models", comparison.models},
	{"files", comparison.recordedFiles},
	{"calls", comparison.recordedCalls},
}

var errDiffers = errors.New("the release differs from the catalogue")

func main() {
	from := flag.String("from", "", "compare with the catalogue as it is for this older `release`")
	only := flag.String("only", "keys,models,files,calls", "the `parts` to compare")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: catalogue [-from RELEASE] [-only PARTS] latest|RELEASE|PROGRAM")
		os.Exit(2)
	}
	var err error
	if repository, absent := os.ReadFile(insideFile); absent == nil {
		c := comparison{catalogue: schema.For(*from), program: flag.Arg(0), repository: string(repository)}
		err = c.print(strings.Split(*only, ","))
	} else {
		err = runSandboxed(flag.Arg(0), "-from="+*from, "-only="+*only)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && err == error(exit) {
		os.Exit(exit.ExitCode()) // the copy in the sandbox has said why
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "catalogue:", err)
		if errors.Is(err, errDiffers) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

// runSandboxed runs this program again, in a sandbox that shows it the release and the repository.
func runSandboxed(target string, options ...string) error {
	if _, err := os.Stat(recordedFiles); err != nil {
		return fmt.Errorf("run this from the repository's root: %w", err)
	}
	scratch, err := os.MkdirTemp("", "ccdial-catalogue-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if target == "latest" || semver.IsPlain(target) {
		target, err = install(target, filepath.Join(scratch, "npm"))
		if err != nil {
			return err
		}
	}
	absolute, absoluteErr := filepath.Abs(target)
	program, programErr := filepath.EvalSymlinks(absolute)
	self, selfErr := os.Executable()
	repository, repositoryErr := os.Getwd()
	if err := errors.Join(absoluteErr, programErr, selfErr, repositoryErr); err != nil {
		return err
	}
	box := sandbox.Box{
		Dir:      filepath.Join(scratch, "box"),
		ReadOnly: []string{self, repository, program},
	}
	if _, err := os.Stat(declarationsOf(program)); err == nil {
		box.ReadOnly = append(box.ReadOnly, declarationsOf(program))
	}
	cmd, err := box.Command(self, append(options, program)...)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(box.Dir, insideFile), []byte(repository), 0o644); err != nil {
		return err
	}
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	return cmd.Run()
}

// install fetches the Agent SDK that holds a release, and returns the program: 0.3.N holds 2.1.N.
func install(release, folder string) (program string, err error) {
	version := strings.Replace(release, "2.1.", "0.3.", 1)
	npm := exec.Command("npm", "install", "--ignore-scripts", "--prefix", folder, sdkPackage+"@"+version)
	if output, err := npm.CombinedOutput(); err != nil {
		return "", fmt.Errorf("npm cannot install %s: %w\n%s", release, err, output)
	}
	programs, _ := filepath.Glob(filepath.Join(folder, "node_modules", sdkPackage+"-linux-*", "claude"))
	if programs == nil {
		return "", fmt.Errorf("%s@%s holds no program for Linux", sdkPackage, version)
	}
	return programs[0], nil
}

// declarationsOf returns where the SDK's types are, beside the package that holds its program.
func declarationsOf(program string) string {
	return filepath.Join(program, "..", "..", filepath.Base(sdkPackage), "sdk.d.ts")
}

func (c comparison) print(only []string) error {
	version, err := exec.Command(c.program, "--version").Output()
	if err != nil {
		return fmt.Errorf("%s --version: %w", c.program, err)
	}
	c.release, _, _ = strings.Cut(string(version), " ")
	fmt.Fprintf(os.Stderr, "comparing Claude Code %s with the catalogue of %s\n", c.release, c.catalogue.Release)

	var outcome error
	compared := 0
	for _, part := range parts {
		if !slices.Contains(only, part.name) {
			continue
		}
		compared++
		sections, err := part.compare(c)
		if err != nil {
			return fmt.Errorf("%s: %w", part.name, err)
		}
		for _, s := range sections {
			if len(s.lines) > 0 {
				fmt.Printf("## %s\n\n%s\n\n", s.title, strings.Join(s.lines, "\n"))
				outcome = errDiffers
			}
		}
	}
	if compared < len(only) {
		return fmt.Errorf("-only names an unknown part: %s", strings.Join(only, ","))
	}
	return outcome
}
