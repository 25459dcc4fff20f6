package schema

var usagePreferences = Field{Name: "usage", Type: Object, Section: true, Cost: Ignored, KeepsUnknown: true, Fields: []Field{
	{Name: "prices", Label: "Usage prices", Type: Object, Cost: Ignored,
		Help: "Your own prices for ccdial's usage reports, by model. Each figure replaces the API's; a new model needs input and output.",
		Each: &Field{Label: "Model", Type: Object, Cost: Ignored, Fields: []Field{
			{Name: "input", Label: "Input", Type: Number, Range: Range{Min: "0", Max: "10000"}, Cost: Ignored,
				Help: "Dollars for a million input tokens."},
			{Name: "output", Label: "Output", Type: Number, Range: Range{Min: "0", Max: "10000"}, Cost: Ignored,
				Help: "Dollars for a million output tokens."},
			{Name: "cacheRead", Label: "Cache read", Type: Number, Range: Range{Min: "0", Max: "10000"}, Cost: Ignored,
				Help: "Dollars for a million tokens read from the cache."},
			{Name: "cacheWrite", Label: "Cache write, 5 minutes", Type: Number, Range: Range{Min: "0", Max: "10000"}, Cost: Ignored,
				Help: "Dollars for a million tokens cached for five minutes."},
			{Name: "cacheWrite1h", Label: "Cache write, 1 hour", Type: Number, Range: Range{Min: "0", Max: "10000"}, Cost: Ignored,
				Help: "Dollars for a million tokens cached for an hour."},
			{Name: "fast", Label: "Fast mode factor", Type: Number, Range: Range{Above: "0", Max: "100"}, Cost: Ignored,
				Help: "Multiplies the token prices in fast mode."},
			{Name: "longContext", Label: "Long context factor", Type: Number, Range: Range{Above: "0", Max: "100"}, Cost: Ignored,
				Help: "Multiplies the token prices of a request that is longer than longContextAbove."},
			{Name: "longContextAbove", Label: "Long context above", Type: Number, Range: Range{Min: "0", Whole: true}, Cost: Ignored,
				Help: "The input and cache tokens that a request may have at the usual prices. 0 means any number."},
			{Name: "webSearch", Label: "Web search", Type: Number, Range: Range{Min: "0", Max: "10000"}, Cost: Ignored,
				Help: "Dollars for a thousand web searches."},
		}}},
}}
