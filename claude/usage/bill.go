package usage

import (
	"math"
	"strconv"

	"ccdial/config/schema"
	"ccdial/internal/jsonl"
)

// counts are what a price applies to.
type counts struct {
	input, output    int64
	read             int64
	write5m, write1h int64
	searches         int64
}

// A bill is what Claude Code itself says that one model has cost in one session.
// It prices a model that is newer than the catalogue.
type bill struct {
	counts
	cost float64
}

type billKey struct {
	session string
	model   string // its ModelName
}

// addBill keeps the largest bill, since a session's only grows.
func (h *History) addBill(key billKey, b bill) {
	if h.bills == nil {
		h.bills = map[billKey]bill{}
	}
	if b.cost >= h.bills[key].cost {
		h.bills[key] = b
	}
}

// readBills yields the bills of a cost-state record. Where Claude Code did not
// know a model either, its figures are a guess, and there are none.
func readBills(record []byte, yield func(model string, b bill)) {
	if string(jsonl.Member(record, "hasUnknownModelCost")) == "true" {
		return
	}
	c := jsonl.Read(jsonl.Member(record, "modelUsage"))
	for key := range c.Object() {
		model := schema.ModelName(string(key))
		usage := c.Raw()
		count := func(name string) int64 { return jsonl.Count(jsonl.Member(usage, name)) }

		b := bill{counts: counts{
			input:    count("inputTokens"),
			output:   count("outputTokens"),
			read:     count("cacheReadInputTokens"),
			write1h:  count("cacheCreationEphemeral1hInputTokens"),
			searches: count("webSearchRequests"),
		}}
		b.write5m = max(count("cacheCreationInputTokens")-b.write1h, 0)
		b.cost, _ = strconv.ParseFloat(string(jsonl.Member(usage, "costUSD")), 64)
		if b.cost > 0 && !math.IsInf(b.cost, 0) {
			yield(model, b)
		}
	}
}
