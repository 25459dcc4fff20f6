package tui

import (
	"ccdial/tui/loop"
	"ccdial/tui/widget"
)

const sessionsPlace = "Status › Sessions"

// jobs are what people come to do, in the words that they would type into the palette.
var jobs = []struct {
	title, words string
	place        string // the title of a tab, the label of a row, or sessionsPlace
}{
	{"Find or resume a session", "old past sessions transcripts conversations", sessionsPlace},
	{"Open another project", "switch change folder directory", "Status"},
	{"See what Claude Code costs", "tokens money spend bill limits", "Usage"},
	{"Get asked less often", "prompts approve permission", "Stop repeated prompts"},
	{"Keep secrets from Claude", "protect .env keys credentials", "Presets"},
	{"Look for leaked secrets and other faults", "doctor broken errors", "Problems"},
	{"See which CLAUDE.md files load", "AGENTS.md rules memory", "Instruction files"},
	{"See which skills and agents load", "commands styles", "Context"},
	{"Use Bedrock, Vertex or a proxy", "aws google foundry gateway provider", "Environment variables"},
	{"Install the footer, alerts or gate", "status line notifications auto-approve", "Setup"},
	{"Take back a change", "undo revert", "History"},
}

// usualNames returns what people type for a row that others of a like label would stand before.
func usualNames(label string) []string {
	switch label {
	case "Default model":
		return []string{"model", "opus", "sonnet", "haiku"}
	case "Default effort":
		return []string{"effort"}
	case "Editor mode":
		return []string{"vim", "vim mode"}
	case "Theme":
		return []string{"dark", "light", "dark mode", "light mode"}
	}
	return nil
}

// palette lists the jobs, the commands that the views have added, and all that the Settings tab leads to.
func (a *app) palette() []loop.Command {
	var rows []loop.Command
	byLabel := map[string]func(widget.Host){sessionsPlace: a.showSessions}
	for _, to := range a.settings.Destinations() {
		goThere := func(host widget.Host) {
			host.ShowTab(a.settings.Title())
			to.Select()
			if to.Open != nil {
				host.Push(to.Open())
			} else {
				host.ClosePages()
			}
		}
		byLabel[to.Label] = goThere
		rows = append(rows, loop.Command{
			Title:  to.Label,
			Detail: to.Detail,
			Words:  to.Words,
			Names:  usualNames(to.Label),
			Run:    goThere,
		})
	}

	var commands []loop.Command
	for _, job := range jobs {
		run := func(host widget.Host) {
			if !host.ShowTab(job.place) {
				byLabel[job.place](host)
			}
		}
		commands = append(commands, loop.Command{
			Title:  job.title,
			Detail: job.place,
			Words:  job.words,
			Leads:  true,
			Run:    run,
		})
	}
	commands = append(commands, a.commands...)
	return append(commands, rows...)
}

func (a *app) showSessions(host widget.Host) {
	host.ShowTab(a.status.Title())
	host.ClosePages()
	a.status.ShowSessions()
}
