// Package tuitest drives the screen without a terminal, for tests and benchmarks.
//
//	s := tuitest.Show(t, 80, 24, fruits.New())
//	s.Press("down", "enter")
//	s.Want("Eaten")
//	s.Golden("eaten") // testdata/eaten.golden; go test -update writes it
//
// Every action waits for the work that it starts, and then draws a frame.
// Timers run only in [Screen.Advance].
package tuitest

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccdial/tui/loop"
	"ccdial/tui/screen"
	"ccdial/tui/term"
	"ccdial/tui/widget"
)

var update = flag.Bool("update", false, "rewrite the golden screens")

// maxWait is how long a test may wait before it is taken to hang.
const maxWait = time.Minute

// A Screen is a running screen. Its App handles events without waiting, for a
// test of what shows while work is under way.
type Screen struct {
	App *loop.App
	t   testing.TB
}

// Open starts a screen, which closes with the test.
func Open(t testing.TB, width, height int, options loop.Options) *Screen {
	t.Helper()
	s := &Screen{loop.New(options, width, height), t}
	t.Cleanup(s.App.Close)
	s.Settle()
	return s
}

// Show starts a screen whose one tab is view.
func Show(t testing.TB, width, height int, view widget.View) *Screen {
	t.Helper()
	return Open(t, width, height, loop.Options{Tabs: []widget.View{view}})
}

// ShowPage starts a screen with a page or dialog over an empty tab.
func ShowPage(t testing.TB, width, height int, view widget.View) *Screen {
	t.Helper()
	return Open(t, width, height, loop.Options{
		Tabs:  []widget.View{Blank{}},
		Start: func(host widget.Host) { host.Push(view) },
	})
}

// Blank is a tab with nothing on it.
type Blank struct{}

func (Blank) Title() string          { return "Settings" }
func (Blank) Start(widget.Host)      {}
func (Blank) Keys() []widget.Binding { return nil }
func (Blank) Draw(screen.Region)     {}

// Press presses keys, named as in [term.Event].
func (s *Screen) Press(keys ...string) {
	s.t.Helper()
	for _, key := range keys {
		s.App.Handle(term.Press(key))
		s.Settle()
	}
}

// Type presses the keys that type text.
func (s *Screen) Type(text string) {
	s.t.Helper()
	for _, event := range new(term.Decoder).Feed([]byte(text)) {
		s.Press(event.Key)
	}
}

// Paste pastes text.
func (s *Screen) Paste(text string) {
	s.t.Helper()
	s.App.Handle(term.Event{Kind: term.Paste, Text: text})
	s.Settle()
}

// Resize changes the size of the screen.
func (s *Screen) Resize(width, height int) {
	s.App.Resize(width, height)
	s.App.Draw()
}

// Advance lets time pass. A repeating timer runs once.
func (s *Screen) Advance(elapsed time.Duration) {
	s.t.Helper()
	s.App.Advance(elapsed)
	s.Settle()
}

// Settle waits for the results of widget.Go and widget.Save, and draws.
func (s *Screen) Settle() {
	s.t.Helper()
	s.await("its work to finish", func() bool {
		if !s.App.Idle() {
			return false
		}
		s.App.Draw() // which may start more work
		return s.App.Idle()
	})
}

// WaitFor waits until text is on screen, for what widget.Watch posts.
func (s *Screen) WaitFor(text string) {
	s.t.Helper()
	s.await(text, func() bool { return strings.Contains(s.String(), text) })
}

func (s *Screen) await(what string, done func() bool) {
	s.t.Helper()
	deadline := time.After(maxWait)
	for !done() {
		select {
		case <-s.App.Wake():
			s.App.RunPosted()
		case <-deadline:
			s.t.Fatalf("the screen waited in vain for %s:\n%s", what, s)
		}
	}
}

// String returns the text on screen.
func (s *Screen) String() string { return s.App.Draw().String() }

// Want fails the test unless each text is on screen.
func (s *Screen) Want(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		if !strings.Contains(s.String(), text) {
			s.t.Fatalf("the screen lacks %q:\n%s", text, s)
		}
	}
}

// WantNot fails the test if any text is on screen.
func (s *Screen) WantNot(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		if strings.Contains(s.String(), text) {
			s.t.Fatalf("the screen shows %q:\n%s", text, s)
		}
	}
}

// Golden compares the screen with testdata/NAME.golden.
func (s *Screen) Golden(name string) {
	s.t.Helper()
	Golden(s.t, name, s.String())
}

// Golden is [Screen.Golden] for any text, such as several screens.
func Golden(t testing.TB, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".golden")
	if *update {
		if err := os.MkdirAll("testdata", 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v; run go test -update", err)
	}
	if got != string(want) {
		t.Errorf("the screen differs from %s; if it should, run go test -update\ngot:\n%swant:\n%s",
			path, got, want)
	}
}
