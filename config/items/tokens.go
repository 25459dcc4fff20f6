package items

import (
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"ccdial/config/schema"
	"ccdial/internal/ascii"
)

func (r *reader) sizing() schema.Sizing {
	c := r.config
	model := c.Model()
	if strings.HasSuffix(c.InForce("model").Str(), "[1m]") && model != "" {
		model += "[1m]"
	}
	return c.Catalogue.Sizing(model)
}

// estimateTokens sets what each item costs, and what a session costs without any.
func (r *reader) estimateTokens() {
	sizing := r.sizing()
	r.Window = sizing.Window
	r.BaseTokens = sizing.Base + r.Budget.Bundled/sizing.SkillCharacters
	if !r.config.DefersTools(sizing) {
		r.BaseTokens += sizing.Deferred
	}
	for _, item := range r.Items {
		if item.Kind.IsSkill() {
			item.Tokens = (length(item.Sent) + 1) / sizing.SkillCharacters
		} else {
			item.Tokens = estimate(item.Sent, sizing.Weights)
		}
	}
}

func estimate(text string, weights schema.TokenWeights) int {
	const outside, inWord, inPunctuation = 0, 1, 2
	total := 0.0
	previous := outside
	for _, r := range text {
		run := outside
		switch {
		case ascii.IsLower(r):
			total += weights.Lower
			run = inWord
		case ascii.IsUpper(r):
			total += weights.Upper
			run = inWord
		case ascii.IsDigit(r):
			total += weights.Digit
			run = inWord
		case r == '\n':
			total += weights.Newline
		case r <= ' ':
			total += weights.Space
		case r < utf8.RuneSelf:
			total += weights.Punctuation
			run = inPunctuation
		case r < 0x800:
			total += weights.Alphabetic
		default:
			total += weights.Other
		}
		if run != outside && run != previous {
			total += weights.Run
		}
		previous = run
	}
	return int(math.Ceil(total))
}

// length counts characters as Claude Code's limits do, for which an emoji is two.
func length(text string) int {
	count := 0
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}

// firstCharacters returns the start of text, up to a [length].
func firstCharacters(text string, count int) string {
	for offset, r := range text {
		count -= utf16.RuneLen(r)
		if count < 0 {
			return text[:offset]
		}
	}
	return text
}
