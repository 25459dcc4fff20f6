package permissions

import (
	"context"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/permit/replay"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// PastCalls is the page that replays the tool calls of past sessions, once, when it opens.
type PastCalls struct {
	settings *config.Config
	options  replay.Options

	result *report.Replay // nil until it is made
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
	}, func(replayed *replay.Report, err error) {
		if err == nil {
			p.result = new(report.NewReplay(*replayed, p.settings.Places))
			p.viewer.SetLines(p.result.Lines())
		}
	})
}

func (p *PastCalls) Keys() []widget.Binding {
	if p.result == nil {
		return nil
	}
	help := "list all"
	if p.result.All {
		help = "list fewer"
	}
	return append(p.viewer.Keys(), widget.Key("a", help, p.toggleAll))
}

func (p *PastCalls) toggleAll() {
	p.result.All = !p.result.All
	p.viewer.SetLines(p.result.Lines())
}

func (p *PastCalls) Draw(r screen.Region) {
	if p.result == nil {
		widget.Notice(r, rich.Line{rich.Muted("Replaying past tool calls…")})
		return
	}
	p.viewer.Draw(r)
}
