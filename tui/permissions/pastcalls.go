package permissions

import (
	"context"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/permit/replay"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A PastCalls replays the past once, when it opens.
type PastCalls struct {
	settings *config.Config
	options  replay.Options

	report *replay.Report // nil until it is made
	all    bool           // list every call
	width  int            // that the viewer's lines were cut to
	viewer widget.Viewer
}

// NewPastCalls returns the page for the saved settings, and whatever options put on trial.
func NewPastCalls(settings *config.Config, options replay.Options) *PastCalls {
	return &PastCalls{settings: settings, options: options}
}

func (p *PastCalls) Title() string { return "Past tool calls, replayed" }

func (p *PastCalls) Start(host widget.Host) {
	widget.Go(host, func(ctx context.Context) (*replay.Report, error) {
		past, err := replay.Read(ctx, p.settings.ClaudeDir)
		if err != nil {
			return nil, err
		}
		return new(past.Replay(p.settings, p.options)), nil
	}, func(report *replay.Report, _ error) { p.report = report })
}

func (p *PastCalls) Keys() []widget.Binding {
	help := "list all"
	if p.all {
		help = "list fewer"
	}
	return append(p.viewer.Keys(), widget.Key("a", help, func() { p.all, p.width = !p.all, 0 }).When(p.report != nil))
}

func (p *PastCalls) Draw(r screen.Region) {
	if p.report == nil {
		widget.Notice(r, rich.Line{rich.Muted("Replaying past tool calls…")})
		return
	}
	if p.width != r.Width {
		p.width = r.Width
		p.viewer.SetLines(PastCallLines(*p.report, p.settings.Places, r.Width-widget.ViewerMargin, p.all))
	}
	p.viewer.Draw(r)
}
