package addons

import (
	"strconv"

	"ccdial/config/setup"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/permit/gate"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

const (
	ruleDetailRows = 5
	minRowsToSplit = 9  // below this, a narrow page shows no details
	minWideRuleRow = 56 // columns; a narrower row leaves out the matches
)

func (p *Rules) Draw(r screen.Region) {
	if notice := p.notice(); notice != nil && !p.trial.open() {
		r = widget.Paragraphs(r, notice)
	}
	chips, r := r.SplitTop(1)
	chips, _ = chips.SplitLeft(widget.DrawRight(chips, rich.Line{rich.Muted(" " + p.list.Counter())}))
	p.filter.Draw(chips)
	if p.trial.open() {
		r = p.trial.draw(r)
	}
	r = widget.Rule(r)

	if len(p.gate.Rules) == 0 && p.gate.Err != nil {
		return // the notice says why there are none
	}
	if len(p.gate.Rules) == 0 {
		widget.Notice(r, rich.Line{rich.Plain("No rules yet, so Claude Code decides every call.")},
			rich.Line{rich.Muted("Press a to add one, or l to make one from a logged call.")})
		return
	}
	list := r
	details := screen.Region{}
	if r.Height >= minRowsToSplit || widget.Wide(r) {
		list, details = widget.Split(r, ruleDetailRows)
	}
	p.list.Empty = "No rule fits this filter."
	p.list.Blurred = p.trial.typing
	p.list.Draw(list, func(i int, row screen.Region) { p.drawRule(p.shown[i], row) })
	if selected := p.selected(); selected != nil {
		widget.Paragraphs(details, p.describe(selected).Lines()...)
	}
}

// notice says why the rules below do not decide, if they do not.
func (p *Rules) notice() rich.Line {
	switch {
	case p.gate.Off:
		return rich.Warning("The gate is off: no rule decides, not even a deny. Press x to turn it on.")
	case p.gate.Err != nil:
		return rich.Failure("Every call asks until this is fixed: " + p.ws.Explain(p.gate.Err).Error())
	case p.hook.State == setup.Missing:
		return rich.Warning("Claude Code does not ask the gate yet. Press i to install it.")
	case p.hook.Obstacles() != nil:
		return rich.Warning(rich.Capitalize(p.hook.Obstacles()[0]))
	case p.lock != "":
		return rich.Warning("Allow rules decide nothing, as " + p.lock + ".")
	}
	return nil
}

func (p *Rules) describe(r *gate.Rule) report.GateRule {
	return report.NewGateRule(r, p.summary.Value, p.ws.Now())
}

func (p *Rules) drawRule(r *gate.Rule, row screen.Region) {
	number := rich.Muted(strconv.Itoa(r.Number))
	widths := []int{len(strconv.Itoa(len(p.gate.Rules))), len("allow")}
	if r.Err != nil {
		widget.Columns(row, widths[:1], number, rich.Bad("broken: "+r.Err.Error()))
		return
	}
	action := report.GateDecision(r.Action.String())
	title := rich.Plain(r.Call())
	if r.Name != "" {
		title.Text = r.Name + ": " + title.Text
	}
	if r.Off {
		action.Style = rich.MutedStyle
		title.Style = rich.MutedStyle
	}
	if p.trial.highlights(r) {
		title.Style.Attr |= rich.Reverse
	}
	left, _ := row.SplitLeft(widget.DrawRight(row, p.marks(r, row.Width < minWideRuleRow)))
	widget.Columns(left, widths, number, action, title)
}

// marks returns the right end of a rule's row.
func (p *Rules) marks(r *gate.Rule, narrow bool) (marks rich.Line) {
	if p.trial.highlights(r) {
		if narrow {
			return rich.Line{rich.Accent(" ◂")}
		}
		marks = append(marks, rich.Accent(" ◂ matches"))
	}
	if r.State() != "on" {
		marks = append(marks, rich.Warn(" "+r.State()))
	}
	if narrow {
		return marks
	}
	described := p.describe(r)
	count := text.PadLeft(human.Compact(described.Matches), 6)
	return append(marks, rich.Plain(count), rich.Muted(text.PadLeft(described.LastMatched(), 11)))
}
