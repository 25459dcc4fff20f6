package sessions

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"ccdial/claude/session"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/shell"
	"ccdial/internal/text"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// stateWidth is that of the column before a session's title.
const stateWidth = 11

func (o *overview) draw(r screen.Region) {
	const minDetailRows, maxDetailRows, minHeightForDetails = 2, 12, 10

	if !o.survey.Loaded || !o.sessions.loaded {
		widget.Notice(r, rich.Line{rich.Muted("Looking at sessions and settings…")})
		return
	}
	list := r
	if row := o.selected(); row.id != "" && r.Height >= minHeightForDetails {
		var details screen.Region
		list, details = widget.Split(r, min(max(r.Height-len(o.rows)-1, minDetailRows), maxDetailRows))
		widget.Paragraphs(details, o.details(row, widget.Wide(r))...)
	}
	if o.selected().id == "" { // a list would mark a row all the same
		for i, row := range o.rows {
			widget.Draw(list.Row(i), row.line)
		}
		return
	}
	o.list.Draw(list, o.drawRow)
}

func (o *overview) drawRow(i int, r screen.Region) {
	switch row := o.rows[i]; {
	case row.session != nil:
		o.drawSession(row.session, r)
	case row.step != nil:
		widget.Draw(r, rich.Line{rich.Accent(row.key + "  "), rich.Plain(row.step.Title)})
	case row.change != nil:
		widget.Columns(r, []int{stateWidth - 2}, row.change.Line(o.env.Now())...)
	case row.project != nil:
		o.drawProject(row.project, r)
	default:
		widget.Draw(r, row.line)
	}
}

func (o *overview) drawSession(l *session.Listing, r screen.Region) {
	const minWidthForPlace = 50

	state := report.ProcessState(l.Process.State)
	place := filepath.Base(l.Process.Dir)
	if l.Process.State == session.Waiting && !l.Process.Since.IsZero() {
		state.Text = "! " + human.Countdown(max(o.env.Now().Sub(l.Process.Since), time.Minute))
		if r.Width >= minWidthForPlace+20 {
			place = cmp.Or(l.Process.WaitingFor, "waiting") + " · " + place
		}
	}
	widget.Draw(r, rich.Line{state})
	end := r.Width
	if r.Width >= minWidthForPlace {
		end = r.PrintRight(0, text.Cut(place, r.Width*2/5), rich.MutedStyle) - 2
	}
	r.Print(stateWidth, 0, text.Cut(l.Label(), end-stateWidth), rich.PlainStyle)
}

// drawProject drops the prompts, and then the health, where the folder would have no room.
func (o *overview) drawProject(p *report.RecentProject, r screen.Region) {
	const minFolderWidth, healthWidth, promptsWidth, costWidth = 14, 12, 13, 11

	health, prompts, cost := p.Cells()
	health.Text = text.Pad(health.Text, healthWidth)
	prompts.Text = text.PadLeft(prompts.Text, promptsWidth)
	cost.Text = text.PadLeft(cost.Text, costWidth)
	figures := rich.Line{health, prompts, cost}
	for _, fewer := range [...]rich.Line{{health, cost}, {cost}} {
		if figures.Width()+minFolderWidth > r.Width {
			figures = fewer
		}
	}
	end := widget.DrawRight(r, figures)
	r.Print(0, 0, text.CutLeft(o.env.Config().Tilde(p.Folder), end-2), rich.PlainStyle)
}

// details describes a row. Beside the list they have its name above them.
func (o *overview) details(row overviewRow, wide bool) []rich.Line {
	var name string
	var lines []rich.Line
	switch {
	case row.session != nil:
		return o.sessions.details(row.session, session.Hit{}, wide)
	case row.step != nil:
		name = row.step.Title
		lines = []rich.Line{{rich.Plain(row.step.Reason)}, nil, inShell(row.step.Command)}
	case row.change != nil:
		const maxLines = 100
		name = row.change.Title
		lines = row.change.Diff[:min(len(row.change.Diff), maxLines)]
	case row.project != nil:
		name = o.env.Config().Tilde(row.project.Folder)
		lines = o.projectDetails(row.project)
	}
	if !wide {
		return lines
	}
	return slices.Concat([]rich.Line{{rich.Strong(name)}, nil}, lines)
}

func (o *overview) projectDetails(p *report.RecentProject) []rich.Line {
	lines := p.Details(o.env.Config().Places, o.env.Now())
	if len(p.Findings) > 0 {
		lines = append(lines, nil, inShell("ccdial doctor -C "+shell.Quote(p.Folder)))
	}
	return lines
}

func inShell(command string) rich.Line {
	return rich.Line{rich.Muted("In a shell: "), rich.Accent(command)}
}
