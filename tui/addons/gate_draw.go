package addons

import (
	"cmp"
	"strconv"

	"ccdial/config/setup"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
	"ccdial/permit/gate"
	"ccdial/permit/gate/rule"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

const gateLabelWidth = 9

func fact(label string, value rich.Span) rich.Line {
	return rich.Line{rich.Label(label, gateLabelWidth), value}
}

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

	if len(p.gate.Rules) == 0 {
		widget.Notice(r, rich.Line{rich.Plain("No rules yet, so Claude Code decides every call.")},
			rich.Line{rich.Muted("Press a to add one, or l to make one from a logged call.")})
		return
	}
	list, details := r, screen.Region{}
	if r.Height >= 9 || widget.Wide(r) {
		list, details = widget.Split(r, 5)
	}
	p.list.Empty, p.list.Blurred = "No rule fits this filter.", p.trial.typing
	p.list.Draw(list, func(i int, row screen.Region) { p.drawRule(p.shown[i], row) })
	if selected := p.selected(); selected != nil {
		widget.Paragraphs(details, append(describe(selected), p.history(selected))...)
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
		return rich.Warning("Claude Code does not ask the gate yet. Press s to set it up.")
	case p.hook.Obstacles() != nil:
		return rich.Warning(rich.Capitalize(p.hook.Obstacles()[0]))
	}
	return nil
}

func (p *Rules) drawRule(r *gate.Rule, row screen.Region) {
	number := rich.Muted(strconv.Itoa(r.Number))
	widths := []int{len(strconv.Itoa(len(p.gate.Rules))), 5}
	if r.Err != nil {
		widget.Columns(row, widths[:1], number, rich.Bad("broken: "+secret.Mask(r.Err.Error())))
		return
	}
	action, title := DecisionSpan(r.Action.String()), rich.Plain(secret.Mask(r.Call()))
	if r.Name != "" {
		title.Text = secret.Mask(r.Name) + ": " + title.Text
	}
	if r.Off {
		action, title = rich.Muted(action.Text), rich.Muted(title.Text)
	}

	var right rich.Line
	narrow := row.Width < 56
	if p.trial.highlights(r) {
		title.Style.Attr |= rich.Reverse
		right = append(right, rich.Accent(" ◂ matches"))
		if narrow {
			right[0].Text = " ◂"
		}
	}
	if state := r.State(); state != "on" && (right == nil || !narrow) {
		right = append(right, rich.Warn(" "+state))
	}
	if matches := p.matches[r.ID()]; !narrow {
		last := "never"
		if matches.Count > 0 {
			last = human.Ago(matches.Last, p.ws.Now())
		}
		right = append(right, rich.Plain(text.PadLeft(human.Compact(matches.Count), 6)), rich.Muted(text.PadLeft(last, 11)))
	}
	left, _ := row.SplitLeft(widget.DrawRight(row, right))
	widget.Columns(left, widths, number, action, title)
}

func describe(r *gate.Rule) []rich.Line {
	if r.Err != nil {
		return []rich.Line{fact("Line", rich.Plain(strconv.Itoa(r.Saved.Line()))), fact("Fault", rich.Bad(secret.Mask(r.Err.Error())))}
	}
	pattern := fact("Pattern", rich.Muted("any call"))
	if r.Kind != rule.Any {
		pattern = fact(rich.Capitalize(string(r.Kind)), rich.Accent(secret.Mask(r.Pattern)))
	}
	action := fact("Action", DecisionSpan(r.Action.String()))
	switch {
	case r.Off && r.DryRun:
		action = append(action, rich.Muted(" (switched off, and in dry run)"))
	case r.Off:
		action = append(action, rich.Muted(" (switched off)"))
	case r.DryRun:
		action = append(action, rich.Muted(" (dry run: logged, not decided)"))
	}
	return []rich.Line{fact("Tool", rich.Plain(r.Tool)), pattern, fact("Folder", rich.Plain(cmp.Or(r.Cwd, "everywhere"))), action}
}

func (p *Rules) history(r *gate.Rule) rich.Line {
	switch matches := p.matches[r.ID()]; {
	case r.Err != nil:
		return nil
	case matches.Count == 0:
		return fact("Matched", rich.Muted("never"))
	default:
		return fact("Matched", rich.Plain(human.Count(matches.Count, "time")+", last "+human.Ago(matches.Last, p.ws.Now())))
	}
}
