package usage

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
)

// A Query selects responses and says how to group them.
type Query struct {
	By     Grouping
	Zone   *time.Location
	Prices Prices

	// Since is the first moment that counts, and Until the first that does not.
	// Either may be zero.
	Since, Until time.Time

	// Each of these that is not empty must match. A model matches by its
	// ModelName, and a session by the start of its id.
	Model, Project, Branch, Session string
}

// Totals add up responses.
type Totals struct {
	Input         int64 `json:"input"`
	Output        int64 `json:"output"`
	CacheCreation int64 `json:"cacheCreation"`
	CacheRead     int64 `json:"cacheRead"`
	WebSearches   int64 `json:"webSearches"`
	Responses     int64 `json:"responses"`

	// Cost is in US dollars, and leaves out the responses that are Unpriced.
	Cost     float64 `json:"cost"`
	Unpriced int64   `json:"unpricedResponses"`
}

// Tokens returns the sum of the four kinds.
func (t Totals) Tokens() int64 { return t.Input + t.Output + t.CacheCreation + t.CacheRead }

// Priced reports whether Cost says anything: it does unless every response
// came from a model with no price.
func (t Totals) Priced() bool { return t.Unpriced == 0 || t.Unpriced < t.Responses }

// A Row totals one group.
type Row struct {
	Key     string // a date, a model's id, a directory, a branch or a session's id
	Project string // of a branch or a session

	// Start and End bound a span of time. For other groups they are the times
	// of the first and last response.
	Start, End time.Time

	Models []string
	Totals
}

// A Report answers a query. Spans of time are in order, and other rows come
// with the dearest first.
type Report struct {
	Rows     []Row
	Total    Totals
	Unpriced []string // the models that have no price
}

// Narrow returns the query for the responses in one of q's rows.
func (q Query) Narrow(row Row) Query {
	switch q.By {
	case Model:
		q.Model = row.Key
	case Project:
		q.Project = row.Key
	case Branch:
		q.Project, q.Branch = row.Project, row.Key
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

// A rate is what a report works out once for each source.
type rate struct {
	resolved, selected bool
	fast               bool
	price              *price // nil if there is none
	row                int    // plus one: the row that its last response went to
}

// A tally is a report in the making.
type tally struct {
	Query
	rows   []Row
	rowOf  map[[2]string]int
	prices map[string]*price
	blocks []int64
}

// Report totals the responses that q selects.
func (h *History) Report(q Query) Report {
	t := tally{Query: q, rowOf: map[[2]string]int{}, prices: map[string]*price{}}
	if q.By == Block {
		t.blocks = h.blockStarts()
	}
	responses := h.responses
	if !q.Until.IsZero() {
		responses = responses[:firstFrom(responses, q.Until)]
	}
	if !q.Since.IsZero() {
		responses = responses[firstFrom(responses, q.Since):]
	}

	rates := make([]rate, len(h.sources))
	timed, periodEnd := q.By.Timed(), int64(math.MinInt64)
	for i := range responses {
		r := &responses[i]
		rate, source := &rates[r.source], &h.sources[r.source]
		if !rate.resolved {
			*rate = t.resolve(source)
		}
		if !rate.selected {
			continue
		}
		if timed && r.time >= periodEnd {
			periodEnd = t.openPeriod(r.time)
		}
		if rate.row == 0 || timed && rate.row != len(t.rows) {
			rate.row = t.join(source, r.time) + 1
		}
		row := &t.rows[rate.row-1]
		row.add(r, rate)
		if !timed {
			row.End = time.UnixMilli(r.time)
		}
	}
	return t.finish()
}

func (t *tally) resolve(s *source) rate {
	r := rate{resolved: true, fast: s.speed == "fast"}
	r.selected = (t.Model == "" || ModelName(t.Model) == ModelName(s.model)) &&
		(t.Project == "" || t.Project == s.project) &&
		(t.Branch == "" || t.Branch == s.branch) &&
		strings.HasPrefix(s.session, t.Session)
	if _, known := t.prices[s.model]; r.selected && !known {
		t.prices[s.model] = nil
		if price, ok := t.Prices.of(s.model); ok {
			t.prices[s.model] = &price
		}
	}
	r.price = t.prices[s.model]
	return r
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
			row.Key, row.Project, within = s.branch, s.project, s.project
		case Session:
			row.Key, row.Project = s.session, s.project
		}
		var known bool
		if index, known = t.rowOf[[2]string{row.Key, within}]; !known {
			index = len(t.rows)
			t.rows, t.rowOf[[2]string{row.Key, within}] = append(t.rows, row), index
		}
	}
	if row := &t.rows[index]; !slices.Contains(row.Models, s.model) {
		row.Models = append(row.Models, s.model)
	}
	return index
}

func (t *Totals) add(r *response, rate *rate) {
	t.Input += int64(r.input)
	t.Output += int64(r.output)
	t.CacheCreation += int64(r.write5m) + int64(r.write1h)
	t.CacheRead += int64(r.read)
	t.WebSearches += int64(r.searches)
	t.Responses++
	if rate.price == nil {
		t.Unpriced++
	} else {
		t.Cost += rate.price.cost(r, rate.fast)
	}
}

func (t *tally) finish() Report {
	// Rounding hides the dust of binary fractions, far below a cent.
	round := func(cost float64) float64 { return math.Round(cost*1e9) / 1e9 }

	report := Report{Rows: t.rows}
	total := &report.Total
	for i := range t.rows {
		row := &t.rows[i]
		row.Start, row.End = row.Start.In(t.Zone), row.End.In(t.Zone)
		row.Cost = round(row.Cost * cmp.Or(t.Prices.factor, 1))
		slices.Sort(row.Models)

		total.Input += row.Input
		total.Output += row.Output
		total.CacheCreation += row.CacheCreation
		total.CacheRead += row.CacheRead
		total.WebSearches += row.WebSearches
		total.Responses += row.Responses
		total.Cost += row.Cost
		total.Unpriced += row.Unpriced
	}
	total.Cost = round(total.Cost)
	if !t.By.Timed() {
		slices.SortStableFunc(report.Rows, func(a, b Row) int {
			return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(b.Tokens(), a.Tokens()))
		})
	}
	for model, price := range t.prices {
		if price == nil {
			report.Unpriced = append(report.Unpriced, model)
		}
	}
	slices.Sort(report.Unpriced)
	return report
}
