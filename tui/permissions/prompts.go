package permissions

import (
	"context"

	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/permit/replay"
	"ccdial/report"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A promptRow is a proposal, a prompt to keep, or the overview.
type promptRow struct {
	proposal replay.Proposal
	cells    []rich.Span
	details  []rich.Line
}

// NewPrompts returns the page that lists the rules which would end past prompts, and saves the chosen.
func NewPrompts(ws *workspace.Workspace) widget.View {
	p := &checklist[promptRow]{ws: ws, title: "Stop repeated prompts", verb: "allow", noun: "a rule"}
	p.read = readPrompts
	p.Waiting = "Reading past sessions…"
	p.Empty = rich.Line{rich.Muted("Your past sessions hold no permission prompt.")}
	p.DetailRows = 7
	p.Details = func(c *choice[promptRow], _ int) []rich.Line { return c.item.details }
	p.cells = func(row promptRow) []rich.Span { return row.cells }
	p.save = func(rows []promptRow) {
		var proposals []replay.Proposal
		for _, row := range rows {
			proposals = append(proposals, row.proposal)
		}
		title, edits := replay.Allow(proposals)
		ws.ProposeEdits(p.Host, title, edits)
	}
	return p
}

func readPrompts(ctx context.Context, settings *config.Config) ([]choice[promptRow], error) {
	past, err := replay.Read(ctx, settings.ClaudeDir)
	if err != nil {
		return nil, err
	}
	result := report.NewPrompts(settings.Places, past.Prompts(settings, replay.Options{}))
	if result.Total == 0 && len(result.Overview()) <= 1 {
		return nil, nil
	}
	cells := func(count int, label, name rich.Span) []rich.Span {
		return []rich.Span{rich.Plain(human.Number(count)), label, name}
	}
	var rows []choice[promptRow]
	for _, c := range result.Proposals {
		scope := rich.Muted(c.Target.Scope.Title())
		row := promptRow{c.Proposal, cells(c.Saves, scope, rich.Accent(c.Name())), c.Details()}
		rows = append(rows, choice[promptRow]{item: row})
	}
	show := func(label rich.Span, prompts []report.KeptPrompt) {
		for _, k := range prompts {
			row := promptRow{cells: cells(k.Count, label, rich.Plain(k.Call)), details: k.Details()}
			rows = append(rows, choice[promptRow]{item: row, fixed: true})
		}
	}
	show(rich.Warn("keep asking"), result.KeepAsking)
	overview := promptRow{details: result.Overview()}
	overview.cells = cells(result.Total, rich.Muted("in all"), rich.Muted("prompts, by cause"))
	rows = append(rows, choice[promptRow]{item: overview, fixed: true})
	show(rich.Muted("too rare"), result.RareCalls)
	return rows, nil
}

// NewRules returns the page that lists the rules in force with their uses, and drops unused ones.
func NewRules(ws *workspace.Workspace) widget.View {
	p := &checklist[report.RuleUse]{ws: ws, title: "Rules in force", verb: "drop", noun: "an allow rule"}
	p.Waiting = "Reading past sessions…"
	p.Empty = rich.Line{rich.Muted("No permission rule is in force here.")}
	p.DetailRows = 5
	p.Details = func(c *choice[report.RuleUse], _ int) []rich.Line { return c.item.Details() }
	p.cells = report.RuleUse.Cells
	p.read = func(ctx context.Context, settings *config.Config) ([]choice[report.RuleUse], error) {
		past, err := replay.Read(ctx, settings.ClaudeDir)
		if err != nil {
			return nil, err
		}
		var rows []choice[report.RuleUse]
		for _, u := range report.NewRuleUses(settings.Places, past.Uses(settings), ws.Now()).Rules {
			rows = append(rows, choice[report.RuleUse]{item: u, ticked: u.Prunable(), fixed: !u.Droppable()})
		}
		return rows, nil
	}
	p.save = func(rows []report.RuleUse) {
		var uses []replay.Use
		for _, u := range rows {
			uses = append(uses, u.Use)
		}
		title, edits := replay.Prune(ws.Config, uses)
		ws.ProposeEdits(p.Host, title, edits)
	}
	return p
}
