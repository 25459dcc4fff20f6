package schema

import (
	"slices"
	"strings"
)

// A Sizing is what the cost of context depends on in a model. The figures are those that Claude
// Code's /context gives.
type Sizing struct {
	Window int // in tokens

	// Base is the tokens of the system prompt and of Claude Code's own tools.
	Base int
	// Deferred is the tokens of the tools that come on top of Base without tool search.
	Deferred int

	// SkillCharacters is how many characters Claude Code counts to a token in the list of skills.
	SkillCharacters int

	Weights TokenWeights
}

// TokenWeights are what each sort of character adds to an estimate of tokens. They are fitted to
// Claude Code's own estimates of prose, Markdown and code.
type TokenWeights struct {
	Lower, Upper, Digit, Punctuation, Space, Newline float64

	Run float64 // once for each run of letters and digits, or of punctuation

	Alphabetic float64 // beyond ASCII: accents, Greek, Cyrillic, Arabic
	Other      float64 // Chinese, Japanese, symbols
}

// The room that Claude Code's own skills take in the list of skills, before any other's description.
const (
	BundledSkillsSize   = 6041
	AuthoringSkillSize  = 276
	AuthoringSkillOwner = "cc-plugin-plugin-authoring@builtin"
)

// Sizing returns the sizing of a model as the settings name it, or of the default model for "".
func (c *Catalogue) Sizing(model string) Sizing {
	name := c.Model(model).Name
	older := []string{"opus-4-6", "opus-4-5", "opus-4-1", "opus-4", "3-opus", "sonnet-4-6", "sonnet-4-5",
		"sonnet-4", "3-7-sonnet", "3-5-sonnet", "haiku-4-5", "3-5-haiku", "3-haiku"}
	sizing := Sizing{
		Window:          1_000_000,
		Base:            13_970,
		Deferred:        11_100,
		SkillCharacters: 3,
		Weights:         TokenWeights{0.18, 0.81, 0.33, 0.74, 0.05, 1.05, 0.57, 0.42, 0.93},
	}
	switch {
	case name == "opus-4-7" || name == "sonnet-5":
		sizing.Base = 26_200
		sizing.Deferred = 15_200
	case slices.Contains(older, name):
		sizing = Sizing{
			Window:          200_000,
			Base:            19_200,
			Deferred:        11_400,
			SkillCharacters: 4,
			Weights:         TokenWeights{0.08, 0.30, 0.33, 0.57, 0.07, 0.99, 0.59, 0.42, 0.93},
		}
	}
	if strings.HasSuffix(model, "[1m]") {
		sizing.Window = 1_000_000
	}
	return sizing
}
