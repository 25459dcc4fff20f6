package report

import (
	"fmt"

	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/permit/replay"
)

// A Replay says what would go differently for the tool calls of past sessions.
type Replay struct {
	replay.Report
	All bool `json:"-"` // list every call in full, and not only the first few of each kind

	places config.Places
}

// NewReplay words a report for someone who stands in the folder of places.
func NewReplay(r replay.Report, places config.Places) Replay {
	return Replay{Report: r, places: places}
}

func (r Replay) Lines() []rich.Line {
	lines := []rich.Line{{rich.Plain(r.headline())}}
	lines = append(lines, r.groupLines("Prompts that would go", r.PromptsGone)...)
	lines = append(lines, r.groupLines("Would newly be allowed", r.NewlyAllowed)...)
	lines = append(lines, r.groupLines("Would newly prompt", r.NewlyAsked)...)
	lines = append(lines, r.groupLines("Would newly be denied", r.NewlyDenied)...)
	if len(lines) == 1 && r.Calls > 0 {
		lines = append(lines, rich.Line{rich.Good("Nothing would go differently.")})
	}
	lines = append(lines, r.suggestionLines()...)
	return append(lines, Unread{r.Skipped, r.Unreadable}.lines()...)
}

func (r Replay) headline() string {
	if r.Calls == 0 {
		return "There are no past tool calls to replay."
	}
	against := "against today's rules"
	if r.OnTrial {
		against = "with and without the change"
	}
	return fmt.Sprintf("Replayed %s %s. You answered %s, %s with no.",
		human.Count(r.Calls, "call"), against, human.Count(r.Prompts, "prompt"), human.Number(r.Refused))
}

func (r Replay) groupLines(title string, groups []replay.Group) []rich.Line {
	const (
		few       = 8
		callWidth = 48
	)
	if len(groups) == 0 {
		return nil
	}
	left := 0
	for _, g := range groups {
		left += g.Count
	}
	lines := []rich.Line{nil, {rich.Strong(title + ": " + human.Number(left))}}
	for i, g := range groups {
		if i >= few && g.Refused == 0 && !r.All {
			more := rich.Muted("and " + human.Number(left) + " more")
			return append(lines, rich.Row(rich.Span{}, rich.Span{}, more))
		}
		left -= g.Count
		call := rich.Plain(g.Call)
		if !r.All {
			call = call.Max(callWidth)
		}
		count := rich.Plain(human.Number(g.Count)).Right()
		lines = append(lines, rich.Row(rich.Span{}, count, call, groupRemark(g)))
	}
	return lines
}

func groupRemark(g replay.Group) rich.Span {
	switch {
	case g.Refused == 1:
		return rich.Warn("! you refused this once")
	case g.Refused > 1:
		return rich.Warn("! you refused this " + human.Count(g.Refused, "time"))
	case g.Rule != "" && g.Rule != g.Call:
		return rich.Muted("by " + g.Rule)
	}
	return rich.Span{}
}

// suggestionLines leaves the rules themselves to the prompts command, which can also save them.
func (r Replay) suggestionLines() []rich.Line {
	if len(r.Suggestions) == 0 {
		return nil
	}
	const words = "Safe rules would stop some of the prompts. To see them"
	return []rich.Line{nil, rich.Advice(words, "ccdial prompts")}
}
