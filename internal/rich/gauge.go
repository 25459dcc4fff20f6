package rich

import (
	"strings"

	"ccdial/internal/text"
)

// Gauge returns a bar of the given width that is filled to a fraction of 1.
func Gauge(fraction float64, width int, style Style) Line {
	bar := Bar(fraction, width, style)
	return Line{bar, Muted(strings.Repeat("░", max(width-text.Width(bar.Text), 0)))}
}

// Bar is like [Gauge] without the track, for charts. Anything above 0 shows.
func Bar(fraction float64, width int, style Style) Span {
	if !(fraction > 0) || width <= 0 {
		return Span{}
	}
	eighths := max(int(min(fraction, 1)*float64(width*8)+0.5), 1)
	tips := [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	return Span{Text: strings.Repeat("█", eighths/8) + tips[eighths%8], Style: style}
}
