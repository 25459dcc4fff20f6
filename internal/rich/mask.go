package rich

import (
	"slices"
	"strings"

	"ccdial/internal/secret"
)

// Reveal returns l with its secrets exempt from masking. It is for when the user has asked to see
// them, or is typing them.
func (l Line) Reveal() Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].Public = true
	}
	return l
}

// Mask returns l without its secrets, even those that run over several spans. Each cell of a table,
// and the label of a line, is read by itself. The result is public, so that the pieces into which
// it is then wrapped or cut are not judged again.
func (l Line) Mask() Line {
	if !slices.ContainsFunc(l, func(span Span) bool { return !span.Public }) {
		return l
	}
	masked := slices.Clone(l)
	start := 0
	for i, span := range l {
		endsText := i == len(l)-1 || span.Cell || span.Hang || span.Public != l[i+1].Public
		if !endsText {
			continue
		}
		if !span.Public {
			maskTogether(masked[start : i+1])
		}
		start = i + 1
	}
	return masked
}

// maskTogether masks, in place, the text that the spans make up. The placeholder goes into the
// span in which its secret begins.
func maskTogether(spans Line) {
	whole := spans.String()
	secrets := secret.Suspects(whole)
	start := 0
	for i := range spans {
		end := start + len(spans[i].Text)
		spans[i].Public = true
		if len(secrets) > 0 {
			spans[i].Text = maskPart(whole, start, end, secrets)
		}
		start = end
	}
}

// maskPart returns whole[start:end] without what it holds of the secrets.
func maskPart(whole string, start, end int, secrets []secret.Span) string {
	var part strings.Builder
	for _, found := range secrets {
		if found.End <= start || found.Start >= end {
			continue
		}
		if found.Start >= start {
			part.WriteString(whole[start:found.Start])
			part.WriteString(found.Replacement())
		}
		start = min(found.End, end)
	}
	part.WriteString(whole[start:end])
	return part.String()
}
