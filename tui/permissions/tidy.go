package permissions

import (
	"context"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/permit/policy"
	"ccdial/report"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// NewTidy returns the page that lists the surplus rules, and drops the chosen ones.
func NewTidy(ws *workspace.Workspace) widget.View {
	p := &checklist[policy.Surplus]{ws: ws, title: "Tidy rules", verb: "drop", noun: "a rule"}
	p.read = readSurplus
	p.Waiting = "Comparing the rules…"
	p.Empty = rich.Line{rich.Muted("No rule is repeated, covered by another, or shell debris.")}
	p.DetailRows = 6
	p.Details = func(c *choice[policy.Surplus], _ int) []rich.Line {
		return report.NewSurplusRule(ws.Config.Places, c.item).Lines()
	}
	p.cells = func(s policy.Surplus) []rich.Span {
		return []rich.Span{rich.Muted(s.List.String()), rich.Plain(s.Text)}
	}
	p.save = func(rules []policy.Surplus) { ws.ProposeEdits(p.Host, policy.DropTitle(rules), policy.Drop(rules)) }
	return p
}

// readSurplus lists the rules, with those ticked whose loss changes no verdict.
func readSurplus(_ context.Context, settings *config.Config) ([]choice[policy.Surplus], error) {
	var choices []choice[policy.Surplus]
	for _, surplus := range policy.Tidy(settings, policy.EditableFiles(settings)...) {
		choices = append(choices, choice[policy.Surplus]{item: surplus, ticked: surplus.Risk == policy.NoRisk})
	}
	return choices, nil
}
