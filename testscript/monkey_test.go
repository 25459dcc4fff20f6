//go:build linux || darwin

package testscript_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"ccdial/internal/secret"
	"ccdial/testscript/terminal"
)

var (
	monkeySeed   = flag.Uint64("monkey.seed", 1, "the seed of the first round of random input")
	monkeyRounds = flag.Uint64("monkey.rounds", 1, "how many rounds of random input each place gets")
	monkeySteps  = flag.Int("monkey.steps", 60, "the keys, pastes and resizes in a round")
)

func init() { commands["monkey"] = positive(runMonkey) }

// The keys leave out Ctrl+T, which shows a secret, and those that leave the screen.
var (
	movingKeys = strings.Fields(`Down Down Down Down Up Left Right Right Space Space Enter Enter End Home PageDown PageUp Esc`)
	// These lead deeper, on most pages.
	actingKeys = strings.Fields(`Enter Enter Enter Space Space a a y y y Delete Ctrl+S Ctrl+S u v t s f m i r Ctrl+J / ]`)
	otherKeys  = strings.Fields(`Tab Shift+Tab Delete Backspace Insert Shift+Up Shift+Down Ctrl+Left Ctrl+Right Ctrl+Enter Alt+b
		Ctrl+S Ctrl+P Ctrl+J Ctrl+U Ctrl+W Ctrl+K Ctrl+R Ctrl+Y FocusIn FocusOut / ? 0 1 9 - * ( " \ J K é 漢 y y n
		a b c d e f g h i j k l m o p r s t u v w x z`)
	pastes = []string{
		"", " ", "0", "-1", "1e999", "99999999999999999999", "on", "null", "[]", `{"a":`, `{"type": "command"}`, "NAME=value", "a.b",
		"Bash(", "Bash(ls *)", "Read(./a/**)", "mcp__a__*", "(?<=a", "example.com",
		"one\ntwo\n\nthree", "\t", "👩‍👩‍👧 é 漢字", "\xff\xfe\x00",
		rawEscape, secret.Placeholder, strings.Repeat("word ", 600), strings.Repeat("[", 1200),
	}
	sizes = [][2]int{{80, 24}, {80, 24}, {200, 50}, {110, 30}, {109, 13}, {40, 14}, {30, 12}, {31, 60}, {29, 11}, {1, 1}}
)

// A monkey is one round of random input to the screen. What it sends follows from the seed alone,
// whatever the screen shows.
type monkey struct {
	*program
	random *rand.Rand
	done   []string // its input so far, as lines of a scenario
}

// runMonkey opens the screen at an entry of the palette, waits for a text if one
// is given, and sends random input. Every frame must be free of planted secrets,
// Esc and a yes must lead out, and no settings file may be the worse for it.
func runMonkey(ts *testscript.TestScript, args []string) {
	args = append(operands(ts, nil, args, 1, 2, "monkey PALETTE-ENTRY [TEXT]"), "")
	place := fnv.New64()
	place.Write([]byte(args[0]))
	w := worldOf(ts)
	if w.damaged == nil {
		w.damaged = damagedFiles(ts)
	}
	for seed := *monkeySeed; seed < *monkeySeed+*monkeyRounds; seed++ {
		m := &monkey{random: rand.New(rand.NewPCG(seed, place.Sum64()))}
		steps := m.plan()
		var err error
		// A key may close the program, and the rest then go to a new one.
		for len(steps) > 0 && err == nil {
			// Input that arrives as the program ends would be echoed, or with Ctrl+S stop its last words.
			start(ts, []string{"-stty", "-echo -ixon", "ccdial"})
			m.program = w.program
			m.open(args[0], args[1])
			args[1] = "" // the steps may remove what it names
			steps, err = m.play(steps)
		}
		for path, state := range damagedFiles(ts) {
			if w.damaged[path] == "" {
				err = errors.Join(err, fmt.Errorf("%q is now damaged: %s", path, state))
			}
		}
		if err != nil {
			m.check(fmt.Errorf("seed %d:\n%s\n%w", seed, strings.Join(m.done, "\n"), err))
		}
	}
}

func (m *monkey) open(entry, text string) {
	m.done = append(m.done, "start ccdial")
	m.await([]string{"Settings"}, true)
	m.check(errors.Join(m.press("Ctrl+P"), m.input("type "+entry, entry)))
	if !regexp.MustCompile(`› +` + regexp.QuoteMeta(entry)).MatchString(m.dump(false)) {
		m.check(fmt.Errorf("the palette does not offer %q first", entry))
	}
	m.check(m.press("Enter"))
	m.await([]string{text}, true)
}

// play takes steps until the program ends, which after the last it must, and returns those left.
func (m *monkey) play(steps []func() error) (left []func() error, err error) {
	for len(steps) > 0 && err == nil {
		err = steps[0]()
		steps = steps[1:]
	}
	if err == nil {
		err = m.leave()
	}
	if !errors.Is(err, terminal.ErrEnded) {
		return nil, err
	}
	state, err := m.Wait(*patience)
	if err == nil && !state.Success() {
		err = errors.New(state.String())
	}
	return steps, errors.Join(err, m.Restored())
}

func pick[T any](m *monkey, from []T) T { return from[m.random.IntN(len(from))] }

// plan makes all the steps of the round, before any is taken.
func (m *monkey) plan() []func() error {
	steps := make([]func() error, *monkeySteps)
	tooSmall := false // the window is, so keys do nothing
	for i := range steps {
		press := func(keys []string) func() error {
			key := pick(m, keys)
			return func() error { return m.press(key) }
		}
		switch roll := m.random.IntN(100); {
		case roll < 5, roll < 50 && tooSmall:
			size := pick(m, sizes)
			tooSmall = size[0] < 30
			steps[i] = func() error { return m.resizeTo(size) }
		case roll < 15:
			pasted := pick(m, pastes)
			steps[i] = func() error {
				return m.input(fmt.Sprintf("paste %.60q", pasted), "\x1b[200~"+pasted+"\x1b[201~")
			}
		case roll < 30:
			steps[i] = press(otherKeys)
		case roll < 65:
			steps[i] = press(movingKeys)
		default:
			steps[i] = press(actingKeys)
		}
	}
	return steps
}

// leave presses Esc, and agrees to lose any draft, until the program ends.
func (m *monkey) leave() error {
	err := m.resizeTo([2]int{80, 24})
	for deadline := time.Now().Add(*patience); err == nil; {
		before, key := m.dump(false), "Esc"
		if strings.Contains(before, "╭─ Discard") {
			key = "y"
		}
		if err = m.press(key); err == nil && time.Now().After(deadline) {
			err = errors.New("the way out is not Esc")
		}
		if err == nil {
			// If nothing has changed, the screen is waiting for work to end.
			m.Await(*patience/30, func(state terminal.State) bool { return m.render(state, false) != before })
		}
	}
	return err
}

func (m *monkey) press(key string) error {
	var input string
	var err error
	m.Inspect(func(state terminal.State) { input, err = state.Key(key) })
	m.check(err)
	return m.input("keys "+key, input)
}

func (m *monkey) resizeTo(size [2]int) error {
	m.Resize(size[0], size[1]) // fails only once the program has ended
	return m.input(fmt.Sprintf("resize %dx%d", size[0], size[1]), "")
}

// input sends bytes and then Ctrl+L, whose repaint shows that they have been
// acted on, and searches that frame.
func (m *monkey) input(description, input string) error {
	m.done = append(m.done, description)
	var seen int
	m.Inspect(func(state terminal.State) { seen = len(state.Output) })
	m.Send(input + "\f") // fails only once the program has ended
	var fault error
	err := m.Await(*patience, func(state terminal.State) bool {
		if found := leaks(state.Screen()); len(found) > 0 {
			fault = errors.New(strings.Join(found, "\n"))
		}
		fault = errors.Join(fault, state.Fault())
		return fault != nil || bytes.Contains(state.Output[seen:], []byte("\x1b[2J"))
	})
	return cmp.Or(fault, err)
}

// damagedFiles describes, by path, the settings files that do not load or that
// hold a mask in the place of a secret.
func damagedFiles(ts *testscript.TestScript) map[string]string {
	exitStatus(ts, "sh", []string{"-c", "ccdial config --json >$WORK/files"})
	var report struct {
		Files []struct{ Path, State, Error string }
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(worldOf(ts).work+"/files")), &report))
	if len(report.Files) == 0 {
		ts.Fatalf("ccdial config lists no files")
	}
	damaged := map[string]string{}
	for _, file := range report.Files {
		data, err := os.ReadFile(file.Path)
		if file.State == "not-loaded" || file.Error != "" || err == nil && (!json.Valid(data) || secret.Masked(string(data))) {
			damaged[file.Path] = fmt.Sprintf("%s %s\n%s", file.State, file.Error, data)
		}
	}
	return damaged
}
