package report

import (
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/setup"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
)

// A Setup is how ccdial's parts stand in the User settings.
type Setup struct {
	Program string         `json:"program"`
	Parts   []setup.Status `json:"parts"`

	places config.Places
}

// NewSetup reads how the parts stand.
func NewSetup(installer setup.Setup, parts ...*setup.Part) Setup {
	result := Setup{Program: installer.Program, places: installer.Store.Config.Places}
	for _, part := range parts {
		result.Parts = append(result.Parts, installer.Status(part))
	}
	return result
}

// Summary says in a few words what is installed, or else what is amiss.
func (s Setup) Summary() string {
	var installed []string
	for _, part := range s.Parts {
		switch part.State {
		case setup.Missing:
		case setup.Installed:
			installed = append(installed, part.Name)
		default:
			return part.Name + " " + part.State.Words()
		}
	}
	switch len(installed) {
	case 0:
		return "not installed"
	case len(s.Parts):
		return "all installed"
	}
	return strings.Join(installed, ", ") + " installed"
}

// SetupState words the state of a part or of one of its entries.
func SetupState(state setup.State) rich.Span {
	switch state {
	case setup.Installed:
		return rich.Good(state.Words())
	case setup.Missing:
		return rich.Muted(state.Words())
	}
	return rich.Warn(state.Words())
}

// EntryRows returns a table row for each entry of a part: its name, state and program.
func (s Setup) EntryRows(part setup.Status) []rich.Line {
	var rows []rich.Line
	for _, entry := range part.Entries {
		program := rich.Muted(s.places.Tilde(entry.Program))
		rows = append(rows, rich.Row(rich.Plain(entry.Name), SetupState(entry.State), program))
	}
	return rows
}

func (s Setup) Lines() []rich.Line {
	var lines []rich.Line
	for _, part := range s.Parts {
		name := part.Name
		for _, row := range s.EntryRows(part) {
			lines = append(lines, append(rich.Row(rich.Strong(name)), row...))
			name = ""
		}
	}
	return append(lines, s.advice()...)
}

// advice says how to install the missing parts, or what forbids them.
func (s Setup) advice() []rich.Line {
	var forbidden, offered []string
	var lock string
	for _, part := range s.Parts {
		switch {
		case part.IsOnOffer():
			offered = append(offered, part.Name)
		case part.State == setup.Missing:
			forbidden = append(forbidden, part.Name)
			lock = part.Lock
		}
	}
	var lines []rich.Line
	command := "ccdial setup"
	if len(forbidden) > 0 {
		why := "Managed settings set " + lock + ", which rules out: " + strings.Join(forbidden, ", ") + "."
		lines = append(lines, nil, rich.Line{rich.Plain(why)})
		command += " " + strings.Join(offered, " ")
	}
	if len(offered) > 0 {
		lines = append(lines, nil, rich.Advice("To install what is missing", command))
	}
	return lines
}

func (s Setup) Cautions() []string {
	var cautions []string
	for _, part := range s.Parts {
		cautions = append(cautions, part.Warnings...)
	}
	return cautions
}

// SetupPlanLines shows what a plan would do, for a person to agree to.
func SetupPlanLines(places config.Places, plan *setup.Plan, secrets Secrets) []rich.Line {
	return append(planRemarks(plan), DiffLines(places, plan.Changes, secrets)...)
}

func planRemarks(plan *setup.Plan) (lines []rich.Line) {
	for _, warning := range plan.Warnings {
		lines = append(lines, rich.Warning(warning))
	}
	for _, note := range plan.Notes {
		lines = append(lines, rich.Line{rich.Plain(note)})
	}
	return lines
}

// SetupPlanSummary is [SetupPlanLines] with one line for each User setting that changes, so that
// all of ccdial's hooks take one.
func SetupPlanSummary(settings *config.Config, plan *setup.Plan) []rich.Line {
	lines := planRemarks(plan)
	for _, change := range plan.Changes {
		lines = append(lines, rich.Line{rich.Strong("Changes " + settings.Short(change.Path))})
	}
	before := settings.Files[0]
	after := plan.After(settings).Files[0]
	for _, s := range settings.Catalogue.Settings() {
		from := before.Saved(s.Path...)
		to := after.Saved(s.Path...)
		if s.Own() || jsonedit.Equal(from, to) {
			continue
		}
		change := config.Words(s, from) + " → " + config.Words(s, to)
		if s.Holds == schema.HookDefinitions {
			change += "; only ccdial's are touched"
		}
		lines = append(lines, rich.Line{rich.Label("  "+s.Label, 28), rich.Plain(change)})
	}
	return lines
}
