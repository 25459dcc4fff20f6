// Package pastcalls shows what today's rules, or a draft of them, would do with
// the tool calls of past sessions.
package pastcalls

import (
	"context"

	"ccdial/config"
	"ccdial/permit/replay"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A Page replays the past once, when it opens.
type Page struct {
	settings *config.Config
	options  replay.Options

	report *replay.Report // nil until it is made
	all    bool           // list every call
	width  int            // that the viewer's lines were cut to
	viewer widget.Viewer
}

// New returns the page for the saved settings, and whatever options put on trial.
func New(settings *config.Config, options replay.Options) *Page {
	return &Page{settings: settings, options: options}
}

func (p *Page) Title() string { return "Past tool calls, replayed" }

func (p *Page) Start(host widget.Host) {
	widget.Go(host, func(ctx context.Context) (*replay.Report, error) {
		past, err := replay.Read(ctx, p.settings.ClaudeDir)
		if err != nil {
			return nil, err
		}
		return new(past.Replay(p.settings, p.options)), nil
	}, func(report *replay.Report, _ error) { p.report = report })
}

func (p *Page) Keys() []widget.Binding {
	help := "list all"
	if p.all {
		help = "list fewer"
	}
	return append(p.viewer.Keys(), widget.Key("a", help, func() { p.all, p.width = !p.all, 0 }).When(p.report != nil))
}

func (p *Page) Draw(r screen.Region) {
	if p.report == nil {
		widget.Notice(r, widget.Line{widget.Muted("Replaying past tool calls…")})
		return
	}
	if p.width != r.Width {
		p.width = r.Width
		p.viewer.SetLines(Lines(*p.report, p.settings.Places, r.Width-widget.ViewerMargin, p.all))
	}
	p.viewer.Draw(r)
}
