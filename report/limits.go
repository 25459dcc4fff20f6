package report

import (
	"fmt"
	"time"

	"ccdial/claude"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
)

// Limits is how much of a plan's allowance is used.
type Limits struct {
	claude.Limits

	clock human.Clock
	now   time.Time
}

// NewLimits takes what Claude Code has said.
func NewLimits(limits claude.Limits, clock human.Clock, now time.Time) Limits {
	limits.Windows = List(limits.Windows)
	return Limits{limits, clock, now}
}

// Lines gives the gauges, or says that there are none.
func (l Limits) Lines() []rich.Line {
	if len(l.Windows) == 0 {
		return []rich.Line{rich.Textf("This account has no plan limits.")}
	}
	return l.Gauges(24)
}

// Gauges returns a line for each limit, with a gauge of some width.
func (l Limits) Gauges(width int) (lines []rich.Line) {
	const warnAt = 80 // percent

	nameWidth := 0
	for _, w := range l.Windows {
		nameWidth = max(nameWidth, text.Width(w.Name))
	}
	for _, w := range l.Windows {
		style := rich.AccentStyle
		if w.Percent >= warnAt {
			style = rich.WarnStyle
		}
		line := rich.Line{rich.Muted(text.Pad(w.Name, nameWidth+2))}
		line = append(line, rich.Gauge(w.Percent/100, width, style)...)
		line = append(line, rich.Plain(fmt.Sprintf(" %3.0f%% used", w.Percent)))
		if !w.ResetsAt.IsZero() {
			line = append(line, rich.Muted(" · resets "+l.clock.Stamp(w.ResetsAt, l.now)))
		}
		lines = append(lines, line)
	}
	return lines
}
