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

// A monkey is one round of random input to the screen.
type monkey struct {
	*program
	random *rand.Rand
	done   []string // its input so far, as lines of a scenario

	tooSmall bool // the window is, so keys do nothing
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
		start(ts, []string{"ccdial"})
		m := &monkey{program: w.program, random: rand.New(rand.NewPCG(seed, place.Sum64()))}
		m.open(args[0], args[1])
		args[1] = "" // this round may remove what it names
		err := m.play()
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
	m.await([]string{"Settings"}, true)
	m.check(errors.Join(m.press("Ctrl+P"), m.input("type "+entry, entry)))
	if !regexp.MustCompile(`› +` + regexp.QuoteMeta(entry)).MatchString(m.dump(false)) {
		m.check(fmt.Errorf("the palette does not offer %q first", entry))
	}
	m.check(m.press("Enter"))
	m.await([]string{text}, true)
}

func (m *monkey) play() (err error) {
	for step := 0; step < *monkeySteps && err == nil; step++ {
		err = m.step()
	}
	if err == nil {
		err = m.leave()
	}
	if !errors.Is(err, terminal.ErrEnded) {
		return err
	}
	state, err := m.Wait(*patience)
	if err == nil && !state.Success() {
		err = errors.New(state.String())
	}
	return errors.Join(err, m.Restored())
}

func pick[T any](m *monkey, from []T) T { return from[m.random.IntN(len(from))] }

func (m *monkey) step() error {
	var key string
	switch roll := m.random.IntN(100); {
	case roll < 5, roll < 50 && m.tooSmall:
		return m.resizeTo(pick(m, sizes))
	case roll < 15:
		pasted := pick(m, pastes)
		return m.input(fmt.Sprintf("paste %.60q", pasted), "\x1b[200~"+pasted+"\x1b[201~")
	case roll < 30:
		key = pick(m, otherKeys)
	case roll < 65:
		key = pick(m, movingKeys)
	default:
		key = pick(m, append(m.hintedKeys(), "Down"))
	}
	// Closing would waste the rest of the round.
	if (key == "Enter" || key == "Esc") && (m.tooSmall || regexp.MustCompile(key+`\S* close\n$`).MatchString(m.dump(false))) {
		return nil
	}
	return m.press(key)
}

// hintedKeys returns the keys on the bottom line, which lead deeper than blind ones.
func (m *monkey) hintedKeys() (keys []string) {
	rows := strings.Split(strings.TrimSpace(m.dump(false)), "\n")
	names := strings.NewReplacer("←", "Left", "→", "Right", "↑", "Up", "↓", "Down", "Del", "Delete")
	for hint := range strings.SplitSeq(rows[len(rows)-1], "  ") {
		label, _, _ := strings.Cut(strings.TrimSpace(hint), " ")
		for key := range strings.SplitSeq(names.Replace(label), "/") {
			if _, err := new(terminal.Emulator).Key(key); err == nil && key != "Ctrl+T" && key != "Esc" && key != "?" {
				keys = append(keys, key)
			}
		}
	}
	return keys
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
	m.tooSmall = size[0] < 30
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
