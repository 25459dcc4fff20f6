package settings

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"ccdial/config"
	"ccdial/doctor"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A Watch keeps the doctor's report on the workspace up to date,
// for the header, the Settings tab and the Problems page.
type Watch struct {
	ws     *workspace.Workspace
	host   widget.Host
	latest widget.Loader[examination]
	newest func() doctor.Report // examines once, for all who ask
	page   *Problems            // while it is open
}

// An examination is a report, and the settings that it is of.
type examination struct {
	subject doctor.Subject
	report  doctor.Report
}

// NewWatch returns a watch that does nothing until it is started.
func NewWatch(ws *workspace.Workspace) *Watch { return &Watch{ws: ws} }

// Start examines the settings now and after each change. The host must last as long as the screen.
func (w *Watch) Start(host widget.Host) {
	w.host = host
	w.ws.Follow(host, w.examine)
}

func (w *Watch) examine() {
	subject := doctor.Subject{Config: w.ws.Config}
	examine := sync.OnceValue(func() doctor.Report { return doctor.Examine(subject) })
	w.newest = examine
	w.latest.Load(w.host, func(context.Context) (examination, error) {
		return examination{subject, examine()}, nil
	}, func() {
		if w.page != nil {
			w.page.refresh()
		}
	})
}

// Examination returns a function that waits, off the loop, for the report on the settings as they are now.
func (w *Watch) Examination() func() doctor.Report { return w.newest }

// ClosePage closes the Problems page, on whichever tab it is open.
func (w *Watch) ClosePage() {
	if w.page != nil {
		w.page.Host.Close()
	}
}

// report is empty until the first examination is done.
func (w *Watch) report() doctor.Report { return w.latest.Value.report }

// Notice is the count for the header, which is empty while all is well.
func (w *Watch) Notice() rich.Line {
	count := len(w.report().Findings)
	if count == 0 {
		return nil
	}
	return rich.Line{rich.Bad("! " + human.Count(count, "problem"))}
}

// Summary is the value of the row that opens the page.
func (w *Watch) Summary() string {
	if !w.latest.Loaded {
		return ""
	}
	return report.ProblemCount(w.report())
}

// Cause says, for a file that is not loaded, which line has
// to change and how. It is "" until that is known.
func (w *Watch) Cause(file *config.File) string {
	f, ok := w.report().Cause(file.Path)
	if !ok {
		return ""
	}
	return fmt.Sprintf("%s:%d: %s. Fix: %s.", w.ws.Config.Short(f.File), f.Line, strings.TrimSuffix(f.Message, "?"), f.Fix)
}
