package loop_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"ccdial/internal/rich"
	"ccdial/tui/loop"
	"ccdial/tui/screen"
	"ccdial/tui/term"
	"ccdial/tui/tuitest"
	"ccdial/tui/widget"
)

// A probe is a list that notes what happens to it.
type probe struct {
	title   string
	host    widget.Host
	list    widget.List
	unsaved bool
	log     []string
}

func (p *probe) Title() string           { return p.title }
func (p *probe) Unsaved() bool           { return p.unsaved }
func (p *probe) Closed()                 { p.log = append(p.log, "closed") }
func (p *probe) SetVisible(visible bool) { p.log = append(p.log, fmt.Sprint(visible)) }

func (p *probe) Start(host widget.Host) {
	p.host, p.log = host, append(p.log, "started")
	p.list.SetLen(40)
}

func (p *probe) Keys() []widget.Binding {
	return append(p.list.Keys(),
		widget.Key("left", "change", nil), widget.Key("right", "change", nil),
		widget.Key("r", "refresh", func() { p.host.Flash("Refreshed") }))
}

func (p *probe) Draw(r screen.Region) {
	list, details := widget.Split(r, 2)
	p.list.Draw(list, func(i int, row screen.Region) { row.Print(0, 0, fmt.Sprint(p.title, " row ", i), rich.PlainStyle) })
	widget.Paragraphs(details, rich.Line{rich.Label("Position", 10), rich.Plain(p.list.Counter())})
}

func open(t *testing.T) (s *tuitest.Screen, first, second *probe) {
	first, second = &probe{title: "Settings"}, &probe{title: "Usage"}
	s = tuitest.Open(t, 80, 24, loop.Options{
		Tabs:   []widget.View{first, &probe{title: "Plugins"}, &probe{title: "Status"}, second},
		Header: func() rich.Line { return rich.Line{rich.Muted("~/src/shop · "), rich.Good("trusted")} },
		Commands: func() []loop.Command {
			return []loop.Command{{Title: "Doctor", Detail: "Find faults", Run: func(h widget.Host) { h.Push(&probe{title: "Problems"}) }}}
		},
	})
	return s, first, second
}

func TestLayout(t *testing.T) {
	s, _, _ := open(t)
	s.Press("pgdown", "down", "r")
	s.Golden("narrow")
	s.Resize(110, 14)
	s.Golden("wide")
	s.Resize(30, 12)
	s.Golden("smallest")
	s.Resize(29, 12)
	s.Press("down")
	s.Golden("too-small")
	s.Resize(80, 24)
	s.Want("19/40")
}

func TestSheetAndPalette(t *testing.T) {
	s, _, _ := open(t)
	s.Press("?")
	s.Golden("sheet")
	s.Press("?", "ctrl+p")
	s.Golden("palette")
	s.Type("FAULTS")
	s.Press("enter")
	s.Want("Problems row 0", "Enter/Esc back")
	s.Press("ctrl+p", "enter") // the tab under the page
	s.Press("ctrl+p")
	s.Type("refresh")
	s.Press("enter")
	s.Want("Settings row 0", "Refreshed")
	s.Advance(5 * time.Second)
	s.WantNot("Refreshed")
}

func TestTabsStartLazilyAndKeepTheirPages(t *testing.T) {
	s, first, second := open(t)
	if second.log != nil {
		t.Errorf("an unvisited tab saw %v", second.log)
	}
	first.host.Push(&probe{title: "Page"})
	s.Press("shift+tab")
	s.Want("[Usage]", "Usage row 0")
	s.Press("tab")
	s.Want("Page row 0")
	s.Press("esc")
	s.App.Close()
	if want := []string{"started", "true", "false", "true", "false", "closed"}; !slices.Equal(first.log, want) {
		t.Errorf("the tab saw %v, want %v", first.log, want)
	}
}

func TestClosingKeys(t *testing.T) {
	for _, key := range []string{"esc", "enter", "q", "ctrl+c"} {
		s, _, _ := open(t)
		s.Paste("q\n")
		if s.App.Done() {
			t.Fatal("a paste acted as keys")
		}
		if s.Press(key); !s.App.Done() {
			t.Errorf("%s did not close the screen", key)
		}
	}
}

func TestDraftsAreNotLostWithoutAsking(t *testing.T) {
	s, first, _ := open(t)
	first.host.Push(&probe{title: "Draft", unsaved: true})
	s.Press("esc")
	s.Golden("discard")
	s.Press("enter", "tab", "q")
	s.Want("Not saved yet: Draft.")
	s.Press("esc", "ctrl+c")
	if s.App.Done() {
		t.Fatal("Ctrl+C did not ask")
	}
	if s.Press("ctrl+c"); !s.App.Done() {
		t.Error("a second Ctrl+C did not quit")
	}
}

func TestNothingReachesAClosedView(t *testing.T) {
	s, first, _ := open(t)
	page := &probe{title: "Page"}
	first.host.Push(page)
	late := func() { t.Error("a closed view was called") }
	widget.Go(page.host, func(ctx context.Context) (int, error) { <-ctx.Done(); return 0, nil }, func(int, error) { late() })
	widget.Every(page.host, time.Second, late)
	page.host.Post(late)
	s.Press("esc")
	s.Advance(time.Minute)
}

func TestExitWaitsForASave(t *testing.T) {
	for _, outcome := range []error{nil, errors.New("the disk is full")} {
		s, first, _ := open(t)
		result := make(chan error)
		widget.Save(first.host, func() (int, error) { return 0, <-result }, func(int, error) {})
		s.App.Handle(term.Press("q"))
		s.Want("Finishing a save")
		result <- outcome
		if s.Settle(); s.App.Done() != (outcome == nil) {
			t.Errorf("after a save that gave %v, Done = %v", outcome, s.App.Done())
		}
		if outcome != nil {
			s.Want("✗ the disk is full")
		}
	}
}

func TestAPanicIsHandedToTheLoop(t *testing.T) {
	s, first, _ := open(t)
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "boom") || !strings.Contains(got, "app_test.go") {
			t.Errorf("the loop got %q", got)
		}
	}()
	widget.Go(first.host, func(context.Context) (int, error) { panic("boom") }, nil)
	s.Settle()
}
