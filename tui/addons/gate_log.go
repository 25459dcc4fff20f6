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
	"ccdial/permit/gate/audit"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A search reaches the whole log, and shows this many of its newest results.
const maxGateEntries = 1000

// Log is the page that searches the approval log, and promotes calls to rules.
type Log struct {
	ws   *workspace.Workspace
	host widget.Host
	log  audit.Log

	entries []audit.Entry
	lines   int // of the log, when it was last searched
	err     error
	cancel  func() // set while a search is under way

	filter widget.Tabs
	search widget.Search
	list   widget.List
}

// NewLog returns the page.
func NewLog(ws *workspace.Workspace) *Log {
	p := &Log{ws: ws, log: audit.Log{StateDir: ws.Config.StateDir}, list: widget.List{Empty: "Reading the log…"}}
	p.filter = widget.Tabs{Names: []string{"All"}, OnChange: p.restart}
	for _, decision := range audit.Decisions {
		p.filter.Names = append(p.filter.Names, rich.Capitalize(decision))
	}
	p.search.OnChange = p.restart
	return p
}

func (p *Log) Title() string { return "Approval log" }

func (p *Log) Start(host widget.Host) {
	p.host = host
	widget.Every(host, refreshInterval, func() {
		if p.cancel == nil {
			p.find(p.lines)
		}
	})
	p.restart()
}

func (p *Log) restart() {
	if p.cancel != nil {
		p.cancel()
	}
	p.find(0)
}

// find searches the lines after a given one, and puts what it finds on top.
func (p *Log) find(after int) {
	query := audit.Query{Words: strings.Fields(p.search.Text()), After: after, Limit: maxGateEntries}
	if p.filter.Index > 0 {
		query.Decision = audit.Decisions[p.filter.Index-1]
	}
	p.cancel = widget.Go(p.host, func(ctx context.Context) (audit.Found, error) { return p.log.Find(ctx, query) },
		func(found audit.Found, err error) {
			selected := 0
			if after > 0 && found.Lines >= after {
				if len(p.entries) > 0 {
					selected = p.list.Index() + len(found.Entries)
				}
				found.Entries = append(found.Entries, p.entries...)
			}
			p.entries, p.lines, p.err, p.cancel = slices.Clip(found.Entries), found.Lines, err, nil
			p.list.SetLen(len(p.entries))
			p.list.Select(selected)
			if p.list.Empty = "No call matches."; found.Lines == 0 {
				p.list.Empty = "No call has been logged yet."
			}
		})
}

func (p *Log) Keys() []widget.Binding {
	if p.search.Active {
		return p.search.Keys()
	}
	return slices.Concat([]widget.Binding{
		widget.Key("p", "promote to a rule", p.promote).When(len(p.entries) > 0),
		widget.Key("enter space", "whole call", func() {
			entry := p.entries[p.list.Index()]
			p.host.Push(&widget.Message{Heading: "Call " + strconv.Itoa(entry.Number), Body: p.details(entry)})
		}).When(len(p.entries) > 0),
	}, p.search.Keys(), p.filter.Keys("filter"), p.list.Keys())
}

func (p *Log) promote() {
	r, err := gate.Promote(p.entries[p.list.Index()])
	dialog := &ruleForm{ws: p.ws, parent: p.host, start: r}
	if err != nil {
		dialog.intro = []rich.Line{rich.Warning(rich.Capitalize(err.Error()) + ". Put a * for that part, and match as a glob.")}
	}
	p.host.Push(dialog)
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
	if r = widget.Rule(r); p.err != nil {
		widget.Notice(r, rich.Failure(p.ws.Explain(p.err).Error()))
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
		left, _ := row.SplitLeft(widget.DrawRight(row, right))
		widget.Columns(left, []int{5}, DecisionSpan(entry.Decision), rich.Plain(entry.Call()))
	})
	if len(p.entries) > 0 {
		widget.Paragraphs(details, p.details(p.entries[p.list.Index()])...)
	}
}

func (p *Log) details(entry audit.Entry) []rich.Line {
	reason := cmp.Or(entry.Reason, "no rule applied, so Claude Code decided")
	when := entry.Time.In(p.ws.Now().Location()).Format(time.DateTime)
	return []rich.Line{
		append(fact("Decision", DecisionSpan(entry.Decision)), rich.Plain(": "+reason)),
		fact("Folder", rich.Plain(p.ws.Config.Tilde(entry.Cwd))),
		append(fact("When", rich.Plain(when)), rich.Muted("  session "+entry.Session)),
		fact("Call", rich.Plain(entry.Call())),
	}
}
