package schema

import (
	"slices"
	"strconv"
	"strings"
)

// A Model is one that Claude Code can use. The zero Model stands for one that the catalogue lacks.
type Model struct {
	Name  string // as [ModelName] gives it
	Alias string // the word that stands for it in this release, if any
	Price Price

	Default  bool // a session gets it when nothing chooses a model
	NoEffort bool // it takes no effort level
	// OwnEffort means that the effortLevel of the User file does not reach it.
	OwnEffort bool
	// MigratesTo is the alias that Claude Code writes in its place in the User file, once.
	// Until then, sessions get that alias's model in its place.
	MigratesTo string
	// Retired is the day on which Anthropic's API stopped serving it, as Claude Code gives it.
	Retired string
}

// A Price is what the API charges, in US dollars for a million tokens.
type Price struct {
	Input, Output float64
	CacheWrite    float64 // for five minutes
	CacheWrite1h  float64
	CacheRead     float64

	// Fast multiplies the five prices in fast mode.
	Fast float64
	// LongContext multiplies them for a request whose input, cache writes and cache reads
	// together pass LongContextAbove tokens, unless that is zero.
	LongContext      float64
	LongContextAbove float64
}

// Model returns the model of an alias, or of an ID in any provider's spelling, or the zero Model.
// It never goes by the start of a name: opus-5-5 is cheaper than opus-5.
func (c *Catalogue) Model(model string) Model {
	name := ModelName(model)
	for _, m := range c.Models {
		if m.Name == name || (m.Alias == name && name != "") {
			return m
		}
	}
	return Model{}
}

// DefaultModel returns the model that a session gets when nothing chooses one.
func (c *Catalogue) DefaultModel() Model {
	for _, m := range c.Models {
		if m.Default {
			return m
		}
	}
	return Model{}
}

// ModelID returns the ID that an alias stands for. Anything else is returned as it is.
func (c *Catalogue) ModelID(model string) string {
	if m := c.Model(model); m.Known() && m.Alias == model {
		return m.ID()
	}
	return model
}

// AliasVariable names the variable that has an alias stand for another model, or is "" for no alias.
func (c *Catalogue) AliasVariable(alias string) string {
	if alias == "" || c.Model(alias).Alias != alias {
		return ""
	}
	return "ANTHROPIC_DEFAULT_" + strings.ToUpper(alias) + "_MODEL"
}

// Known reports whether the catalogue has the model.
func (m Model) Known() bool { return m.Name != "" }

// ID returns the model's name in Anthropic's API, without a date.
func (m Model) ID() string { return "claude-" + m.Name }

// models are listed by family, the newest first. A price reads: input, output, cache write for five
// minutes and for an hour, cache read, fast mode, long context and where that begins.
var models = []Model{
	{Name: "fable-5-2", Alias: "fable", OwnEffort: true,
		Price: Price{8, 40, 10, 16, 0.20, 2, 1, 0}},
	{Name: "fable-5-1", Price: Price{10, 50, 12.50, 20, 0.25, 1, 1, 0}},
	{Name: "fable-5", Price: Price{10, 50, 12.50, 20, 1, 1, 1, 0}},
	{Name: "mythos-5-2", Price: Price{8, 40, 10, 16, 0.20, 2, 1, 0}},
	{Name: "mythos-5-1", Price: Price{10, 50, 12.50, 20, 0.25, 1, 1, 0}},
	{Name: "mythos-5", Price: Price{10, 50, 12.50, 20, 1, 1, 1, 0}},
	{Name: "opus-5-6", Alias: "opus", Default: true, OwnEffort: true,
		Price: Price{4, 20, 5, 8, 0.20, 2, 1, 0}},
	{Name: "opus-5-5", OwnEffort: true, Price: Price{4, 20, 5, 8, 0.20, 2, 1, 0}},
	{Name: "opus-5", Price: Price{5, 25, 6.25, 10, 0.50, 2, 1, 0}},
	{Name: "opus-4-8", Price: Price{5, 25, 6.25, 10, 0.50, 2, 1, 0}},
	{Name: "opus-4-7", Price: Price{5, 25, 6.25, 10, 0.50, 6, 1, 0}},
	{Name: "opus-4-6", Price: Price{5, 25, 6.25, 10, 0.50, 6, 1, 0}},
	{Name: "opus-4-5", Price: Price{5, 25, 6.25, 10, 0.50, 1, 1, 0}},
	{Name: "opus-4-1", NoEffort: true, MigratesTo: "opus", Price: Price{15, 75, 18.75, 30, 1.50, 1, 1, 0}},
	{Name: "opus-4", NoEffort: true, MigratesTo: "opus", Price: Price{15, 75, 18.75, 30, 1.50, 1, 1, 0}},
	{Name: "3-opus", NoEffort: true, Retired: "2026-01-05", Price: Price{15, 75, 18.75, 30, 1.50, 1, 1, 0}},
	{Name: "sonnet-5-6", Alias: "sonnet", OwnEffort: true,
		Price: Price{2, 10, 2.50, 4, 0.10, 1, 1, 0}},
	{Name: "sonnet-5-5", OwnEffort: true, Price: Price{2, 10, 2.50, 4, 0.10, 1, 1, 0}},
	{Name: "sonnet-5", Price: Price{2, 10, 2.50, 4, 0.20, 1, 1, 0}},
	{Name: "sonnet-4-6", Price: Price{3, 15, 3.75, 6, 0.30, 1, 1, 0}},
	{Name: "sonnet-4-5", NoEffort: true, Retired: "2026-11-30", Price: Price{3, 15, 3.75, 6, 0.30, 1, 1, 0}},
	{Name: "sonnet-4", NoEffort: true, Retired: "2026-06-15", Price: Price{3, 15, 3.75, 6, 0.30, 1, 1, 0}},
	{Name: "3-7-sonnet", NoEffort: true, Retired: "2026-02-19", Price: Price{3, 15, 3.75, 6, 0.30, 1, 1, 0}},
	{Name: "3-5-sonnet", NoEffort: true, Retired: "2025-10-28", Price: Price{3, 15, 3.75, 6, 0.30, 1, 1, 0}},
	{Name: "haiku-5-5", Alias: "haiku", OwnEffort: true,
		Price: Price{0.10, 0.50, 0.125, 0.20, 0.01, 1, 5, 100_000}},
	{Name: "haiku-4-5", NoEffort: true, Price: Price{1, 5, 1.25, 2, 0.10, 1, 1, 0}},
	{Name: "3-5-haiku", NoEffort: true, Retired: "2026-02-19", Price: Price{0.80, 4, 1, 1.60, 0.08, 1, 1, 0}},
	{Name: "3-haiku", NoEffort: true, Price: Price{0.25, 1.25, 0.30, 0.50, 0.03, 1, 1, 0}},
}

// IsEffort reports whether Claude Code takes any notice of a text in the variable for the effort.
func IsEffort(text string) bool {
	text = strings.ToLower(strings.TrimSpace(text))
	_, err := strconv.Atoi(text)
	return err == nil || slices.Contains(effortLevels, text) || slices.Contains([]string{"max", "auto", "unset"}, text)
}
