package gate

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

const labelWidth = 9

func fact(label string, value widget.Span) widget.Line {
	return widget.Line{widget.Label(label, labelWidth), value}
}

func (p *Rules) Draw(r screen.Region) {
	if notice := p.notice(); notice != nil && !p.trial.open() {
		r = widget.Paragraphs(r, notice)
	}
	chips, r := r.SplitTop(1)
	chips, _ = chips.SplitLeft(widget.Line{widget.Muted(" " + p.list.Counter())}.DrawRight(chips))
	p.filter.Draw(chips)
	if p.trial.open() {
		r = p.trial.draw(r)
	}
	r = widget.Rule(r)

	if len(p.gate.Rules) == 0 {
		widget.Notice(r, widget.Line{widget.Plain("No rules yet, so Claude Code decides every call.")},
			widget.Line{widget.Muted("Press a to add one, or l to make one from a logged call.")})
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
func (p *Rules) notice() widget.Line {
	switch {
	case p.gate.Off:
		return widget.Warning("The gate is off: no rule decides, not even a deny. Press x to turn it on.")
	case p.gate.Err != nil:
		return widget.Failure("Every call asks until this is fixed: " + p.ws.Explain(p.gate.Err).Error())
	case p.hook.State == setup.Missing:
		return widget.Warning("Claude Code does not ask the gate yet. Press s to set it up.")
	case p.hook.Obstacles() != nil:
		return widget.Warning(widget.Capitalize(p.hook.Obstacles()[0]))
	}
	return nil
}

func (p *Rules) drawRule(r *gate.Rule, row screen.Region) {
	number := widget.Muted(strconv.Itoa(r.Number))
	widths := []int{len(strconv.Itoa(len(p.gate.Rules))), 5}
	if r.Err != nil {
		widget.Columns(row, widths[:1], number, widget.Bad("broken: "+secret.Mask(r.Err.Error())))
		return
	}
	action, title := DecisionSpan(r.Action.String()), widget.Plain(secret.Mask(r.Call()))
	if r.Name != "" {
		title.Text = secret.Mask(r.Name) + ": " + title.Text
	}
	if r.Off {
		action, title = widget.Muted(action.Text), widget.Muted(title.Text)
	}

	var right widget.Line
	narrow := row.Width < 56
	if p.trial.highlights(r) {
		title.Style.Attr |= rich.Reverse
		right = append(right, widget.Accent(" ◂ matches"))
		if narrow {
			right[0].Text = " ◂"
		}
	}
	if state := r.State(); state != "on" && (right == nil || !narrow) {
		right = append(right, widget.Warn(" "+state))
	}
	if matches := p.matches[r.ID()]; !narrow {
		last := "never"
		if matches.Count > 0 {
			last = human.Ago(matches.Last, p.ws.Now())
		}
		right = append(right, widget.Plain(text.PadLeft(human.Compact(matches.Count), 6)), widget.Muted(text.PadLeft(last, 11)))
	}
	left, _ := row.SplitLeft(right.DrawRight(row))
	widget.Columns(left, widths, number, action, title)
}

func describe(r *gate.Rule) []widget.Line {
	if r.Err != nil {
		return []widget.Line{fact("Line", widget.Plain(strconv.Itoa(r.Saved.Line()))), fact("Fault", widget.Bad(secret.Mask(r.Err.Error())))}
	}
	pattern := fact("Pattern", widget.Muted("any call"))
	if r.Kind != rule.Any {
		pattern = fact(widget.Capitalize(string(r.Kind)), widget.Accent(secret.Mask(r.Pattern)))
	}
	action := fact("Action", DecisionSpan(r.Action.String()))
	switch {
	case r.Off && r.DryRun:
		action = append(action, widget.Muted(" (switched off, and in dry run)"))
	case r.Off:
		action = append(action, widget.Muted(" (switched off)"))
	case r.DryRun:
		action = append(action, widget.Muted(" (dry run: logged, not decided)"))
	}
	return []widget.Line{fact("Tool", widget.Plain(r.Tool)), pattern, fact("Folder", widget.Plain(cmp.Or(r.Cwd, "everywhere"))), action}
}

func (p *Rules) history(r *gate.Rule) widget.Line {
	switch matches := p.matches[r.ID()]; {
	case r.Err != nil:
		return nil
	case matches.Count == 0:
		return fact("Matched", widget.Muted("never"))
	default:
		return fact("Matched", widget.Plain(human.Count(matches.Count, "time")+", last "+human.Ago(matches.Last, p.ws.Now())))
	}
}
