package permissions

import (
	"context"

	"ccdial/config"
	"ccdial/permit/replay"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// PastCalls is the page that replays the tool calls of past sessions, once, when it opens.
type PastCalls struct {
	settings *config.Config
	options  replay.Options

	host   widget.Host
	result widget.Loader[report.Replay]
	viewer widget.Viewer
}

// NewPastCalls returns the page for the saved settings, and whatever options put on trial.
func NewPastCalls(settings *config.Config, options replay.Options) *PastCalls {
	return &PastCalls{settings: settings, options: options}
}

func (p *PastCalls) Title() string { return "Replay past calls" }

func (p *PastCalls) Start(host widget.Host) {
	p.host = host
	p.load()
}

func (p *PastCalls) load() {
	read := func(ctx context.Context) (report.Replay, error) {
		past, err := replay.Read(ctx, p.settings.ClaudeDir)
		if err != nil {
			return report.Replay{}, err
		}
		return report.NewReplay(past.Replay(p.settings, p.options), p.settings.Places), nil
	}
	p.result.Load(p.host, read, p.show)
}

func (p *PastCalls) show() {
	if p.result.Loaded {
		p.viewer.SetLines(p.result.Value.Lines())
	}
}

func (p *PastCalls) Keys() []widget.Binding {
	if !p.result.Loaded {
		return []widget.Binding{widget.Key("r", "try again", p.load).When(p.result.Err != nil)}
	}
	help := "show all"
	if p.result.Value.All {
		help = "show fewer"
	}
	return append(p.viewer.Keys(), widget.Key("a", help, p.toggleAll))
}

func (p *PastCalls) toggleAll() {
	p.result.Value.All = !p.result.Value.All
	p.show()
}

func (p *PastCalls) Draw(r screen.Region) {
	if !p.result.Loaded {
		widget.Pending(r, "Replaying past tool calls…", p.result.Err)
		return
	}
	p.viewer.Draw(r)
}
