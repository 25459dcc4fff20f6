package report

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"ccdial/claude/usage"
	"ccdial/config"
	"ccdial/doctor"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/permit/audit"
	"ccdial/permit/replay"
)

const (
	recentDays      = 7
	ProjectsHeading = "Recent projects, with their last 7 days"

	maxRecentProjects = 8
)

// Activity is the part of the status that takes reading transcripts and searching folders.
type Activity struct {
	Projects []RecentProject // the one used last comes first
	Unread   []string        // a sentence for each thing that the figures leave out

	steps  []Step
	places config.Places
}

// A RecentProject is a folder that sessions have started in, with its last seven days.
type RecentProject struct {
	Folder   string    `json:"folder"`
	Active   time.Time `json:"lastActive"`
	Problems *int      `json:"problems"` // in its own files; null if the folder is gone
	Prompts  int       `json:"prompts"`
	Needless int       `json:"avoidablePrompts"` // that a safe rule would stop
	Cost     *float64  `json:"cost"`             // null if nothing has a price

	Usage    usage.Totals     `json:"-"`
	Findings []doctor.Finding `json:"-"`
	health   doctor.Health
}

// ReadActivity starts no claude, and runs nothing of any project. It fails only if ctx is cancelled.
func ReadActivity(ctx context.Context, c *config.Config, now time.Time) (Activity, error) {
	history, err := usage.Load(ctx, usage.Locate(c.Places))
	if err != nil {
		return Activity{}, err
	}
	query := usage.Query{By: usage.Project, Zone: Clock(c, now).Zone, Prices: usage.PricesIn(c)}
	since, _, _ := usage.ParseDate(human.Count(recentDays, "day"), now.In(query.Zone))
	past, err := replay.ReadSince(ctx, c.ClaudeDir, since)
	if err != nil {
		return Activity{}, err
	}

	a := Activity{Projects: []RecentProject{}, places: c.Places}
	ever := history.Report(query).Rows
	slices.SortStableFunc(ever, func(a, b usage.Row) int { return b.End.Compare(a.End) })
	query.Since = since
	recent := history.Report(query)
	a.Unread = NewUsage(history, query, recent, c).Cautions()
	for _, row := range ever {
		if len(a.Projects) == maxRecentProjects || ctx.Err() != nil {
			break
		}
		p := RecentProject{Folder: row.Key, Active: row.End}
		p.examine(c)
		if p.Problems == nil && p.Active.Before(since) {
			continue
		}
		if i := slices.IndexFunc(recent.Rows, func(r usage.Row) bool { return r.Key == row.Key }); i >= 0 {
			p.Usage = recent.Rows[i].Totals
		}
		p.Cost = newUsageTotals(p.Usage).Cost
		prompts := past.Prompts(c, replay.Options{Project: p.Folder, Since: since})
		p.Prompts = prompts.Total
		p.Needless = promptsSaved(prompts)
		a.Projects = append(a.Projects, p)
	}
	a.steps = activitySteps(closableGaps(c), past.Prompts(c, replay.Options{Since: since}))
	return a, ctx.Err()
}

func (p *RecentProject) examine(c *config.Config) {
	if info, err := os.Stat(p.Folder); err != nil || !info.IsDir() {
		return
	}
	projects, _ := doctor.LoadProjects(c, []string{p.Folder}, config.AskNothing)
	if len(projects) == 0 {
		return
	}
	found, health := projects.Examine()
	p.health = health[0]
	p.Problems = new(p.health.Findings)
	// The user's own findings come first, and are not the project's.
	p.Findings = found.Findings[max(len(found.Findings)-p.health.Findings, 0):]
}

func promptsSaved(prompts replay.Prompts) (saved int) {
	for _, proposal := range prompts.Proposals {
		saved += proposal.Saves
	}
	return saved
}

func activitySteps(gaps int, prompts replay.Prompts) (steps []Step) {
	if gaps > 0 {
		steps = append(steps, Step{
			Kind:    AuditStep,
			Title:   "Close " + human.Count(gaps, "gap") + " in the permissions",
			Reason:  "Claude can do something here unasked: run any command, send data out, or read a secret.",
			Command: "ccdial audit",
		})
	}
	if saved := promptsSaved(prompts); saved > 0 {
		steps = append(steps, Step{
			Kind:    PromptsStep,
			Title:   "Stop " + human.Count(saved, "repeated prompt") + " a week",
			Reason:  "In the last 7 days you approved the same calls again and again. A safe rule can allow them.",
			Command: "ccdial prompts",
		})
	}
	return steps
}

// closableGaps counts the findings of an audit, but for those that a fix is known to leave.
func closableGaps(c *config.Config) int {
	found := audit.Run(c)
	if audit.IdleFix(c, found) != nil {
		return 0
	}
	count := 0
	for _, f := range found.Findings {
		if f.Kind == audit.Secret || audit.Editable(c, f) {
			count++
		}
	}
	return count
}

// Cells returns the project's health, prompts and cost.
func (p RecentProject) Cells() (health, prompts, cost rich.Span) {
	switch {
	case p.Problems == nil:
		health = rich.Muted("not found")
	case *p.Problems == 0:
		health = rich.Good("own files ok")
	default:
		health = rich.Bad(human.Count(*p.Problems, "problem"))
	}
	prompts = rich.Plain(human.Count(p.Prompts, "prompt"))
	if p.Prompts == 0 {
		prompts.Style = rich.MutedStyle
	}
	cost = rich.Plain(p.Usage.Dollars())
	if p.Usage.Responses == 0 {
		cost.Style = rich.MutedStyle
	}
	return health, prompts, cost
}

// Details says more of the project than its row does.
func (p RecentProject) Details(places config.Places, now time.Time) []rich.Line {
	health, prompts, cost := p.Cells()
	asked := rich.Line{prompts, rich.Muted(" for permission")}
	if p.Needless > 0 {
		asked = append(asked, rich.Muted(", of which a safe rule would stop "+human.Number(p.Needless)))
	}
	spent := rich.Line{cost}
	if p.Usage.CacheMissCost > 0 {
		spent = append(spent, rich.Muted(" · cache misses "+CostShare(p.Usage.CacheMissCost, p.Usage.Cost)))
	}
	if p.Usage.SubagentCost > 0 {
		spent = append(spent, rich.Muted(" · subagents "+CostShare(p.Usage.SubagentCost, p.Usage.Cost)))
	}
	if len(p.Findings) > 0 {
		health = healthWords(p.health)
	}
	facts := []rich.Fact{rich.NewFact("Health", health)}
	for _, f := range p.Findings {
		where := strings.TrimPrefix(FindingPlace(places, f), places.Tilde(p.Folder)+string(os.PathSeparator))
		facts = append(facts, rich.NewFact("", rich.Muted(where+": "), rich.Plain(f.Message)))
	}
	return rich.Facts(append(facts,
		rich.NewFact("Asked", asked...),
		rich.NewFact("Cost", spent...),
		rich.NewFact("Active", rich.Plain(human.Ago(p.Active, now))),
	)...)
}

func (a Activity) table(now time.Time) (rows []rich.Line) {
	for _, p := range a.Projects {
		health, prompts, cost := p.Cells()
		folder := rich.Plain(a.places.Tilde(p.Folder))
		active := rich.Muted(human.Ago(p.Active, now))
		rows = append(rows, rich.Row(folder, health, prompts.Right(), cost.Right(), active))
	}
	for _, caution := range a.Unread {
		rows = append(rows, rich.Warning(caution))
	}
	return rows
}
