package report

import (
	"math"
	"slices"
	"strings"

	"ccdial/claude/usage"
	"ccdial/internal/rich"
)

// A barMark is how one model is drawn. None fills the height of its cell, so that the bars of
// neighbouring rows stay apart, and each has its own shape, so that they need no color.
type barMark struct {
	sign  string
	style rich.Style
}

// The last stands for all further models.
var barMarks = [...]barMark{
	{"■", rich.AccentStyle},
	{"□", rich.Style{FG: rich.Magenta}},
	{"●", rich.GoodStyle},
	{"○", rich.WarnStyle},
	{"·", rich.MutedStyle},
}

// UsageBars draws the rows of a report as bars that are split by model.
type UsageBars struct {
	size    func(usage.Totals) float64
	largest float64
	models  []string // in the order of their marks
}

// NewUsageBars scales the bars to the largest row, as measured by size.
func NewUsageBars(answer usage.Report, size func(usage.Totals) float64) UsageBars {
	bars := UsageBars{size: size}
	for _, row := range answer.Rows {
		bars.largest = max(bars.largest, size(row.Totals))
	}
	for _, share := range answer.Shares {
		bars.models = append(bars.models, share.Model)
	}
	return bars
}

func (b UsageBars) rank(model string) int { return min(slices.Index(b.models, model), len(barMarks)-1) }

// Mark returns a model's sign.
func (b UsageBars) Mark(model string) rich.Span { return barMarks[b.rank(model)].span(1) }

func (m barMark) span(length int) rich.Span {
	return rich.Span{Text: strings.Repeat(m.sign, length), Style: m.style, Public: true}
}

// Bar returns a row's bar, which for the largest row has the given width. Anything above 0 shows.
func (b UsageBars) Bar(row usage.Row, width int) rich.Line {
	total := b.size(row.Totals)
	if total <= 0 || width <= 0 {
		return nil
	}
	var sizes [len(barMarks)]float64
	for _, share := range row.Shares {
		sizes[b.rank(share.Model)] += b.size(share.Totals)
	}
	length := max(math.Round(total/b.largest*float64(width)), 1)

	// Rounding where each part ends, and not its length, keeps the sum right.
	var bar rich.Line
	sum := 0.0
	for i, size := range sizes {
		sum += size
		if cells := int(math.Round(sum/total*length)) - bar.Width(); cells > 0 {
			bar = append(bar, barMarks[i].span(cells))
		}
	}
	return bar
}

// Legend names the marks.
func (b UsageBars) Legend() rich.Line {
	var legend rich.Line
	for i, model := range b.models[:min(len(b.models), len(barMarks))] {
		if i == len(barMarks)-1 && len(b.models) > len(barMarks) {
			model = "others"
		}
		legend = append(legend, barMarks[i].span(1), rich.Muted(" "+model+"  "))
	}
	return legend
}
