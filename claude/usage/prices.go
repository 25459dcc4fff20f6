package usage

import (
	"cmp"
	"strings"

	"ccdial/config"
	"ccdial/internal/jsonedit"
)

// A price is what a model costs, in US dollars per million tokens.
type price struct {
	Input        float64
	Output       float64
	CacheWrite   float64 // for five minutes
	CacheWrite1h float64
	CacheRead    float64

	// Fast multiplies the five prices in fast mode.
	Fast float64

	// LongContext multiplies them for a request whose input, cache writes and
	// cache reads together pass LongContextAbove tokens, unless that is zero.
	LongContext      float64
	LongContextAbove float64

	// WebSearch is the price of a thousand searches.
	WebSearch float64
}

// listPrices are the API's prices, by ModelName. A model is never priced by a
// prefix of its name: opus-5-5 is cheaper than opus-5.
var listPrices = [...]struct {
	model                                 string
	input, output, write5m, write1h, read float64
	fast, long, longAbove                 float64
}{
	{"fable-5-2", 8, 40, 10, 16, 0.20, 2, 1, 0},
	{"fable-5-1", 10, 50, 12.50, 20, 0.25, 1, 1, 0},
	{"fable-5", 10, 50, 12.50, 20, 1, 1, 1, 0},
	{"mythos-5-2", 8, 40, 10, 16, 0.20, 2, 1, 0},
	{"mythos-5-1", 10, 50, 12.50, 20, 0.25, 1, 1, 0},
	{"mythos-5", 10, 50, 12.50, 20, 1, 1, 1, 0},
	{"opus-5-5", 4, 20, 5, 8, 0.20, 2, 1, 0},
	{"opus-5", 5, 25, 6.25, 10, 0.50, 2, 1, 0},
	{"opus-4-8", 5, 25, 6.25, 10, 0.50, 2, 1, 0},
	{"opus-4-7", 5, 25, 6.25, 10, 0.50, 6, 1, 0},
	{"opus-4-6", 5, 25, 6.25, 10, 0.50, 6, 1, 0},
	{"opus-4-5", 5, 25, 6.25, 10, 0.50, 1, 1, 0},
	{"opus-4-1", 15, 75, 18.75, 30, 1.50, 1, 1, 0},
	{"opus-4", 15, 75, 18.75, 30, 1.50, 1, 1, 0},
	{"sonnet-5-5", 2, 10, 2.50, 4, 0.10, 1, 1, 0},
	{"sonnet-5", 2, 10, 2.50, 4, 0.20, 1, 1, 0},
	{"sonnet-4-6", 3, 15, 3.75, 6, 0.30, 1, 1, 0},
	{"sonnet-4-5", 3, 15, 3.75, 6, 0.30, 1, 1, 0},
	{"sonnet-4", 3, 15, 3.75, 6, 0.30, 1, 1, 0},
	{"haiku-5-5", 0.10, 0.50, 0.125, 0.20, 0.01, 1, 5, 100_000},
	{"haiku-4-5", 1, 5, 1.25, 2, 0.10, 1, 1, 0},
	{"3-5-haiku", 0.80, 4, 1, 1.60, 0.08, 1, 1, 0},
}

const listWebSearch = 10

// ModelName strips a model's id of what does not bear on its price:
// "us.anthropic.claude-haiku-4-5-20251001-v1:0" gives "haiku-4-5".
func ModelName(id string) string {
	if _, name, ok := strings.Cut(id, "claude-"); ok {
		id = name
	}
	id = strings.TrimSuffix(id, "[1m]")
	id, _, _ = strings.Cut(id, "@")
	id = strings.TrimSuffix(strings.TrimSuffix(id, "-v1:0"), "-v1")
	if bare := strings.TrimRight(id, "0123456789"); len(id)-len(bare) == len("20251001") {
		id = strings.TrimSuffix(bare, "-")
	}
	return id
}

// Prices are the list prices, with any overrides. The zero value has none.
type Prices struct {
	overrides map[string]price // by ModelName
	factor    float64          // on every cost; zero is none
}

// PricesIn lays an organization's modelPricing setting over the list, and the
// user's usage.prices over that.
func PricesIn(c *config.Config) Prices {
	return newPrices(c.InForce("modelPricing"), c.InForce("usage", "prices"))
}

func newPrices(modelPricing, own *jsonedit.Value) Prices {
	p := Prices{overrides: map[string]price{}, factor: modelPricing.Get("multiplier").Float()}
	for _, m := range modelPricing.Get("overrides").Fields() {
		// A contract has one price for cache writes of either lifetime.
		p.override(m.Name, m.Value.With(m.Value.Get("cacheWrite"), "cacheWrite1h"))
	}
	for _, m := range own.Fields() {
		p.override(m.Name, m.Value)
	}
	return p
}

// override replaces the figures that v gives. A model that is not on the list
// needs an input and an output price; the rest follow the API's usual ratios.
func (p Prices) override(model string, v *jsonedit.Value) {
	to, listed := p.of(model)
	if !listed {
		if v.Get("input") == nil || v.Get("output") == nil {
			return
		}
		input := v.Get("input").Float()
		to = price{
			CacheWrite: 1.25 * input, CacheWrite1h: 2 * input, CacheRead: input / 10,
			Fast: 1, LongContext: 1, WebSearch: listWebSearch,
		}
	}
	for name, figure := range map[string]*float64{
		"input": &to.Input, "output": &to.Output, "cacheRead": &to.CacheRead,
		"cacheWrite": &to.CacheWrite, "cacheWrite1h": &to.CacheWrite1h, "fast": &to.Fast,
		"longContext": &to.LongContext, "longContextAbove": &to.LongContextAbove, "webSearch": &to.WebSearch,
	} {
		if v.Get(name).Is(jsonedit.Number) {
			*figure = v.Get(name).Float()
		}
	}
	p.overrides[ModelName(model)] = to
}

// Basis says what the costs are.
func (p Prices) Basis() string {
	if len(p.overrides) > 0 || cmp.Or(p.factor, 1) != 1 {
		return "Cost is at API prices, with overrides"
	}
	return "Cost is at API prices"
}

func (p Prices) of(model string) (price, bool) {
	name := ModelName(model)
	if own, ok := p.overrides[name]; ok {
		return own, true
	}
	for _, l := range listPrices[:] {
		if l.model == name {
			return price{l.input, l.output, l.write5m, l.write1h, l.read, l.fast, l.long, l.longAbove, listWebSearch}, true
		}
	}
	return price{}, false
}

func (p *price) cost(r *response, fast bool) float64 {
	cost := float64(r.input)*p.Input + float64(r.output)*p.Output + float64(r.read)*p.CacheRead +
		float64(r.write5m)*p.CacheWrite + float64(r.write1h)*p.CacheWrite1h
	if fast {
		cost *= p.Fast
	}
	sent := float64(r.input) + float64(r.read) + float64(r.write5m) + float64(r.write1h)
	if p.LongContextAbove > 0 && sent > p.LongContextAbove {
		cost *= p.LongContext
	}
	return cost/1e6 + float64(r.searches)*p.WebSearch/1e3
}
