package addons

import (
	"context"

	"ccdial/footer/preview"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

func (e *footerEditor) tryCommand() {
	if _, found := preview.Find(e.ws.Config, preview.AnyScope); !found {
		e.host.Warn("No settings file has a statusLine command.")
		return
	}
	e.host.Push(&trial{ws: e.ws, columns: e.columns})
}

// A trial is a page that runs the statusLine command in force, whosever it is, on a sample session.
type trial struct {
	ws      *workspace.Workspace
	host    widget.Host
	columns int

	running bool
	rows    []rich.Line
	facts   widget.Viewer
}

func (t *trial) Title() string { return "statusLine, on a sample session" }

func (t *trial) Start(host widget.Host) {
	t.host = host
	t.run()
}

func (t *trial) Keys() []widget.Binding {
	return append(t.facts.Keys(), widget.Key("r", "run again", t.run).When(!t.running))
}

func (t *trial) run() {
	settings := t.ws.Config
	columns := t.columns
	now := t.ws.Now()
	command, found := preview.Find(settings, preview.AnyScope)
	if !found {
		t.host.Close()
		return
	}
	t.running = true
	widget.Go(t.host, func(ctx context.Context) (preview.Result, error) {
		return command.Run(ctx, settings, columns, now)
	}, func(result preview.Result, err error) {
		t.running = false
		t.rows = result.Rows
		if err != nil {
			t.facts.SetLines([]rich.Line{rich.Failure(rich.Capitalize(err.Error()) + ".")})
			return
		}
		t.facts.SetLines(report.NewPreview(settings, command, result).Lines())
	})
}

func (t *trial) Draw(r screen.Region) {
	t.columns = r.Width + 2*margin
	if t.running {
		widget.Notice(r, rich.Line{rich.Muted("Running…")})
		return
	}
	if len(t.rows) > 0 {
		output, rest := r.SplitTop(min(len(t.rows), r.Height/2))
		for y, row := range t.rows {
			x := indent(t.ws.Config)
			for _, span := range row {
				if span.Link != "" {
					span.Style = span.Style.With(rich.Underline)
				}
				x = output.Print(x, y, span.Text, span.Style)
			}
		}
		r = widget.Rule(rest)
	}
	t.facts.Draw(r.Sub(1, 0, r.Width-1, r.Height))
}
