package sessions

import (
	"context"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"ccdial/claude/session"
	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/widget"
)

// An overview is the section that the tab opens on: what needs the user.
type overview struct {
	env      StatusEnv
	host     widget.Host
	sessions *sessions

	isOnScreen bool
	// showProject lists the sessions of a folder.
	showProject func(folder string)

	survey   widget.Loader[survey]
	surveyed *config.Config
	activity widget.Loader[report.Activity]
	readAt   time.Time // of the activity; zero if it is out of date

	attention report.Attention
	rows      []overviewRow
	list      widget.List
	chosen    string // the id of the row that the user has moved to
}

// A survey is what the settings alone tell.
type survey struct {
	folder    report.Overview
	attention report.Attention
}

// An overviewRow is a heading or a note, which cannot be selected, or else has one of the rest.
type overviewRow struct {
	id   string
	line rich.Line

	session *session.Listing
	step    *report.Step
	key     string // of a step
	change  *report.OutsideChange
	project *report.RecentProject
}

func (o *overview) start() {
	o.list.Heading = func(i int) bool { return o.rows[i].id == "" }
	o.list.OnChange = func() { o.chosen = o.selected().id }
}

// update reads again what may have changed. Transcripts are read only for this section, and by
// themselves only every few minutes while a session runs.
func (o *overview) update() {
	const maxAge = 5 * time.Minute

	settings := o.env.Config()
	now := o.env.Now()
	if settings != o.surveyed {
		o.surveyed = settings
		o.readAt = time.Time{}
		o.resurvey()
	}
	if !o.isOnScreen {
		o.stopReading()
	}
	isStale := o.readAt.IsZero() || (now.Sub(o.readAt) > maxAge && len(o.sessions.running()) > 0)
	if o.isOnScreen && isStale && o.survey.Loaded {
		o.readAt = now
		o.activity.Load(o.host, func(ctx context.Context) (report.Activity, error) {
			return report.ReadActivity(ctx, settings, now)
		}, o.layOut)
	}
}

// stopReading leaves the cores to what the user has gone to.
func (o *overview) stopReading() {
	if o.activity.Loading() {
		o.activity.Cancel()
		o.readAt = time.Time{}
	}
}

func (o *overview) resurvey() {
	installer := o.env.Installer()
	examined := o.env.Examination()
	now := o.env.Now()
	o.survey.Load(o.host, func(context.Context) (survey, error) {
		folder := report.NewOverview(installer.Store.Config, examined())
		attention := report.NewAttention(folder, installer, now)
		attention.ReadDiffs(installer.Store)
		return survey{folder, attention}, nil
	}, func() {
		o.layOut()
		o.update()
	})
}

// layOut makes the rows. The selection stays on the first until the user moves it.
func (o *overview) layOut() {
	o.attention = o.survey.Value.attention.With(o.activity.Value)
	o.rows = nil
	section := func(heading string, rows ...overviewRow) {
		if len(rows) == 0 {
			return
		}
		if o.rows != nil {
			o.rows = append(o.rows, overviewRow{})
		}
		o.rows = append(o.rows, overviewRow{line: rich.Line{rich.Strong(heading)}})
		o.rows = append(o.rows, rows...)
	}
	waiting, working := o.sessionRows()
	section("Waiting for you", waiting...)
	section("Next steps", o.stepRows()...)
	section("Changed by other programs", o.changeRows()...)
	if o.rows == nil {
		o.rows = []overviewRow{{line: rich.Line{rich.Good("Nothing needs you.")}}}
	}
	section("Running", working...)
	section(report.ProjectsHeading, o.projectRows()...)

	o.list.SetLen(len(o.rows))
	at := slices.IndexFunc(o.rows, func(row overviewRow) bool { return row.id == o.chosen })
	switch {
	case o.chosen == "":
		o.list.Select(0)
	case at >= 0:
		o.list.Select(at)
	}
}

// sessionRows has first the session that has waited longest.
func (o *overview) sessionRows() (waiting, working []overviewRow) {
	running := o.sessions.running()
	for i := range running {
		row := overviewRow{id: "session " + running[i].ID, session: &running[i]}
		if running[i].Process.State == session.Waiting {
			waiting = append(waiting, row)
		} else {
			working = append(working, row)
		}
	}
	slices.SortStableFunc(waiting, func(a, b overviewRow) int {
		return a.session.Process.Since.Compare(b.session.Process.Since)
	})
	return waiting, working
}

func (o *overview) stepRows() (rows []overviewRow) {
	for i, step := range o.attention.Steps {
		rows = append(rows, overviewRow{id: "step " + string(step.Kind), step: &step, key: strconv.Itoa(i + 1)})
	}
	return rows
}

func (o *overview) changeRows() (rows []overviewRow) {
	for _, change := range o.attention.Changes {
		rows = append(rows, overviewRow{id: "change " + strconv.Itoa(change.ID), change: &change})
	}
	return rows
}

func (o *overview) projectRows() (rows []overviewRow) {
	note := func(line ...rich.Span) {
		rows = append(rows, overviewRow{line: append(rich.Line{rich.Plain("  ")}, line...)})
	}
	for _, project := range o.attention.Projects {
		rows = append(rows, overviewRow{id: "project " + project.Folder, project: &project})
	}
	switch {
	case !o.activity.Loaded:
		note(rich.Muted("Reading transcripts…"))
	case rows == nil:
		note(rich.Muted("None yet. They appear once you have run claude."))
	}
	for _, caution := range o.activity.Value.Unread {
		note(rich.Warning(caution)...)
	}
	return rows
}

// selected returns a row with no id if there is none.
func (o *overview) selected() overviewRow {
	if len(o.rows) == 0 {
		return overviewRow{}
	}
	return o.rows[o.list.Index()]
}

func (o *overview) keys() []widget.Binding {
	keys := o.list.Keys()
	switch row := o.selected(); {
	case row.session != nil:
		keys = append(keys, o.sessionKeys(row.session)...)
	case row.step != nil:
		keys = append(keys, widget.Key("enter", "open", func() { o.take(row.step) }))
	case row.change != nil:
		open := func() { o.host.Push(o.env.History(row.change.ID)) }
		keys = append(keys, widget.Key("enter", "see or undo", open))
	case row.project != nil:
		folder := row.project.Folder
		keys = append(keys,
			widget.Key("enter", "sessions", func() { o.showProject(folder) }),
			widget.Key("o", "open there", func() { o.openProject(folder) }).When(folder != o.env.Config().Dir))
	}
	keys = append(keys, widget.ViewKey(o.viewDetails).When(o.selected().id != ""))
	for _, row := range o.stepRows() {
		keys = append(keys, widget.Key(row.key, "step", func() { o.take(row.step) }).Quiet())
	}
	return keys
}

func (o *overview) sessionKeys(l *session.Listing) []widget.Binding {
	read := func() { o.sessions.read(l, session.Hit{}) }
	if l.Process.Tmux == "" {
		return []widget.Binding{widget.Key("enter", "read", read)}
	}
	return []widget.Binding{
		widget.Key("enter", "go to pane", func() { o.sessions.goToPane(l) }),
		widget.Key("v", "read", read),
	}
}

// openProject lends the terminal to another ccdial, which starts in the folder.
func (o *overview) openProject(folder string) {
	cmd := exec.Command(o.env.Program)
	cmd.Dir = folder
	cmd.Env = append(slices.Clip(o.env.Config().Env), "PWD="+folder)
	o.host.Run(cmd, func() {
		o.readAt = time.Time{} // its problems may have been fixed
		o.update()
	})
}

func (o *overview) take(step *report.Step) { o.host.Push(o.env.Page(step.Kind)) }

func (o *overview) viewDetails() {
	o.host.Push(&widget.Message{Heading: "Details", Body: o.details(o.selected(), true)})
}
