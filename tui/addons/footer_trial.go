package addons

import (
	"context"

	"ccdial/footer/preview"
	"ccdial/internal/rich"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

func (e *footerEditor) tryCommand() {
	if _, found := preview.Find(e.work.Config, preview.AnyScope); !found {
		e.host.Warn("No settings file has a statusLine command.")
		return
	}
	e.host.Push(&trial{work: e.work, columns: e.columns})
}

// A trial is a page that runs the statusLine command in force, whosever it is, on a sample session.
type trial struct {
	work    *workspace.Workspace
	host    widget.Host
	columns int

	running bool
	rows    []preview.Row
	report  widget.Viewer
}

func (t *trial) Title() string { return "statusLine, on a sample session" }

func (t *trial) Start(host widget.Host) {
	t.host = host
	t.run()
}

func (t *trial) Keys() []widget.Binding {
	return append(t.report.Keys(), widget.Key("r", "run again", t.run).When(!t.running))
}

func (t *trial) run() {
	settings, columns, now := t.work.Config, t.columns, t.work.Now()
	command, found := preview.Find(settings, preview.AnyScope)
	if !found {
		t.host.Close()
		return
	}
	t.running = true
	widget.Go(t.host, func(ctx context.Context) (preview.Result, error) {
		return command.Run(ctx, settings, columns, now)
	}, func(result preview.Result, err error) {
		t.running, t.rows = false, result.Rows
		if err != nil {
			t.report.SetLines([]rich.Line{rich.Failure(rich.Capitalize(err.Error()) + ".")})
			return
		}
		var lines []rich.Line
		for _, fact := range command.Facts(settings, result) {
			text := rich.Plain(fact.Text)
			if fact.Bad {
				text.Style = rich.BadStyle
			}
			lines = append(lines, rich.Line{rich.Label(fact.Name, 9), text})
		}
		t.report.SetLines(lines)
	})
}

func (t *trial) Draw(r screen.Region) {
	if t.columns = r.Width + 2*margin; t.running {
		widget.Notice(r, rich.Line{rich.Muted("Running…")})
		return
	}
	if len(t.rows) > 0 {
		output, rest := r.SplitTop(min(len(t.rows), r.Height/2))
		for y, row := range t.rows {
			x := indent(t.work.Config)
			for _, span := range row {
				if span.Link != "" {
					span.Style = span.Style.With(rich.Underline)
				}
				x = output.Print(x, y, span.Text, span.Style)
			}
		}
		r = widget.Rule(rest)
	}
	t.report.Draw(r.Sub(1, 0, r.Width-1, r.Height))
}
