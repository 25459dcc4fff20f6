package permissions

import (
	"fmt"
	"strings"

	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/permit/replay"
)

const countWidth = 7

// PastCallLines lays a report out, for this page and for the check command. Unless all
// is set, it lists only the first few calls of each kind, cut to about a width.
func PastCallLines(r replay.Report, places config.Places, width int, all bool) []rich.Line {
	lines := []rich.Line{{rich.Plain(headline(r))}}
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
		lines = append(lines, rich.Line{rich.Good("Nothing would go differently.")})
	}

	if len(r.Suggestions) > 0 {
		lines = append(lines, nil, rich.Line{rich.Strong("Allow rules that would have saved the most prompts")})
	}
	for _, s := range r.Suggestions {
		line := rich.Line{count(s.Saves), rich.Accent(strings.Join(s.Rules, " + "))}
		if s.Project != "" && s.Project != places.Dir {
			line = append(line, rich.Muted("  in "+places.Tilde(s.Project)))
		}
		lines = append(lines, line)
	}

	if r.Skipped > 0 {
		lines = append(lines, nil, rich.Line{rich.Muted("Skipped " + human.Count(r.Skipped, "unreadable line") + ".")})
	}
	for _, failure := range r.Unreadable {
		lines = append(lines, rich.Warning("Not read: "+failure))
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

func count(n int) rich.Span {
	return rich.Span{Text: text.PadLeft(human.Number(n), countWidth) + "  ", Hang: true}
}

func groupLines(title string, groups []replay.Group, width int, all bool) []rich.Line {
	const few = 8

	total := 0
	for _, g := range groups {
		total += g.Count
	}
	lines := []rich.Line{nil, {rich.Strong(title + ": " + human.Number(total))}}
	for i, g := range groups {
		if i >= few && g.Refused == 0 && !all {
			return append(lines, rich.Line{rich.Muted(fmt.Sprintf("%*s  and %s more", countWidth, "", human.Number(total)))})
		}
		total -= g.Count
		var remark rich.Span
		if g.Refused == 1 {
			remark = rich.Warn("  ! you refused this once")
		} else if g.Refused > 1 {
			remark = rich.Warn("  ! you refused this " + human.Count(g.Refused, "time"))
		} else if g.Rule != "" && g.Rule != g.Call {
			remark = rich.Muted("  by " + text.Cut(g.Rule, width/3))
		}
		call := g.Call
		if !all {
			call = text.Cut(call, max(width-countWidth-2-text.Width(remark.Text), width/2))
		}
		lines = append(lines, rich.Line{count(g.Count), rich.Plain(call), remark})
	}
	return lines
}
