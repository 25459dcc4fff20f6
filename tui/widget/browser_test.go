package widget_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"ccdial/internal/rich"
	"ccdial/tui/screen"
	"ccdial/tui/tuitest"
	"ccdial/tui/widget"
)

type fruitPage struct {
	widget.Browser[string]
}

func (p *fruitPage) Title() string { return "Fruits" }

func (p *fruitPage) Start(host widget.Host) {
	p.Host = host
	p.Waiting = "Picking…"
	p.Empty = rich.Line{rich.Muted("No fruit.")}
	p.DetailRows = 2
	p.Row = func(name *string, row screen.Region) { widget.Draw(row, rich.Line{rich.Plain(*name)}) }
	p.Details = func(name *string, _ int) []rich.Line { return []rich.Line{{rich.Plain("Ripe " + *name)}} }
}

func TestBrowserShowsEachState(t *testing.T) {
	page := &fruitPage{}
	s := tuitest.ShowPage(t, 60, 16, page)
	s.Want("Picking…")

	failure := errors.New("the tree is bare")
	page.Load(func(context.Context) ([]string, error) { return []string{"fig", "pear"}, failure })
	s.Settle()
	s.Want("the tree is bare", "try again")

	failure = nil
	s.Press("r", "down")
	s.Want("Ripe pear", "2/2")

	page.SetItems(nil)
	s.Want("No fruit.")
}

func TestBrowserDropsAnOlderRead(t *testing.T) {
	page := &fruitPage{}
	s := tuitest.ShowPage(t, 60, 16, page)
	page.Load(func(ctx context.Context) ([]string, error) {
		<-ctx.Done()
		return []string{"stale"}, nil
	})
	page.Load(func(context.Context) ([]string, error) { return []string{"fresh"}, nil })
	s.Settle()
	s.Want("Ripe fresh")
}

func TestBrowserOffersDetailsThatDoNotFit(t *testing.T) {
	page := &fruitPage{}
	s := tuitest.ShowPage(t, 60, 16, page)
	page.SetItems([]string{"fig", strings.Repeat("pear ", 130) + "stalk"})
	s.WantNot("view details")
	s.Press("down")
	s.Want("v view details")
	s.WantNot("stalk")
	s.Press("v", "end")
	s.Want("stalk")
}

func TestALoaderSkipsTheReadsThatWereOvertaken(t *testing.T) {
	page := &fruitPage{}
	s := tuitest.ShowPage(t, 60, 16, page)
	started := make(chan struct{})
	release := make(chan struct{})
	page.Load(func(context.Context) ([]string, error) {
		close(started)
		<-release
		return nil, nil
	})
	<-started
	reads := 0
	for range 100 {
		page.Load(func(context.Context) ([]string, error) {
			reads++
			return []string{"fig"}, nil
		})
	}
	close(release)
	s.Settle()
	s.Want("Ripe fig")
	if reads != 1 {
		t.Errorf("%d of the waiting reads ran, want the last alone", reads)
	}
}
