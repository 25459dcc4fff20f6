package usage

import (
	"math"

	"ccdial/internal/human"
)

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

	// Estimated counts the responses that are priced like those of another model.
	Estimated int64 `json:"estimatedResponses"`

	// CacheMisses counts the responses that wrote to the cache what had been there before.
	// CacheMissCost is what that cost more than reading it would have.
	CacheMisses   int64   `json:"cacheMisses"`
	CacheMissCost float64 `json:"cacheMissCost"`
	SubagentCost  float64 `json:"subagentCost"`
}

// Tokens returns the sum of the four kinds.
func (t Totals) Tokens() int64 { return t.Input + t.Output + t.CacheCreation + t.CacheRead }

// Priced reports whether Cost says anything: it does unless every response
// came from a model with no price.
func (t Totals) Priced() bool { return t.Unpriced == 0 || t.Unpriced < t.Responses }

// Dollars writes the cost. A "~" marks one that holds an estimate, and a "+" one
// that leaves out unpriced responses.
func (t Totals) Dollars() string {
	if !t.Priced() {
		return "unpriced"
	}
	cost := human.Dollars(t.Cost)
	if t.Estimated > 0 {
		cost = "~" + cost
	}
	if t.Unpriced > 0 {
		cost += "+"
	}
	return cost
}

func (t *Totals) add(r *response, rate *rate, missed int64, bySubagent bool) {
	t.Input += int64(r.input)
	t.Output += int64(r.output)
	t.CacheCreation += int64(r.write5m) + int64(r.write1h)
	t.CacheRead += int64(r.read)
	t.WebSearches += int64(r.searches)
	t.Responses++
	if rate == nil {
		t.Unpriced++
		return
	}
	used := counts{
		int64(r.input), int64(r.output), int64(r.read), int64(r.write5m), int64(r.write1h), int64(r.searches),
	}
	cost := rate.cost(&used)
	t.Cost += cost
	if bySubagent {
		t.SubagentCost += cost
	}
	if missed > 0 {
		t.CacheMisses++
		ifHit := used.hit(missed)
		t.CacheMissCost += cost - rate.cost(&ifHit)
	}
	if rate.estimatedAs != "" {
		t.Estimated++
	}
}

func (t *Totals) addTotals(other Totals) {
	t.Input += other.Input
	t.Output += other.Output
	t.CacheCreation += other.CacheCreation
	t.CacheRead += other.CacheRead
	t.WebSearches += other.WebSearches
	t.Responses += other.Responses
	t.Cost += other.Cost
	t.Unpriced += other.Unpriced
	t.Estimated += other.Estimated
	t.CacheMisses += other.CacheMisses
	t.CacheMissCost += other.CacheMissCost
	t.SubagentCost += other.SubagentCost
}

// round hides the errors of binary fractions, far below a cent.
func (t *Totals) round() {
	for _, cost := range [...]*float64{&t.Cost, &t.CacheMissCost, &t.SubagentCost} {
		*cost = math.Round(*cost*1e9) / 1e9
	}
}
