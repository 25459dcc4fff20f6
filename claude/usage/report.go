package usage

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"ccdial/config/schema"
)

// A Query selects responses and says how to group them.
type Query struct {
	By     Grouping
	Zone   *time.Location
	Prices Prices

	// Since is the first moment that counts, and Until the first that does not.
	// Either may be zero.
	Since, Until time.Time

	// Each of these that is not empty must match. A model matches by its name in any
	// spelling or by its family, and a session by the start of its id.
	Model, Project, Branch, Session string
}

// A Row totals one group.
type Row struct {
	Key     string // a date, a model's id, a directory, a branch or a session's id
	Project string // of a branch or a session

	// Start and End bound a span of time. For other groups they are the times
	// of the first and last response.
	Start, End time.Time

	Models []string
	Shares []Share
	Totals
}

// A Share is one model's part of some totals. In a list, the dearest comes first.
type Share struct {
	Model string // its ModelName
	Totals
}

// shareOf returns the index of a model's share, which it adds if need be.
func shareOf(shares *[]Share, model string) int {
	index := slices.IndexFunc(*shares, func(s Share) bool { return s.Model == model })
	if index < 0 {
		index = len(*shares)
		*shares = append(*shares, Share{Model: model})
	}
	return index
}

func dearestFirst(a, b Totals) int {
	return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(b.Tokens(), a.Tokens()))
}

func sortShares(shares []Share) {
	slices.SortStableFunc(shares, func(a, b Share) int { return dearestFirst(a.Totals, b.Totals) })
}

// A Report answers a query. Spans of time are in order, and other rows come
// with the dearest first.
type Report struct {
	Rows     []Row
	Total    Totals
	Shares   []Share
	Unpriced []string // the models that have no price

	// Estimated holds, for each model whose cost is an estimate, the model whose prices stand in.
	Estimated map[string]string
}

// Narrow returns the query for the responses in one of q's rows.
func (q Query) Narrow(row Row) Query {
	switch q.By {
	case Model:
		q.Model = row.Key
	case Project:
		q.Project = row.Key
	case Branch:
		q.Project = row.Project
		q.Branch = row.Key
	case Session:
		q.Session = row.Key
	default:
		if row.Start.After(q.Since) {
			q.Since = row.Start
		}
		if q.Until.IsZero() || row.End.Before(q.Until) {
			q.Until = row.End
		}
	}
	return q
}

// A sourceState is what a report works out once for each source.
type sourceState struct {
	resolved, selected bool
	rate               *rate // nil if there is no price
	row                int   // plus one: the row that its last response went to
	share              int   // of that row
}

// A tally is a report in the making.
type tally struct {
	Query
	history *History
	report  Report
	rows    []Row
	rowOf   map[[2]string]int
	rates   map[source]*rate  // by the fields that bear on the price
	names   map[string]string // of models, by their ids
	blocks  []int64
}

// Report totals the responses that q selects.
func (h *History) Report(q Query) Report {
	t := tally{Query: q, history: h, rowOf: map[[2]string]int{}, rates: map[source]*rate{}}
	t.names = map[string]string{}
	t.report.Estimated = map[string]string{}
	if q.By == Block {
		t.blocks = h.blockStarts()
	}
	responses := h.responses
	if !q.Until.IsZero() {
		responses = responses[:firstFrom(responses, q.Until)]
	}
	first := 0
	if !q.Since.IsZero() {
		first = firstFrom(responses, q.Since)
	}

	states := make([]sourceState, len(h.sources))
	timed := q.By.Timed()
	periodEnd := int64(math.MinInt64)
	for i := first; i < len(responses); i++ {
		r := &responses[i]
		state := &states[r.source]
		source := &h.sources[r.source]
		if !state.resolved {
			*state = t.resolve(source)
		}
		if !state.selected {
			continue
		}
		if timed && r.time >= periodEnd {
			periodEnd = t.openPeriod(r.time)
		}
		if state.row == 0 || (timed && state.row != len(t.rows)) {
			state.row = t.join(source, r.time) + 1
			state.share = shareOf(&t.rows[state.row-1].Shares, t.modelName(source.model))
		}
		row := &t.rows[state.row-1]
		row.Shares[state.share].add(r, state.rate, int64(h.misses[i]), source.agent != "")
		if !timed {
			row.End = time.UnixMilli(r.time)
		}
	}
	return t.finish()
}

func (t *tally) modelName(id string) string {
	if t.names[id] == "" {
		t.names[id] = schema.ModelName(id)
	}
	return t.names[id]
}

func (q *Query) selects(s *source) bool {
	return (q.Model == "" || q.selectsModel(s.model)) &&
		(q.Project == "" || q.Project == s.project) &&
		(q.Branch == "" || q.Branch == s.branch) &&
		strings.HasPrefix(s.session, q.Session)
}

// selectsModel takes "claude-opus-4-5", "Opus 4.5" and "opus" alike for claude-opus-4-5-20251101.
func (q *Query) selectsModel(id string) bool {
	name := schema.ModelName(id)
	spoken := schema.ModelName("claude-" + strings.ReplaceAll(q.Model, " ", "-"))
	return strings.EqualFold(schema.ModelName(q.Model), name) ||
		spoken == name ||
		spoken == q.Prices.list().Family(id)
}

func (t *tally) resolve(s *source) sourceState {
	if !t.selects(s) {
		return sourceState{resolved: true}
	}
	key := source{model: s.model, speed: s.speed, region: s.region}
	r, known := t.rates[key]
	if !known {
		r = t.Prices.rateFor(s, t.history.bills)
		if _, listed := t.Prices.of(s.model); listed { // any other depends on its session's bill
			t.rates[key] = r
		}
	}
	switch {
	case r == nil:
		t.report.Unpriced = append(t.report.Unpriced, s.model)
	case r.estimatedAs != "":
		t.report.Estimated[s.model] = r.estimatedAs
	}
	return sourceState{resolved: true, selected: true, rate: r}
}

// openPeriod adds the row for the span that holds a time, and returns its end.
func (t *tally) openPeriod(at int64) int64 {
	var row Row
	if t.By == Block {
		next, _ := slices.BinarySearch(t.blocks, at+1)
		row.Start = time.UnixMilli(t.blocks[next-1]).In(t.Zone)
		row.End = row.Start.Add(blockLength)
	} else {
		row.Start, row.End = t.By.period(time.UnixMilli(at).In(t.Zone))
	}
	row.Key = row.Start.Format(t.By.layout())
	t.rows = append(t.rows, row)
	return row.End.UnixMilli()
}

// join returns the row that a source's responses now go to.
func (t *tally) join(s *source, at int64) int {
	index := len(t.rows) - 1
	if !t.By.Timed() {
		row := Row{Start: time.UnixMilli(at)}
		var within string
		switch t.By {
		case Model:
			row.Key = s.model
		case Project:
			row.Key = s.project
		case Branch:
			row.Key = s.branch
			row.Project = s.project
			within = s.project
		case Session:
			row.Key = s.session
			row.Project = s.project
		}
		key := [2]string{row.Key, within}
		var known bool
		index, known = t.rowOf[key]
		if !known {
			index = len(t.rows)
			t.rowOf[key] = index
			t.rows = append(t.rows, row)
		}
	}
	if row := &t.rows[index]; !slices.Contains(row.Models, s.model) {
		row.Models = append(row.Models, s.model)
	}
	return index
}

func (t *tally) finish() Report {
	report := t.report
	report.Rows = t.rows
	for i := range t.rows {
		row := &t.rows[i]
		row.Start = row.Start.In(t.Zone)
		row.End = row.End.In(t.Zone)
		for j := range row.Shares {
			share := &row.Shares[j]
			row.addTotals(share.Totals)
			overall := shareOf(&report.Shares, share.Model)
			report.Shares[overall].addTotals(share.Totals)
			share.round()
		}
		row.round()
		slices.Sort(row.Models)
		sortShares(row.Shares)
		report.Total.addTotals(row.Totals)
	}
	report.Total.round()
	sortShares(report.Shares)
	if !t.By.Timed() {
		slices.SortFunc(report.Rows, func(a, b Row) int {
			return cmp.Or(dearestFirst(a.Totals, b.Totals), a.Start.Compare(b.Start), cmp.Compare(a.Key, b.Key))
		})
	}
	slices.Sort(report.Unpriced)
	report.Unpriced = slices.Compact(report.Unpriced)
	return report
}
