package terminal

import (
	"fmt"
	"html"
	"strconv"
	"strings"

	"ccdial/internal/text"
)

// The geometry and the colours of a picture.
const (
	cellWidth  = 9
	cellHeight = 18
	baseline   = 14
	margin     = 12

	pictureBackground = "#16181d"
	pictureForeground = "#d8dee9"
)

var namedColors = [8]string{
	"#16181d", "#f2777a", "#8fd694", "#f0c674", "#7ab8f5", "#c9a0f0", "#5fd0dc", "#ffffff",
}

// SVG draws what [Emulator.StyledScreen] returned, as a dark terminal would show it.
func SVG(styledScreen string) string {
	var body strings.Builder
	var columns, rows int
	for line := range strings.Lines(styledScreen) {
		column := 0
		for run := range strings.SplitSeq("⟧"+strings.TrimSuffix(line, "\n"), "⟦") {
			style, content, _ := strings.Cut(run, "⟧")
			drawRun(&body, column, rows, parsePen(style), content)
			column += text.Width(content)
		}
		columns = max(columns, column)
		rows++
	}
	const frame = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-size="15" ` +
		`font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace">
<rect width="100%%" height="100%%" rx="8" fill="%s"/>
%s</svg>
`
	width := (columns+1)*cellWidth + 2*margin
	return fmt.Sprintf(frame, width, rows*cellHeight+2*margin, pictureBackground, &body)
}

func parsePen(style string) (p pen) {
	p.apply(numbers(style))
	return p
}

func numbers(parameters string) (all []int) {
	for parameter := range strings.SplitSeq(parameters, ";") {
		if n, err := strconv.Atoi(parameter); err == nil {
			all = append(all, n)
		}
	}
	return all
}

// drawRun gives each run its place and its length, so that the columns line up in any font.
func drawRun(out *strings.Builder, column, row int, p pen, content string) {
	const bold, dim, reverse = 1, 2, 7
	foreground := cssColor(p.foreground, pictureForeground)
	background := cssColor(p.background, pictureBackground)
	if p.attributes[reverse] {
		foreground, background = background, foreground
	}
	x := margin + column*cellWidth
	y := margin + row*cellHeight
	if background != pictureBackground {
		fmt.Fprintf(out, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`+"\n",
			x, y, text.Width(content)*cellWidth, cellHeight, background)
	}
	look := `fill="` + foreground + `"`
	if p.attributes[bold] {
		look += ` font-weight="bold"`
	}
	if p.attributes[dim] {
		look += ` opacity=".55"`
	}
	// SVG would collapse a run of spaces.
	for part := range strings.SplitSeq(content, "  ") {
		if words := strings.TrimSpace(part); words != "" {
			start := x + strings.Index(part, words)*cellWidth
			fmt.Fprintf(out, `<text x="%d" y="%d" textLength="%d" %s>%s</text>`+"\n",
				start, y+baseline, text.Width(words)*cellWidth, look, html.EscapeString(words))
		}
		x += (text.Width(part) + 2) * cellWidth
	}
}

// cssColor takes the parameters of a named colour, one of the 6x6x6 cube, or a 24-bit one.
func cssColor(parameters, otherwise string) string {
	const cubeStart, cubeEnd = 16, 232
	levels := [6]int{0, 95, 135, 175, 215, 255}
	switch n := numbers(parameters); {
	case len(n) == 1:
		return namedColors[n[0]%10]
	case len(n) == 3 && cubeStart <= n[2] && n[2] < cubeEnd:
		i := n[2] - cubeStart
		return fmt.Sprintf("#%02x%02x%02x", levels[i/36], levels[i/6%6], levels[i%6])
	case len(n) == 5:
		return fmt.Sprintf("#%02x%02x%02x", n[2], n[3], n[4])
	}
	return otherwise
}
