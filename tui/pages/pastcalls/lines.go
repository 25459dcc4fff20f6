package pastcalls

import (
	"fmt"
	"strings"

	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/text"
	"ccdial/permit/replay"
	"ccdial/tui/widget"
)

const countWidth = 7

// Lines lays a report out, for this page and for the check command. Unless all
// is set, it lists only the first few calls of each kind, cut to about a width.
func Lines(r replay.Report, places config.Places, width int, all bool) []widget.Line {
	lines := []widget.Line{{widget.Plain(headline(r))}}
	for _, kind := range [...]struct {
		title  string
		groups []replay.Group
	}{
		{"Prompts that would go", r.PromptsGone}, {"Would newly be allowed", r.NewlyAllowed},
		{"Would newly prompt", r.NewlyAsked}, {"Would newly be denied", r.NewlyDenied},
	} {
		if len(kind.groups) > 0 {
			lines = append(lines, groupLines(kind.title, kind.groups, width, all)...)
		}
	}
	if len(lines) == 1 && r.Calls > 0 {
		lines = append(lines, widget.Line{widget.Good("Nothing would go differently.")})
	}

	if len(r.Suggestions) > 0 {
		lines = append(lines, nil, widget.Line{widget.Strong("Allow rules that would have saved the most prompts")})
	}
	for _, s := range r.Suggestions {
		line := widget.Line{count(s.Saves), widget.Accent(strings.Join(s.Rules, " + "))}
		if s.Project != "" && s.Project != places.Dir {
			line = append(line, widget.Muted("  in "+places.Tilde(s.Project)))
		}
		lines = append(lines, line)
	}

	if r.Skipped > 0 {
		lines = append(lines, nil, widget.Line{widget.Muted("Skipped " + human.Count(r.Skipped, "unreadable line") + ".")})
	}
	for _, failure := range r.Unreadable {
		lines = append(lines, widget.Warning("Not read: "+failure))
	}
	return lines
}

func headline(r replay.Report) string {
	if r.Calls == 0 {
		return "There are no past tool calls to replay."
	}
	against := "against today's rules"
	if r.OnTrial {
		against = "with and without the change"
	}
	return fmt.Sprintf("Replayed %s %s. You answered %s and refused %s.",
		human.Count(r.Calls, "call"), against, human.Count(r.Prompts, "prompt"), human.Number(r.Refused))
}

func count(n int) widget.Span {
	return widget.Span{Text: text.PadLeft(human.Number(n), countWidth) + "  ", Hang: true}
}

func groupLines(title string, groups []replay.Group, width int, all bool) []widget.Line {
	const few = 8

	total := 0
	for _, g := range groups {
		total += g.Count
	}
	lines := []widget.Line{nil, {widget.Strong(title + ": " + human.Number(total))}}
	for i, g := range groups {
		if i >= few && g.Refused == 0 && !all {
			return append(lines, widget.Line{widget.Muted(fmt.Sprintf("%*s  and %s more", countWidth, "", human.Number(total)))})
		}
		total -= g.Count
		var remark widget.Span
		if g.Refused == 1 {
			remark = widget.Warn("  ! you refused this once")
		} else if g.Refused > 1 {
			remark = widget.Warn("  ! you refused this " + human.Count(g.Refused, "time"))
		} else if g.Rule != "" && g.Rule != g.Call {
			remark = widget.Muted("  by " + text.Cut(g.Rule, width/3))
		}
		call := g.Call
		if !all {
			call = text.Cut(call, max(width-countWidth-2-text.Width(remark.Text), width/2))
		}
		lines = append(lines, widget.Line{count(g.Count), widget.Plain(call), remark})
	}
	return lines
}
