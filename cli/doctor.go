package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/doctor"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/settings"
)

func doctorCommands() []command {
	return []command{{
		name: "doctor", summary: "Find what does not load, is ignored, never matches or leaks", run: runDoctor,
		details: `A finding is a certain fault, and makes the exit status 1. A note is advice, and does not.
Nothing that the settings name is run.

--fix makes the repairs that have one right answer, as one change that undo takes back.
Those that would bring an allow rule, a hook or the like to life wait for --grant, or for
a yes of their own.

  ccdial doctor --fix --dry-run
  ccdial doctor --file .claude/settings.json --github`,
		flags: []flag{
			{name: "fix", help: "repair what has one right repair"},
			{name: "grant", help: "with --fix, also make the repairs that allow or run more"},
			{name: "file", value: "PATH", help: "examine this file alone"},
			{name: "scope", value: "SCOPE", help: "with --file, read it as user, project or local", choices: scopeFlag.choices},
			{name: "github", help: "also print GitHub annotations (the default in GitHub Actions)"},
			{name: "no-notes", help: "print findings only"},
			yesFlag, dryRunFlag, followFlag, jsonFlag,
		},
	}}
}

func runDoctor(c *call) error {
	for _, name := range []string{"grant", "yes", "dry-run"} {
		if c.has(name) && !c.has("fix") {
			return usagef("--%s goes with --fix", name)
		}
	}
	patient, err := c.patient()
	if err != nil {
		return err
	}
	if c.has("fix") {
		return c.fix(patient)
	}
	report := c.trimmed(doctor.Examine(patient))
	if c.has("json") {
		return cmp.Or(c.printJSON(report), statusOf(report))
	}
	c.printReport(report)
	return statusOf(report)
}

func (c *call) patient() (doctor.Patient, error) {
	switch {
	case c.has("scope") && !c.has("file"):
		return doctor.Patient{}, usagef("--scope goes with --file; without it, every scope is examined")
	case len(c.values("file")) > 1:
		return doctor.Patient{}, usagef("--file takes one file; run doctor once for each")
	}
	loaded, err := c.config()
	if err != nil || !c.has("file") {
		return doctor.Patient{Config: loaded}, err
	}
	file, _ := c.file()
	if file.State == config.Missing {
		return doctor.Patient{}, fmt.Errorf("%s does not exist", file.Path)
	}
	// The rules and scripts of a project's file start from that project.
	if folder := filepath.Dir(file.Path); file.Scope&schema.Repository != 0 && filepath.Base(folder) == ".claude" {
		loaded = loaded.With()
		loaded.Dir = filepath.Dir(folder)
		loaded.Git = config.FindRepository(loaded.Dir)
	}
	return doctor.Patient{Config: loaded, Alone: true}, nil
}

func (c *call) trimmed(report doctor.Report) doctor.Report {
	if c.has("no-notes") {
		report.Notes = report.Notes[:0]
	}
	return report
}

func statusOf(report doctor.Report) error {
	if len(report.Findings) > 0 {
		return failed
	}
	return nil
}

func (c *call) printReport(report doctor.Report) {
	safe, granting, width := 0, 0, c.width()
	var named []string
	for _, f := range report.Findings {
		hint := "--fix"
		if f.Grants != nil {
			hint += " --grant"
			granting++
		} else if f.Fixable {
			safe++
		}
		// Slips of syntax share one repair, whose grants are listed once.
		if slices.Equal(f.Grants, named) {
			f.Grants = nil
		} else {
			named = f.Grants
		}
		c.printLines(c.headline(f, rich.Bad("error")))
		c.printLines(append(settings.Describe(f, width, hint), nil)...)
	}
	for _, f := range report.Notes {
		c.printLines(c.headline(f, rich.Muted("note")), rich.Line{rich.Label("", 2), rich.Muted(f.Fix)})
	}
	if len(report.Notes) > 0 {
		c.print()
	}
	if c.has("github") || c.Env.Get("GITHUB_ACTIONS") == "true" {
		for _, f := range slices.Concat(report.Findings, report.Notes) {
			c.printRaw(c.annotation(f))
		}
	}

	if len(report.Findings) == 0 {
		c.print(rich.Good("No problems found."))
		return
	}
	summary := rich.Line{rich.Bad(human.Count(len(report.Findings), "problem") + ".")}
	switch {
	case safe > 0 && granting > 0:
		summary = append(summary, rich.Plain(fmt.Sprintf(" --fix repairs %d, and %d more with --grant.", safe, granting)))
	case safe > 0:
		summary = append(summary, rich.Plain(fmt.Sprintf(" --fix repairs %d.", safe)))
	case granting > 0:
		summary = append(summary, rich.Plain(fmt.Sprintf(" --fix --grant repairs %d.", granting)))
	}
	c.printLines(summary)
}

func (c *call) headline(f doctor.Finding, severity rich.Span) rich.Line {
	place := settings.Place(c.loaded.Places, f)
	return rich.Line{rich.Strong(place + ": "), severity, rich.Plain(": " + text.Sanitize(f.Message))}
}

// annotation writes the workflow command by which GitHub marks a line.
func (c *call) annotation(f doctor.Finding) string {
	level, path := "error", f.File
	if f.IsNote() {
		level = "notice"
	}
	if inside, ok := config.Inside(cmp.Or(c.Env.Get("GITHUB_WORKSPACE"), c.loaded.Git.Checkout, c.loaded.Dir), path); ok {
		path = filepath.ToSlash(inside)
	}
	message := []string{f.Message, "Effect: " + f.Loses, "Fix: " + f.Fix}
	if f.Loses == "" {
		message = slices.Delete(message, 1, 2)
	}
	for i, line := range message {
		message[i] = strings.ReplaceAll(text.Sanitize(line), "%", "%25")
	}
	path = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C").Replace(text.Sanitize(path))
	return fmt.Sprintf("::%s file=%s,line=%d,col=%d,title=ccdial doctor (%s)::%s", level, path, f.Line, f.Column,
		f.Check, strings.Join(message, "%0A"))
}
