package permissions

import (
	"context"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/permit/audit"
	"ccdial/report"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// NewAudit returns the page that lists what the set-up leaves open, and closes the chosen.
func NewAudit(ws *workspace.Workspace) widget.View {
	p := &checklist[auditRow]{ws: ws, title: "Audit this set-up", verb: "close", noun: "a finding"}
	p.read = readAudit
	p.Waiting = "Trying calls on your rules…"
	p.DetailRows = 9
	p.Details = func(c *choice[auditRow], _ int) []rich.Line { return c.item.details }
	p.cells = func(row auditRow) []rich.Span { return row.cells }
	p.save = func(rows []auditRow) {
		var findings []audit.Finding
		for _, row := range rows {
			findings = append(findings, row.finding)
		}
		closeFindings(ws, p.Host, findings)
	}
	return p
}

// An auditRow is a finding, or else a remark.
type auditRow struct {
	finding audit.Finding
	cells   []rich.Span
	details []rich.Line
}

func readAudit(_ context.Context, settings *config.Config) ([]choice[auditRow], error) {
	found := audit.Run(settings)
	idle := audit.IdleFix(settings, found)
	if idle != nil {
		found = idle.Left
	}
	result := report.NewAudit(settings, found)
	var rows []choice[auditRow]
	for _, o := range result.Findings {
		cells := []rich.Span{rich.Warn(string(o.Kind)), rich.Plain(o.Name())}
		row := auditRow{o.Finding, cells, o.Details()}
		canClose := o.Editable && idle == nil
		rows = append(rows, choice[auditRow]{item: row, ticked: canClose, fixed: !canClose})
	}
	remark := func(label rich.Span, text string) {
		row := auditRow{cells: []rich.Span{label, rich.Plain(text)}, details: []rich.Line{{rich.Plain(text)}}}
		rows = append(rows, choice[auditRow]{item: row, fixed: true})
	}
	if len(rows) == 0 {
		remark(rich.Good("closed"), result.Summary())
	}
	if idle != nil {
		remark(rich.Muted("note"), "No setting closes that here. "+result.WhyOpen())
	}
	for _, note := range result.Notes {
		remark(rich.Muted("note"), note)
	}
	return rows, nil
}

// closeFindings shows the change that closes findings, and saves it on a yes.
func closeFindings(ws *workspace.Workspace, host widget.Host, findings []audit.Finding) {
	ws.Propose(host, func(planner store.Store) (workspace.Proposal, error) {
		fix, err := audit.Close(planner, findings)
		if err != nil {
			return workspace.Proposal{}, err
		}
		proposal, err := workspace.NewProposal(planner, audit.FixTitle, fix.Edits...)
		left := report.NewAudit(planner.Config, fix.Left)
		if proposal.Plan.IsEmpty() {
			proposal.Nothing = "No setting closes that here. " + left.WhyOpen()
		} else if open := left.StillOpen(findings); open != "" {
			proposal.Caution(open)
		}
		for _, caution := range report.FixCautions(fix) {
			proposal.Caution(caution)
		}
		return proposal, err
	})
}
