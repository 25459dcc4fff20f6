//go:build linux

// Bench measures ccdial against an empty Go program and against its peers.
//
//	go run ./testscript/bench [-only AREA] [-peers DIR] [-claude PATH] [-binary PATH] [-write]
//
// It builds ccdial as a release is built, then starts itself again inside a
// sandbox and measures there. So every program runs under the same conditions,
// the sandbox's own start-up is outside every timing, and no peer can reach this
// machine's files or network. Without bubblewrap it measures ccdial alone.
//
// An area is one file, and a row of [areas]; doctor.go is an example.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/testscript/sandbox"
	"ccdial/update/release/compile"
)

var (
	only   = flag.String("only", "", "measure one `area`")
	peers  = flag.String("peers", "", "a `folder` whose bin holds ccline, ccstatusline and ccusage")
	claude = flag.String("claude", "", "the real Claude Code `program`")
	binary = flag.String("binary", "", "measure this build of the `program`, in place of a release's")
	write  = flag.Bool("write", false, "rewrite docs/benchmarks.md")
	inside = flag.String("inside", "", "for bench itself: measure the programs built in this `folder`")
)

// An area is one section of the report.
type area struct {
	name, heading string
	measure       func(*bench)
}

var areas = []area{
	{"commands", "The commands", measureCommands},
	{"doctor", "The doctor", measureDoctor},
	{"projects", "The doctor in many projects", measureProjects},
	{"context", "Context", measureContext},
	{"screen", "The screen", measureScreen},
	{"editor", "The rule editor", measureEditor},
	{"footer", "The footer", measureFooter},
	{"hooks", "The hook and `run`", measureHooks},
	{"check", "Permission checks", measureCheck},
	{"prompts", "`prompts` and `audit`", measurePrompts},
	{"review", "Reviewing a repository", measureReview},
	{"usage", "Usage and transcripts", measureUsage},
	{"extensions", "Plugins and MCP", measureExtensions},
	{"release", "The installed release", measureRelease},
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	flag.Parse()
	var names []string
	for _, a := range areas {
		names = append(names, a.name)
	}
	switch {
	case flag.NArg() > 0 || (*only != "" && !slices.Contains(names, *only)):
		log.Fatalf("choose an area with -only: %s", strings.Join(names, ", "))
	case *only+*binary != "" && *write:
		log.Fatal("-write needs one run of all areas, on a release's build; drop -only and -binary")
	case *inside != "":
		measureAreas(&bench{dir: *inside})
	default:
		must(buildAndMeasure())
	}
}

// must ends the run on an error: a benchmark has nothing to recover.
func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func measureAreas(b *bench) {
	for _, a := range areas {
		if *only != "" && *only != a.name {
			continue
		}
		fmt.Printf("\n## %s\n", a.heading)
		a.measure(b)
		must(os.RemoveAll(b.worlds()))
	}
}

func buildAndMeasure() error {
	// Not TMPDIR, which may lie inside a home with settings of its own.
	dir, err := os.MkdirTemp("/tmp", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b := &bench{dir: dir}
	if err := b.installPrograms(); err != nil {
		return err
	}
	cmd, err := b.measuringCommand()
	if err != nil {
		return err
	}
	var results bytes.Buffer
	cmd.Stdout = io.MultiWriter(os.Stdout, &results)
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil || !*write {
		return err
	}
	return writePage(b, results.String())
}

// installPrograms runs copies, as users do. Linux caches the linker's own output in larger
// pieces than a downloaded file, so that it starts sooner and more of it counts as resident.
func (b *bench) installPrograms() error {
	if err := os.Mkdir(b.program(""), 0o755); err != nil {
		return err
	}
	module := compile.Module()
	for _, pkg := range []string{module, module + "/testscript/bench/floor", module + "/testscript/bench"} {
		built := filepath.Join(b.dir, "built")
		if pkg == module && *binary != "" {
			built = *binary
		} else if err := (compile.Program{Package: pkg, Output: built}).Build(); err != nil {
			return err
		}
		if err := copyProgram(built, b.program(filepath.Base(pkg))); err != nil {
			return err
		}
	}
	return nil
}

func copyProgram(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// measuringCommand returns the second run of bench, in a sandbox if there is one.
func (b *bench) measuringCommand() (*exec.Cmd, error) {
	box := sandbox.Box{Dir: filepath.Join(b.dir, "box"), Writable: []string{b.dir}}
	args := []string{"-inside", b.dir}
	var err error
	flag.Visit(func(given *flag.Flag) {
		value := given.Value.String()
		// A flag whose help calls its value a folder or a program names something to show in the box.
		if kind, _ := flag.UnquoteUsage(given); err == nil && (kind == "folder" || kind == "program") {
			value, err = realPath(value)
			box.ReadOnly = append(box.ReadOnly, value)
		}
		args = append(args, "-"+given.Name+"="+value)
	})
	if err != nil {
		return nil, err
	}
	if err := sandbox.Usable(); err != nil {
		if *peers+*claude != "" {
			return nil, fmt.Errorf("other programs are run only in a sandbox: %w", err)
		}
		cmd := exec.Command(b.program("bench"), args...)
		cmd.Env = []string{"PATH=/usr/bin:/bin"}
		return cmd, nil
	}
	// Programs that peers and areas start, wherever this machine keeps them.
	for _, tool := range []string{"git", "node"} {
		path, err := exec.LookPath(tool)
		if err != nil {
			continue
		}
		path, err = realPath(path)
		if err == nil && os.Symlink(path, b.program(tool)) == nil {
			box.ReadOnly = append(box.ReadOnly, path)
		}
	}
	return box.Command(b.program("bench"), args...)
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
