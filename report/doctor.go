package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/doctor"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
)

// Problems is the doctor's report.
type Problems struct {
	doctor.Report
	Release Release         `json:"release"`
	Health  []doctor.Health `json:"projects,omitempty"` // where several are examined

	places config.Places
	view   ProblemsView
}

// A ProblemsView says how much of a report is shown, and how.
type ProblemsView struct {
	NoNotes  bool // leave out the notes, from the JSON too
	Silenced bool // list the silenced findings, and do not only count them
	GitHub   bool // add the workflow commands by which GitHub marks lines
	Width    int  // to which source lines are cut; 0 for any
}

// NewProblems returns the result for a report.
func NewProblems(settings *config.Config, report doctor.Report, view ProblemsView) Problems {
	if view.NoNotes {
		report.Notes = []doctor.Finding{}
	}
	return Problems{Report: report, Release: NewRelease(settings), places: settings.Places, view: view}
}

// Lines lists the findings as a compiler would, then the notes, and sums them up.
func (p Problems) Lines() []rich.Line {
	var lines []rich.Line
	var listed []string
	for _, f := range p.Findings {
		hint := "--fix"
		if f.NeedsGrant() {
			hint += " --grant"
		}
		// Slips of syntax share one repair, whose grants are listed once.
		if slices.Equal(f.Grants, listed) {
			f.Grants = nil
		} else {
			listed = f.Grants
		}
		lines = append(lines, p.headline(f, rich.Bad("error")))
		lines = append(lines, FindingDetails(f, p.view.Width, hint)...)
		lines = append(lines, nil)
	}
	lines = append(lines, p.briefly(p.Notes, "note")...)
	if p.view.Silenced {
		lines = append(lines, p.briefly(p.Silenced, "silenced")...)
	}
	if p.view.GitHub {
		for _, f := range slices.Concat(p.Findings, p.Notes) {
			lines = append(lines, p.annotation(f))
		}
	}
	lines = append(lines, p.projectLines()...)
	release := append(rich.Line{rich.Muted("For Claude Code ")}, p.Release.Line()...)
	return append(append(lines, p.silences()...), release, p.summary())
}

func (p Problems) headline(f doctor.Finding, severity rich.Span) rich.Line {
	return rich.Line{
		rich.Strong(FindingPlace(p.places, f) + ": "), severity,
		rich.Plain(": " + text.Sanitize(f.Message)), rich.Muted(" [" + f.Check + "]"),
	}
}

// briefly gives each finding its headline and its fix.
func (p Problems) briefly(findings []doctor.Finding, severity string) []rich.Line {
	if len(findings) == 0 {
		return nil
	}
	var lines []rich.Line
	for _, f := range findings {
		fix := keepCommandWhole(f, rich.Line{rich.Label("", 2), rich.Muted(f.Fix)})
		lines = append(lines, p.headline(f, rich.Muted(severity)), fix)
	}
	return append(lines, nil)
}

// silences says of each file how much it keeps out of the report, which no file can prevent.
func (p Problems) silences() []rich.Line {
	var files []string
	checks := map[string][]string{} // by file, one for each finding
	for _, f := range p.Silenced {
		if checks[f.File] == nil {
			files = append(files, f.File)
		}
		checks[f.File] = append(checks[f.File], f.Check)
	}
	var lines []rich.Line
	for _, file := range files {
		ids := slices.Compact(slices.Sorted(slices.Values(checks[file])))
		message := fmt.Sprintf("%s silences %s [%s].",
			p.places.Short(file), human.Count(len(checks[file]), "finding"), strings.Join(ids, ", "))
		if !p.view.Silenced {
			message += " --silenced lists them."
		}
		lines = append(lines, rich.Line{rich.Warn(message)})
	}
	return lines
}

func (p Problems) summary() rich.Line {
	switch {
	case len(p.Findings) == 0 && len(p.Silenced) > 0:
		return rich.Line{rich.Good("No other problems found.")}
	case len(p.Findings) == 0 && len(p.Notes) > 0:
		return rich.Line{rich.Plain("No problems found for certain, but read the " + human.Count(len(p.Notes), "note") + ".")}
	case len(p.Findings) == 0:
		return rich.Line{rich.Good("No problems found.")}
	}
	var safe, granting int
	for _, f := range p.Findings {
		if f.NeedsGrant() {
			granting++
		} else if f.Fixable {
			safe++
		}
	}
	repairs := ""
	switch {
	case safe > 0 && granting > 0:
		repairs = fmt.Sprintf(" --fix repairs %d, and %d more with --grant.", safe, granting)
	case safe > 0:
		repairs = fmt.Sprintf(" --fix repairs %d.", safe)
	case granting > 0:
		repairs = fmt.Sprintf(" --fix --grant repairs %d.", granting)
	}
	return rich.Line{rich.Bad(human.Count(len(p.Findings), "problem") + "."), rich.Plain(repairs)}
}

// annotation writes the workflow command by which GitHub marks a line.
func (p Problems) annotation(f doctor.Finding) rich.Line {
	level := "error"
	if f.IsNote() {
		level = "notice"
	}
	message := []string{f.Message}
	if f.Loses != "" {
		message = append(message, "Effect: "+f.Loses)
	}
	message = append(message, "Fix: "+f.Fix)
	properties := fmt.Sprintf("line=%d,col=%d,title=ccdial doctor (%s)", f.Line, f.Column, f.Check)
	return annotate(p.places, level, f.File, properties, message...)
}

// Repairs is what doctor --fix did, and what is left. Its lines are those of what is left.
type Repairs struct {
	Problems
	Repaired []doctor.Finding `json:"repaired"`
	Saved
}

// ProblemCount sums up a report in a few words: "2 found", "None, 1 silenced".
func ProblemCount(report doctor.Report) string {
	count := "None"
	if len(report.Findings) > 0 {
		count = fmt.Sprintf("%d found", len(report.Findings))
	}
	if len(report.Silenced) > 0 {
		count += fmt.Sprintf(", %d silenced", len(report.Silenced))
	}
	return count
}

// FindingPlace writes where a finding is, as compilers do.
func FindingPlace(places config.Places, f doctor.Finding) string {
	if f.Line == 0 {
		return places.Short(f.File)
	}
	return fmt.Sprintf("%s:%d:%d", places.Short(f.File), f.Line, f.Column)
}

// FindingDetails lays out all of a finding but its place and message: the source line cut to
// a width (0 for any), the effect and the fix. The hint follows a fix that the doctor can make.
func FindingDetails(f doctor.Finding, width int, hint string) []rich.Line {
	const (
		labelWidth     = 10
		maxGrants      = 3
		maxGrantLength = 100
	)
	label := func(name string) rich.Span { return rich.Label("  "+name, labelWidth) }
	lines := sourceLines(f, width)
	if f.Protection {
		dead := rich.Bad("dead protection: ")
		lines = append(lines, rich.Line{label("effect"), dead, rich.Plain(f.Loses)})
	} else if f.Loses != "" {
		lines = append(lines, rich.Line{label("effect"), rich.Plain(f.Loses)})
	}
	fix := rich.Line{label("fix"), rich.Plain(f.Fix)}
	if f.Fixable && hint != "" {
		fix = append(fix, rich.Good(" ("+hint+")"))
	}
	lines = append(lines, keepCommandWhole(f, fix))
	name := "grants"
	for _, granted := range f.Grants[:min(len(f.Grants), maxGrants)] {
		shown := rich.Plain(text.Cut(granted, maxGrantLength))
		lines = append(lines, rich.Line{label(name), rich.Warn("+ "), shown})
		name = ""
	}
	if more := len(f.Grants) - maxGrants; more > 0 {
		lines = append(lines, rich.Line{label(""), rich.Muted(fmt.Sprintf("and %d more", more))})
	}
	return lines
}

// keepCommandWhole keeps a fix that ends in a command on one line, so that it can be pasted.
func keepCommandWhole(f doctor.Finding, fix rich.Line) rich.Line {
	if f.Command == "" {
		return fix
	}
	return rich.Unwrapped(fix...)
}

// sourceLines draws the line with a caret under the fault, and keeps that in view.
func sourceLines(f doctor.Finding, width int) []rich.Line {
	const numberWidth = 7
	if f.Source == "" {
		return nil
	}
	number := fmt.Sprintf("%*s | ", numberWidth, strconv.Itoa(f.Line))
	before := text.Sanitize(f.Source[:f.Caret])
	after := text.Sanitize(f.Source[f.Caret:])
	if room := width - len(number); width > 0 && text.Width(before+after) > room {
		before = text.CutLeft(before, max(room/2, room-1-text.Width(after)))
		after = text.Cut(after, room-text.Width(before))
	}
	// The doctor has masked the line, and masking a part of it again could move the caret.
	source := rich.Span{Text: before + after, Public: true}
	margin := fmt.Sprintf("%*s", len(number), "| ")
	return []rich.Line{
		{rich.Muted(number), source},
		{rich.Muted(margin), rich.Plain(strings.Repeat(" ", text.Width(before))), rich.Bad("^")},
	}
}

// GrantLines lists in full what repairs would turn on, for a person to approve.
func GrantLines(granted []string) []rich.Line {
	plus := rich.Warn("  + ")
	plus.Hang = true
	lines := make([]rich.Line, len(granted))
	for i, what := range granted {
		lines[i] = rich.Line{plus, rich.Plain(text.Sanitize(what))}
	}
	return lines
}

// GrantingRepairs lists the repairs of a plan that grant something under
// a heading, each with all that no earlier one has named. It is nil if there are none.
func GrantingRepairs(places config.Places, heading string, plan doctor.Plan) []rich.Line {
	if plan.Grants() == nil {
		return nil
	}
	lines := []rich.Line{{rich.Warn(heading)}}
	named := map[string]bool{}
	for _, f := range plan.Repaired {
		if !f.NeedsGrant() {
			continue
		}
		lines = append(lines, rich.Line{rich.Strong(FindingPlace(places, f) + ": "), rich.Plain(f.Fix)})
		for _, granted := range f.Grants {
			if !named[granted] {
				named[granted] = true
				lines = append(lines, GrantLines([]string{granted})...)
			}
		}
	}
	return append(lines, nil)
}
