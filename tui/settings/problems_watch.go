package settings

import (
	"context"
	"fmt"

	"ccdial/config"
	"ccdial/doctor"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A Watch keeps the doctor's report on the workspace up to date, for the header, the Settings tab and the page.
type Watch struct {
	ws      *workspace.Workspace
	host    widget.Host
	cancel  func()
	changed func() // tells the open page

	patient doctor.Patient // what the report is of; without a Config until the first is done
	report  doctor.Report
}

// NewWatch returns a watch that does nothing until it is started.
func NewWatch(ws *workspace.Workspace) *Watch {
	return &Watch{ws: ws, cancel: func() {}, changed: func() {}}
}

// Start examines the settings now and after each change. The host must last as long as the screen.
func (w *Watch) Start(host widget.Host) {
	w.host = host
	w.ws.OnChange(host, w.examine)
	w.examine()
}

func (w *Watch) examine() {
	w.cancel()
	patient := doctor.Patient{Config: w.ws.Config}
	w.cancel = widget.Go(w.host, func(context.Context) (doctor.Report, error) {
		return doctor.Examine(patient), nil
	}, func(report doctor.Report, _ error) {
		w.patient, w.report = patient, report
		w.changed()
	})
}

// Notice is the count for the header, which is empty while all is well.
func (w *Watch) Notice() rich.Line {
	if len(w.report.Findings) == 0 {
		return nil
	}
	return rich.Line{rich.Bad(human.Count(len(w.report.Findings), "problem"))}
}

// Summary is the value of the row that opens the page.
func (w *Watch) Summary() string {
	switch {
	case w.patient.Config == nil:
		return ""
	case len(w.report.Findings) > 0:
		return fmt.Sprintf("%d found", len(w.report.Findings))
	}
	return "None"
}

// Cause says, for a file that is not loaded, which line has to change and how. It is "" until that is known.
func (w *Watch) Cause(file *config.File) string {
	f, ok := w.report.Cause(file.Path)
	if !ok {
		return ""
	}
	return fmt.Sprintf("%s:%d: %s. Fix: %s.", w.ws.Config.Short(f.File), f.Line, f.Message, f.Fix)
}
