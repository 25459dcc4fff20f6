package cli

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/permit"
	"ccdial/permit/gate"
	"ccdial/permit/gate/audit"
	"ccdial/tui/addons"
)

type gateRuleJSON struct {
	Number    int         `json:"number"`
	Name      string      `json:"name"`
	Tool      string      `json:"tool"`
	Kind      string      `json:"kind"`
	Pattern   string      `json:"pattern"`
	Cwd       string      `json:"cwd"`
	Action    permit.List `json:"action"`
	State     string      `json:"state"`
	Matches   int         `json:"matches"`
	LastMatch time.Time   `json:"lastMatch,omitzero"`
}

func gateList(c *call) error {
	g, err := c.gate()
	if err != nil {
		return err
	}
	summary, err := g.Log().Summarise()
	if err != nil {
		c.warn("matches cannot be counted: %v", err)
	}
	list := []gateRuleJSON{}
	rows := []rich.Line{heading("#", "ACTION", "STATE", "TOOL", "KIND", "PATTERN", "FOLDER", "MATCHES", "LAST", "NAME")}
	for _, r := range g.Filter(cmp.Or(c.value("filter"), "all")) {
		number := rich.Accent(strconv.Itoa(r.Number))
		if r.Err != nil {
			rows = append(rows, rich.Line{number, rich.Bad("broken")})
			continue
		}
		matches, last := summary.Rules[r.ID()], "never"
		if matches.Count > 0 {
			last = human.Ago(matches.Last, c.Now())
		}
		shown := gateRuleJSON{
			r.Number, c.shownText(r.Name), r.Tool, cmp.Or(string(r.Kind), "any"), c.shownText(r.Pattern), r.Cwd,
			r.Action, r.State(), matches.Count, matches.Last,
		}
		list = append(list, shown)
		rows = append(rows, rich.Line{
			number, addons.DecisionSpan(r.Action.String()), rich.Plain(shown.State), rich.Plain(r.Tool),
			rich.Muted(shown.Kind), rich.Plain(shown.Pattern), rich.Plain(r.Cwd),
			rich.Plain(human.Number(matches.Count)), rich.Muted(last), rich.Plain(shown.Name),
		})
	}

	switch {
	case c.has("json"):
		return cmp.Or(c.printJSON(struct {
			Enabled bool           `json:"enabled"`
			Rules   []gateRuleJSON `json:"rules"`
		}{!g.Off, list}), g.Err)
	case len(rows) > 1:
		c.printTable(withoutEmptyColumns(rows)...)
	case g.Rules != nil:
		c.printf("No rule fits that filter.")
	case g.Err == nil:
		c.printf("There are no auto-approval rules. Add one with ccdial gate add, or ccdial gate promote.")
	}
	c.warnIfGateIdle(g)
	return g.Err
}

func heading(names ...string) (row rich.Line) {
	for _, name := range names {
		row = append(row, rich.Muted(name))
	}
	return row
}

// withoutEmptyColumns drops the columns that have nothing under their heading.
func withoutEmptyColumns(rows []rich.Line) []rich.Line {
	kept := make([]rich.Line, len(rows))
	for column := range rows[0] {
		if !slices.ContainsFunc(rows[1:], func(row rich.Line) bool { return column < len(row) && row[column].Text != "" }) {
			continue
		}
		for i, row := range rows {
			if column < len(row) {
				kept[i] = append(kept[i], row[column])
			}
		}
	}
	return kept
}

type verdictJSON struct {
	Decision gate.Decision `json:"decision"`
	Reason   string        `json:"reason"`
	Rule     string        `json:"rule,omitempty"`
	Numbers  []int         `json:"numbers"`
	DryRun   *verdictJSON  `json:"dryRun,omitempty"`
}

func newVerdictJSON(verdict gate.Verdict) *verdictJSON {
	v := &verdictJSON{Decision: verdict.Decision, Reason: verdict.Reason, Numbers: []int{}}
	for _, r := range verdict.Rules {
		v.Rule, v.Numbers = cmp.Or(v.Rule, secret.Mask(r.Title())), append(v.Numbers, r.Number)
	}
	if verdict.DryRun != nil {
		v.DryRun = newVerdictJSON(*verdict.DryRun)
	}
	return v
}

func gateTest(c *call) error {
	places, err := c.places()
	if err != nil {
		return err
	}
	call, err := gate.ParseCall(typedCall(c.args), places.Dir)
	if err != nil {
		return usageError(err.Error())
	}
	g := gate.Load(places)
	verdict := g.Decide(call)
	if c.has("json") {
		return cmp.Or(c.printJSON(newVerdictJSON(verdict)), g.Err)
	}
	c.printLines(addons.VerdictLines(verdict)...)
	if g.Err != nil {
		return failed
	}
	return nil
}

func gateLog(c *call) error {
	limit, err := c.limit()
	if err != nil {
		return err
	}
	g, err := c.gate()
	if err != nil {
		return err
	}
	found, err := g.Log().Find(context.Background(), audit.Query{Words: c.args, Decision: c.value("decision"), Limit: limit})
	entries := found.Entries
	slices.Reverse(entries)
	switch {
	case err != nil:
		return err
	case c.has("json"):
		return c.printJSON(map[string][]audit.Entry{"entries": entries})
	case len(entries) == 0 && (len(c.args) > 0 || c.has("decision")):
		c.printf("No logged call matches.")
	case len(entries) == 0:
		c.printf("No call has been logged yet.")
		c.warnIfGateIdle(g)
	}
	var rows []rich.Line
	for _, entry := range entries {
		rows = append(rows, rich.Line{
			rich.Accent(strconv.Itoa(entry.Number)), rich.Muted(entry.Time.Local().Format("2006-01-02 15:04")),
			addons.DecisionSpan(entry.Decision), rich.Plain(entry.Call()), rich.Muted(entry.Reason),
		})
	}
	c.printTable(rows...)
	return nil
}
