package addons

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/permit/gate"
	"ccdial/permit/gate/approvals"
	"ccdial/permit/replay"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A search reaches the whole log, and shows this many of its newest results.
const maxGateEntries = 1000

// Log is the page that searches the gate log, and promotes calls to rules.
type Log struct {
	ws   *workspace.Workspace
	host widget.Host
	log  approvals.Log

	entries  []approvals.Entry
	found    widget.Loader[approvals.Found] // the last search
	answered widget.Loader[[]approvals.Entry]

	filter widget.Tabs
	search widget.Search
	list   widget.List
}

// NewLog returns the page.
func NewLog(ws *workspace.Workspace) *Log {
	p := &Log{ws: ws, log: approvals.Log{StateDir: ws.Config.StateDir}}
	p.list.Empty = "Reading the log…"
	p.filter = widget.Tabs{Names: []string{"All"}, OnChange: p.restart}
	for _, decision := range approvals.Decisions {
		p.filter.Names = append(p.filter.Names, rich.Capitalize(decision))
	}
	p.search.OnChange = p.restart
	return p
}

func (p *Log) Title() string { return "Gate log" }

func (p *Log) Start(host widget.Host) {
	p.host = host
	widget.Every(host, refreshInterval, func() {
		if !p.found.Loading() {
			p.find(p.found.Value.Lines)
		}
	})
	p.restart()
}

func (p *Log) restart() { p.find(0) }

// find searches the lines after a given one.
func (p *Log) find(after int) {
	query := approvals.Query{Words: strings.Fields(p.search.Text()), After: after, Limit: maxGateEntries}
	if p.filter.Index > 0 {
		query.Decision = approvals.Decisions[p.filter.Index-1]
	}
	search := func(ctx context.Context) (approvals.Found, error) { return p.log.Find(ctx, query) }
	p.found.Load(p.host, search, func() {
		if p.found.Err == nil {
			p.show(p.found.Value, after)
			p.findAnswers(after == 0)
		}
	})
}

// findAnswers looks in the transcripts for the answers to all calls, or to those that may just
// have got one.
func (p *Log) findAnswers(all bool) {
	const maxWait = 10 * time.Minute
	if !all && p.answered.Loading() {
		return
	}
	open := slices.DeleteFunc(slices.Clone(p.entries), func(entry approvals.Entry) bool {
		return entry.Answer != "" || (!all && p.ws.Now().Sub(entry.Time) > maxWait)
	})
	claudeDir := p.ws.Config.ClaudeDir
	p.answered.Load(p.host, func(ctx context.Context) ([]approvals.Entry, error) {
		replay.FillAnswers(ctx, claudeDir, open)
		return open, nil
	}, func() {
		answers := map[int]approvals.Answer{}
		for _, entry := range p.answered.Value {
			answers[entry.Number] = entry.Answer
		}
		for i, entry := range p.entries {
			p.entries[i].Answer = cmp.Or(entry.Answer, answers[entry.Number])
		}
	})
}

// show puts newer calls on top, and keeps the selection on its call. The result
// of a new search, or of a log that has been started afresh, replaces the list.
func (p *Log) show(found approvals.Found, after int) {
	if after == 0 || found.Lines < after {
		p.entries = nil
	}
	selected := 0
	if len(p.entries) > 0 {
		selected = p.list.Index() + len(found.Entries)
	}
	p.entries = slices.Concat(found.Entries, p.entries)
	p.list.SetLen(len(p.entries))
	p.list.Select(selected)
	p.list.Empty = report.NoGateCalls(found)
}

func (p *Log) Keys() []widget.Binding {
	if p.search.Active {
		return p.search.Keys()
	}
	return slices.Concat([]widget.Binding{
		widget.Key("p", "promote to a rule", p.promote).When(len(p.entries) > 0),
		widget.Key("enter", "view details", p.view).When(len(p.entries) > 0),
		widget.Key("v space", "", p.view).When(len(p.entries) > 0),
	}, p.search.Keys(), p.filter.Keys("filter"), p.list.Keys())
}

func (p *Log) promote() {
	r, err := gate.Of(p.ws.Config).Promote(p.entries[p.list.Index()])
	var intro []rich.Line
	if err != nil {
		const advice = ". Put a * for that part, and match as a glob."
		intro = []rich.Line{rich.Warning(rich.Capitalize(err.Error()) + advice)}
	}
	ruleForm{ws: p.ws, host: p.host, start: r}.open(intro)
}

func (p *Log) view() {
	entry := p.entries[p.list.Index()]
	p.host.Push(&widget.Message{Heading: "Call " + strconv.Itoa(entry.Number), Body: p.details(entry)})
}

func (p *Log) Draw(r screen.Region) {
	chips, r := r.SplitTop(1)
	p.filter.Draw(chips)
	line, r := r.SplitTop(1)
	counter := p.list.Counter()
	if len(p.entries) >= maxGateEntries {
		counter += "+"
	}
	p.search.Draw(line, counter)
	r = widget.Rule(r)
	if p.found.Err != nil {
		widget.Notice(r, rich.Failure(p.ws.Explain(p.found.Err).Error()))
		return
	}

	if len(p.entries) == 0 {
		widget.Notice(r, rich.Line{rich.Muted(p.list.Empty)})
		return
	}
	list, details := widget.Split(r, 5)
	p.list.Blurred = p.search.Active
	p.list.Draw(list, func(i int, row screen.Region) {
		entry := p.entries[i]
		right := rich.Line{rich.Muted(" " + human.Ago(entry.Time, p.ws.Now()))}
		if entry.DryRun != "" {
			right = slices.Insert(right, 0, rich.Warn(" would "+entry.DryRun+" "))
		}
		if answer := report.GateAnswer(entry); answer != "" {
			right = slices.Insert(right, 0, rich.Muted(" "+answer+" "))
		}
		left, _ := row.SplitLeft(widget.DrawRight(row, right))
		widget.Columns(left, []int{len("allow")}, report.GateDecision(entry.Decision), rich.Plain(entry.Call()))
	})
	widget.Paragraphs(details, p.details(p.entries[p.list.Index()])...)
}

func (p *Log) details(entry approvals.Entry) []rich.Line {
	return report.GateCallLines(entry, p.ws.Config.Places, p.ws.Now().Location())
}
