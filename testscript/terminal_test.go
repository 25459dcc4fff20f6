//go:build linux || darwin

package testscript_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/sys/unix"

	"ccdial/testscript/terminal"
)

func init() {
	commands["start"] = positive(start)
	commands["keys"] = onTerminal((*program).keys)
	commands["type"] = onTerminal((*program).typeText)
	commands["paste"] = onTerminal((*program).paste)
	commands["send"] = onTerminal((*program).send)
	commands["resize"] = onTerminal((*program).resize)
	commands["signal"] = onTerminal((*program).signal)
	commands["hangup"] = onTerminal((*program).hangUp)
	commands["await"] = onTerminal(func(p *program, args []string) { p.await(args, true) })
	commands["gone"] = onTerminal(func(p *program, args []string) { p.await(args, false) })
	commands["screen"] = onTerminal((*program).screen)
	commands["output"] = onTerminal((*program).output)
	commands["exited"] = onTerminal((*program).exited)
	commands["restored"] = onTerminal((*program).restored)
	programs["saveenv"] = saveEnvironment
}

// A program is running on a scenario's terminal.
type program struct {
	*terminal.Session
	ts      *testscript.TestScript
	lenient bool // unknown sequences are not faults
	taken   int  // how much of the output the "output" command has printed
}

func start(ts *testscript.TestScript, args []string) {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	size := flags.String("size", "80x24", "")
	lenient := flags.Bool("lenient", false, "")
	stty := flags.String("stty", "", "")
	args = operands(ts, flags, args, 1, -1, "start [-size COLUMNSxROWS] [-lenient] [-stty SETTINGS] PROGRAM [ARG...]")

	// The shell finds the program on the scenario's PATH rather than on ours.
	cmd := exec.Command("/bin/sh", append([]string{"-c", `exec "$@"`, "sh"}, args...)...)
	cmd.Dir, cmd.Env = ts.MkAbs("."), environment(ts)
	columns, rows := parseSize(ts, *size)
	session, err := terminal.Start(cmd, columns, rows, strings.Fields(*stty)...)
	ts.Check(err)
	ts.Defer(session.Close)
	worldOf(ts).program = &program{Session: session, ts: ts, lenient: *lenient}
}

// environment returns the scenario's variables, which testscript shows only to
// the programs that it starts itself.
func environment(ts *testscript.TestScript) []string {
	w := worldOf(ts)
	file := filepath.Join(w.root, ts.Name()+".env")
	ts.Check(ts.Exec(filepath.Join(w.bin, "saveenv"), file))
	return strings.Split(ts.ReadFile(file), "\x00")
}

func saveEnvironment() int {
	return failure(os.WriteFile(os.Args[1], []byte(strings.Join(os.Environ(), "\x00")), 0o600))
}

func parseSize(ts *testscript.TestScript, size string) (columns, rows int) {
	if _, err := fmt.Sscanf(size, "%dx%d", &columns, &rows); err != nil || columns < 1 || rows < 1 {
		ts.Fatalf("%q is not a size such as 80x24", size)
	}
	return columns, rows
}

// onTerminal makes a command that acts on the started program, and then fails
// if the program has sent anything that a terminal should not get.
func onTerminal(run func(*program, []string)) func(*testscript.TestScript, bool, []string) {
	return positive(func(ts *testscript.TestScript, args []string) {
		p := worldOf(ts).program
		if p == nil {
			ts.Fatalf("no program has been started")
		}
		run(p, args)
		var fault error
		p.Inspect(func(state terminal.State) { fault = state.Fault() })
		if !p.lenient {
			p.check(fault)
		}
	})
}

// check fails the scenario on an error, and shows the screen.
func (p *program) check(err error) {
	if err != nil {
		p.ts.Fatalf("%v; the screen shows:\n%s", err, p.dump(false))
	}
}

func (p *program) dump(styled bool) (screen string) {
	p.Inspect(func(state terminal.State) { screen = p.render(state, styled) })
	return screen
}

func (p *program) render(state terminal.State, styled bool) string {
	if styled {
		return worldOf(p.ts).stable(state.StyledScreen())
	}
	return worldOf(p.ts).stable(state.Screen())
}

func (p *program) keys(args []string) {
	for _, arg := range operands(p.ts, nil, args, 1, -1, "keys KEY[*COUNT]...") {
		name, count := arg, 1
		if before, after, ok := strings.Cut(arg, "*"); ok && before != "" {
			var err error
			count, err = strconv.Atoi(after)
			p.ts.Check(err)
			name = before
		}
		p.check(p.Press(slices.Repeat([]string{name}, count)...))
	}
}

func (p *program) typeText(args []string) {
	p.check(p.Send(operands(p.ts, nil, args, 1, 1, "type TEXT")[0]))
}

func (p *program) paste(args []string) {
	input := p.unescape(operands(p.ts, nil, args, 1, 1, "paste ESCAPED-TEXT")[0])
	p.Inspect(func(state terminal.State) { input = state.Paste(input) })
	p.check(p.Send(input))
}

func (p *program) send(args []string) {
	p.check(p.Send(p.unescape(operands(p.ts, nil, args, 1, 1, "send ESCAPED-BYTES")[0])))
}

// unescape reads the escapes of a Go string, such as \n and \x1b.
func (p *program) unescape(escaped string) string {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(escaped, `"`, `\"`) + `"`)
	p.ts.Check(err)
	return text
}

func (p *program) resize(args []string) {
	p.check(p.Resize(parseSize(p.ts, operands(p.ts, nil, args, 1, 1, "resize COLUMNSxROWS")[0])))
}

func (p *program) signal(args []string) {
	name := operands(p.ts, nil, args, 1, 1, "signal NAME")[0]
	signal := unix.SignalNum("SIG" + name)
	if signal == 0 {
		p.ts.Fatalf("%q is not a signal such as TERM", name)
	}
	p.check(p.Signal(signal))
}

func (p *program) hangUp(args []string) {
	operands(p.ts, nil, args, 0, 0, "hangup")
	p.check(p.HangUp())
}

// await waits until a text is on the screen, or until it is not.
func (p *program) await(args []string, present bool) {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	isRegexp := flags.Bool("re", false, "")
	raw := flags.Bool("raw", false, "")
	source := operands(p.ts, flags, args, 1, 1, "await|gone [-re] [-raw] [--] TEXT")[0]
	if !*isRegexp && !*raw {
		source = regexp.QuoteMeta(source)
	}
	pattern, err := regexp.Compile("(?m)" + source)
	p.ts.Check(err)
	p.check(p.Await(*patience, func(state terminal.State) bool {
		if *raw {
			return pattern.Match(state.Output[p.taken:]) == present
		}
		return pattern.MatchString(state.Screen()) == present
	}))
}

// screen prints the screen, after waiting for it to equal a golden section if
// one is named.
func (p *program) screen(args []string) {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	styled := flags.Bool("styles", false, "")
	args = operands(p.ts, flags, args, 0, 1, "screen [-styles] [SECTION]")
	var shown string
	matches := func(want func(string) bool) error {
		return p.Await(*patience, func(state terminal.State) bool {
			shown = p.render(state, *styled)
			return want(shown)
		})
	}
	switch {
	case len(args) == 0:
		p.check(matches(func(string) bool { return true }))
	case *update:
		p.settle()
		shown = p.dump(*styled)
		p.ts.Defer(func() { p.rewriteSection(args[0], shown) })
	default:
		golden := p.ts.ReadFile(filepath.Join(worldOf(p.ts).work, args[0]))
		if err := matches(func(screen string) bool { return screen == golden }); err != nil {
			p.ts.Fatalf("%v (-update refreshes golden screens):\n%s", err, diff.Diff(args[0], []byte(golden), "screen", []byte(shown)))
		}
	}
	fmt.Fprint(p.ts.Stdout(), shown)
}

// settle waits for the output to pause. Only -update guesses like this, since
// it has no expected screen to wait for.
func (p *program) settle() {
	const pause = 700 * time.Millisecond
	for seen, tries := -1, 0; tries < 20; tries++ {
		if p.Await(pause, func(state terminal.State) bool {
			grew := len(state.Output) > seen
			seen = len(state.Output)
			return grew
		}) != nil {
			return
		}
		time.Sleep(pause / 4)
	}
}

func (p *program) rewriteSection(name, contents string) {
	path := filepath.Join("testdata", "script", p.ts.Name()+".txtar")
	archive, err := txtar.ParseFile(path)
	if err != nil {
		panic(err)
	}
	index := slices.IndexFunc(archive.Files, func(file txtar.File) bool { return file.Name == name })
	if index < 0 {
		index, archive.Files = len(archive.Files), append(archive.Files, txtar.File{Name: name})
	}
	archive.Files[index].Data = []byte(contents)
	if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
		panic(err)
	}
}

// output prints the bytes that the program has sent since the last call.
func (p *program) output(args []string) {
	operands(p.ts, nil, args, 0, 0, "output")
	p.Inspect(func(state terminal.State) {
		p.ts.Stdout().Write(state.Output[p.taken:])
		p.taken = len(state.Output)
	})
}

func (p *program) exited(args []string) {
	want := append(operands(p.ts, nil, args, 0, 1, "exited [STATUS|SIGNAL]"), "0")[0]
	state, err := p.Wait(*patience)
	p.check(err)
	got := strconv.Itoa(state.ExitCode())
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		got = strings.TrimPrefix(unix.SignalName(status.Signal()), "SIG")
	}
	if got != want {
		p.check(fmt.Errorf("the program ended with %s, want %s", got, want))
	}
}

func (p *program) restored(args []string) {
	operands(p.ts, nil, args, 0, 0, "restored")
	p.check(p.Restored())
}
