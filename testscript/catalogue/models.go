package main

import (
	"fmt"
	"math"
	"strings"

	"ccdial/config/schema"
)

// models prices the model behind each alias of the release, and the default one.
func (c comparison) models() ([]section, error) {
	s, err := c.start()
	if err != nil {
		return nil, err
	}
	defer s.close()
	pricer := pricer{session: s}

	defaultName, _ := pricer.choose("default")
	var entries []string
	for _, known := range c.catalogue.Models {
		if known.Alias == "" {
			continue
		}
		name, accepted := pricer.choose(known.Alias)
		if !accepted || name == known.Alias {
			continue // the release lacks the alias
		}
		found := c.catalogue.Model(name)
		found.Name = name
		found.Alias = known.Alias
		found.Default = name == defaultName
		if !c.isOlderRelease() { // whose prices are out of date
			pricer.measure(&found.Price)
		}
		if found != known {
			entries = append(entries, modelEntry(found))
		}
	}
	listing, err := s.request("list_models", "")
	for _, offered := range listing.Get("models").List() {
		id := offered.Get("resolvedModel").Str()
		isListed := strings.Contains(strings.Join(entries, ""), `"`+schema.ModelName(id)+`"`)
		if id != "" && !c.catalogue.Model(id).Known() && !isListed {
			found := schema.Model{}
			found.Name, _ = pricer.choose(id)
			pricer.measure(&found.Price)
			entries = append(entries, modelEntry(found))
		}
	}
	if pricer.err != nil {
		err = pricer.err
	}
	return []section{{"Models to add or change in models.go", entries}}, err
}

func modelEntry(m schema.Model) string {
	entry := fmt.Sprintf("{Name: %q", m.Name)
	if m.Alias != "" {
		entry += fmt.Sprintf(", Alias: %q", m.Alias)
	}
	if m.Default {
		entry += ", Default: true"
	}
	prices := strings.ReplaceAll(fmt.Sprint(m.Price), " ", ", ")
	return entry + ", Price: Price" + prices + "},"
}

// A pricer learns prices from the running cost of a session. It keeps its first error.
type pricer struct {
	session *session
	spent   float64
	err     error
}

// choose makes a model the session's, and returns its name.
func (p *pricer) choose(model string) (name string, accepted bool) {
	if p.err != nil {
		return "", false
	}
	p.session.request("set_model", fmt.Sprintf(`,"model":%q`, model))
	answer, err := p.session.request("get_settings", "")
	p.err = err
	id := answer.Get("applied", "model").Str()
	return schema.ModelName(id), id != ""
}

// measure fills in the prices of the session's model, one kind of token at a time. Where long
// context begins is not measured.
func (p *pricer) measure(price *schema.Price) {
	const (
		none  = `"input_tokens":0,"output_tokens":0,`
		write = none + `"cache_creation_input_tokens":1000,"cache_creation":`
	)
	price.Input = p.perMillion(`"input_tokens":1000,"output_tokens":0`)
	price.Output = p.perMillion(`"input_tokens":0,"output_tokens":1000`)
	price.CacheRead = p.perMillion(none + `"cache_read_input_tokens":1000`)
	price.CacheWrite = p.perMillion(write + `{"ephemeral_5m_input_tokens":1000,"ephemeral_1h_input_tokens":0}`)
	price.CacheWrite1h = p.perMillion(write + `{"ephemeral_5m_input_tokens":0,"ephemeral_1h_input_tokens":1000}`)
	price.Fast = round(p.perMillion(`"input_tokens":1000,"output_tokens":0,"speed":"fast"`) / price.Input)
	price.LongContext = max(price.LongContext, 1)
}

// perMillion prices a usage of a thousand tokens.
func (p *pricer) perMillion(usage string) float64 {
	if p.err != nil {
		return 0
	}
	p.session.api.charge(usage)
	result, err := p.session.turn(nil)
	if err != nil {
		p.err = err
		return 0
	}
	before := p.spent
	p.spent = result.Get("total_cost_usd").Float()
	return round((p.spent - before) * 1000)
}

func round(n float64) float64 { return math.Round(n*1e6) / 1e6 }
