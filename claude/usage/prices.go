package usage

import (
	"cmp"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A price is what a model's tokens cost, and a thousand web searches.
type price struct {
	schema.Price
	WebSearch float64
}

const (
	listWebSearch = 10
	usSurcharge   = 1.1 // on the tokens of a request that was kept to the US
)

// Prices are the list prices, with any overrides. The zero value has none.
type Prices struct {
	catalogue *schema.Catalogue // nil is the newest
	overrides map[string]price  // by schema.ModelName
	factor    float64           // on every cost; zero is none
}

// PricesIn lays an organization's modelPricing setting over the list, and the
// user's usage.prices over that.
func PricesIn(c *config.Config) Prices {
	return newPrices(c.Catalogue, c.InForce("modelPricing"), c.InForce("usage", "prices"))
}

func newPrices(catalogue *schema.Catalogue, modelPricing, own *jsonedit.Value) Prices {
	p := Prices{
		catalogue: catalogue,
		overrides: map[string]price{},
		factor:    modelPricing.Get("multiplier").Float(),
	}
	for _, m := range modelPricing.Get("overrides").Fields() {
		// A contract has one price for cache writes of either lifetime.
		p.override(m.Name, m.Value.With(m.Value.Get("cacheWrite"), "cacheWrite1h"))
	}
	for _, m := range own.Fields() {
		p.override(m.Name, m.Value)
	}
	return p
}

func (p Prices) list() *schema.Catalogue { return cmp.Or(p.catalogue, schema.Newest()) }

// override replaces the figures that v gives. A model that is not on the list
// needs an input and an output price; the rest follow the API's usual ratios.
func (p Prices) override(model string, v *jsonedit.Value) {
	to, listed := p.of(model)
	if !listed {
		if v.Get("input") == nil || v.Get("output") == nil {
			return
		}
		input := v.Get("input").Float()
		to.Price = schema.Price{
			CacheWrite:   1.25 * input,
			CacheWrite1h: 2 * input,
			CacheRead:    input / 10,
			Fast:         1,
			LongContext:  1,
		}
		to.WebSearch = listWebSearch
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
	p.overrides[schema.ModelName(model)] = to
}

// Overridden reports whether any cost may differ from the list price.
func (p Prices) Overridden() bool { return len(p.overrides) > 0 || cmp.Or(p.factor, 1) != 1 }

func (p Prices) of(model string) (price, bool) {
	name := schema.ModelName(model)
	if own, ok := p.overrides[name]; ok {
		return own, true
	}
	// An alias in a transcript does not say which model it stood for then.
	if listed := p.list().Model(name); listed.Known() && listed.Name == name {
		return price{listed.Price, listWebSearch}, true
	}
	return price{}, false
}

// A rate is how the responses of one source are priced.
type rate struct {
	price
	tokenFactor  float64
	searchFactor float64
	estimatedAs  string // the model whose prices stand in, if the cost is an estimate
}

// rateFor returns the rate of a source, or nil if its model is none of Claude's and has no
// price. A model that is not listed is priced by its session's bill, or else like the nearest.
func (p Prices) rateFor(s *source, bills map[billKey]bill) *rate {
	factor := cmp.Or(p.factor, 1)
	r := &rate{tokenFactor: factor, searchFactor: factor}
	name := schema.ModelName(s.model)
	var listed bool
	r.price, listed = p.of(name)
	if !listed {
		relative := p.list().NearestModel(name)
		r.estimatedAs = cmp.Or(relative.Name, p.list().DefaultModel().Name)
		r.price, _ = p.of(r.estimatedAs)
		if billed := r.price.scaledTo(bills[billKey{s.session, name}]); billed != nil {
			return billed
		}
		if !relative.Known() && !strings.Contains(strings.ToLower(s.model), "claude") {
			return nil
		}
	}
	if s.speed == "fast" {
		r.tokenFactor *= r.Fast
	}
	if s.region == "us" {
		r.tokenFactor *= usSurcharge
	}
	return r
}

// scaledTo returns the rate at which a bill's tokens cost what it says, or nil if it says nothing.
// The bill already holds every surcharge and discount.
func (p price) scaledTo(b bill) *rate {
	p.LongContextAbove = 0
	forTokens := b.cost - p.searchCost(b.searches)
	unscaled := p.tokenCost(&b.counts)
	if forTokens <= 0 || unscaled <= 0 {
		return nil
	}
	return &rate{price: p, tokenFactor: forTokens / unscaled, searchFactor: 1}
}

func (r *rate) cost(c *counts) float64 {
	return r.tokenCost(c)*r.tokenFactor + r.searchCost(c.searches)*r.searchFactor
}

func (p *price) tokenCost(c *counts) float64 {
	cost := float64(c.input)*p.Input +
		float64(c.output)*p.Output +
		float64(c.read)*p.CacheRead +
		float64(c.write5m)*p.CacheWrite +
		float64(c.write1h)*p.CacheWrite1h
	sent := c.input + c.read + c.write5m + c.write1h
	if p.LongContextAbove > 0 && float64(sent) > p.LongContextAbove {
		cost *= p.LongContext
	}
	return cost / 1e6
}

func (p *price) searchCost(searches int64) float64 { return float64(searches) * p.WebSearch / 1e3 }
